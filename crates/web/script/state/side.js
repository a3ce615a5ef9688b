// The state of a line of items: its folds, its cut, and what the reader has picked.

import { rounded } from "../base/numbers.js";
import { Folds } from "./folds.js";
import { Tree, UNASSIGNED } from "./tree.js";

/** @type {<Value>(coded: Coded<Value>, item: number) => Value} */
export const decoded = ({ distinct, codes }, item) => distinct[codes[item]];

/**
 * Items without a tree hang from one root that is never drawn.
 * @param {number[]} order
 */
const starOf = (order) => ({
  parents: order.map(() => order.length),
  levels: [...order.map(() => 0), 1],
});

export class Side {
  #escaped;
  /**
   * The height of the cut line, if one gives the clusters.
   * @type {number | null}
   */
  height = null;
  /** @type {(number | null)[] | null} */
  clusters = null;
  /** @type {Int32Array | null} */
  nodeClusters = null;
  /** @type {string[]} */
  colours = [];
  /**
   * The item that a search has found.
   * @type {number | null}
   */
  marked = null;
  /**
   * The node whose members are listed.
   * @type {number | null}
   */
  selected = null;

  /** @param {SideModel} model */
  constructor(model) {
    this.model = model;
    this.#escaped = new Map(model.escaped);
    this.tree = new Tree(model.tree ?? starOf(model.order), model.order);
    this.folds = new Folds(this.tree, model.tree?.folded ?? []);
    this.edges = model.tree?.edges ?? [0, 1];
    this.hasBranchTexts = Object.keys(model.tree?.texts ?? {}).length > 0;
    /** The nodes whose clades a tree that faces this one lacks. */
    this.unshared = new Set(model.facing?.unshared);
    this.restoreCut();
  }

  get slots() {
    return this.folds.tips.length;
  }

  /** Two trees that face each other must keep the same slots. */
  get canFold() {
    return !this.model.facing;
  }

  /** The number of strips, with that of the clusters. */
  get bands() {
    return this.model.strips.length + (this.clusters ? 1 : 0);
  }

  /**
   * A label or an annotation, with its escapes.
   * @param {string} text
   */
  shown(text) {
    return this.#escaped.get(text) ?? text;
  }

  /** @param {number} item */
  label(item) {
    return this.shown(this.model.labels[item]);
  }

  /**
   * The label of a leaf, or of a branch's typical member and the number of the others.
   * @param {number} node
   */
  name(node) {
    const others = this.tree.sizes[node] - 1;
    return this.label(this.tree.typical[node]) + (others ? ` and ${others} more` : "");
  }

  /**
   * The tip at a place, if there is one.
   * @type {(place: number) => number | undefined}
   */
  tipAt(place) {
    return this.folds.tips[Math.floor(place)];
  }

  /**
   * The node above, if one is drawn.
   * @type {(node: number) => number | undefined}
   */
  parent(node) {
    const parent = this.tree.parents[node];
    return this.model.tree?.isForest && parent === this.tree.root ? undefined : parent;
  }

  /** The tip that holds the match of a search. */
  markedTip() {
    return this.marked === null ? null : this.folds.shownAs[this.marked];
  }

  /**
   * The value on the tree's axis for a level: itself, or in a fan its radius.
   * @param {number} level
   */
  across(level) {
    const { fan } = this.model.axes;
    const [leaves, root] = this.edges;
    return fan ? 1 - (fan[2] * (level - leaves)) / (root - leaves) : level;
  }

  /**
   * The inverse of `across`.
   * @param {number} across
   */
  level(across) {
    const { fan } = this.model.axes;
    const [leaves, root] = this.edges;
    return fan ? leaves + ((1 - across) / fan[2]) * (root - leaves) : across;
  }

  /**
   * The place of a node that is shown, and its value on the tree's axis.
   * @type {(node: number) => Pair}
   */
  locus(node) {
    return [this.folds.places[node], this.across(this.tree.levels[node])];
  }

  /** The level of the cut line. Until there are clusters it rests just above the root. */
  lineLevel() {
    const above = 1.04 * this.edges[1];
    if (this.height !== null) return Math.min(this.height, above);
    return this.model.cut?.movable && !this.colours.length ? above : null;
  }

  /**
   * A height to as few digits as give the same clusters.
   * @param {number} height
   */
  shortestHeight(height) {
    const isSame = (/** @type {number} */ other) =>
      this.tree.highest.every((merge) => merge <= other === merge <= height);
    return [3, 4, 6, 9].map((digits) => rounded(height, digits)).find(isSame) ?? height;
  }

  restoreCut() {
    const { cut, clusters, colours } = this.model;
    const height = cut?.height ?? null;
    this.#setClusters(height === null ? null : this.shortestHeight(height), clusters, colours);
  }

  /** @param {number} height */
  cutAt(height) {
    const palette = this.model.cut?.palette ?? [];
    const clusters = this.tree.cut(height);
    /** @type {string[]} */
    const colours = new Array(clusters.reduce((a, b) => Math.max(a, b)) + 1);
    let before = "";
    for (const item of this.model.order) {
      const cluster = clusters[item];
      const own = palette[cluster % palette.length];
      colours[cluster] ??= own === before ? (palette.find((other) => other !== own) ?? own) : own;
      before = colours[cluster];
    }
    this.#setClusters(height, clusters, colours);
  }

  /** @type {(height: number | null, clusters: (number | null)[] | null, colours: string[]) => void} */
  #setClusters(height, clusters, colours) {
    this.height = height;
    this.clusters = clusters;
    this.colours = colours;
    this.nodeClusters = clusters && this.tree.nodeClusters(clusters);
  }

  /**
   * The cluster that all the items of a node are in, if there is one.
   * @param {number} node
   */
  clusterOf(node) {
    const cluster = this.nodeClusters?.[node] ?? -1;
    return cluster < 0 ? null : cluster;
  }

  /**
   * Whether a cut leaves all the items of a node out.
   * @param {number} node
   */
  isUnassigned(node) {
    return Boolean(this.clusters?.length) && this.nodeClusters?.[node] === UNASSIGNED;
  }

  /**
   * What follows the number of a cluster: its name, while the cut is the first.
   * @param {number} cluster
   */
  nameAfter(cluster) {
    const { clusters, clusterNames } = this.model;
    return this.clusters === clusters && clusterNames[cluster] ? `: ${clusterNames[cluster]}` : "";
  }
}
