// The tooltip of a dendrogram or a heatmap.

/** @import { Figure } from "./main.js" */
/** @import { Side } from "./side.js" */
import { Axis, View } from "./axes.js";
import { element, rounded } from "./dom.js";

/** How near to a node the pointer must be, in pixels. */
const NEAR = 10;
const MEMBERS = 5;

/** @param {Figure} figure */
export function addTooltip(figure) {
  const tip = element("div", { className: "cladix-tip", role: "tooltip", hidden: true });
  figure.root.append(tip);
  const describeCell = cellReader(figure);
  figure.plot.addEventListener("pointermove", (event) => {
    const [pixel, { layout }] = [figure.pixel(event), figure.plot];
    const ofSide = (/** @type {Side} */ side) =>
      nodeUnder(side, layout, pixel) ?? itemUnder(side, layout, pixel);
    const lines = event.buttons
      ? null
      : (describeCell(pixel) ?? figure.sides.map(ofSide).find(Boolean));
    tip.hidden = !lines;
    tip.textContent = lines?.join("\n") ?? "";
    tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20))}px`;
    const below = event.clientY + 14 + tip.offsetHeight < innerHeight;
    tip.style.top = `${below ? event.clientY + 14 : event.clientY - 8 - tip.offsetHeight}px`;
  });
  figure.plot.addEventListener("pointerleave", () => {
    tip.hidden = true;
  });
}

/** @type {(figure: Figure) => (pixel: Pair) => string[] | null} */
function cellReader({ model: { cells }, sides, plot }) {
  if (!cells) return () => null;
  const bytes = atob(cells.values);
  const valueAt = (/** @type {number} */ cell) => {
    const own = Uint8Array.from(bytes.slice(4 * cell, 4 * cell + 4), (byte) => byte.charCodeAt(0));
    return new DataView(own.buffer).getFloat32(0, true) * cells.unit;
  };
  return (pixel) => {
    const axes = sides.map((side) => new Axis(plot.layout, side.model.axes.items));
    const shares = axes.map((axis, at) => axis.value(pixel) / sides[at].model.order.length);
    if (!axes.every((axis, at) => axis.holds(pixel) && shares[at] >= 0 && shares[at] < 1))
      return null;
    const [row, column] = shares.map((share, at) => Math.floor(share * cells.counts[at]));
    const value = valueAt(row * cells.counts[1] + column);
    const averaged = sides.some((side, at) => side.model.order.length > cells.counts[at]);
    return [
      ...sides.map(
        (side, at) => `${side.model.noun}: ${side.label(side.itemAt(axes[at].value(pixel)) ?? 0)}`,
      ),
      `${cells.title}${averaged ? " (mean around here)" : ""}: ${Number.isNaN(value) ? "missing" : rounded(value, 6)}`,
    ];
  };
}

/** @type {(side: Side, layout: ChartLayout, pixel: Pair) => string[] | null} */
function nodeUnder(side, layout, pixel) {
  const { tree, model } = side;
  const view = tree && new View(layout, model, model.axes.tree);
  if (!tree || !view?.holds(pixel)) return null;
  const [place] = view.locate(pixel);
  let [node, nearest] = [-1, NEAR];
  for (const other of side.drawn) {
    const [start, end] = tree.bar(other);
    const [x, y] = view.pixel(
      Math.max(start, Math.min(place, end)),
      side.across(tree.model.levels[other]),
    );
    const distance = Math.hypot(x - pixel[0], y - pixel[1]);
    if (distance < nearest) [node, nearest] = [other, distance];
  }
  if (node < tree.items) return node < 0 ? null : describeItem(side, node);
  const { measure, levels, support, summaries } = tree.model;
  const items = model.order.slice(
    tree.first[node],
    Math.min(tree.last[node] + 1, tree.first[node] + MEMBERS),
  );
  const members = items.map((item) => summaries?.[item].first ?? side.label(item));
  const more = tree.sizes[node] - members.length;
  return [
    ...(measure ? [`${measure}: ${rounded(levels[node], 5)}`] : []),
    `Size: ${tree.sizes[node]}`,
    ...(node in support ? [`Support: ${rounded(support[node], 3)}`] : []),
    `Members: ${members.join(", ")}${more ? ` and ${more} more` : ""}`,
  ];
}

/**
 * The item whose strips or label the pointer is over.
 * @type {(side: Side, layout: ChartLayout, pixel: Pair) => string[] | null}
 */
function itemUnder(side, layout, pixel) {
  const { axes } = side.model;
  const view = new View(layout, side.model, side.tree ? axes.tree : axes.items);
  const [place, across] = view.locate(pixel);
  const [leaves, root] = side.model.tree?.edges ?? [0, 0];
  const pastLeaves = !side.tree || (side.level(across) - leaves) * Math.sign(root - leaves) < 0;
  const item = side.itemAt(place);
  return pastLeaves && item !== undefined && view.along.holds(pixel)
    ? describeItem(side, item)
    : null;
}

/** @type {(side: Side, item: number) => string[]} */
function describeItem(side, item) {
  const cluster = side.clusters?.[item];
  const summary = side.model.tree?.summaries?.[item];
  return [
    summary && summary.size > 1
      ? `${summary.first} and ${summary.size - 1} more`
      : side.label(item),
    ...(typeof cluster === "number" ? [`Cluster ${cluster + 1}`] : []),
    ...side.model.strips.flatMap(({ name, texts }) =>
      texts ? [`${name}: ${texts[item] ?? "missing"}`] : [],
    ),
  ];
}
