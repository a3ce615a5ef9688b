// The labels of a side that have room in the present view.

import { Axis, axisLayout } from "../base/axes.js";
import { LEADING, svg, svgText } from "../base/dom.js";
import { clamped } from "../base/numbers.js";
import { sharedStarts, textWidth, widestOf, wrapped } from "../base/text.js";
import { View } from "../base/view.js";
import { decoded } from "../state/side.js";
import { connectionWidth } from "./connections.js";
import { MARK } from "./lines.js";
import { ringRadius } from "./strips.js";

/** The slot that a label needs, in font sizes. */
export const LABEL_PITCH = 1.15;
/** How far labels shrink before they are thinned. */
const SMALLEST_LABEL = 0.7;
/** From the edge of the plot to the labels, in pixels. */
const STANDOFF = 4;
/** The length of the line to a chosen label, in font sizes. */
const CALLOUT = 1.5;

/**
 * Where labels go: the pixel at which that of a place starts, and the degrees clockwise from the
 * right in which it leads away from the plot.
 * @typedef {{room: number, start: (place: number, further?: number) => {pixel: Pair, heading: number}}} Verge
 */

/** @type {(side: Side, layout: ChartLayout) => Drawing} */
export function drawLabels(side, layout) {
  const view = new View(layout, side);
  const verge = view.fan ? fanVerge(side, view, layout) : straightVerge(side, view, layout);
  const { chosen, axes } = side.model;
  const { shapes, captions } = chosen
    ? chosenLabels(side, chosen, view, verge, layout.font)
    : evenLabels(side, view, verge, layout.font);
  const group = svg("g", { class: `cladix-labels-${axes.items}` }, ...shapes);
  return { shapes: [group], captions };
}

/** @type {(side: Side, view: View, verge: Verge, usual: Font) => Drawing} */
function evenLabels(side, view, verge, usual) {
  const fitted = Math.min(usual.size, view.pitch / LABEL_PITCH);
  const font = { ...usual, size: fitted >= SMALLEST_LABEL * usual.size ? fitted : usual.size };
  const stride = Math.ceil((LABEL_PITCH * font.size) / view.pitch - 1e-9);
  const tips = labelledSlots(side, view, stride)
    .filter((slot) => !view.fan || view.holds(verge.start(slot + 0.5).pixel))
    .map((slot) => side.folds.tips[slot]);
  const names = tips.map((tip) => nameOfTip(side, tip));
  const counts = tips.map((tip) => (side.tree.isLeaf(tip) ? "" : ` (${side.tree.sizes[tip]})`));
  const shared = sharedStarts(names);
  const wholeTexts = names.map((name, at) => name + counts[at]);
  const lieLevel =
    !view.fan && view.along === view.x && widestOf(wholeTexts, font) + font.size < view.pitch;
  const mostLines = Math.max(1, Math.floor(view.pitch / (1.1 * LEADING * font.size)));
  const shapes = tips.flatMap((tip, at) => {
    const room = lieLevel ? view.pitch : verge.room - textWidth(counts[at], font);
    const lines = wrapped(names[at], font, room, mostLines, shared[at]);
    lines.push(lines.pop() + counts[at]);
    const start = verge.start(side.folds.places[tip]);
    const isLed = stride === 1 && side.model.facing;
    return [
      labelText(lines, labelFont(side, tip, font), start, lieLevel),
      ...(isLed ? lineAfterLabel(side, view, verge, tip, widestOf(lines, font)) : []),
    ];
  });
  const subject = side.model.noun === "Leaf" ? "label" : `${side.model.noun.toLowerCase()} label`;
  return { shapes, captions: stride > 1 ? [`One ${subject} in ${stride} is shown.`] : [] };
}

/**
 * The labels of the `chosen` items and of a match, moved apart and joined to their slots by lines.
 * @type {(side: Side, chosen: number[], view: View, verge: Verge, usual: Font) => Drawing}
 */
function chosenLabels(side, chosen, view, verge, usual) {
  const placeOf = (/** @type {number} */ item) => side.folds.span(item)[0] + 0.5;
  const items = [...new Set([...chosen, ...(side.marked === null ? [] : [side.marked])])]
    .filter((item) => view.sees(placeOf(item), placeOf(item)))
    .sort((a, b) => placeOf(a) - placeOf(b));
  const size = Math.min(usual.size, view.along.length / (LABEL_PITCH * items.length));
  const font = { ...usual, size };
  const places = spreadOut(
    items.map(placeOf),
    (LABEL_PITCH * size) / view.pitch,
    view.stretches[0],
  );
  const names = items.map((item) => side.label(item));
  const shared = sharedStarts(names);
  const reach = CALLOUT * usual.size;
  const shapes = items.flatMap((item, at) => {
    const from = verge.start(placeOf(item), -STANDOFF).pixel;
    const to = verge.start(places[at], reach - STANDOFF).pixel;
    const lines = wrapped(names[at], font, verge.room - reach, 1, shared[at]);
    return [
      svg("path", { d: `M${from}L${to}`, stroke: font.color, "stroke-width": 0.6 }),
      labelText(lines, labelFont(side, item, font), verge.start(places[at], reach), false),
    ];
  });
  return { shapes, captions: [] };
}

