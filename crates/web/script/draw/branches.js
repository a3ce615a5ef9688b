// The tree of a side for the present view, with no more detail than it has pixels.

import { axisLayout } from "../base/axes.js";
import { View } from "../base/view.js";
import { decoded } from "../state/side.js";
import { Lines, markTrace } from "./lines.js";

const BRANCH = "#404040";
const MUTED = "#aaaaaa";
const LEADER = "#cccccc";
export const SELECTION = "#ffe680";
/** Half the width of the wedge of a folded branch: in slots, and at most in pixels. */
const WEDGE = 0.4;
const WIDEST_WEDGE = 30;

/** @type {(view: View) => number} */
export const wedgeReach = (view) => Math.min(WEDGE, WIDEST_WEDGE / view.pitch);

/**
 * A node that is drawn. Its stem runs from `top` to its `level`. If it is `open` it has a bar there,
 * and otherwise it goes on to its `foot`. Those are values on the tree's axis.
 * @typedef {{node: number, place: number, top: number, level: number, foot: number, open: boolean}} Limb
 */

/**
 * Visits the nodes in view, parents first, but none below a node that is narrower than a pixel.
 * @type {(side: Side, view: View, visit: (limb: Limb) => void) => void}
 */
export function visitLimbs(side, view, visit) {
  const { tree, folds } = side;
  const stack = side.model.tree?.isForest ? tree.children(tree.root) : [tree.root];
  for (let node = stack.pop(); node !== undefined; node = stack.pop()) {
    const span = folds.span(node);
    if (!view.sees(span[0], span[1])) continue;
    const open = !folds.isTip(node) && (span[1] - span[0] - 1) * view.pitch > 1;
    const level = side.across(tree.levels[node]);
    const top = side.across(tree.levels[side.parent(node) ?? node]);
    const foot = open ? level : side.across(tree.levels[tree.typical[node]]);
    visit({ node, place: folds.places[node], top, level, foot, open });
    if (open) for (const child of tree.children(node)) stack.push(child);
  }
}

/**
 * The places of the ends of the bar of an open node.
 * @type {(side: Side, node: number) => Pair}
 */
export const barOf = ({ tree, folds }, node) => [
  folds.places[tree.firstChild[node]],
  folds.places[tree.lastChild[node]],
];

/**
 * Stretches the low branches that are in view over the plot, since zooming moves only the items.
 * @type {(side: Side, layout: ChartLayout) => void}
 */
export function fitHeights(side, layout) {
  const { tree, folds, model } = side;
  if (model.axes.fan || model.tree?.measure !== "Height") return;
  const view = new View(layout, side);
  let highest = 0;
  const stack = [tree.root];
  for (let node = stack.pop(); node !== undefined; node = stack.pop()) {
    const span = folds.span(node);
    if (!view.sees(span[0], span[1])) continue;
    if (folds.isTip(node) || view.seesAll(span[0], span[1])) {
      highest = Math.max(highest, tree.highest[node]);
    } else for (const child of tree.children(node)) stack.push(child);
  }
  const whole = side.edges[1];
  const shrink = Math.min(1, (2 * highest) / whole) || 1;
  const axis = axisLayout(layout, model.axes.tree);
  axis.range = [axis.home[0] * shrink, axis.home[1] * shrink];
}

/** @type {(side: Side, layout: ChartLayout) => Trace[]} */
export function treeTraces(side, layout) {
  const view = new View(layout, side);
  const [selection, leaders, wedges, branches] = [0, 1, 2, 3].map(() => new Lines(view));
  const hasLeaders = side.model.showLabels && view.pitch > 0.5 * layout.font.size;
  const reach = wedgeReach(view);
  const edge = side.across(side.edges[0]);
  const raised = side.model.tree?.raised ?? {};
  /** @type {number[]} */
  const dots = [];
  visitLimbs(side, view, (limb) => {
    const { node, place, level, foot } = limb;
    const colour = branchColour(side, node);
    if (limb.open && node in raised && view.pitch > 0.3 * layout.font.size) dots.push(node);
    addLimb(branches, colour, side, limb);
    if (isSelected(side, node)) addLimb(selection, SELECTION, side, limb);
    if (side.folds.isFolded(node)) {
      wedges.add(
        colour,
        [place, level],
        [place - reach, foot],
        [place + reach, foot],
        [place, level],
      );
    }
    if (hasLeaders && !limb.open && foot !== edge)
      leaders.add(LEADER, [place, foot], [place, edge]);
  });
  const marked = side.markedTip();
  return [
    ...selection.traces("selection", { width: 7 }),
    ...leaders.traces("leaders", { width: 1 }),
    ...wedges.traces("folds", { width: 1 }, (colour) => ({
      fill: "toself",
      fillcolor: `${colour}55`,
    })),
    ...branches.traces("branches", { width: view.pitch < 3 ? 1 : 1.5 }),
    ...(dots.length ? [dotTrace(side, view, dots)] : []),
    ...cutTraces(side, view, layout.font.color),
    ...(marked === null ? [] : [markTrace(view.point(...side.locus(marked)), view.ids)]),
  ];
}

/** @type {(side: Side, node: number) => string} */
function branchColour(side, node) {
  const { facing } = side.model;
  if (facing) return decoded(facing.nodeColours, node);
  return side.isUnassigned(node) ? MUTED : (side.colours[side.clusterOf(node) ?? -1] ?? BRANCH);
}

/** @type {(side: Side, view: View, nodes: number[]) => Trace} */
function dotTrace(side, view, nodes) {
  const points = nodes.map((node) => view.point(...side.locus(node)));
  const marker = { size: 5, color: nodes.map((node) => branchColour(side, node)) };
  const [x, y] = [0, 1].map((axis) => points.map((point) => point[axis]));
  return { type: "scatter", mode: "markers", name: "raised", x, y, marker, ...view.ids };
}

/** @type {(lines: Lines, colour: string, side: Side, limb: Limb) => void} */
function addLimb(lines, colour, side, { node, place, top, level, foot, open }) {
  lines.add(colour, [place, side.folds.isFolded(node) ? level : foot], [place, top]);
  if (!open) return;
  const bar = barOf(side, node);
  lines.add(colour, [bar[0], level], [bar[1], level]);
}

/** @type {(side: Side, node: number) => boolean} */
export function isSelected({ selected, tree }, node) {
  if (selected === null || node > selected) return false;
  const offset = tree.starts[node] - tree.starts[selected];
  return offset >= 0 && offset < tree.sizes[selected];
}

/** @type {(side: Side, view: View, colour: string) => Trace[]} */
function cutTraces(side, view, colour) {
  const level = side.lineLevel();
  if (level === null) return [];
  const lines = new Lines(view);
  const across = side.across(level);
  for (const [from, to] of view.stretches) lines.add(colour, [from, across], [to, across]);
  return lines.traces("cut", { width: 1.5, dash: "6px,4px" });
}
