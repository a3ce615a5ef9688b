// The controls above a figure.

import { button, element } from "../base/dom.js";
import { savePicture } from "../draw/picture.js";
import { CutControl, clusterDownload } from "./cut.js";
import { Search } from "./search.js";

/** @param {Figure} figure */
export function addToolbar(figure) {
  const { controls, reader, sides } = figure;
  if (reader.searched.length) new Search(figure);
  for (const side of sides.filter((side) => side.model.cut && side.clusters)) {
    if (side.model.cut?.movable) new CutControl(figure, side);
    controls.append(clusterDownload(figure, side));
  }
  const saves = /** @type {const} */ (["png", "svg"]).map((format) =>
    button(`Save ${format.toUpperCase()}`, () => savePicture(figure, format)),
  );
  const views = [...viewButtons(figure), button("Reset view", () => figure.reset())];
  controls.append(element("span", { className: "cladix-actions" }, ...views, ...saves));
  if (sides.length) figure.status.append(unfoldAll(figure));
}

/** @param {Figure} figure */
function viewButtons(figure) {
  const zoomIn = button("+", () => figure.zoomBy(2));
  zoomIn.ariaLabel = "Zoom in";
  const zoomOut = button("−", () => figure.zoomBy(1 / 2));
  zoomOut.ariaLabel = "Zoom out";
  const pan = button("Pan", () => {
    figure.pointer.pans = !figure.pointer.pans;
    pan.ariaPressed = `${figure.pointer.pans}`;
    figure.stage.frame.classList.toggle("cladix-pans", figure.pointer.pans);
  });
  pan.ariaPressed = "false";
  return [zoomIn, zoomOut, pan];
}

/** @param {Figure} figure */
function unfoldAll(figure) {
  const unfold = button("Unfold all", () => {
    for (const side of figure.sides) side.folds.reset([]);
    figure.viewport.reset();
    figure.redraw();
  });
  figure.addEventListener("draw", () => {
    unfold.hidden = figure.sides.every((side) => side.slots === side.tree.items);
  });
  return unfold;
}
