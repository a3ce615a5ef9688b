// What the Rust side writes into each figure, and what the parts of the script hand each other.

type Pair = [number, number];
type Trace = Record<string, unknown>;
type Side = import("./state/side.js").Side;
type Viewport = import("./state/viewport.js").Viewport;
type Figure = import("./figure.js").Figure;

interface Font {
  size: number;
  family: string;
  color: string;
  weight?: number;
}

interface AxisLayout {
  range: Pair;
  /** The range before any zoom, which the script adds. */
  home: Pair;
  domain?: Pair;
  anchor?: string;
  matches?: string;
  scaleanchor?: string | false;
  fixedrange?: boolean;
  visible?: boolean;
  type?: string;
  side?: "left" | "right" | "top" | "bottom";
  title?: { text: string | null; font?: { size: number } };
  tickmode?: string;
  tickformat?: string;
  tickvals?: number[];
  ticktext?: string[];
  tickangle?: number;
  tickfont?: { size: number };
  showticklabels?: boolean;
}

interface ChartLayout {
  width: number;
  height: number;
  margin: { l: number; r: number; t: number; b: number };
  font: Font;
  /** The title of a panel has the `name` of that panel's x axis. */
  annotations: { text: string; name?: string }[];
  [axis: `${string}axis${string}`]: AxisLayout;
}

interface ChartModel {
  heading: string | null;
  /** Whether a picture gets a caption. */
  footnote: boolean;
  data: Trace[];
  /** Layouts without the heading and the legends, for the `width` that each states. */
  wide: ChartLayout;
  narrow: ChartLayout | null;
  sizing: Sizing;
  legends: LegendModel[];
  /** The leaves of a dendrogram or of two, or the rows and the columns of a heatmap. */
  sides: SideModel[];
  cells: CellsModel | null;
  /** Whether the tooltips of points start with labels, and whether those are of a sample. */
  labelled: "none" | "all" | "sample";
}

interface Sizing {
  /** Whether the whole figure has the size of the wide layout, on any page. */
  isFixed: boolean;
  narrowBelow: number;
  /** Whether the height follows the width. */
  keepsShape: boolean;
  /** The axes that take up a change of size, while the others keep their pixels. */
  stretched: string[];
  /** The pixels down the wide layout at which a printed page may end. */
  pageBreaks: number[];
}

interface ScaleModel {
  limits: Pair;
  exceeded: [boolean, boolean];
  colours: string[];
  missing: string;
}

interface LegendModel {
  title: string;
  bar: ScaleModel | null;
  swatches: { label: string; colour: string; marker: string | null }[];
  /** A label to keep room for, in a legend that changes. */
  widest?: string;
}

/** A heatmap's cells in the order shown. */
interface CellsModel {
  title: string;
  counts: Pair;
  scale: ScaleModel;
  /** Base64 of `f64` if they are exact, and else of `f32`. */
  values: string;
  areExact: boolean;
  /** What is written in each. */
  texts: string[] | null;
}

/** Item i has the value `distinct[codes[i]]`. */
interface Coded<Value> {
  distinct: Value[];
  codes: number[];
}

interface SideModel {
  noun: string;
  /** `fan` holds the first and last bearing in radians, and the tree's share of the radius. */
  axes: { items: string; tree: string; strips: string; fan: [number, number, number] | null };
  labels: string[];
  /** The texts that have escapes, each with how it is shown. */
  escaped: [string, string][];
  showLabels: boolean;
  /** The only items that are labelled, in the order drawn, if not all are. */
  chosen: number[] | null;
  labelColours: Coded<string> | null;
  order: number[];
  clusters: (number | null)[] | null;
  clusterTitle: string;
  /** Those of the first cut. Any may be empty or lack. */
  clusterNames: string[];
  colours: string[];
  /** The positions in `order` that a gap comes before. */
  gaps: number[];
  strips: { name: string; colours: Coded<string>; texts: Coded<string | null> | null }[];
  tree: TreeModel | null;
  cut: { height: number | null; movable: boolean; palette: string[] } | null;
  facing: FacingModel | null;
}

/** What a tree has for being half of a tanglegram. */
interface FacingModel {
  /** The axis that runs from its leaves over its labels. */
  labelAxis: string;
  /** That which runs over the lines, from the left labels to the right ones. */
  lineAxis: string;
  lineColours: Coded<string>;
  nodeColours: Coded<string>;
  /** The nodes whose clades the other tree lacks. */
  unshared: number[];
}

/** Item i is node i, children come before parents, and the root is last. */
interface TreeModel {
  parents: number[];
  levels: number[];
  /** The level at the leaves' edge and at the root's. */
  edges: Pair;
  measure: string | null;
  /** Whether the root only holds separate trees together. */
  isForest: boolean;
  support: Record<number, number>;
  /** The own height of each node that is raised above it. */
  raised: Record<number, number>;
  /** What some folded nodes are called, in place of a typical member. */
  names: Record<number, string>;
  texts: Record<number, string>;
  /** The nodes that are folded at first. */
  folded: number[];
}

interface Branch {
  side: Side;
  node: number;
}

/** What the pointer or the keyboard is on. */
interface Target {
  pixel: Pair;
  lines: string[];
  branch?: Branch;
}

/** The labels that a search goes through, and what to do with the one that it chooses. */
interface Searched {
  labels: string[];
  mark(index: number | null): void;
  /** Whose items they are, if they can lie in a folded branch. */
  side?: Side;
}

/** Tells what a figure shows where, and keeps the keyboard's place in it. */
interface Reader {
  searched: Searched[];
  under(layout: ChartLayout, pixel: Pair, reach: number): Target | null;
  /** Moves the cursor by a step on the screen. */
  step(layout: ChartLayout, step: Pair): void;
  /** Moves the view to the cursor. */
  follow(layout: ChartLayout, viewport: Viewport): void;
  /** What the cursor is on, if that is in view. */
  cursor(layout: ChartLayout): Target | null;
  /** The branches at the cursor, one for each side. */
  branches(): (Branch | undefined)[];
  /** The traces that show the match of a search, unless the sides draw it. */
  marks(): Trace[];
}

/** Text and lines to lay over the plot, and what has to be said about them. */
interface Drawing {
  shapes: SVGElement[];
  captions: string[];
}
