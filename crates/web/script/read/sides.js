// What the readers of trees and heatmaps share: finding, describing and showing the nodes of a side.

import { clamped, numberText } from "../base/numbers.js";
import { View } from "../base/view.js";
import { barOf, visitLimbs, wedgeReach } from "../draw/branches.js";
import { LABEL_PITCH } from "../draw/labels.js";
import { decoded } from "../state/side.js";

const MEMBERS_NAMED = 5;
/** The slot that a zoom gives a label, as a multiple of the least that it needs. */
const ROOMY = 1.3;

/**
 * The branch within `reach` of a pixel, or else the tip whose strips or label it is on.
 * @type {(side: Side, layout: ChartLayout, pixel: Pair, reach: number) => Target | null}
 */
export function sideTarget(side, layout, pixel, reach) {
  const view = new View(layout, side);
  const isOnTree = side.model.tree && view.holds(pixel);
  const node = isOnTree ? nodeNear(side, view, pixel, reach) : undefined;
  if (node !== undefined) return { pixel, lines: describeNode(side, node), branch: { side, node } };

  const [place, across] = view.locate(pixel);
  const [leaves, root] = side.edges;
  const isPastLeaves = !side.model.tree || (side.level(across) - leaves) * (root - leaves) < 0;
  const tip = side.tipAt(place);
  if (tip === undefined || !isPastLeaves || !view.along.holds(pixel)) return null;
  const branch = side.tree.isLeaf(tip) ? undefined : { side, node: tip };
  return { pixel, lines: describeNode(side, tip), branch };
}

/** @type {(side: Side, view: View, pixel: Pair, reach: number) => number | undefined} */
function nodeNear(side, view, pixel, reach) {
  const [place, across] = view.locate(pixel);
  /** @type {number | undefined} */
  let nearest;
  let least = reach;
  /** @type {(node: number, at: Pair, handicap: number) => void} */
  const consider = (node, at, handicap) => {
    const [x, y] = view.pixel(at[0], at[1]);
    const distance = Math.hypot(x - pixel[0], y - pixel[1]) + handicap;
    if (distance >= least) return;
    nearest = node;
    least = distance;
  };
  visitLimbs(side, view, (limb) => {
    const { node, top, level, foot } = limb;
    const ends = [top, level, foot];
    // Where a stem meets its parent's bar, the bar wins.
    consider(node, [limb.place, clamped(across, Math.min(...ends), Math.max(...ends))], 1);
    if (limb.open) consider(node, [clamped(place, ...barOf(side, node)), level], 0);
    const depth = (across - level) / (foot - level);
    if (side.folds.isFolded(node) && depth > 0 && depth <= 1) {
      const half = depth * wedgeReach(view);
      consider(node, [clamped(place, limb.place - half, limb.place + half), across], 0);
    }
  });
  return nearest;
}

/**
 * The height, support and cluster of a node, as far as it has them.
 * @type {(side: Side, node: number) => string[]}
 */
export function nodeFacts(side, node) {
  const { measure, support = {}, texts = {}, raised = {} } = side.model.tree ?? {};
  const cluster = side.clusterOf(node);
  const facts = [];
  if (measure && !side.tree.isLeaf(node)) {
    facts.push(`${measure}: ${numberText(raised[node] ?? side.tree.levels[node], 5)}`);
  }
  if (node in support) facts.push(`Support: ${numberText(support[node], 3)}`);
  const saysMore = node in texts && !(Math.abs(Number(texts[node]) - support[node]) < 1);
  if (saysMore) facts.push(`On the branch: ${texts[node]}`);
  if (cluster !== null)
    facts.push(`${side.model.clusterTitle} ${cluster + 1}${side.nameAfter(cluster)}`);
  if (side.isUnassigned(node)) facts.push("Unassigned");
  if (side.model.facing && !side.tree.isLeaf(node)) {
    facts.push(side.unshared.has(node) ? "In this tree only" : "In both trees");
  }
  return facts;
}

/** @type {(side: Side, node: number) => string[]} */
export function describeNode(side, node) {
  const { tree } = side;
  if (tree.isLeaf(node)) {
    const annotations = side.model.strips.flatMap(({ name, texts }) =>
      texts ? [`${side.shown(name)}: ${side.shown(decoded(texts, node) ?? "missing")}`] : [],
    );
    return [side.label(node), ...nodeFacts(side, node), ...annotations];
  }
  const members = tree.members(node, MEMBERS_NAMED).map((item) => side.label(item));
  const more = tree.sizes[node] - members.length;
  return [
    ...nodeFacts(side, node),
    `Size: ${tree.sizes[node]}`,
    `Members: ${members.join(", ")}${more ? ` and ${more} more` : ""}`,
  ];
}

/**
 * Brings a place into view, and zooms in until labels have room unless told to keep the zoom.
 * @type {(side: Side, place: number, layout: ChartLayout, viewport: Viewport, keepsZoom?: boolean) => void}
 */
export function showPlace(side, place, layout, viewport, keepsZoom = false) {
  const view = new View(layout, side);
  const lack = keepsZoom ? 1 : (LABEL_PITCH * layout.font.size) / view.pitch;
  const isSeen = view.fan ? view.holds(view.pixel(place, 1)) : view.sees(place, place);
  if (lack <= 1 && isSeen) return;
  const centre = view.point(place, 1);
  for (const id of view.fan ? ["x", "y"] : [side.model.axes.items]) {
    const zoom = viewport.zoomOf(layout, id) * (lack > 1 ? ROOMY * lack : 1);
    viewport.centre(layout, id, centre[id === "x" ? 0 : 1], zoom);
  }
}

/**
 * Fills the plot with a branch.
 * @type {(branch: Branch, layout: ChartLayout, viewport: Viewport) => void}
 */
export function fitBranch({ side, node }, layout, viewport) {
  const view = new View(layout, side);
  const [from, to] = side.folds.span(node);
  if (!view.fan) {
    viewport.fit(layout, [side.model.axes.items], view.pixel(from, 0), view.pixel(to, 0));
    return;
  }
  const rim = Math.min(layout.xaxis.home[1], layout.yaxis.home[1]);
  const pixels = Array.from({ length: 33 }, (_, at) =>
    view.pixel(from + ((to - from) * at) / 32, rim),
  );
  pixels.push(view.pixel(...side.locus(node)));
  /** @type {(pick: (...values: number[]) => number) => Pair} */
  const corner = (pick) => [pick(...pixels.map(([x]) => x)), pick(...pixels.map(([, y]) => y))];
  viewport.fit(layout, ["x", "y"], corner(Math.min), corner(Math.max));
}

/**
 * Moves the view as little as shows a node: a tip with its label, and any other with all its slots.
 * @type {(branch: Branch, layout: ChartLayout, viewport: Viewport) => void}
 */
export function showBranch({ side, node }, layout, viewport) {
  if (side.folds.isTip(node)) showPlace(side, side.folds.places[node], layout, viewport);
  else if (!new View(layout, side).seesAll(...side.folds.span(node))) {
    fitBranch({ side, node }, layout, viewport);
  }
}

/**
 * The first tip in view.
 * @type {(side: Side, layout: ChartLayout) => number}
 */
export function firstTipSeen(side, layout) {
  const [[first]] = new View(layout, side).stretches;
  return side.folds.tips[Math.min(Math.round(first), side.slots - 1)];
}

/**
 * The tip so many slots on from that of a node, as far as the slots go.
 * @type {(side: Side, node: number, steps: number) => number}
 */
export const tipBeside = ({ folds, slots }, node, steps) =>
  folds.tips[clamped(folds.span(node)[0] + steps, 0, slots - 1)];
