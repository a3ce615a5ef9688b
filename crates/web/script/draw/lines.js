// Plotly's traces for lines and text that are given along and across a side.

/** @import { View } from "../base/view.js" */
import { clamped } from "../base/numbers.js";

/** The colour of a match. */
export const MARK = "#e6007e";
/** How far the pieces of an arc stray from it, in pixels. */
const SAG = 0.2;
/** Pixels in each direction that are told apart. Four coordinates then make one safe integer. */
const GRID = 8192;

/** @type {(code: string) => number[]} */
export const channelsOf = (code) =>
  [1, 3, 5].map((at) => Number.parseInt(code.slice(at, at + 2), 16));

/**
 * The colour for text on a `ground`.
 * @type {(ground: string) => string}
 */
export function inkOn(ground) {
  const [red, green, blue] = channelsOf(ground);
  return 0.3 * red + 0.59 * green + 0.11 * blue > 145 ? "black" : "white";
}

/** Lines, gathered into one trace for each colour. Those that cover the same pixels are drawn once. */
export class Lines {
  #view;
  /** @type {Map<string, {x: (number | null)[], y: (number | null)[], seen: Set<number>}>} */
  #paths = new Map();

  /** @param {View} view */
  constructor(view) {
    this.#view = view;
  }

  /** @type {(colour: string, ...corners: Pair[]) => void} */
  add(colour, ...corners) {
    const path = this.#paths.get(colour) ?? { x: [], y: [], seen: new Set() };
    this.#paths.set(colour, path);
    const key = this.#key(corners[0]) * GRID * GRID + this.#key(corners[1]);
    if (path.seen.has(key)) return;
    path.seen.add(key);
    for (const [place, across] of this.#bent(corners)) {
      const [x, y] = this.#view.point(place, across);
      path.x.push(x);
      path.y.push(y);
    }
    path.x.push(null);
    path.y.push(null);
  }

  /** @type {(name: string, line: object, more?: (colour: string) => Trace) => Trace[]} */
  traces(name, line, more) {
    return [...this.#paths].map(([color, { x, y }]) => {
      const look = { mode: "lines", line: { color, simplify: false, ...line } };
      return { type: "scatter", name, x, y, ...this.#view.ids, ...look, ...more?.(color) };
    });
  }

  /** @param {Pair} corner */
  #key(corner) {
    const pixel = this.#view.pixel(corner[0], corner[1]);
    const column = clamped(Math.round(pixel[0]), 0, GRID - 1);
    return column * GRID + clamped(Math.round(pixel[1]), 0, GRID - 1);
  }

  /**
   * The corners, and in a fan enough points between them to follow its curve.
   * @type {(corners: Pair[]) => Pair[]}
   */
  #bent(corners) {
    const { fan, x } = this.#view;
    if (!fan) return corners;
    const turnOfPiece = Math.sqrt((8 * SAG) / x.scale);
    const points = [corners[0]];
    for (const [at, to] of corners.slice(1).entries()) {
      const from = corners[at];
      const pieces = Math.ceil((Math.abs(to[0] - from[0]) * fan.step) / turnOfPiece) || 1;
      for (let piece = 1; piece <= pieces; piece++) {
        const share = piece / pieces;
        points.push([from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share]);
      }
    }
    return points;
  }
}

/** @typedef {{at: Pair, text: string, ground: string}} Written Text on a colour. */

/** @type {(view: View, name: string, texts: Written[], font: object) => Trace} */
export function textTrace(view, name, texts, font) {
  const points = texts.map(({ at }) => view.point(...at));
  return {
    type: "scatter",
    name,
    mode: "text",
    x: points.map(([x]) => x),
    y: points.map(([, y]) => y),
    text: texts.map(({ text }) => text),
    textfont: { ...font, color: texts.map(({ ground }) => inkOn(ground)) },
    ...view.ids,
  };
}

/**
 * The ring round the match of a search.
 * @type {(point: Pair, more: Trace) => Trace}
 */
export function markTrace([x, y], more) {
  const marker = { symbol: "circle-open", size: 16, color: MARK, line: { width: 3 } };
  const look = { mode: "markers", marker, cliponaxis: false };
  return { type: "scatter", name: "mark", x: [x], y: [y], ...look, ...more };
}