/**
 * Ascending `places`, each moved as far as keeps them a `gap` apart and within a stretch.
 * @type {(places: number[], gap: number, stretch: Pair) => number[]}
 */
function spreadOut(places, gap, [first, last]) {
  const pushed = [...places];
  const pulled = [...places];
  for (let at = 1; at < places.length; at++) {
    const back = places.length - 1 - at;
    pushed[at] = Math.max(pushed[at], pushed[at - 1] + gap);
    pulled[back] = Math.min(pulled[back], pulled[back + 1] - gap);
  }
  return places.map((_, at) => {
    const low = first + (at + 0.5) * gap;
    return clamped((pushed[at] + pulled[at]) / 2, low, last - (places.length - at - 0.5) * gap);
  });
}

/**
 * One in so many of the slots in view, among them that of a match.
 * @type {(side: Side, view: View, stride: number) => number[]}
 */
function labelledSlots(side, view, stride) {
  const marked = side.markedTip();
  const phase = marked === null ? 0 : side.folds.span(marked)[0] % stride;
  const slots = [];
  for (const [from, to] of view.stretches) {
    const first = Math.ceil((from - 0.5 - phase) / stride) * stride + phase;
    for (let slot = first; slot + 0.5 <= to; slot += stride) slots.push(slot);
  }
  return slots;
}

/**
 * The label of a match that a tip holds, or else its own name, or that of its typical member.
 * @type {(side: Side, tip: number) => string}
 */
function nameOfTip(side, tip) {
  if (side.marked !== null && tip === side.markedTip()) return side.label(side.marked);
  return side.model.tree?.names[tip] ?? side.label(side.tree.typical[tip]);
}

/**
 * The start of the line of an item in a tanglegram, from the end of its label of some `width`.
 * @type {(side: Side, view: View, verge: Verge, item: number, width: number) => SVGElement[]}
 */
function lineAfterLabel(side, view, verge, item, width) {
  const { facing } = side.model;
  if (!facing || width + STANDOFF > verge.room) return [];
  const place = side.folds.places[item];
  const [from, to] = [width + STANDOFF, verge.room + 1].map((out) => verge.start(place, out).pixel);
  const stroke = decoded(facing.lineColours, item);
  return [svg("path", { d: `M${from}L${to}`, stroke, "stroke-width": connectionWidth(view) })];
}

/** @type {(side: Side, tip: number, font: Font) => Font} */
function labelFont(side, tip, font) {
  const { labelColours } = side.model;
  if (tip === side.markedTip()) return { ...font, color: MARK };
  if (labelColours && side.tree.isLeaf(tip)) return { ...font, color: decoded(labelColours, tip) };
  return font;
}

/**
 * The pixels that labels have, the one at which they start, and their heading: in a margin, or
 * between two trees.
 * @type {(side: Side, layout: ChartLayout) => {room: number, border: number, heading: number}}
 */
function labelBand({ model }, layout) {
  if (model.facing) {
    const { length, ends, scale } = new Axis(layout, model.facing.labelAxis);
    return { room: length, border: ends[scale > 0 ? 0 : 1], heading: scale > 0 ? 0 : 180 };
  }
  const { margin, width, height } = layout;
  return {
    left: { room: margin.l, border: margin.l, heading: 180 },
    right: { room: margin.r, border: width - margin.r, heading: 0 },
    top: { room: margin.t, border: margin.t, heading: 270 },
    bottom: { room: margin.b, border: height - margin.b, heading: 90 },
  }[axisLayout(layout, model.axes.items).side ?? "bottom"];
}

/** @type {(side: Side, view: View, layout: ChartLayout) => Verge} */
function straightVerge(side, view, layout) {
  const { room, border, heading } = labelBand(side, layout);
  return {
    room: room - STANDOFF - 1,
    start(place, further = 0) {
      const along = view.along.pixel(place);
      const out = border + (heading < 180 ? 1 : -1) * (STANDOFF + further);
      return { pixel: view.along === view.x ? [along, out] : [out, along], heading };
    },
  };
}

/** @type {(side: Side, view: View, layout: ChartLayout) => Verge} */
function fanVerge(side, view, layout) {
  const radius = ringRadius(view, side.bands + 0.4, layout.font);
  const centre = view.pixel(0, 0);
  return {
    room: (Math.min(layout.xaxis.home[1], layout.yaxis.home[1]) - radius) * view.x.scale,
    start(place) {
      const pixel = view.pixel(place, radius);
      const turn = Math.atan2(pixel[1] - centre[1], pixel[0] - centre[0]);
      return { pixel, heading: ((turn * 180) / Math.PI + 360) % 360 };
    },
  };
}

/** @type {(lines: string[], font: Font, start: {pixel: Pair, heading: number}, isLevel: boolean) => SVGElement} */
function labelText(lines, font, { pixel, heading }, isLevel) {
  const [x, y] = pixel;
  if (isLevel) {
    const away = (heading === 90 ? 0.6 : -0.6) * font.size;
    return svgText(lines, font, [x, y + away], { "text-anchor": "middle" });
  }
  const readsInwards = heading >= 90 && heading < 270;
  return svgText(lines, font, pixel, {
    "text-anchor": readsInwards ? "end" : "start",
    transform: `rotate(${readsInwards ? heading - 180 : heading} ${x} ${y})`,
  });
}
