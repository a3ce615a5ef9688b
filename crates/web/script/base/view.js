// A side's slots and one axis across them, straight or bent into a fan.

import { Axis } from "./axes.js";
import { clamped } from "./numbers.js";

export class View {
  /**
   * @param {ChartLayout} layout
   * @param {Side} side
   * @param {string} [across] The id of an axis, by default the tree's. In a fan its values are radii.
   */
  constructor(layout, side, across = side.model.tree ? side.model.axes.tree : undefined) {
    const { items, fan } = side.model.axes;
    const isUpright = items === "y";
    const other = across ?? (isUpright ? "x" : "y");
    this.fan = fan && { start: fan[0], step: (fan[1] - fan[0]) / side.slots };
    this.along = new Axis(layout, items);
    this.across = new Axis(layout, other);
    this.ids = isUpright ? { xaxis: other, yaxis: "y" } : { xaxis: "x", yaxis: other };
    this.x = isUpright ? this.across : this.along;
    this.y = isUpright ? this.along : this.across;
    /** Pixels to a slot. */
    this.pitch = Math.abs(this.along.scale) * (this.fan?.step ?? 1);
    const stretches = this.fan ? this.#sectors() : [this.along.range];
    /**
     * The first and last place of each stretch in view. A fan may show both its ends.
     * @type {Pair[]}
     */
    this.stretches = stretches.map((places) => [
      clamped(Math.min(...places), 0, side.slots),
      clamped(Math.max(...places), 0, side.slots),
    ]);
  }

  /** The places at the corners of the view, in two lots if the fan's opening lies between them. */
  #sectors() {
    const corners = this.x.ends.flatMap((x) => this.y.ends.map((y) => this.locate([x, y])[0]));
    const [left, right] = this.x.range;
    const [bottom, top] = this.y.range;
    if (left > 0 || right < 0 || top < 0) return [corners];
    if (bottom <= 0) return [[0, Infinity]];
    corners.sort((a, b) => a - b);
    return [
      [0, corners[1]],
      [corners[2], Infinity],
    ];
  }

  /**
   * Whether any place between two is in view.
   * @type {(from: number, to: number) => boolean}
   */
  sees(from, to) {
    return this.stretches.some(([first, last]) => from <= last && to >= first);
  }

  /**
   * Whether all the places between two are in view, give or take half a slot.
   * @type {(from: number, to: number) => boolean}
   */
  seesAll(from, to) {
    return this.stretches.some(([first, last]) => from >= first - 0.5 && to <= last + 0.5);
  }

  /** @type {(place: number, across: number) => Pair} */
  point(place, across) {
    if (!this.fan) return this.along === this.x ? [place, across] : [across, place];
    const bearing = this.fan.start + place * this.fan.step;
    return [across * Math.sin(bearing), across * Math.cos(bearing)];
  }

  /** @type {(place: number, across: number) => Pair} */
  pixel(place, across) {
    const point = this.point(place, across);
    return [this.x.pixel(point[0]), this.y.pixel(point[1])];
  }

  /**
   * The place and the value across at a pixel.
   * @type {(pixel: Pair) => Pair}
   */
  locate(pixel) {
    const along = this.along.value(pixel);
    const across = this.across.value(pixel);
    if (!this.fan) return [along, across];
    const bearing = (Math.atan2(along, across) + 2 * Math.PI) % (2 * Math.PI);
    return [(bearing - this.fan.start) / this.fan.step, Math.hypot(along, across)];
  }

  /** @param {Pair} pixel */
  holds(pixel) {
    return this.x.holds(pixel) && this.y.holds(pixel);
  }
}
