// Reading a plot of points, curves or bars, from the tooltips that its traces hold for plotly.

import { Axis, axisLayout } from "../base/axes.js";
import { clamped } from "../base/numbers.js";
import { linesIn, plain } from "../base/text.js";
import { MARK, markTrace } from "../draw/lines.js";

/**
 * A spot that stands for an area has its `extent` to either side, which its trace holds as custom data.
 * @typedef {{ids: string[], point: Pair, extent: Pair, isBar: boolean, lines: string[]}} Spot
 * @typedef {{type: string, x: (number | null)[], y: (number | null)[], xaxis?: string, yaxis?: string, hovertext?: string[], customdata?: Pair[]}} Hovered
 */

/** @implements {Reader} */
export class PointReader {
  /** @type {Spot[]} */
  #spots;
  /** @type {number | null} */
  #cursor = null;
  /** @type {number | null} */
  #marked = null;

  /** @param {ChartModel} model */
  constructor({ data, labelled }) {
    this.#spots = /** @type {Hovered[]} */ (data).flatMap(spotsOf);
    const mark = (/** @type {number | null} */ index) => {
      this.#marked = index;
      this.#cursor = index;
    };
    const labels = this.#spots.map(({ lines }) => lines[0]);
    this.searched = labelled === "none" ? [] : [{ labels, mark }];
  }

  /** @type {Reader["under"]} */
  under(layout, pixel, reach) {
    let nearest = null;
    let least = 2 * reach;
    /** @type {Map<string[], Axis[]>} */
    const plots = new Map();
    for (const spot of this.#spots) {
      const axes = plots.get(spot.ids) ?? axesOf(spot, layout);
      plots.set(spot.ids, axes);
      if (!axes.every((axis) => axis.holds(pixel))) continue;
      const [x, y] = pixelOf(spot, layout, axes).map((centre, at) =>
        Math.max(0, Math.abs(centre - pixel[at]) - spot.extent[at] * Math.abs(axes[at].scale)),
      );
      // A bar is read anywhere along its line.
      const distance = Math.hypot(spot.isBar ? 0 : x, y);
      if (distance > least) continue;
      nearest = spot;
      least = distance;
    }
    return nearest && { pixel, lines: nearest.lines };
  }

  /** @type {Reader["step"]} */
  step(_, [right, down]) {
    const wanted = this.#cursor === null ? 0 : this.#cursor + right + down;
    if (this.#spots.length) this.#cursor = clamped(wanted, 0, this.#spots.length - 1);
  }

  /** @type {Reader["follow"]} */
  follow(layout, viewport) {
    if (this.#cursor === null) return;
    const spot = this.#spots[this.#cursor];
    const axes = axesOf(spot, layout);
    const pixel = pixelOf(spot, layout, axes);
    for (const [at, axis] of axes.entries()) {
      if (!axis.holds(pixel)) viewport.centre(layout, spot.ids[at], axis.value(pixel));
    }
  }

  /** @type {Reader["cursor"]} */
  cursor(layout) {
    if (this.#cursor === null) return null;
    const spot = this.#spots[this.#cursor];
    const axes = axesOf(spot, layout);
    const pixel = pixelOf(spot, layout, axes);
    return axes.every((axis) => axis.holds(pixel)) ? { pixel, lines: spot.lines } : null;
  }

  branches() {
    return [];
  }

  marks() {
    if (this.#marked === null) return [];
    const { ids, point, lines } = this.#spots[this.#marked];
    const textfont = { color: MARK, weight: 700, shadow: "0 0 2px white, 0 0 2px white" };
    const label = { text: [plain(lines[0])], textposition: "top center", textfont };
    return [markTrace(point, { xaxis: ids[0], yaxis: ids[1], mode: "markers+text", ...label })];
  }
}

/** @type {(trace: Hovered) => Spot[]} */
function spotsOf({ type, x, y, xaxis = "x", yaxis = "y", hovertext = [], customdata = [] }) {
  const ids = [xaxis, yaxis];
  return hovertext.flatMap((markup, at) => {
    const point = /** @type {Pair} */ ([x[at], y[at]]);
    const isDrawn = point.every(Number.isFinite);
    const extent = customdata[at] ?? [0, 0];
    return isDrawn ? [{ ids, point, extent, isBar: type === "bar", lines: linesIn(markup) }] : [];
  });
}

/** @type {(spot: Spot, layout: ChartLayout) => Axis[]} */
const axesOf = ({ ids }, layout) => ids.map((id) => new Axis(layout, id));

/** @type {(spot: Spot, layout: ChartLayout, axes: Axis[]) => Pair} */
function pixelOf({ ids, point }, layout, axes) {
  // The range of a logarithmic axis is in exponents.
  const [x, y] = point.map((value, at) =>
    axes[at].pixel(axisLayout(layout, ids[at]).type === "log" ? Math.log10(value) : value),
  );
  return [x, y];
}
