// One figure on a page: its state, its controls, and keeping the drawing in step with both.

import { element } from "./base/dom.js";
import { addKeys, describeKeys } from "./controls/keyboard.js";
import { Members } from "./controls/members.js";
import { Pointer } from "./controls/pointer.js";
import { addToolbar } from "./controls/toolbar.js";
import { Tooltip } from "./controls/tooltip.js";
import { printedParts } from "./draw/picture.js";
import { planOf, Stage } from "./draw/stage.js";
import { HeatmapReader } from "./read/heatmap.js";
import { PointReader } from "./read/points.js";
import { showPlace } from "./read/sides.js";
import { TanglegramReader } from "./read/tanglegram.js";
import { TreeReader } from "./read/tree.js";
import { Cells } from "./state/cells.js";
import { Side } from "./state/side.js";
import { movableAxes, Viewport } from "./state/viewport.js";

/** On a narrower page a figure scrolls sideways. */
const LEAST_WIDTH = 280;

/** It fires "draw" after each drawing, and "reset" when it is to be as it opened. */
export class Figure extends EventTarget {
  viewport = new Viewport();
  stage = new Stage();
  controls = element("div", { className: "cladix-controls" });
  /** One line that never wraps, so that the plot stays where it is. */
  status = element("div", { className: "cladix-status" });
  #hint = element("div", { className: "cladix-hint" });
  /** @type {Promise<void> | null} */
  #nextDrawing = null;

  /**
   * @param {HTMLElement} root
   * @param {ChartModel} model
   */
  constructor(root, model) {
    super();
    this.root = root;
    this.model = model;
    this.caption = root.querySelector("figcaption")?.textContent ?? "";
    this.sides = model.sides.map((side) => new Side(side));
    this.cells = model.cells && new Cells(model.cells, this.sides);
    this.reader = this.#reader();
    /** What is on the screen. */
    this.plan = this.#nextPlan();
    const scroller = element("div", { className: "cladix-scroll" }, this.stage.root);
    const bar = element("div", { className: "cladix-bar" }, this.controls, this.status);
    const keys = element("div", { className: "cladix-keys" }, describeKeys(this));
    root.prepend(bar, scroller, keys, this.#hint);
    this.tooltip = new Tooltip(this);
    this.members = new Members(this);
    this.pointer = new Pointer(this);
    addKeys(this);
    addToolbar(this);
    this.#followPage();
  }

  /** The layout on the screen. */
  get layout() {
    return this.plan.layout;
  }

  /** The layout that the next drawing will have, which differs once the view or a fold has changed. */
  nextLayout() {
    return this.#nextPlan().layout;
  }

  /** Draws once before the next frame, however often it is asked. */
  redraw() {
    this.root.ariaBusy = "true";
    this.#nextDrawing ??= new Promise(requestAnimationFrame).then(() => {
      this.#nextDrawing = null;
      this.#draw();
      this.root.ariaBusy = `${this.#nextDrawing !== null}`;
    });
    return this.#nextDrawing;
  }

  reset() {
    for (const side of this.sides) side.folds.reset(side.model.tree?.folded ?? []);
    this.viewport.reset();
    this.dispatchEvent(new Event("reset"));
    this.redraw();
  }

  /**
   * Zooms about the cursor if that is in view, and else about the middle.
   * @param {number} factor
   */
  zoomBy(factor) {
    const layout = this.nextLayout();
    const pixel = this.reader.cursor(layout)?.pixel;
    this.viewport.zoom(layout, movableAxes(layout, pixel), factor, pixel);
    this.redraw();
  }

  /** Brings the reader's cursor into the plot, and the page to it. */
  async showCursor() {
    this.reader.follow(this.nextLayout(), this.viewport);
    await this.redraw();
    this.tooltip.scrollToCursor();
  }

  /** @param {Branch} branch */
  toggleFold({ side, node }) {
    if (!side.canFold) return;
    side.folds.toggle(node);
    const [from, to] = side.folds.span(node);
    // Only a branch that opens in a few steps is zoomed to: a reader who unfolds thousands wants them all.
    const keepsZoom = side.folds.isFolded(node) || !side.model.tree?.folded.length;
    showPlace(side, (from + to) / 2, this.nextLayout(), this.viewport, keepsZoom);
    this.redraw();
  }

  /** @type {() => Reader} */
  #reader() {
    if (this.cells) return new HeatmapReader(this.cells);
    if (this.sides[0]?.model.facing) return new TanglegramReader(this.sides);
    return this.sides.length ? new TreeReader(this.sides[0]) : new PointReader(this.model);
  }

  #nextPlan() {
    return planOf(this, Math.max(this.root.clientWidth, LEAST_WIDTH));
  }

  #draw() {
    this.plan = this.#nextPlan();
    this.stage.draw(this, this.plan, Math.min(devicePixelRatio, 2));
    const overflows = this.plan.width > this.root.clientWidth;
    this.root.classList.toggle("cladix-overflows", overflows);
    const hints = [...this.stage.captions];
    if (this.sides.some((side) => side.model.tree)) {
      hints.push("Zoom in for detail, and click a branch for its members.");
    }
    if (overflows) hints.push("Scroll sideways to see the whole figure.");
    this.#hint.textContent = hints.join(" ");
    this.dispatchEvent(new Event("draw"));
  }

  #followPage() {
    let width = this.root.clientWidth;
    new ResizeObserver(() => {
      if (width !== this.root.clientWidth) this.redraw();
      width = this.root.clientWidth;
    }).observe(this.root);
    const printed = element("div", { className: "cladix-printed" });
    addEventListener("beforeprint", () => {
      if (!this.root.isConnected) return;
      printed.replaceChildren(...printedParts(this));
      this.root.append(printed);
    });
    addEventListener("afterprint", () => printed.remove());
  }
}
