// Brings each figure to life, and keeps it in step with zooms and with the width of the page.

import { addCut } from "./cut.js";
import { button, element } from "./dom.js";
import { drawSide } from "./drawing.js";
import { addTooltip } from "./hover.js";
import { addSearch } from "./search.js";
import { Side } from "./side.js";

/** Below this many pixels a chart takes its narrow layout. */
const NARROW = 720;

export class Figure {
  /** The drawing that is under way, and whether another is to follow it. */
  #drawing = Promise.resolve();
  #stale = false;

  /**
   * @param {HTMLElement} root
   * @param {ChartModel} model
   */
  constructor(root, model) {
    this.root = root;
    this.model = model;
    this.sides = model.sides.map((side) => new Side(side));
    this.controls = element("div", { className: "cladix-controls" });
    this.plot = /** @type {PlotElement} */ (/** @type {HTMLElement} */ (element("div", {})));
    this.hint = element("div", { className: "cladix-hint" });
    root.prepend(
      this.controls,
      element("div", { className: "cladix-scroll" }, this.plot),
      this.hint,
    );
    this.plot.layout = this.#firstLayout();
  }

  async start() {
    await this.redraw();
    // Plotly widens the ranges of a fan to fill the plot, and the labels must follow.
    if (this.sides[0]?.model.axes.fan) await this.redraw();
    if (this.sides.length) {
      this.plot.on("plotly_relayout", () => this.redraw());
      this.plot.on("plotly_doubleclick", () => this.reset());
      addTooltip(this);
      addSearch(this);
      if (this.sides[0].model.cut?.movable) addCut(this, this.sides[0]);
    }
    const saves = /** @type {const} */ (["png", "svg"]).map((format) =>
      button(`Save ${format.toUpperCase()}`, () => this.#save(format)),
    );
    const reset = button("Reset view", () => this.reset());
    this.controls.append(element("span", { className: "cladix-save" }, reset, ...saves));
    let width = this.root.clientWidth;
    new ResizeObserver(() => {
      if (width !== this.root.clientWidth) this.reset();
      width = this.root.clientWidth;
    }).observe(this.root);
  }

  /** Draws the present view once any drawing under way is done, however often it is asked. */
  redraw() {
    if (this.#stale) return this.#drawing;
    this.#stale = true;
    this.root.ariaBusy = "true";
    this.#drawing = this.#drawing.then(async () => {
      await new Promise((resume) => setTimeout(resume));
      this.#stale = false;
      await this.#draw();
      this.root.ariaBusy = `${this.#stale}`;
    });
    return this.#drawing;
  }

  reset() {
    this.plot.layout = this.#firstLayout();
    this.redraw().then(() => this.sides[0]?.model.axes.fan && this.redraw());
  }

  /** @type {(event: {clientX: number, clientY: number}) => Pair} */
  pixel({ clientX, clientY }) {
    const { left, top } = this.plot.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  #firstLayout() {
    const { layout, narrow, leastWidth } = this.model;
    const room = this.root.clientWidth;
    const first = structuredClone(room < NARROW && narrow ? narrow : layout);
    first.width ??= Math.max(room, leastWidth, 280);
    if (this.sides.length) first.hovermode = false;
    return first;
  }

  #draw() {
    const layout = structuredClone(this.plot.layout);
    const data = [...this.model.data, ...this.sides.flatMap((side) => drawSide(side, layout))];
    this.hint.textContent = [
      this.sides.some((side) => side.thinned) ? "Zoom in to see every label. " : "",
      (layout.width ?? 0) > this.root.clientWidth ? "Scroll sideways to see the whole figure." : "",
    ].join("");
    return Plotly.react(this.plot, data, /** @type {object} */ (layout), {
      displaylogo: false,
      modeBarButtons: [["zoom2d", "pan2d", "zoomIn2d", "zoomOut2d"]],
      doubleClick: this.sides.length ? false : "reset",
      showTips: false,
      // In a longer document the wheel has to scroll.
      scrollZoom: document.body.classList.contains("cladix-alone"),
    });
  }

  /** @param {"png" | "svg"} format */
  #save(format) {
    const { width = 0, height } = this.plot.layout;
    const options = { format, width, height, filename: "figure", scale: format === "png" ? 2 : 1 };
    Plotly.downloadImage(this.plot, options);
  }
}

/**
 * Starts every figure inside `parent` that has not been started.
 * @param {ParentNode} parent
 */
async function mount(parent) {
  for (const script of parent.querySelectorAll("figure.cladix > script")) {
    const root = script.parentElement;
    script.remove();
    if (root) await new Figure(root, JSON.parse(script.textContent)).start();
  }
}

Object.assign(globalThis, { Cladix: { mount } });
document.addEventListener("DOMContentLoaded", () => mount(document));
