// Legends and colour bars: beside the plot while they fit there, and else below it. None scrolls, so
// a picture has them whole.

import { LEADING, svg, svgText } from "../base/dom.js";
import { ticksIn } from "../base/numbers.js";
import { sharedStarts, shortened, widestOf, wrapped } from "../base/text.js";
import { NO_CLUSTER } from "./strips.js";

/** Lengths in font sizes: the widest text, a line of swatches, and the gap round a legend. */
const LEGEND_ROOM = 18;
const SWATCH_LINE = 1.45;
const LEGEND_GAP = 1;
const MOST_CLUSTERS_LISTED = 40;
const BAR_STEPS = 64;

/**
 * Each marker in a square from -1 to 1.
 * @type {Record<string, string>}
 */
const MARKERS = {
  circle: "M-1 0a1 1 0 0 0 2 0a1 1 0 0 0-2 0",
  square: "M-1-1h2v2h-2z",
  diamond: "M0-1.2l1.2 1.2L0 1.2L-1.2 0z",
  "triangle-up": "M0-1L1.1 1h-2.2z",
  "triangle-down": "M0 1L1.1-1h-2.2z",
  x: "M0-.4l.6-.6l.4.4l-.6.6l.6.6l-.4.4l-.6-.6l-.6.6l-.4-.4l.6-.6l-.6-.6l.4-.4z",
};

/** @typedef {{shapes: SVGElement[], width: number, height: number}} Block */

/**
 * The legend of a tree's present clusters. It keeps its width whatever they become.
 * @type {(side: Side) => LegendModel}
 */
export function clusterLegend(side) {
  const { clusters, colours, model } = side;
  const sizes = colours.map(() => 0);
  for (const cluster of clusters ?? []) if (cluster !== null) sizes[cluster]++;
  const swatches = sizes
    .slice(0, MOST_CLUSTERS_LISTED)
    .map((size, cluster) => [
      `${cluster + 1} (n = ${size})${side.nameAfter(cluster)}`,
      colours[cluster],
    ]);
  if (swatches.length < sizes.length) {
    swatches.push([`and ${sizes.length - swatches.length} more`, "none"]);
  }
  const unassigned = sizes.reduce((left, size) => left - size, model.order.length);
  if (sizes.length && unassigned) swatches.push([`unassigned (n = ${unassigned})`, NO_CLUSTER]);
  const digits = "8".repeat(`${model.order.length}`.length);
  return {
    title: sizes.length ? model.clusterTitle : "",
    bar: null,
    swatches: swatches.map(([label, colour]) => ({ label, colour, marker: null })),
    widest: model.clusterNames.length ? "m".repeat(LEGEND_ROOM) : `and ${digits} more`,
  };
}

/**
 * The width of a column of legends.
 * @type {(legends: LegendModel[], font: Font) => number}
 */
export function legendWidth(legends, font) {
  const widths = legends.map((legend) => legendBlock(legend, font, 1, 1).width);
  return legends.length ? Math.max(...widths) + LEGEND_GAP * font.size : 0;
}

/**
 * The legends round a plot, on a sheet of some `width`, and the height that they take with it.
 * @type {(legends: LegendModel[], plot: ChartLayout, width: number) => {shapes: SVGElement[], height: number}}
 */
export function drawLegends(legends, plot, width) {
  const { font } = plot;
  const gap = LEGEND_GAP * font.size;
  /** @type {SVGElement[]} */
  const shapes = [];
  /** @type {(block: Block, x: number, y: number) => void} */
  const put = (block, x, y) => {
    const transform = `translate(${x} ${y})`;
    shapes.push(svg("g", { class: "cladix-legend", transform }, ...block.shapes));
  };
  const left = [];
  let top = gap;
  for (const legend of legends.filter(({ bar, swatches }) => bar || swatches.length)) {
    const block = legendBlock(legend, font, 1, 10);
    if (plot.width < width && top + block.height <= plot.height) {
      put(block, plot.width + gap / 2, top);
      top += block.height + gap;
    } else left.push(legend);
  }
  let x = width;
  let y = plot.height;
  let height = plot.height;
  for (const legend of left) {
    const mostColumns = Math.floor((width - gap) / legendBlock(legend, font, 1, 1).width);
    const columns = Math.max(1, Math.min(mostColumns, Math.ceil(legend.swatches.length / 5)));
    const block = legendBlock(legend, font, columns, 6);
    if (x + block.width > width) {
      x = gap;
      y = height + gap / 2;
    }
    put(block, x, y);
    x += block.width + gap;
    height = Math.max(height, y + block.height + gap / 2);
  }
  return { shapes, height };
}

