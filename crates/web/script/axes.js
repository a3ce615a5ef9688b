// Between values and pixels. The margins are fixed, so the layout alone says where things are.

/** @type {(layout: ChartLayout, id: string) => AxisLayout} */
export const axisLayout = (layout, id) => layout[`${id[0]}axis${id.slice(1)}`];

/** One axis as it is now shown. Pixels count from the top left of the chart. */
export class Axis {
  /**
   * @param {ChartLayout} layout
   * @param {string} id
   */
  constructor(layout, id) {
    const { range, domain = [0, 1] } = axisLayout(layout, id);
    const { l, r, t, b } = layout.margin;
    this.index = id[0] === "x" ? 0 : 1;
    const [from, to] = this.index ? [layout.height - b, t] : [l, (layout.width ?? 0) - r];
    this.range = range;
    this.ends = domain.map((share) => from + share * (to - from));
    /** Pixels to a unit, negative if they run against it. */
    this.scale = (this.ends[1] - this.ends[0]) / (range[1] - range[0]);
  }

  /** @param {number} value */
  pixel(value) {
    return this.ends[0] + (value - this.range[0]) * this.scale;
  }

  /** @param {Pair} point */
  value(point) {
    return this.range[0] + (point[this.index] - this.ends[0]) / this.scale;
  }

  /** @param {Pair} point */
  holds(point) {
    return (point[this.index] - this.ends[0]) * (point[this.index] - this.ends[1]) <= 0;
  }
}

/** A side's items and one axis across them, straight or bent into a fan. */
export class View {
  /**
   * @param {ChartLayout} layout
   * @param {SideModel} side
   * @param {string} across The id of the tree's axis or the strips'. In a fan its values are radii.
   */
  constructor(layout, side, across) {
    const count = side.order.length;
    const [start, end] = side.axes.fan ?? [0, 0];
    this.fan = side.axes.fan && { start, step: (end - start) / count };
    this.along = new Axis(layout, side.axes.items);
    this.across = new Axis(layout, across);
    const swapped = side.axes.items === "y";
    this.ids = swapped ? { xaxis: across, yaxis: "y" } : { xaxis: "x", yaxis: across };
    this.x = swapped ? this.across : this.along;
    this.y = swapped ? this.along : this.across;
    /** Pixels to a slot. */
    this.pitch = Math.abs(this.along.scale) * (this.fan?.step ?? 1);
    const places = this.fan ? this.#bearings(count) : this.along.range;
    /** The first and last place in view. */
    this.places = [Math.max(0, Math.min(...places)), Math.min(count, Math.max(...places))];
  }

  /**
   * The places at the corners of the view, or all if it holds the centre or the fan's opening.
   * @param {number} count
   */
  #bearings(count) {
    const [left, right] = this.x.range;
    if (left < 0.3 && right > -0.3 && this.y.range[1] > -0.3) return [0, count];
    return this.x.ends.flatMap((x) => this.y.ends.map((y) => this.locate([x, y])[0]));
  }

  /** @type {(place: number, across: number) => Pair} */
  point(place, across) {
    if (!this.fan) return this.along === this.x ? [place, across] : [across, place];
    const bearing = this.fan.start + place * this.fan.step;
    return [across * Math.sin(bearing), across * Math.cos(bearing)];
  }

  /** @type {(place: number, across: number) => Pair} */
  pixel(place, across) {
    const [x, y] = this.point(place, across);
    return [this.x.pixel(x), this.y.pixel(y)];
  }

  /**
   * The place and the value across at a pixel.
   * @type {(pixel: Pair) => Pair}
   */
  locate(pixel) {
    const [along, across] = [this.along.value(pixel), this.across.value(pixel)];
    if (!this.fan) return [along, across];
    const bearing = (Math.atan2(along, across) + 2 * Math.PI) % (2 * Math.PI);
    return [(bearing - this.fan.start) / this.fan.step, Math.hypot(along, across)];
  }

  /** @param {Pair} pixel */
  holds(pixel) {
    return this.x.holds(pixel) && this.y.holds(pixel);
  }
}
