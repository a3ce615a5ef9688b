// The values of a heatmap.

import { numberText, rounded } from "../base/numbers.js";

/** A value with no more digits than this was typed, and one with more was computed. */
const TYPED_DIGITS = 12;
const USUAL_DIGITS = 6;

export class Cells {
  #values;

  /**
   * @param {CellsModel} model
   * @param {Side[]} sides
   */
  constructor(model, sides) {
    const text = atob(model.values);
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    this.#values = model.areExact ? new Float64Array(bytes.buffer) : new Float32Array(bytes.buffer);
    this.model = model;
    this.sides = sides;
  }

  /**
   * The rows (0) or columns (1) of values that some slots cover.
   * @type {(axis: number, slots: Pair) => Pair}
   */
  linesAt(axis, slots) {
    const { folds, tree } = this.sides[axis];
    const count = this.model.counts[axis];
    const [from, to] = slots.map((slot) => Math.round((folds.position(slot) * count) / tree.items));
    return to > from ? [from, to] : [Math.min(from, count - 1), Math.min(from + 1, count)];
  }

  /**
   * The mean of the values that are not missing.
   * @type {(rows: Pair, columns: Pair) => number}
   */
  mean(rows, columns) {
    const width = this.model.counts[1];
    let sum = 0;
    let count = 0;
    for (let row = rows[0]; row < rows[1]; row++) {
      for (let column = columns[0]; column < columns[1]; column++) {
        const value = this.#values[row * width + column];
        if (Number.isNaN(value)) continue;
        sum += value;
        count++;
      }
    }
    return sum / count;
  }

  /**
   * The lines of a tooltip for the cell at a slot of each side.
   * @param {Pair} slots
   */
  describe(slots) {
    const { sides, model } = this;
    const tips = sides.map((side, axis) => side.folds.tips[slots[axis]]);
    const [rows, columns] = slots.map((slot, axis) => this.linesAt(axis, [slot, slot + 1]));
    let title = model.title;
    if (sides.some((side, axis) => side.tree.items > model.counts[axis])) {
      title += " (mean around here)";
    } else if (sides.some((side, axis) => !side.tree.isLeaf(tips[axis]))) {
      title += " (mean)";
    }
    return [
      ...sides.map((side, axis) => `${side.model.noun}: ${side.name(tips[axis])}`),
      `${title}: ${this.#text(this.mean(rows, columns))}`,
    ];
  }

  /** @param {number} value */
  #text(value) {
    if (Number.isNaN(value)) return "missing";
    const wasTyped = this.model.areExact && rounded(value, TYPED_DIGITS) === value;
    return wasTyped ? `${value}` : numberText(value, USUAL_DIGITS);
  }
}
