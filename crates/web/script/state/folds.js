// Which branches are folded, and the slots that this leaves. A *tip* is a node that fills one slot: a
// leaf, or a folded branch.

/** @import { Tree } from "./tree.js" */

const OPEN = 0;
/** Folded by the reader, who gets back what was there. */
const CLOSED = 1;
/** Folded from the start, and so opened a few branches at a time. */
const UNSEEN = 2;
/** The tips that opening such a branch shows. */
const TIPS_IN_A_STEP = 24;

export class Folds {
  #tree;
  #states;

  /**
   * @param {Tree} tree
   * @param {number[]} folded
   */
  constructor(tree, folded) {
    this.#tree = tree;
    this.#states = new Uint8Array(tree.root + 1);
    /** For each node, the outermost folded branch that hides it, or else itself. */
    this.shownAs = new Int32Array(tree.root + 1);
    /** Where each node that is shown lies along the slots: slot i runs from i to i + 1. */
    this.places = new Float64Array(tree.root + 1);
    /** The slot of each position in the order of the items. */
    this.slotAt = new Int32Array(tree.items);
    /** @type {number[]} */
    this.tips = [];
    this.reset(folded);
  }

  /** @param {number[]} folded */
  reset(folded) {
    this.#states.fill(OPEN);
    for (const node of folded) this.#states[node] = UNSEEN;
    this.#lay();
  }

  /** @param {number} node */
  isFolded(node) {
    return this.#states[node] !== OPEN;
  }

  /** @param {number} node */
  isTip(node) {
    return this.#tree.isLeaf(node) || this.isFolded(node);
  }

  /** @param {number} node */
  toggle(node) {
    if (this.isFolded(node)) this.#open(node);
    else if (!this.#tree.isLeaf(node)) this.#states[node] = CLOSED;
    this.#lay();
  }

  /**
   * Opens every branch above a node.
   * @param {number} node
   */
  reveal(node) {
    const { parents, root } = this.#tree;
    const above = [];
    for (let below = node; below !== root; below = parents[below]) above.push(parents[below]);
    for (const ancestor of above.reverse()) this.#open(ancestor);
    this.#lay();
  }

  /**
   * The places at which the slots of a node begin and end.
   * @type {(node: number) => Pair}
   */
  span(node) {
    const start = this.#tree.starts[node];
    return [this.slotAt[start], this.slotAt[start + this.#tree.sizes[node] - 1] + 1];
  }

  /**
   * The position in the order of the items at which a slot begins, or the last one ends.
   * @param {number} slot
   */
  position(slot) {
    return this.#tree.starts[this.tips[slot]] ?? this.#tree.items;
  }

  /** @param {number} node */
  #open(node) {
    const tree = this.#tree;
    const wasUnseen = this.#states[node] === UNSEEN;
    this.#states[node] = OPEN;
    if (!wasUnseen) return;
    // Splitting the largest reaches any leaf in the fewest steps.
    let tips = tree.children(node);
    while (tips.length < TIPS_IN_A_STEP) {
      const largest = tips.reduce((a, b) => (tree.sizes[b] > tree.sizes[a] ? b : a));
      if (tree.isLeaf(largest)) break;
      tips = tips.filter((tip) => tip !== largest).concat(tree.children(largest));
    }
    for (const tip of tips) this.#states[tip] = tree.isLeaf(tip) ? OPEN : UNSEEN;
  }

  #lay() {
    const { parents, root, order, items, firstChild, lastChild } = this.#tree;
    const { shownAs, places } = this;
    shownAs[root] = root;
    for (let node = root - 1; node >= 0; node--) {
      const above = shownAs[parents[node]];
      shownAs[node] = this.isFolded(above) ? above : node;
    }
    this.tips = [];
    for (let position = 0; position < items; position++) {
      const tip = shownAs[order[position]];
      if (tip !== this.tips.at(-1)) places[tip] = this.tips.push(tip) - 0.5;
      this.slotAt[position] = this.tips.length - 1;
    }
    for (let node = items; node <= root; node++) {
      if (this.isFolded(node)) continue;
      places[node] = (places[firstChild[node]] + places[lastChild[node]]) / 2;
    }
  }
}
