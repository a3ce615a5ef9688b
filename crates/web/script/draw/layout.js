// Fits one of a chart's layouts to its room and to the reader's view.

import { Axis, axisIds, axisLayout } from "../base/axes.js";
import { ticksIn } from "../base/numbers.js";
import { linesIn, plain, shortened, textWidth, widestOf, wrapped } from "../base/text.js";
import { fitHeights } from "./branches.js";

/** How far the title of an axis shrinks before it is shortened. */
const SMALLEST_TITLE = 0.7;
/** The least share of the plot that a stretched axis keeps. */
const LEAST_STRETCHED = 0.4;

/**
 * The layout of a plot of some `width`, and no higher than `tallest`.
 * @type {(figure: Figure, width: number, tallest: number) => ChartLayout}
 */
export function fittedLayout({ model, sides, viewport }, width, tallest) {
  const { sizing } = model;
  const design = model.narrow && width < sizing.narrowBelow ? model.narrow : model.wide;
  const growth = Math.min(width / design.width, design === model.wide ? 1 : Infinity);
  const height = Math.min(design.height * (sizing.keepsShape ? growth : 1), tallest);
  const layout = structuredClone(design);
  layout.width = width;
  layout.height = Math.round(height);
  for (const id of sizing.stretched) stretch(layout, design, id);
  for (const side of sides.filter(({ model }) => !model.axes.fan)) {
    const axis = axisLayout(layout, side.model.axes.items);
    axis.range = axis.range[0] < axis.range[1] ? [0, side.slots] : [side.slots, 0];
  }
  if (layout.yaxis.scaleanchor) widenToOneScale(layout);
  for (const axis of axisIds(layout).map((id) => axisLayout(layout, id))) axis.home = axis.range;
  viewport.apply(layout);
  for (const side of sides) fitHeights(side, layout);
  for (const id of axisIds(layout)) {
    setTicks(layout, id);
    fitAxisTitle(layout, id);
  }
  fitPanelTitles(layout);
  return layout;
}

/**
 * Lets one axis take up the change in size from the `design`, so that strips keep their thickness.
 * @type {(layout: ChartLayout, design: ChartLayout, id: string) => void}
 */
function stretch(layout, design, id) {
  const [from, to] = axisLayout(design, id).domain ?? [0, 1];
  const wanted = new Axis(design, id).length / new Axis(layout, id).length;
  const shrink = Math.min(wanted, (1 - LEAST_STRETCHED) / (1 - to + from));
  const moved = (/** @type {number} */ share) =>
    share < (from + to) / 2 ? share * shrink : 1 - (1 - share) * shrink;
  for (const other of axisIds(layout).filter((other) => other[0] === id[0])) {
    const axis = axisLayout(layout, other);
    axis.domain &&= [moved(axis.domain[0]), moved(axis.domain[1])];
  }
}

/** @param {ChartLayout} layout */
function widenToOneScale(layout) {
  const axes = ["x", "y"].map((id) => new Axis(layout, id));
  const scale = Math.min(...axes.map((axis) => Math.abs(axis.scale)));
  for (const { range, length, index } of axes) {
    const middle = (range[0] + range[1]) / 2;
    const reach = length / scale / 2;
    axisLayout(layout, "xy"[index]).range = [middle - reach, middle + reach];
  }
}

/**
 * Gives an axis of numbers as many ticks as have room, in a font that fits the margin.
 * @type {(layout: ChartLayout, id: string) => void}
 */
function setTicks(layout, id) {
  const axis = axisLayout(layout, id);
  if (axis.tickmode || axis.visible === false || axis.type === "log") return;
  const { font, margin } = layout;
  const { length, index } = new Axis(layout, id);
  const finest = axis.tickformat === "d" ? 1 : 0;
  const widest = (/** @type {{text: string}[]} */ ticks) =>
    Math.max(...ticks.map(({ text }) => textWidth(text, font)));
  const pitch = index ? 2.5 * font.size : widest(ticksIn(axis.range, 10, finest)) + 1.5 * font.size;
  const ticks = ticksIn(axis.range, Math.max(2, Math.min(10, length / pitch)), finest);
  const room = index ? margin.l - (axis.title?.text ? 2.8 : 0.8) * font.size : Infinity;
  axis.tickvals = ticks.map(({ value }) => value);
  axis.ticktext = ticks.map(({ text }) => text);
  axis.tickfont = { size: font.size * Math.min(1, room / widestOf(axis.ticktext, font)) };
  axis.tickangle = 0;
}

/** @type {(layout: ChartLayout, id: string) => void} */
function fitAxisTitle(layout, id) {
  const { title } = axisLayout(layout, id);
  if (!title?.text) return;
  const [text] = linesIn(title.text);
  const room = new Axis(layout, id).length;
  const shrink = Math.max(
    SMALLEST_TITLE,
    Math.min(1, (0.97 * room) / textWidth(text, layout.font)),
  );
  title.font = { size: shrink * layout.font.size };
  title.text = plain(shortened(text, { ...layout.font, ...title.font }, room));
}

/** @param {ChartLayout} layout */
function fitPanelTitles(layout) {
  const bold = { ...layout.font, weight: 700 };
  for (const title of layout.annotations) {
    if (!title.name) continue;
    const room = new Axis(layout, title.name).length + bold.size;
    title.text = wrapped(linesIn(title.text)[0], bold, room, 2).map(plain).join("<br>");
  }
}

/**
 * The layout as plotly is to see it: clear, and with nothing that would let it move a range.
 * @type {(layout: ChartLayout, sides: Side[]) => object}
 */
export function forPlotly(layout, sides) {
  const clear = "rgba(0,0,0,0)";
  const drawn = { ...structuredClone(layout), paper_bgcolor: clear, plot_bgcolor: clear };
  for (const id of axisIds(drawn)) {
    Object.assign(axisLayout(drawn, id), { matches: undefined, scaleanchor: false });
  }
  for (const side of sides) axisLayout(drawn, side.model.axes.items).showticklabels = false;
  return drawn;
}
