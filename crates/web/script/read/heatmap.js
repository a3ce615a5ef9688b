// Reading a heatmap.

/** @import { Cells } from "../state/cells.js" */
import { Axis } from "../base/axes.js";
import { firstTipSeen, showPlace, sideTarget, tipBeside } from "./sides.js";

/** @implements {Reader} */
export class HeatmapReader {
  #cells;
  #sides;
  /**
   * A node of the rows and one of the columns. A search sets only one.
   * @type {(number | null)[]}
   */
  #cursor = [null, null];

  /** @param {Cells} cells */
  constructor(cells) {
    this.#cells = cells;
    this.#sides = cells.sides;
    this.searched = cells.sides.map((side, axis) => {
      const mark = (/** @type {number | null} */ item) => {
        side.marked = item;
        this.#cursor[axis] = item;
      };
      return { labels: side.model.labels, mark, side };
    });
  }

  /** @type {Reader["under"]} */
  under(layout, pixel, reach) {
    const axes = this.#axes(layout);
    if (!axes.every((axis) => axis.holds(pixel))) {
      const targets = this.#sides.map((side) => sideTarget(side, layout, pixel, reach));
      return targets.find(Boolean) ?? null;
    }
    const [row, column] = axes.map((axis, at) =>
      Math.min(Math.floor(axis.value(pixel)), this.#sides[at].slots - 1),
    );
    return { pixel, lines: this.#cells.describe([row, column]) };
  }

  /** @type {Reader["step"]} */
  step(layout, [right, down]) {
    this.#cursor = this.#sides.map((side, axis) => {
      const node = this.#cursor[axis];
      return node === null
        ? firstTipSeen(side, layout)
        : tipBeside(side, node, [down, right][axis]);
    });
  }

  /** @type {Reader["follow"]} */
  follow(layout, viewport) {
    for (const { side, node } of this.#tips().filter((tip) => tip !== undefined)) {
      showPlace(side, side.folds.places[node], layout, viewport);
    }
  }

  /** @type {Reader["cursor"]} */
  cursor(layout) {
    const tips = this.#tips();
    if (!tips.some(Boolean)) return null;
    const slots = this.#sides.map(
      (side, axis) => side.folds.span(tips[axis]?.node ?? firstTipSeen(side, layout))[0],
    );
    const [y, x] = this.#axes(layout).map((axis, at) => axis.pixel(slots[at] + 0.5));
    if (!this.#axes(layout).every((axis) => axis.holds([x, y]))) return null;
    return { pixel: [x, y], lines: this.#cells.describe([slots[0], slots[1]]) };
  }

  branches() {
    return this.#tips().map((tip) => (tip?.side.model.tree ? tip : undefined));
  }

  marks() {
    return [];
  }

  #tips() {
    return this.#sides.map((side, axis) => {
      const node = this.#cursor[axis];
      return node === null ? undefined : { side, node: side.folds.shownAs[node] };
    });
  }

  /** @param {ChartLayout} layout */
  #axes(layout) {
    return this.#sides.map((side) => new Axis(layout, side.model.axes.items));
  }
}
