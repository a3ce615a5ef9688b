// Finding an item by its label.

/** @import { Figure } from "./main.js" */
/** @import { Side } from "./side.js" */
import { axisLayout, View } from "./axes.js";
import { element } from "./dom.js";

/** @param {Figure} figure */
export function addSearch(figure) {
  const field = element("input", {
    type: "search",
    placeholder: "Find a label",
    ariaLabel: "Find a label",
  });
  const result = element("output", {});
  let turn = 0;
  const find = () => {
    const matches = matchesOf(figure.sides, field.value.toLowerCase());
    const match = matches[turn % matches.length];
    for (const side of figure.sides) side.markedSlot = side === match?.side ? match.slot : null;
    const next = matches.length > 1 ? "; Enter for the next" : "";
    if (match) {
      result.value = `${(turn % matches.length) + 1} of ${matches.length}${next}`;
      bringIntoView(match.side, match.slot, figure.plot.layout);
    } else result.value = field.value && "No match";
    figure.redraw();
  };
  field.oninput = () => {
    turn = 0;
    find();
  };
  field.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    turn++;
    find();
  };
  figure.controls.append(field, result);
}

/**
 * Whole labels first, and then those that contain `wanted`.
 * @type {(sides: Side[], wanted: string) => {side: Side, slot: number}[]}
 */
function matchesOf(sides, wanted) {
  const matches = sides.flatMap((side) =>
    side.model.order.flatMap((item, slot) => {
      const label = side.label(item).toLowerCase();
      return wanted && label.includes(wanted) ? [{ side, slot, partial: label !== wanted }] : [];
    }),
  );
  return matches.sort((a, b) => Number(a.partial) - Number(b.partial));
}

/**
 * Zooms in until every label has room, unless the slot can already be read.
 * @type {(side: Side, slot: number, layout: ChartLayout) => void}
 */
function bringIntoView({ model }, slot, layout) {
  const view = new View(layout, model, model.axes.fan ? "y" : model.axes.items);
  const zoom = Math.max(1, (1.15 * layout.font.size) / view.pitch);
  const seen = view.fan
    ? view.holds(view.pixel(slot + 0.5, 1))
    : slot >= view.places[0] && slot < view.places[1];
  if (zoom === 1 && seen) return;
  const half = (/** @type {Pair} */ [low, high]) => (high - low) / (zoom > 1 ? 2.6 * zoom : 2);
  if (view.fan) {
    const centre = view.point(slot + 0.5, 1);
    ["x", "y"].forEach((id, at) => {
      const axis = axisLayout(layout, id);
      axis.range = [centre[at] - half(axis.range), centre[at] + half(axis.range)];
    });
    return;
  }
  const axis = axisLayout(layout, model.axes.items);
  const reach = half(axis.range);
  const centre = Math.max(
    Math.abs(reach),
    Math.min(slot + 0.5, model.order.length - Math.abs(reach)),
  );
  axis.range = [centre - reach, centre + reach];
}
