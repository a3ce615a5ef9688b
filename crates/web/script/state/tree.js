// The structure of a whole tree, and its cuts. Nothing recurses, and no node is an object, since
// there may be a million.

export const NO_NODE = -1;
/** In place of a cluster: the items of a node are in several, or all in none. */
const MIXED = -1;
export const UNASSIGNED = -2;

export class Tree {
  /**
   * @param {Pick<TreeModel, "parents" | "levels">} model
   * @param {number[]} order
   */
  constructor({ parents, levels }, order) {
    const nodes = levels.length;
    this.parents = parents;
    this.levels = levels;
    this.order = order;
    this.items = order.length;
    this.root = nodes - 1;
    /** The items of a node are so many in `order`, from its start on. */
    this.sizes = new Int32Array(nodes).fill(1, 0, this.items);
    this.starts = new Int32Array(nodes).fill(this.items);
    /** The highest merge at or below each node, which differs from its own at an inversion. */
    this.highest = new Float64Array(levels);
    this.firstChild = new Int32Array(nodes).fill(NO_NODE);
    this.lastChild = new Int32Array(nodes).fill(NO_NODE);
    this.nextSibling = new Int32Array(nodes).fill(NO_NODE);
    for (let node = 0; node < this.root; node++) {
      const parent = parents[node];
      this.sizes[parent] += this.sizes[node];
      this.highest[parent] = Math.max(this.highest[parent], this.highest[node]);
    }
    for (let position = 0; position < this.items; position++) this.#link(position);
    this.typical = this.#typicalItems();
  }

  /**
   * Gives the nodes that start at a position their places among their siblings.
   * @param {number} position
   */
  #link(position) {
    let node = this.order[position];
    this.starts[node] = position;
    while (node !== this.root) {
      const parent = this.parents[node];
      const elder = this.lastChild[parent];
      this.lastChild[parent] = node;
      if (elder !== NO_NODE) {
        this.nextSibling[elder] = node;
        return;
      }
      this.firstChild[parent] = node;
      this.starts[parent] = position;
      node = parent;
    }
  }

  /** For each node, the item that the others below it join at the lowest levels in all. */
  #typicalItems() {
    const { parents, levels, sizes } = this;
    const typical = new Int32Array(levels.length);
    const totals = new Float64Array(levels.length).fill(Infinity, this.items);
    for (let item = 0; item < this.items; item++) typical[item] = item;
    for (let node = 0; node < this.root; node++) {
      const parent = parents[node];
      const climb = Math.abs(levels[parent] - levels[typical[node]]);
      const total = totals[node] + (sizes[parent] - sizes[node]) * climb;
      if (total > totals[parent]) continue;
      totals[parent] = total;
      typical[parent] = typical[node];
    }
    return typical;
  }

  /** @param {number} node */
  isLeaf(node) {
    return node < this.items;
  }

  /** @param {number} node */
  children(node) {
    const children = [];
    for (let child = this.firstChild[node]; child !== NO_NODE; child = this.nextSibling[child]) {
      children.push(child);
    }
    return children;
  }

  /**
   * The items below a node in the order drawn, or the first so many.
   * @param {number} node
   */
  members(node, most = Infinity) {
    const start = this.starts[node];
    return this.order.slice(start, start + Math.min(this.sizes[node], most));
  }

  /**
   * The cluster of each item, as `cladix cut --height` finds and numbers them.
   * @param {number} height
   */
  cut(height) {
    const tops = new Int32Array(this.root + 1).fill(this.root);
    for (let node = this.root - 1; node >= 0; node--) {
      const parent = this.parents[node];
      tops[node] = this.highest[parent] <= height ? tops[parent] : node;
    }
    const numbers = new Int32Array(this.root + 1).fill(-1);
    const clusters = [];
    let count = 0;
    for (const top of tops.subarray(0, this.items)) {
      if (numbers[top] < 0) numbers[top] = count++;
      clusters.push(numbers[top]);
    }
    return clusters;
  }

  /**
   * For each node, the cluster that all its items are in, or else `MIXED` or `UNASSIGNED`.
   * @param {(number | null)[]} ofItems
   */
  nodeClusters(ofItems) {
    const unseen = -3;
    const clusters = new Int32Array(this.root + 1).fill(unseen);
    for (let item = 0; item < this.items; item++) clusters[item] = ofItems[item] ?? UNASSIGNED;
    for (let node = 0; node < this.root; node++) {
      const parent = this.parents[node];
      const agrees = clusters[parent] === unseen || clusters[parent] === clusters[node];
      clusters[parent] = agrees ? clusters[node] : MIXED;
    }
    return clusters;
  }
}
