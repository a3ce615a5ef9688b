// The small text among the branches of a tree: supports, and the axis of a fan.

import { svg, svgText } from "../base/dom.js";
import { ticksIn } from "../base/numbers.js";
import { shortened, textWidth } from "../base/text.js";
import { View } from "../base/view.js";
import { visitLimbs } from "./branches.js";

/** In font sizes. */
const NOTE_SIZE = 0.85;
const NOTE_ROOM = 20;
const MOST_NOTES = 400;
/** Keeps a line that passes behind text from striking it. */
const HALO = {
  stroke: "white",
  "stroke-width": 3,
  "stroke-linejoin": "round",
  "paint-order": "stroke",
};

/** @typedef {{text: string, centre: Pair, width: number, turn: number}} Note */

/**
 * The texts of the branches that have room, the highest first.
 * @type {(side: Side, layout: ChartLayout) => Drawing}
 */
export function drawBranchTexts(side, layout) {
  const view = new View(layout, side);
  const texts = side.model.tree?.texts ?? {};
  const font = { ...layout.font, size: NOTE_SIZE * layout.font.size };
  /** @type {number[]} */
  const nodes = [];
  visitLimbs(side, view, ({ node, place, level }) => {
    if (node in texts && view.holds(view.pixel(place, level))) nodes.push(node);
  });
  /** @type {Note[]} */
  const shown = [];
  for (const node of nodes.sort((a, b) => b - a)) {
    const [from, to] = side.folds.span(node);
    // Among closer lines it would not be clear whose the text is.
    if ((to - from) * view.pitch < (side.folds.isTip(node) ? 1 : 1.6) * font.size) continue;
    const text = shortened(texts[node], font, NOTE_ROOM * font.size);
    const isClear = (/** @type {Note} */ note) =>
      shown.every((other) => areApart(note, other, font.size));
    shown.push(...placesFor(side, view, node, text, font).filter(isClear).slice(0, 1));
    if (shown.length === MOST_NOTES) break;
  }
  const shapes = shown.map(({ text, centre, turn }) => {
    const transform = `rotate(${(turn * 180) / Math.PI} ${centre.join(" ")})`;
    return svgText([text], font, centre, { ...HALO, "text-anchor": "middle", transform });
  });
  const captions =
    shown.length < nodes.length ? ["Some branches have no room for their text."] : [];
  return { shapes: [svg("g", { class: "cladix-branch-texts" }, ...shapes)], captions };
}

/**
 * The places for the text of a node, the better first: on the root's side of it, beside the stem or in
 * a fan along it; and between its children.
 * @type {(side: Side, view: View, node: number, text: string, font: Font) => Note[]}
 */
function placesFor(side, view, node, text, font) {
  const width = textWidth(text, font);
  const [place, across] = side.locus(node);
  const [x, y] = view.pixel(place, across);
  const [leaves, root] = side.edges.map((level) => view.pixel(place, side.across(level)));
  const length = Math.hypot(root[0] - leaves[0], root[1] - leaves[1]);
  const stem = root.map((end, axis) => (end - leaves[axis]) / length);
  const turn = view.fan ? Math.atan(stem[1] / stem[0]) : 0;
  const reach = [width / 2 + 3, view.fan ? width / 2 + 3 : 0.7 * font.size];
  const ways = [view.fan ? stem : stem.map((along) => Math.sign(along) || -1)];
  if (!side.folds.isTip(node)) ways.push(stem.map((along) => -along));
  return ways.map(([right, down]) => ({
    text,
    centre: [x + right * reach[0], y + down * reach[1]],
    width,
    turn,
  }));
}

/**
 * Notes that are near each other are turned nearly alike.
 * @type {(a: Note, b: Note, height: number) => boolean}
 */
function areApart(a, b, height) {
  const x = b.centre[0] - a.centre[0];
  const y = b.centre[1] - a.centre[1];
  const along = x * Math.cos(a.turn) + y * Math.sin(a.turn);
  const across = y * Math.cos(a.turn) - x * Math.sin(a.turn);
  return Math.abs(along) > (a.width + b.width) / 2 + 3 || Math.abs(across) > height;
}

/**
 * The axis in the opening of a fan, with the ticks that have room there.
 * @type {(side: Side, layout: ChartLayout) => Drawing}
 */
export function drawFanAxis(side, layout) {
  const view = new View(layout, side);
  const font = { ...layout.font, size: NOTE_SIZE * layout.font.size };
  const opening = 2 * Math.PI - (side.model.axes.fan?.[1] ?? 0);
  const x = view.x.pixel(0);
  const [rim, hub] = side.edges.map((level) => view.y.pixel(side.across(level)));
  const shapes = [
    svg("path", { d: `M${x} ${rim}V${hub}`, stroke: font.color, "stroke-width": 0.7 }),
  ];
  const parts = Math.max(1, Math.min((hub - rim) / (2.5 * font.size), 200));
  for (const { value, text } of ticksIn(side.edges, parts)) {
    const radius = side.across(value);
    const y = view.y.pixel(radius);
    shapes.push(svg("path", { d: `M${x} ${y}h-3`, stroke: font.color, "stroke-width": 0.7 }));
    if (textWidth(text, font) + 5 > radius * view.x.scale * Math.tan(opening)) continue;
    shapes.push(svgText([text], font, [x - 5, y], { "text-anchor": "end" }));
  }
  return { shapes, captions: [] };
}
