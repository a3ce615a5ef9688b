// Moving the cut, and showing and saving its clusters.

/** @import { Figure } from "./main.js" */
/** @import { Side } from "./side.js" */
import { View } from "./axes.js";
import { button, counted, element, rounded, saveCsv } from "./dom.js";

/** How near to the line the pointer must be, in pixels. */
const GRIP = 7;
const LISTED = 24;

/** @type {(figure: Figure, side: Side) => void} */
export function addCut(figure, side) {
  const summary = element("div", { className: "cladix-clusters", role: "status" });
  const field = element("input", { type: "number", min: "0", step: "any" });
  const save = button("Download clusters (CSV)", () => saveCsv("clusters.csv", clustersCsv(side)));
  const show = () => {
    save.disabled = !side.colours.length;
    summary.replaceChildren(...describeClusters(side));
  };
  const cutAt = (/** @type {number} */ height) => {
    side.cutAt(height);
    show();
    figure.redraw();
  };
  field.value = `${shortestHeight(side) ?? ""}`;
  field.oninput = () => field.valueAsNumber >= 0 && cutAt(field.valueAsNumber);
  onDrag(figure, side, (height) => {
    field.value = `${height}`;
    cutAt(height);
  });
  figure.controls.append(element("label", {}, "Cut at height ", field), save);
  figure.controls.after(summary);
  show();
}

/**
 * The height of the first cut, to as few digits as give the same clusters.
 * @param {Side} side
 */
function shortestHeight({ height, tree }) {
  if (height === null) return null;
  const same = (/** @type {number} */ other) =>
    tree?.highest.every((merge) => merge <= other === merge <= height);
  return [3, 4, 6, 9].map((digits) => rounded(height, digits)).find(same) ?? height;
}

/** @type {(figure: Figure, side: Side, moveTo: (height: number) => void) => void} */
function onDrag(figure, side, moveTo) {
  const { plot } = figure;
  const view = () => new View(plot.layout, side.model, side.model.axes.tree);
  const grips = (/** @type {MouseEvent | Touch} */ event) => {
    const [pixel, now] = [figure.pixel(event), view()];
    const away = now.locate(pixel)[1] - side.across(side.lineLevel() ?? Number.NaN);
    return now.holds(pixel) && Math.abs(away * now.across.scale) <= GRIP;
  };
  let dragging = false;
  plot.addEventListener("pointerdown", (event) => {
    dragging = grips(event);
    if (dragging) plot.setPointerCapture(event.pointerId);
  });
  // Plotly would start a zoom, and a touch would scroll the page.
  for (const type of ["mousedown", "touchstart"]) {
    const keep = (/** @type {Event} */ event) => {
      if (!dragging) return;
      event.stopPropagation();
      event.preventDefault();
    };
    plot.addEventListener(type, keep, { capture: true, passive: false });
  }
  plot.addEventListener("pointermove", (event) => {
    plot.classList.toggle("cladix-on-cut", dragging || grips(event));
    if (dragging)
      moveTo(rounded(Math.max(0, side.level(view().locate(figure.pixel(event))[1])), 4));
  });
  plot.addEventListener("lostpointercapture", () => {
    dragging = false;
  });
}

/** @param {Side} side */
function describeClusters({ clusters, colours }) {
  if (!colours.length) return ["Drag the dashed line to cut the tree."];
  const sizes = colours.map(() => 0);
  for (const cluster of clusters ?? []) sizes[cluster ?? 0]++;
  const listed = sizes.slice(0, LISTED).map((size, cluster) => {
    const spot = element("i", {});
    spot.style.background = colours[cluster];
    return element("span", {}, spot, `${cluster + 1} (n = ${size})`);
  });
  const rest = sizes.length > LISTED ? [`and ${sizes.length - LISTED} more`] : [];
  return [element("b", {}, counted(sizes.length, "cluster")), ...listed, ...rest];
}

/**
 * The bytes that `cladix cut` writes, which a browser test holds it to.
 * @param {Side} side
 */
function clustersCsv({ model, clusters }) {
  const line = (/** @type {string} */ label, /** @type {number} */ item) => {
    const safe = /^'*[=+\-@\t\r]/.test(label) ? `'${label}` : label;
    const quoted = /[,;\t"\n\r]|^[ #]| $/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
    return `${quoted},${(clusters?.[item] ?? 0) + 1}\n`;
  };
  return `label,cluster\n${model.labels.map(line).join("")}`;
}
