// The zoom and pan of a figure. They are kept in the units of the data, so they outlast its size.

import { Axis, axisIds, axisLayout } from "../base/axes.js";
import { clamped } from "../base/numbers.js";

const MOST_ZOOM = 1e5;
/** The slots that stay in view on an axis of items or bars. */
const FEWEST_SLOTS = 2;

/**
 * The axes that can move: all of them, or those of the plot at a pixel.
 * @type {(layout: ChartLayout, pixel?: Pair) => string[]}
 */
export function movableAxes(layout, pixel) {
  const holds = (/** @type {string} */ id) =>
    !pixel || id === "free" || new Axis(layout, id).holds(pixel);
  return axisIds(layout).filter((id) => {
    const { fixedrange, matches, anchor = id[0] === "x" ? "y" : "x" } = axisLayout(layout, id);
    return !fixedrange && (pixel ? holds(id) && holds(anchor) : !matches);
  });
}

export class Viewport {
  /**
   * By the id of an axis. One that matches another has that one's.
   * @type {Map<string, {centre: number, zoom: number}>}
   */
  #windows = new Map();

  reset() {
    this.#windows.clear();
  }

  /**
   * Narrows each range of a layout from its home to the window.
   * @param {ChartLayout} layout
   */
  apply(layout) {
    for (const id of axisIds(layout)) {
      const { centre, span } = this.#window(layout, id);
      const axis = axisLayout(layout, id);
      if (this.zoomOf(layout, id) > 1) axis.range = [centre - span / 2, centre + span / 2];
    }
  }

  /** @type {(layout: ChartLayout, id: string) => number} */
  zoomOf(layout, id) {
    return this.#window(layout, id).zoom;
  }

  /** @type {(layout: ChartLayout, id: string, centre: number, zoom?: number) => void} */
  centre(layout, id, centre, zoom = this.zoomOf(layout, id)) {
    const axis = axisLayout(layout, id);
    this.#windows.set(axis.matches ?? id, withinHome(axis, centre, zoom));
  }

  /**
   * Zooms in by a factor, keeping a pixel or else the middle in its place.
   * @type {(layout: ChartLayout, ids: string[], factor: number, pixel?: Pair) => void}
   */
  zoom(layout, ids, factor, pixel) {
    for (const id of ids) {
      const before = this.#window(layout, id);
      const after = withinHome(axisLayout(layout, id), before.centre, before.zoom * factor);
      const offset = pixel ? new Axis(layout, id).share(pixel) - 0.5 : 0;
      this.centre(layout, id, before.centre + offset * (before.span - after.span), after.zoom);
    }
  }

  /**
   * Moves what is at one pixel to another, as far as there is more to see.
   * @type {(layout: ChartLayout, ids: string[], from: Pair, to: Pair) => void}
   */
  pan(layout, ids, from, to) {
    for (const id of ids) {
      const axis = new Axis(layout, id);
      const { centre, span } = this.#window(layout, id);
      this.centre(layout, id, centre + (axis.share(from) - axis.share(to)) * span);
    }
  }

  /**
   * Fills the plot with the box between two pixels, which may lie outside it.
   * @type {(layout: ChartLayout, ids: string[], from: Pair, to: Pair) => void}
   */
  fit(layout, ids, from, to) {
    const axes = ids.map((id) => new Axis(layout, id));
    const shares = axes.map((axis) => Math.abs(axis.share(to) - axis.share(from)));
    const areLocked = Boolean(layout.yaxis.scaleanchor);
    for (const [at, id] of ids.entries()) {
      const share = areLocked ? Math.max(...shares) : shares[at];
      const centre = (axes[at].value(from) + axes[at].value(to)) / 2;
      this.centre(layout, id, centre, this.zoomOf(layout, id) / share);
    }
  }

  /** @type {(layout: ChartLayout, id: string) => {centre: number, zoom: number, span: number}} */
  #window(layout, id) {
    const axis = axisLayout(layout, id);
    const { centre = 0, zoom = 1 } = this.#windows.get(axis.matches ?? id) ?? {};
    return withinHome(axis, centre, zoom);
  }
}

/**
 * The nearest window that shows nothing outside the home range. Its span runs as that range does.
 * @type {(axis: AxisLayout, centre: number, zoom: number) => {centre: number, zoom: number, span: number}}
 */
function withinHome({ home, tickmode }, centre, wantedZoom) {
  const whole = home[1] - home[0];
  const most = tickmode === "array" ? Math.abs(whole) / FEWEST_SLOTS : MOST_ZOOM;
  const zoom = clamped(wantedZoom, 1, most);
  const reach = Math.abs(whole / zoom) / 2;
  return {
    centre: clamped(centre, Math.min(...home) + reach, Math.max(...home) - reach),
    zoom,
    span: whole / zoom,
  };
}
