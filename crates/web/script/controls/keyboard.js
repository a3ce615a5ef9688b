// What keys do on a plot that has the focus.

import { Axis } from "../base/axes.js";
import { movableAxes } from "../state/viewport.js";

/** @type {Record<string, Pair>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** The share of the view that one key pans by. */
const PAN_STEP = 0.25;

/**
 * Says which keys work.
 * @param {Figure} figure
 */
export function describeKeys({ sides, cells }) {
  const keys = ["Arrows: move", "Shift and arrows: pan", "+ and −: zoom", "0: whole view"];
  if (sides.some((side) => side.model.tree)) keys.push("Enter: members");
  if (sides.some((side) => side.model.tree && side.canFold)) keys.push("F: fold");
  if (cells) keys.push("with Shift: those of the column");
  return keys.join(" · ");
}

/** @param {Figure} figure */
export function addKeys(figure) {
  const { frame } = figure.stage;
  frame.tabIndex = 0;
  frame.role = "application";
  frame.ariaLabel = `${figure.model.heading ?? "Figure"}. ${describeKeys(figure)}`;
  frame.addEventListener("blur", () => figure.tooltip.hide());
  frame.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !obey(figure, event)) return;
    event.preventDefault();
    figure.redraw();
  });
}

/**
 * Returns whether the key means anything.
 * @type {(figure: Figure, event: KeyboardEvent) => boolean}
 */
function obey(figure, { key, shiftKey }) {
  const branches = figure.reader.branches();
  const branch = shiftKey ? branches.at(-1) : branches[0];
  if (key in ARROWS && shiftKey) panBy(figure, ARROWS[key]);
  else if (key in ARROWS) moveCursor(figure, ARROWS[key]);
  else if (key === "+" || key === "=") figure.zoomBy(2);
  else if (key === "-") figure.zoomBy(1 / 2);
  else if (key === "0") figure.viewport.reset();
  else if (key === "Enter" && branch) figure.members.open(branch);
  else if (key.toLowerCase() === "f" && branch) figure.toggleFold(branch);
  else if (key === "Escape") figure.tooltip.hide();
  else return false;
  return true;
}

/** @type {(figure: Figure, step: Pair) => void} */
function moveCursor(figure, step) {
  figure.reader.step(figure.nextLayout(), step);
  figure.showCursor().then(() => figure.tooltip.showCursor());
}

/** @type {(figure: Figure, step: Pair) => void} */
function panBy({ layout, viewport }, [right, down]) {
  for (const id of movableAxes(layout)) {
    const pixels = PAN_STEP * new Axis(layout, id).length;
    viewport.pan(layout, [id], [right * pixels, down * pixels], [0, 0]);
  }
}
