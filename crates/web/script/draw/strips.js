// The strips of a side for the present view. Those of a folded branch are its members', squeezed.

/** @import { Written } from "./lines.js" */
import { View } from "../base/view.js";
import { decoded } from "../state/side.js";
import { Lines, textTrace } from "./lines.js";

export const NO_CLUSTER = "#bbbbbb";
/** The room for a strip, in font sizes. */
const STRIP = 1.5;
/** The narrowest piece of a squeezed strip, in pixels. */
const GRAIN = 2;

/** @typedef {{from: number, to: number, item: number}} Piece */

/**
 * The radius so many strips outside the leaves of a fan.
 * @type {(view: View, strips: number, font: Font) => number}
 */
export const ringRadius = (view, strips, font) => 1 + (strips * STRIP * font.size) / view.x.scale;

/** @type {(side: Side, layout: ChartLayout) => Trace[]} */
export function stripTraces(side, layout) {
  const { font } = layout;
  const view = new View(layout, side, side.model.axes.strips);
  const pieces = view.stretches.flatMap((stretch) => piecesOf(side, stretch, view.pitch));
  const across = (/** @type {number} */ band) =>
    view.fan ? ringRadius(view, band + 0.7, font) : band;
  const lines = new Lines(view);
  /** @type {Written[]} */
  const numbers = [];
  const clusterRuns = side.clusters ? runsOf(pieces, (item) => side.clusterOf(item)) : [];
  for (const { from, to, value } of clusterRuns) {
    const ground = side.colours[value ?? -1] ?? NO_CLUSTER;
    lines.add(ground, [from, across(0)], [to, across(0)]);
    const text = value === null ? "" : `${value + 1}`;
    if (text && (to - from) * view.pitch > 0.6 * font.size * text.length + 4) {
      numbers.push({ at: [(from + to) / 2, across(0)], text, ground });
    }
  }
  for (const [index, { colours }] of side.model.strips.entries()) {
    const level = across(index + (side.clusters ? 1 : 0));
    for (const { from, to, value } of runsOf(pieces, (item) => decoded(colours, item))) {
      lines.add(value, [from, level], [to, level]);
    }
  }
  const room = view.fan ? Infinity : 0.85 * Math.abs(view.across.scale);
  return [
    ...lines.traces("strips", { width: Math.min(1.25 * font.size, room) }),
    textTrace(view, "cluster numbers", numbers, { weight: 700, size: 0.9 * font.size }),
  ];
}

/**
 * A stretch in pieces of a pixel or more, each with the item that gives it its colour.
 * @type {(side: Side, stretch: Pair, pitch: number) => Piece[]}
 */
function piecesOf({ folds, tree }, [first, last], pitch) {
  const stride = Math.ceil(1 / pitch);
  const pieces = [];
  for (let slot = Math.floor(first / stride) * stride; slot < last; slot += stride) {
    const tip = folds.tips[slot];
    const parts = Math.min(tree.sizes[tip], Math.ceil(pitch / GRAIN));
    for (let part = 0; part < parts; part++) {
      const from = Math.max(first, slot + (stride * part) / parts);
      const to = Math.min(last, slot + (stride * (part + 1)) / parts);
      const offset = Math.floor((tree.sizes[tip] * (part + 0.5)) / parts);
      if (from < to) pieces.push({ from, to, item: tree.order[tree.starts[tip] + offset] });
    }
  }
  return pieces;
}

/**
 * Joins neighbouring pieces that have one value.
 * @template Value
 * @param {Piece[]} pieces
 * @param {(item: number) => Value} valueAt
 */
function runsOf(pieces, valueAt) {
  /** @type {{from: number, to: number, value: Value}[]} */
  const runs = [];
  for (const { from, to, item } of pieces) {
    const value = valueAt(item);
    const last = runs.at(-1);
    if (last && last.value === value && last.to === from) last.to = to;
    else runs.push({ from, to, value });
  }
  return runs;
}
