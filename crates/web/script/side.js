// The state of a line of items: its clusters, its cut and the item that a search has marked.

import { Tree } from "./tree.js";

export class Side {
  /** @param {SideModel} model */
  constructor(model) {
    this.model = model;
    this.tree = model.tree && new Tree(model.tree, model.order);
    this.height = model.cut?.height ?? null;
    this.clusters = model.clusters;
    this.colours = model.colours;
    this.nodeClusters = this.clusters && this.tree?.nodeClusters(this.clusters);
    /** @type {number | null} */
    this.markedSlot = null;
    /** Whether some labels in view have no room. */
    this.thinned = false;
    /**
     * The nodes that are now drawn.
     * @type {number[]}
     */
    this.drawn = [];
  }

  /** @param {number} item */
  label(item) {
    return this.model.escaped[item] ?? this.model.labels[item];
  }

  /**
   * The item at a place, if there is one.
   * @type {(place: number) => number | undefined}
   */
  itemAt(place) {
    return this.model.order[Math.floor(place)];
  }

  /**
   * The value on the tree's axis for a level: itself, or in a fan its radius.
   * @param {number} level
   */
  across(level) {
    const { fan } = this.model.axes;
    const [leaves, root] = this.model.tree?.edges ?? [0, 1];
    return fan ? 1 - (fan[2] * (level - leaves)) / (root - leaves) : level;
  }

  /**
   * The inverse of `across`.
   * @param {number} across
   */
  level(across) {
    const { fan } = this.model.axes;
    const [leaves, root] = this.model.tree?.edges ?? [0, 1];
    return fan ? leaves + ((1 - across) / fan[2]) * (root - leaves) : across;
  }

  /** The level of the cut line, which rests just above the root until there is a cut. */
  lineLevel() {
    const above = 1.04 * (this.model.tree?.edges[1] ?? 0);
    const resting = this.model.cut?.movable ? above : null;
    return this.height === null ? resting : Math.min(this.height, above);
  }

  /** @param {number} height */
  cutAt(height) {
    const palette = this.model.cut?.palette;
    if (!this.tree || !palette) return;
    const clusters = this.tree.cut(height);
    /** @type {string[]} */
    const colours = [];
    let before = "";
    for (const cluster of this.model.order.map((item) => clusters[item])) {
      const own = palette[cluster % palette.length];
      colours[cluster] ??= own === before ? (palette.find((other) => other !== own) ?? own) : own;
      before = colours[cluster];
    }
    this.height = height;
    this.clusters = clusters;
    this.colours = colours;
    this.nodeClusters = this.tree.nodeClusters(clusters);
  }

  /** @param {number | null | undefined} cluster */
  colour(cluster) {
    return this.colours[cluster ?? -1];
  }
}
