// The cells of a heatmap for the present view. Cells that share a pixel, or a fold, are averaged.

/** @import { Cells } from "../state/cells.js" */
/** @import { Written } from "./lines.js" */
import { Axis } from "../base/axes.js";
import { setBox } from "../base/dom.js";
import { clamped } from "../base/numbers.js";
import { widestOf } from "../base/text.js";
import { View } from "../base/view.js";
import { channelsOf, Lines, textTrace } from "./lines.js";

/** The smallest text in a cell, in font sizes. */
const SMALLEST_VALUE = 0.5;

/**
 * The index of a value's colour in a scale, whose missing colour comes last.
 * @type {(scale: ScaleModel, value: number) => number}
 */
function shadeOf({ limits, colours }, value) {
  if (Number.isNaN(value)) return colours.length;
  const share = (value / 2 - limits[0] / 2) / (limits[1] / 2 - limits[0] / 2);
  return clamped(Math.floor(share * colours.length), 0, colours.length - 1);
}

/**
 * Sets a canvas under the plot and paints it, with a `density` of its pixels to one of the page.
 * @type {(canvas: HTMLCanvasElement, cells: Cells, layout: ChartLayout, density: number) => void}
 */
export function paintCells(canvas, cells, layout, density) {
  const { scale } = cells.model;
  const x = new Axis(layout, "x");
  const y = new Axis(layout, "y");
  setBox(canvas, [x.start, y.start], [x.length, y.length]);
  const image = new ImageData(Math.ceil(x.length * density), Math.ceil(y.length * density));
  const pixels = new Uint32Array(image.data.buffer);
  const channels = [...scale.colours, scale.missing].flatMap((code) => [...channelsOf(code), 255]);
  const shades = new Uint32Array(new Uint8Array(channels).buffer);
  const columns = bandsOf(cells, 1, x, image.width);
  for (const row of bandsOf(cells, 0, y, image.height)) {
    const start = row.from * image.width;
    for (const { from, to, lines } of columns) {
      const shade = shades[shadeOf(scale, cells.mean(row.lines, lines))];
      for (let pixel = from; pixel < to; pixel++) pixels[start + pixel] = shade;
    }
    for (let line = row.from + 1; line < row.to; line++) {
      pixels.copyWithin(line * image.width, start, start + image.width);
    }
  }
  canvas.width = image.width;
  canvas.height = image.height;
  canvas.getContext("2d")?.putImageData(image, 0, 0);
}

/** @typedef {{from: number, to: number, lines: Pair}} Band */

/**
 * So many `pixels` along an axis, in bands that each show some `lines` of values.
 * @type {(cells: Cells, side: number, axis: Axis, pixels: number) => Band[]}
 */
function bandsOf(cells, side, axis, pixels) {
  const first = Math.min(...axis.range);
  const step = (Math.max(...axis.range) - first) / pixels;
  /** @type {Band[]} */
  const bands = [];
  for (let pixel = 0; pixel < pixels; pixel++) {
    const place = first + pixel * step;
    const slot = step < 1 ? Math.floor(place + step / 2) : Math.round(place);
    const lines = cells.linesAt(side, [slot, step < 1 ? slot + 1 : Math.round(place + step)]);
    const last = bands.at(-1);
    if (last && last.lines[0] === lines[0] && last.lines[1] === lines[1]) last.to++;
    else bands.push({ from: pixel, to: pixel + 1, lines });
  }
  return bands;
}

/**
 * The gaps between clusters, and the values that are written in cells.
 * @type {(cells: Cells, layout: ChartLayout) => Trace[]}
 */
export function cellTraces(cells, layout) {
  const [rows, columns] = cells.sides;
  const view = new View(layout, columns, "y");
  return [
    ...gapTraces(rows, new View(layout, rows, "x")),
    ...gapTraces(columns, view),
    ...valueTraces(cells, view, layout.font),
  ];
}

/** @type {(side: Side, view: View) => Trace[]} */
function gapTraces({ model, folds }, view) {
  const lines = new Lines(view);
  const [from, to] = view.across.range;
  for (const position of model.gaps) {
    const slot = folds.slotAt[position];
    if (folds.position(slot) === position) lines.add("white", [slot, from], [slot, to]);
  }
  return lines.traces("gaps", { width: 3 });
}

/** @type {(cells: Cells, view: View, font: Font) => Trace[]} */
function valueTraces(cells, view, font) {
  const { texts, counts, scale } = cells.model;
  if (!texts) return [];
  const fitting = (0.9 * view.pitch * font.size) / widestOf(texts, font);
  const size = Math.min(font.size, fitting, 0.8 * Math.abs(view.y.scale));
  if (size < SMALLEST_VALUE * font.size) return [];
  const [rows, columns] = cells.sides.map(({ folds, tree }) =>
    folds.tips.flatMap((tip, slot) => (tree.isLeaf(tip) ? [[tree.starts[tip], slot + 0.5]] : [])),
  );
  /** @type {Written[]} */
  const shown = [];
  for (const [row, y] of rows) {
    for (const [column, x] of columns.filter(([, x]) => view.holds(view.pixel(x, y)))) {
      const value = cells.mean([row, row + 1], [column, column + 1]);
      const ground = scale.colours[shadeOf(scale, value)] ?? scale.missing;
      shown.push({ at: [x, y], text: texts[row * counts[1] + column], ground });
    }
  }
  return [textTrace(view, "values", shown, { size })];
}
