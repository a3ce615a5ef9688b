// The structure of a tree, and its cuts.

export class Tree {
  /**
   * @param {TreeModel} model
   * @param {number[]} order
   */
  constructor(model, order) {
    const { parents, levels, places } = model;
    this.model = model;
    this.items = order.length;
    this.root = levels.length - 1;
    /** @type {number[][]} */
    this.children = levels.map(() => []);
    /** The slots of each node run from `first` to `last`. */
    this.first = levels.map((_, node) => (node < this.items ? Math.floor(places[node]) : Infinity));
    this.last = levels.map((_, node) => (node < this.items ? this.first[node] : 0));
    this.sizes = levels.map((_, node) =>
      node < this.items ? (model.summaries?.[node].size ?? 1) : 0,
    );
    /** The highest merge at or below each node, which differs from its own at an inversion. */
    this.highest = [...levels];
    /** The level of one of each node's leaves. */
    this.foot = [...levels];
    parents.forEach((parent, node) => {
      this.children[parent].push(node);
      this.first[parent] = Math.min(this.first[parent], this.first[node]);
      this.last[parent] = Math.max(this.last[parent], this.last[node]);
      this.sizes[parent] += this.sizes[node];
      this.highest[parent] = Math.max(this.highest[parent], this.highest[node]);
      this.foot[parent] = this.foot[node];
    });
  }

  /**
   * The cluster of each item, as `cladix cut --height` finds and numbers them.
   * @param {number} height
   */
  cut(height) {
    const tops = this.highest.map((_, node) => node);
    for (let node = this.root - 1; node >= 0; node--) {
      const parent = this.model.parents[node];
      if (this.highest[parent] <= height) tops[node] = tops[parent];
    }
    /** @type {Map<number, number>} */
    const numbers = new Map();
    return tops.slice(0, this.items).map((top) => {
      const number = numbers.get(top) ?? numbers.size;
      numbers.set(top, number);
      return number;
    });
  }

  /**
   * For each node, the cluster that all its items are in.
   * @param {(number | null)[]} ofItems
   */
  nodeClusters(ofItems) {
    const clusters = [...ofItems];
    for (const children of this.children.slice(this.items)) {
      const own = clusters[children[0]];
      clusters.push(children.every((child) => clusters[child] === own) ? own : null);
    }
    return clusters;
  }

  /**
   * The places of the ends of the bar of a node.
   * @type {(node: number) => Pair}
   */
  bar(node) {
    const { places } = this.model;
    const start = this.children[node].reduce(
      (at, child) => Math.min(at, places[child]),
      places[node],
    );
    return [start, 2 * places[node] - start];
  }
}
