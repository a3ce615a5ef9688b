// Between values and pixels. The script sets every margin and range, and plotly only draws, so the
// layout alone says where things are.

/** @type {(layout: ChartLayout, id: string) => AxisLayout} */
export const axisLayout = (layout, id) => layout[`${id[0]}axis${id.slice(1)}`];

/** @type {(layout: ChartLayout) => string[]} */
export const axisIds = (layout) =>
  Object.keys(layout)
    .filter((key) => key.startsWith("axis", 1))
    .map((key) => key.replace("axis", ""));

/** One axis as it is now shown. Pixels count from the top left of the plot's margins. */
export class Axis {
  /**
   * @param {ChartLayout} layout
   * @param {string} id
   */
  constructor(layout, id) {
    const { range, domain = [0, 1] } = axisLayout(layout, id);
    const { l, r, t, b } = layout.margin;
    this.index = id[0] === "x" ? 0 : 1;
    const [from, to] = this.index ? [layout.height - b, t] : [l, layout.width - r];
    this.range = range;
    this.ends = domain.map((share) => from + share * (to - from));
    /** The pixel at its left or top end. */
    this.start = Math.min(...this.ends);
    this.length = Math.abs(this.ends[1] - this.ends[0]);
    /** Pixels to a unit, negative if they run against it. */
    this.scale = (this.ends[1] - this.ends[0]) / (range[1] - range[0]);
  }

  /** @param {number} value */
  pixel(value) {
    return this.ends[0] + (value - this.range[0]) * this.scale;
  }

  /**
   * How far a pixel is from the first end of the range (0) to the second (1).
   * @param {Pair} pixel
   */
  share(pixel) {
    return (pixel[this.index] - this.ends[0]) / (this.ends[1] - this.ends[0]);
  }

  /** @param {Pair} pixel */
  value(pixel) {
    return this.range[0] + this.share(pixel) * (this.range[1] - this.range[0]);
  }

  /** @param {Pair} pixel */
  holds(pixel) {
    return Math.abs(this.share(pixel) - 0.5) <= 0.5 + 1e-9;
  }
}
