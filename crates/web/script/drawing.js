// The traces and labels of a side for the present view, with no more detail than it has pixels.

/** @import { Side } from "./side.js" */
import { axisLayout, View } from "./axes.js";
import { plain, textWidth, wrapped } from "./dom.js";

const BRANCH = "#404040";
const MARK = "#e6007e";
/** The room for a strip and for a label, in font sizes. */
const STRIP = 1.5;
const LINE = 1.15;
/** How far labels shrink before they are thinned. */
const SMALLEST = 0.7;

/** Lines, gathered into one trace for each colour. */
class Lines {
  /** @param {View} view */
  constructor(view) {
    this.view = view;
    /** @type {Map<string, {x: (number | null)[], y: (number | null)[]}>} */
    this.paths = new Map();
    /** @type {Set<string>} */
    this.seen = new Set();
  }

  /** @type {(colour: string, from: Pair, to: Pair) => void} */
  add(colour, from, to) {
    const pixels = [...this.view.pixel(...from), ...this.view.pixel(...to)];
    const key = colour + pixels.map(Math.round).join();
    if (this.seen.has(key)) return;
    this.seen.add(key);
    const path = this.paths.get(colour) ?? { x: [], y: [] };
    this.paths.set(colour, path);
    const pieces = Math.ceil((Math.abs(to[0] - from[0]) * (this.view.fan?.step ?? 0)) / 0.01) || 1;
    for (let piece = 0; piece <= pieces; piece++) {
      const [place, across] = from.map((start, at) => start + ((to[at] - start) * piece) / pieces);
      const [x, y] = this.view.point(place, across);
      path.x.push(x);
      path.y.push(y);
    }
    path.x.push(null);
    path.y.push(null);
  }

  /** @type {(name: string, line: object) => Trace[]} */
  traces(name, line) {
    return [...this.paths].map(([color, path]) =>
      sideTrace(this.view, name, {
        ...path,
        mode: "lines",
        line: { color, simplify: false, ...line },
      }),
    );
  }
}

/** @type {(view: View, name: string, trace: Trace) => Trace} */
function sideTrace(view, name, trace) {
  return { type: "scatter", name, showlegend: false, hoverinfo: "skip", ...view.ids, ...trace };
}

/** @type {(view: View, name: string, texts: {at: Pair, text: string}[], more: Trace) => Trace} */
function textTrace(view, name, texts, more) {
  const [x, y] = [0, 1].map((axis) => texts.map(({ at }) => view.point(...at)[axis]));
  return sideTrace(view, name, {
    x,
    y,
    mode: "text",
    text: texts.map(({ text }) => text),
    ...more,
  });
}

/**
 * The places in view and as many again on each side, so that a pan uncovers no blank.
 * @type {(view: View, side: Side) => Pair}
 */
function withMargin({ places: [first, last] }, side) {
  return [Math.max(0, 2 * first - last), Math.min(side.model.order.length, 2 * last - first)];
}

/**
 * Sets the side's labels in `layout`, and returns its traces.
 * @type {(side: Side, layout: ChartLayout) => Trace[]}
 */
export function drawSide(side, layout) {
  const { axes, strips } = side.model;
  const traces = [];
  if (side.tree) {
    fitHeights(side, layout);
    traces.push(...treeTraces(side, new View(layout, side.model, axes.tree), layout.font));
  }
  const count = strips.length + (side.clusters ? 1 : 0);
  if (count)
    traces.push(...stripTraces(side, new View(layout, side.model, axes.strips), layout.font));
  setLabels(side, layout, count);
  return traces;
}

/**
 * Stretches the low branches that are in view over the plot, since zooming moves only the items.
 * @type {(side: Side, layout: ChartLayout) => void}
 */
