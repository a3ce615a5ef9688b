// What the Rust side writes into each figure, and the state that the script keeps.

type Pair = [number, number];
type Trace = Record<string, unknown>;

interface AxisLayout {
  range: Pair;
  domain?: Pair;
  tickvals?: number[];
  ticktext?: string[];
  tickangle?: number;
  tickfont?: { size: number };
}

interface ChartLayout {
  width?: number;
  height: number;
  margin: { l: number; r: number; t: number; b: number };
  font: { size: number; family: string; color: string };
  annotations: object[];
  hovermode: string | false;
  [axis: `${string}axis${string}`]: AxisLayout;
}

interface ChartModel {
  data: Trace[];
  layout: ChartLayout;
  narrow: ChartLayout | null;
  leastWidth: number;
  /** The leaves of a dendrogram, or the rows and the columns of a heatmap. */
  sides: SideModel[];
  /** A heatmap's cells in the order shown: base64 of `f32` multiples of `unit`. */
  cells: { title: string; counts: Pair; unit: number; values: string } | null;
}

interface SideModel {
  noun: string;
  /** `fan` holds the first and last bearing in radians, and the tree's share of the radius. */
  axes: { items: string; tree: string; strips: string; fan: [number, number, number] | null };
  labels: string[];
  escaped: Record<number, string>;
  labelRoom: number;
  labelColours: string[] | null;
  order: number[];
  clusters: (number | null)[] | null;
  colours: string[];
  strips: { name: string; colours: string[]; texts: (string | null)[] | null }[];
  tree: TreeModel | null;
  cut: { height: number | null; movable: boolean; palette: string[] } | null;
}

/** Item i is node i, children come before parents, and the root is last. */
interface TreeModel {
  parents: number[];
  places: number[];
  levels: number[];
  /** The level at the leaves' edge and at the root's. */
  edges: Pair;
  measure: string | null;
  support: Record<number, number>;
  texts?: Record<number, string>;
  /** What each leaf of a truncated tree stands for. */
  summaries?: { size: number; first: string }[] | null;
}

interface PlotElement extends HTMLElement {
  layout: ChartLayout;
  on(event: string, listener: () => void): void;
}
