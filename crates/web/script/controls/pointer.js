// What a mouse, a pen or fingers do on a plot.

import { Axis } from "../base/axes.js";
import { element, setBox } from "../base/dom.js";
import { clamped } from "../base/numbers.js";
import { movableAxes } from "../state/viewport.js";

/** How near to a line a mouse must be, and a finger, in pixels. */
const MOUSE_REACH = 8;
const FINGER_REACH = 14;
/** A drag of fewer pixels is a click. */
const SLACK = 5;
/** The most milliseconds between the halves of a double click, or tap, which not all browsers report. */
const DOUBLE_CLICK = 500;
/** A box with a shorter side leaves that axis as it is. */
const LEAST_BOX = 10;
/** The pixels of scrolling that double the zoom. */
const WHEEL_DOUBLING = 200;

/**
 * What a drag does as it goes, and when it is let go or called off.
 * @typedef {{move: (to: Pair) => void, end?: (isDone: boolean) => void, holdsPage?: boolean}} Drag
 */

export class Pointer {
  #figure;
  /**
   * Where each pointer that is down has been last.
   * @type {Map<number, Pair>}
   */
  #down = new Map();
  /** @type {Drag | null} */
  #drag = null;
  /** @type {Pair} */
  #start = [0, 0];
  #hasMoved = false;
  /** @type {{pixel: Pair, time: number} | null} */
  #lastClick = null;
  /** Whether a plain drag pans. */
  pans = false;
  /**
   * The drag of something that lies within reach of a pixel.
   * @type {(pixel: Pair, reach: number) => Drag | null}
   */
  grab = () => null;