function fitHeights({ tree, model }, layout) {
  if (!tree || model.axes.fan || tree.model.measure !== "Height") return;
  const [first, last] = new View(layout, model, model.axes.tree).places;
  const whole = tree.model.edges[1];
  let top = 0;
  for (let node = tree.items; node <= tree.root; node++) {
    if (tree.first[node] >= first - 1 && tree.last[node] <= last)
      top = Math.max(top, tree.highest[node]);
  }
  top = Math.min(whole, 2 * top) || whole;
  const axis = axisLayout(layout, model.axes.tree);
  axis.range =
    axis.range[0] < axis.range[1] ? [-0.004 * top, 1.07 * top] : [1.07 * top, -0.004 * top];
}

/** @type {(side: Side, view: View, font: ChartLayout["font"]) => Trace[]} */
function treeTraces(side, view, font) {
  const { tree } = side;
  if (!tree) return [];
  const { places, levels, parents } = tree.model;
  const [from, to] = withMargin(view, side);
  const lines = new Lines(view);
  side.drawn = [];
  for (const stack = [tree.root]; stack.length; ) {
    const node = /** @type {number} */ (stack.pop());
    if (tree.last[node] + 1 < from || tree.first[node] > to) continue;
    const colour = side.colour(side.nodeClusters?.[node]) ?? BRANCH;
    const [place, own] = [places[node], side.across(levels[node])];
    const open = node >= tree.items && (tree.last[node] - tree.first[node]) * view.pitch > 1;
    const above = side.across(levels[parents[node] ?? node]);
    lines.add(colour, [place, open ? own : side.across(tree.foot[node])], [place, above]);
    side.drawn.push(node);
    if (!open) continue;
    const [start, end] = tree.bar(node);
    lines.add(colour, [start, own], [end, own]);
    for (const child of tree.children[node]) stack.push(child);
  }
  const traces = lines.traces("branches", { width: view.pitch < 3 ? 1 : 1.5 });
  traces.push(branchTexts(side, view, font));
  const level = side.lineLevel();
  if (level !== null) {
    const cut = new Lines(view);
    cut.add(font.color, [from, side.across(level)], [to, side.across(level)]);
    traces.push(...cut.traces("cut", { width: 1.5, dash: "6px,4px" }));
  }
  if (side.markedSlot !== null) {
    const item = side.model.order[side.markedSlot];
    const [x, y] = view.point(places[item], side.across(levels[item]));
    const marker = { symbol: "circle-open", size: 15, color: MARK, line: { width: 3 } };
    traces.push(
      sideTrace(view, "mark", { x: [x], y: [y], mode: "markers", marker, cliponaxis: false }),
    );
  }
  return traces;
}

/**
 * The text on the branches that have room for it, the largest first.
 * @type {(side: Side, view: View, font: ChartLayout["font"]) => Trace}
 */
function branchTexts(side, view, font) {
  const { texts = {}, places = [], levels = [] } = side.model.tree ?? {};
  /** @type {{at: Pair, text: string, pixel: Pair}[]} */
  const shown = [];
  for (const node of side.drawn.filter((node) => node in texts).sort((a, b) => b - a)) {
    /** @type {Pair} */
    const at = [places[node], side.across(levels[node])];
    const [pixel, width] = [view.pixel(...at), 0.6 * font.size * texts[node].length + 4];
    const clear = (/** @type {{pixel: Pair}} */ other) =>
      Math.abs(other.pixel[0] - pixel[0]) > width ||
      Math.abs(other.pixel[1] - pixel[1]) > font.size;
    if (view.holds(pixel) && shown.length < 400 && shown.every(clear)) {
      shown.push({ at, text: `${plain(texts[node])} `, pixel });
    }
  }
  const look = {
    textposition: "top left",
    textfont: { size: 0.85 * font.size },
    cliponaxis: false,
  };
  return textTrace(view, "branch text", shown, look);
}

