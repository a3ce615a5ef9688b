// Reading a dendrogram.

import { clamped } from "../base/numbers.js";
import { View } from "../base/view.js";
import { describeNode, firstTipSeen, showBranch, sideTarget, tipBeside } from "./sides.js";

/** @implements {Reader} */
export class TreeReader {
  #side;
  /** @type {number | null} */
  #cursor = null;

  /** @param {Side} side */
  constructor(side) {
    this.#side = side;
    const mark = (/** @type {number | null} */ item) => {
      side.marked = item;
      this.#cursor = item;
    };
    this.searched = [{ labels: side.model.labels, mark, side }];
  }

  /** @param {number} node */
  moveTo(node) {
    this.#cursor = node;
  }

  /** @type {Reader["under"]} */
  under(layout, pixel, reach) {
    return sideTarget(this.#side, layout, pixel, reach);
  }

  /**
   * Along the leaves a step leads to a neighbour, and across them to the parent or the first child.
   * @type {Reader["step"]}
   */
  step(layout, step) {
    const side = this.#side;
    const { tree, folds } = side;
    const [branch] = this.branches();
    if (!branch) {
      this.#cursor = firstTipSeen(side, layout);
      return;
    }
    const { node } = branch;
    const { along, across, fan } = new View(layout, side);
    const rootward = fan ? -1 : Math.sign(across.scale * (side.edges[1] - side.edges[0]));
    const climb = step[across.index] * rootward;
    if (climb > 0) this.#cursor = tree.parents[node] ?? node;
    else if (climb < 0) this.#cursor = folds.isTip(node) ? node : tree.firstChild[node];
    else if (folds.isTip(node)) this.#cursor = tipBeside(side, node, step[along.index]);
    else if (node !== tree.root) {
      const siblings = tree.children(tree.parents[node]);
      const wanted = siblings.indexOf(node) + step[along.index];
      this.#cursor = siblings[clamped(wanted, 0, siblings.length - 1)];
    }
  }

  /** @type {Reader["follow"]} */
  follow(layout, viewport) {
    for (const branch of this.branches()) showBranch(branch, layout, viewport);
  }

  /** @type {Reader["cursor"]} */
  cursor(layout) {
    const [branch] = this.branches();
    if (!branch) return null;
    const { side, node } = branch;
    const view = new View(layout, side);
    const pixel = view.pixel(...side.locus(node));
    return view.holds(pixel) ? { pixel, lines: describeNode(side, node), branch } : null;
  }

  branches() {
    const side = this.#side;
    return this.#cursor === null ? [] : [{ side, node: side.folds.shownAs[this.#cursor] }];
  }

  marks() {
    return [];
  }
}