  /** @param {Figure} figure */
  constructor(figure) {
    this.#figure = figure;
    const { frame } = figure.stage;
    frame.addEventListener("pointerdown", (event) => this.#press(event));
    frame.addEventListener("pointermove", (event) => this.#move(event));
    frame.addEventListener("pointerup", (event) => this.#release(event, true));
    frame.addEventListener("pointercancel", (event) => this.#release(event, false));
    frame.addEventListener("pointerleave", (event) => {
      if (event.pointerType !== "touch") figure.tooltip.hide();
    });
    frame.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    // A swipe scrolls the page, unless the figure needs it.
    const holdPage = (/** @type {TouchEvent} */ event) => {
      const isNeeded = this.#down.size > 1 || this.#drag?.holdsPage || this.pans;
      if (isNeeded && event.cancelable) event.preventDefault();
    };
    frame.addEventListener("touchmove", holdPage, { passive: false });
  }

  /** @type {(event: MouseEvent) => Pair} */
  #pixel({ clientX, clientY }) {
    const { left, top } = this.#figure.stage.frame.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (event.button !== 0) return;
    const figure = this.#figure;
    const pixel = this.#pixel(event);
    this.#down.set(event.pointerId, pixel);
    figure.stage.frame.setPointerCapture(event.pointerId);
    this.#drag?.end?.(false);
    this.#drag = null;
    this.#hasMoved = this.#down.size > 1;
    if (this.#hasMoved) return;
    this.#start = pixel;
    const pans = this.pans || event.shiftKey || event.pointerType === "touch";
    this.#drag = this.grab(pixel, reachOf(event)) ?? (pans ? panDrag : boxDrag)(figure, pixel);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const { tooltip, stage } = this.#figure;
    const pixel = this.#pixel(event);
    const last = this.#down.get(event.pointerId);
    if (!last) {
      tooltip.showAt(pixel, reachOf(event));
      stage.frame.classList.toggle("cladix-on-cut", Boolean(this.grab(pixel, reachOf(event))));
      return;
    }
    this.#down.set(event.pointerId, pixel);
    this.#hasMoved ||= distanceBetween(pixel, this.#start) > SLACK;
    if (!this.#hasMoved) return;
    tooltip.hide();
    const other = [...this.#down.values()].find((at) => at !== pixel);
    if (other) this.#pinch(other, last, pixel);
    else this.#drag?.move(pixel);
  }

  /** @type {(still: Pair, from: Pair, to: Pair) => void} */
  #pinch(still, from, to) {
    const { layout, viewport } = this.#figure;
    const before = midpointOf(still, from);
    const after = midpointOf(still, to);
    const ids = movableAxes(layout, this.#start);
    const factor = (distanceBetween(still, to) + 1) / (distanceBetween(still, from) + 1);
    viewport.zoom(layout, ids, factor, before);
    viewport.pan(layout, ids, before, after);
    this.#figure.redraw();
  }

  /** @type {(event: PointerEvent, isDone: boolean) => void} */
  #release(event, isDone) {
    if (!this.#down.delete(event.pointerId)) return;
    this.#drag?.end?.(isDone && this.#hasMoved);
    this.#drag = null;
    if (isDone && !this.#hasMoved) this.#click(event);
    else this.#lastClick = null;
  }

  /** @param {PointerEvent} event */
  #click(event) {
    const { reader, layout, tooltip, members } = this.#figure;
    const pixel = this.#start;
    const reach = reachOf(event);
    const last = this.#lastClick;
    const isSecond =
      last &&
      event.timeStamp - last.time < DOUBLE_CLICK &&
      distanceBetween(last.pixel, pixel) < reach;
    this.#lastClick = isSecond ? null : { pixel, time: event.timeStamp };
    const branch = reader.under(layout, pixel, reach)?.branch;
    tooltip.showAt(pixel, reach);
    if (isSecond) this.#doubleClick(branch);
    else if (branch) members.open(branch, [event.clientX, event.clientY]);
  }

  /** @param {Branch} [branch] */
  #doubleClick(branch) {
    const figure = this.#figure;
    figure.members.close();
    if (branch?.side.folds.isFolded(branch.node)) figure.toggleFold(branch);
    else figure.viewport.reset();
    figure.redraw();
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    const { layout, viewport } = this.#figure;
    const pageScrolls = document.documentElement.scrollHeight > innerHeight;
    // A pinch on a touchpad comes as the wheel with Ctrl.
    if (pageScrolls && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const pixel = this.#pixel(event);
    const factor = 2 ** clamped(-event.deltaY / WHEEL_DOUBLING, -1, 1);
    viewport.zoom(layout, movableAxes(layout, pixel), factor, pixel);
    this.#figure.redraw();
  }
}

/** @param {PointerEvent} event */
const reachOf = (event) => (event.pointerType === "touch" ? FINGER_REACH : MOUSE_REACH);

/** @type {(a: Pair, b: Pair) => number} */
const distanceBetween = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** @type {(a: Pair, b: Pair) => Pair} */
const midpointOf = (a, b) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];

/** @type {(figure: Figure, start: Pair) => Drag} */
function panDrag(figure, start) {
  const ids = movableAxes(figure.layout, start);
  let last = start;
  return {
    move(to) {
      figure.viewport.pan(figure.layout, ids, last, to);
      last = to;
      figure.redraw();
    },
  };
}

/** @type {(figure: Figure, start: Pair) => Drag} */
function boxDrag(figure, start) {
  const { layout } = figure;
  const box = element("div", { className: "cladix-box" });
  const movable = movableAxes(layout, start);
  /** @type {Pair} */
  const from = [0, 0];
  /** @type {Pair} */
  const to = [0, 0];
  /** @type {string[]} */
  let ids = [];
  return {
    move(end) {
      const isLong = (/** @type {number} */ index) =>
        Math.abs(end[index] - start[index]) >= LEAST_BOX;
      const isLocked = layout.yaxis.scaleanchor && (isLong(0) || isLong(1));
      ids = movable.filter((id) => isLocked || isLong(id[0] === "x" ? 0 : 1));
      from.fill(0);
      to.splice(0, 2, layout.width, layout.height);
      for (const { index, start: low, length } of ids.map((id) => new Axis(layout, id))) {
        from[index] = Math.max(low, Math.min(start[index], end[index]));
        to[index] = Math.min(low + length, Math.max(start[index], end[index]));
      }
      box.hidden = !ids.length;
      setBox(box, from, [to[0] - from[0], to[1] - from[1]]);
      figure.stage.frame.append(box);
    },
    end(isDone) {
      box.remove();
      if (!isDone) return;
      figure.viewport.fit(layout, ids, from, to);
      figure.redraw();
    },
  };
}