/** @type {(side: Side, view: View, font: ChartLayout["font"]) => Trace[]} */
function stripTraces(side, view, font) {
  const { order, strips } = side.model;
  const [from, to] = withMargin(view, side).map(Math.floor);
  const step = Math.ceil(1 / view.pitch);
  const lines = new Lines(view);
  /** @type {{at: Pair, text: string}[]} */
  const numbers = [];
  /** @type {(string | number | null)[][]} */
  const bands = [
    ...(side.clusters ? [side.clusters] : []),
    ...strips.map(({ colours }) => colours),
  ];
  bands.forEach((values, band) => {
    const across = view.fan ? ring(view, band + 0.7, font) : band;
    for (let start = from - (from % step), end = start; start < to; start = end) {
      const value = values[order[start]];
      while (end < to && values[order[end]] === value) end = Math.min(end + step, order.length);
      const colour = typeof value === "string" ? value : (side.colour(value) ?? "#dddddd");
      lines.add(colour, [start, across], [end, across]);
      const seen = [Math.max(start, view.places[0]), Math.min(end, view.places[1])];
      if (
        typeof value === "number" &&
        (seen[1] - seen[0]) * view.pitch > 7 * `${value + 1}`.length + 4
      ) {
        numbers.push({ at: [(seen[0] + seen[1]) / 2, across], text: `${value + 1}` });
      }
    }
  });
  const room = view.fan ? Infinity : 0.85 * Math.abs(view.across.scale);
  const textfont = { color: "white", weight: 700, size: 0.9 * font.size, shadow: "0 0 2px black" };
  return [
    ...lines.traces("strips", { width: Math.min(1.25 * font.size, room) }),
    textTrace(view, "cluster numbers", numbers, { textfont }),
  ];
}

/**
 * The radius so many strips outside the leaves of a fan.
 * @type {(view: View, strips: number, font: ChartLayout["font"]) => number}
 */
const ring = (view, strips, font) => 1 + (strips * STRIP * font.size) / view.x.scale;

/** @type {(side: Side, layout: ChartLayout, strips: number) => void} */
function setLabels(side, layout, strips) {
  const { model, markedSlot } = side;

  const view = new View(layout, model, model.axes.fan ? "y" : model.axes.items);
  const fitted = Math.min(layout.font.size, view.pitch / LINE);
  const size = fitted >= SMALLEST * layout.font.size ? fitted : layout.font.size;
  const font = { ...layout.font, size };
  const every = Math.ceil((LINE * size) / view.pitch - 1e-9);
  side.thinned = every > 1 && model.labelRoom > 0;
  const phase = (markedSlot ?? 0) % every;
  const first = Math.ceil((view.places[0] - 0.5 - phase) / every) * every + phase;
  const slots = [];
  for (let slot = first; model.labelRoom && slot + 0.5 <= view.places[1]; slot += every) {
    if (slot >= 0) slots.push(slot);
  }
  const lines = Math.max(1, Math.floor(view.pitch / (1.35 * font.size)));
  const text = (/** @type {number} */ slot) => {
    const item = model.order[slot];
    const parts = wrapped(side.label(item), font, model.labelRoom - 0.5 * font.size, lines).map(
      plain,
    );
    const colour = slot === markedSlot ? MARK : model.labelColours?.[item];
    return colour
      ? `<span style="color:${colour}">${parts.join("<br>")}</span>`
      : parts.join("<br>");
  };
  if (!view.fan) {
    const axis = axisLayout(layout, model.axes.items);
    axis.tickvals = slots.map((slot) => slot + 0.5);
    axis.ticktext = slots.map(text);
    axis.tickfont = { size };
    if (model.axes.items === "x") axis.tickangle = view.pitch > model.labelRoom ? 0 : -90;
    return;
  }
  const { start, step } = view.fan;
  const radius = ring(view, strips + 0.4, layout.font);
  const inView = slots.filter((slot) => view.holds(view.pixel(slot + 0.5, radius)));
  layout.annotations = inView.map((slot) => {
    // Plotly turns text about its middle, so that is what has to lie on the leaf's line.
    const reach = Math.min(textWidth(side.label(model.order[slot]), font), model.labelRoom) / 2;
    const [x, y] = view.point(slot + 0.5, radius + reach / view.x.scale);
    const textangle = ((((start + (slot + 0.5) * step) * 180) / Math.PI) % 180) - 90;
    return { text: text(slot), x, y, textangle, font: { size }, showarrow: false };
  });
}
