// Reading two trees and the lines between them.

import { View } from "../base/view.js";
import { connectedItems, placeOnLine } from "../draw/connections.js";
import { describeNode } from "./sides.js";
import { TreeReader } from "./tree.js";

/** @implements {Reader} */
export class TanglegramReader {
  #sides;
  #readers;
  /** The tree that has the cursor. */
  #current = 0;

  /** @param {Side[]} sides */
  constructor(sides) {
    this.#sides = sides;
    this.#readers = sides.map((side) => new TreeReader(side));
    const mark = (/** @type {number | null} */ item) => {
      for (const reader of this.#readers) reader.searched[0].mark(item);
    };
    this.searched = [{ labels: sides[0].model.labels, mark, side: sides[0] }];
  }

  /** @type {Reader["under"]} */
  under(layout, pixel, reach) {
    const [left] = this.#sides;
    const view = new View(layout, left, left.model.facing?.lineAxis);
    const [place, across] = view.locate(pixel);
    if (across < 0 || across > 1)
      return this.#readers[across < 0 ? 0 : 1].under(layout, pixel, reach);
    if (!view.holds(pixel)) return null;
    let nearest = null;
    let least = reach / view.pitch;
    for (const item of connectedItems(this.#sides, view).items) {
      const distance = Math.abs(placeOnLine(this.#sides, item, across) - place);
      if (distance > least) continue;
      nearest = item;
      least = distance;
    }
    if (nearest === null) return null;
    const lines = new Set(this.#sides.flatMap((side) => describeNode(side, nearest)));
    return { pixel, lines: [...lines], branch: { side: left, node: nearest } };
  }

  /**
   * A step past a leaf follows its line to the other tree.
   * @type {Reader["step"]}
   */
  step(layout, step) {
    const [branch] = this.branches();
    const inwards = this.#current === 0 ? 1 : -1;
    if (branch?.side.tree.isLeaf(branch.node) && step[0] === inwards) {
      this.#current = 1 - this.#current;
      this.#readers[this.#current].moveTo(branch.node);
    } else this.#readers[this.#current].step(layout, step);
  }

  /** @type {Reader["follow"]} */
  follow(layout, viewport) {
    this.#readers[this.#current].follow(layout, viewport);
  }

  /** @type {Reader["cursor"]} */
  cursor(layout) {
    return this.#readers[this.#current].cursor(layout);
  }

  branches() {
    return this.#readers[this.#current].branches();
  }

  marks() {
    return [];
  }
}