/**
 * A legend with its swatches in so many `columns`, and any bar so many font sizes long.
 * @type {(legend: LegendModel, font: Font, columns: number, barLength: number) => Block}
 */
function legendBlock(legend, font, columns, barLength) {
  const parts = [
    legend.title ? titleBlock(legend.title, font) : null,
    legend.bar && barBlock(legend.bar, font, barLength * font.size),
    swatchBlock(legend, font, columns),
  ];
  /** @type {Block} */
  const whole = { shapes: [], width: 0, height: 0 };
  for (const part of parts.filter((part) => part !== null)) {
    whole.shapes.push(svg("g", { transform: `translate(0 ${whole.height})` }, ...part.shapes));
    whole.width = Math.max(whole.width, part.width);
    whole.height += part.height;
  }
  return whole;
}

/** @type {(title: string, font: Font) => Block} */
function titleBlock(title, font) {
  const bold = { ...font, weight: 700 };
  const lines = wrapped(title, bold, LEGEND_ROOM * font.size, 4);
  const height = (lines.length * LEADING + 0.2) * font.size;
  return { shapes: [svgText(lines, bold, [0, height / 2])], width: widestOf(lines, bold), height };
}

/** @type {(legend: LegendModel, font: Font, columns: number) => Block} */
function swatchBlock({ swatches, widest = "" }, font, columns) {
  const em = font.size;
  const labels = swatches.map(({ label }) => label);
  const shared = sharedStarts(labels);
  const texts = labels.map((label, at) => shortened(label, font, LEGEND_ROOM * em, shared[at]));
  const width = widestOf([...texts, widest], font) + 2.2 * em;
  const rows = Math.ceil(swatches.length / columns);
  const shapes = swatches.flatMap(({ colour, marker }, at) => {
    const x = Math.floor(at / rows) * width;
    const y = ((at % rows) + 0.5) * SWATCH_LINE * em;
    const transform = `translate(${x + 0.5 * em} ${y}) scale(${0.42 * em})`;
    return [
      svg("path", { d: MARKERS[marker ?? "square"], fill: colour, transform }),
      svgText([texts[at]], font, [x + 1.4 * em, y]),
    ];
  });
  return { shapes, width: width * columns, height: rows * SWATCH_LINE * em };
}

/**
 * An end is pointed if some values lie beyond it.
 * @type {(scale: ScaleModel, font: Font, length: number) => Block}
 */
function barBlock({ limits, exceeded, colours }, font, length) {
  const em = font.size;
  const top = 0.8 * em;
  const shapes = Array.from({ length: BAR_STEPS }, (_, step) => {
    const fill = colours[Math.round((step * (colours.length - 1)) / (BAR_STEPS - 1))];
    // Each lies over the one before, which leaves no seams.
    return svg("rect", { y: top, width: em, height: length * (1 - step / BAR_STEPS), fill });
  });
  const point = (/** @type {number} */ y, /** @type {number} */ way) =>
    `M0 ${y}h${em}l${-em / 2} ${0.7 * way * em}z`;
  if (exceeded[0]) shapes.push(svg("path", { d: point(top + length, 1), fill: colours[0] }));
  if (exceeded[1]) shapes.push(svg("path", { d: point(top, -1), fill: colours.at(-1) ?? "" }));
  const ticks = ticksIn(limits, 5);
  for (const { value, text } of ticks) {
    const y = top + (length * (limits[1] / 2 - value / 2)) / (limits[1] / 2 - limits[0] / 2);
    shapes.push(svg("path", { d: `M${em} ${y}h3`, stroke: font.color }));
    shapes.push(svgText([text], font, [1.5 * em, y]));
  }
  const texts = ticks.map(({ text }) => text);
  return { shapes, width: 2 * em + widestOf(texts, font), height: length + 2 * top };
}
