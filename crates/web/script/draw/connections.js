// The lines between the two trees of a tanglegram, for the present view.

import { View } from "../base/view.js";
import { decoded } from "../state/side.js";
import { isSelected, SELECTION } from "./branches.js";
import { MARK } from "./lines.js";
import { NO_CLUSTER } from "./strips.js";

/** Lines beyond which more would only blacken the figure. */
const MOST_LINES = 1000;
/** The straight pieces of a line that is not level. */
const PIECES = 16;

/** @type {(view: View) => number} */
export const connectionWidth = (view) => (view.pitch < 3 ? 0.7 : 1.5);

/**
 * The place of the line of an item, a share of the way across.
 * @type {(sides: Side[], item: number, across: number) => number}
 */
export function placeOnLine([left, right], item, across) {
  const from = left.folds.places[item];
  return from + (right.folds.places[item] - from) * across * across * (3 - 2 * across);
}

/**
 * The items that have an end in view: one in so many, if there are too many to draw.
 * @type {(sides: Side[], view: View) => {items: number[], stride: number}}
 */
export function connectedItems(sides, view) {
  const [[first, last]] = view.stretches;
  const isSeen = (/** @type {number} */ place) => place >= first && place <= last;
  const seen = sides[0].model.order.filter((item) =>
    sides.some((side) => isSeen(side.folds.places[item])),
  );
  const stride = Math.ceil(seen.length / MOST_LINES);
  return { items: seen.filter((_, at) => at % stride === 0), stride };
}

/** @type {(sides: Side[], layout: ChartLayout) => {traces: Trace[], captions: string[]}} */
export function drawConnections(sides, layout) {
  const facing = sides[0]?.model.facing;
  if (!facing) return { traces: [], captions: [] };
  const view = new View(layout, sides[0], facing.lineAxis);
  const { items, stride } = connectedItems(sides, view);
  /** @type {Map<string, number[]>} */
  const byColour = new Map([[NO_CLUSTER, []]]);
  for (const item of items) {
    const colour = decoded(facing.lineColours, item);
    if (!byColour.get(colour)?.push(item)) byColour.set(colour, [item]);
  }
  /** @type {(name: string, items: number[], color: string, width: number) => Trace} */
  const trace = (name, items, color, width) => {
    const line = { color, width, simplify: false };
    return { type: "scatter", mode: "lines", name, line, ...pathOf(sides, items), ...view.ids };
  };
  const selected = items.filter((item) => sides.some((side) => isSelected(side, item)));
  const { marked } = sides[0];
  const width = connectionWidth(view);
  return {
    traces: [
      trace("selected connections", selected, SELECTION, 4 * width),
      ...[...byColour].map(([colour, items]) => trace("connections", items, colour, width)),
      trace("marked connection", marked === null ? [] : [marked], MARK, 3),
    ],
    captions: stride > 1 ? [`One line in ${stride} is shown.`] : [],
  };
}

/** @type {(sides: Side[], items: number[]) => {x: (number | null)[], y: (number | null)[]}} */
function pathOf(sides, items) {
  const x = [];
  const y = [];
  for (const item of items) {
    const pieces = sides[0].folds.places[item] === sides[1].folds.places[item] ? 1 : PIECES;
    for (let piece = 0; piece <= pieces; piece++) {
      x.push(piece / pieces);
      y.push(placeOnLine(sides, item, piece / pieces));
    }
    x.push(null);
    y.push(null);
  }
  return { x, y };
}
