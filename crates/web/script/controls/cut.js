// Moving the cut, and saving its clusters.

/** @import { Drag } from "./pointer.js" */
import { csvText, saveCsv } from "../base/csv.js";
import { button, element } from "../base/dom.js";
import { counted, rounded } from "../base/numbers.js";
import { View } from "../base/view.js";

/**
 * The button that saves the clusters now shown.
 * @type {(figure: Figure, side: Side) => HTMLButtonElement}
 */
export function clusterDownload(figure, side) {
  const row = (/** @type {string} */ label, /** @type {number} */ item) => [
    csvText(label),
    (side.clusterOf(item) ?? -1) + 1,
  ];
  const save = button("Download clusters (CSV)", () =>
    saveCsv("clusters.csv", [["label", "cluster"], ...side.model.labels.map(row)]),
  );
  figure.addEventListener("draw", () => {
    save.disabled = !side.colours.length;
  });
  return save;
}

export class CutControl {
  #figure;
  #side;
  #field = element("input", { type: "text", inputMode: "decimal", className: "cladix-height" });
  #count = element("span", { className: "cladix-count", role: "status" });

  /**
   * @param {Figure} figure
   * @param {Side} side
   */
  constructor(figure, side) {
    this.#figure = figure;
    this.#side = side;
    this.#field.oninput = () => this.#read();
    this.#field.onkeydown = (event) => {
      if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
      event.preventDefault();
      this.#set(nextCut(side, event.key === "ArrowUp"));
    };
    figure.pointer.grab = (pixel, reach) => this.#grab(pixel, reach);
    figure.addEventListener("reset", () => this.#restore());
    figure.controls.append(element("label", {}, "Cut at height ", this.#field));
    figure.status.append(this.#count);
    this.#restore();
  }

  #restore() {
    const side = this.#side;
    side.restoreCut();
    this.#field.value = `${side.height ?? ""}`;
    this.#tell(false);
  }

  /** @param {number} height */
  #set(height) {
    this.#field.value = `${height}`;
    this.#read();
  }

  #read() {
    const side = this.#side;
    const text = this.#field.value.trim();
    // Some keypads have only a comma, but one before three digits may mark thousands.
    const height = text ? Number(text.replace(/,(?!\d{3}$)/, ".")) : Number.NaN;
    if (height >= 0) side.cutAt(height);
    else side.restoreCut();
    const isAsAtFirst = !text && side.height === null;
    this.#tell(!(height >= 0 || isAsAtFirst));
    this.#figure.redraw();
  }

  /** @param {boolean} isInvalid */
  #tell(isInvalid) {
    const { colours, height } = this.#side;
    const clusters = counted(colours.length, "cluster");
    let text = colours.length ? clusters : "Drag the dashed line to cut the tree";
    if (colours.length && height === null) text += ", which no one height gives";
    if (isInvalid)
      text = `Type a height of 0 or more${colours.length ? `; back to ${clusters}` : ""}`;
    this.#count.textContent = text;
    this.#field.ariaInvalid = `${isInvalid}`;
  }

  /** @type {(pixel: Pair, reach: number) => Drag | null} */
  #grab(pixel, reach) {
    const side = this.#side;
    const { layout, root } = this.#figure;
    const view = new View(layout, side);
    const level = side.lineLevel();
    if (level === null || !view.holds(pixel)) return null;
    const away = (view.locate(pixel)[1] - side.across(level)) * view.across.scale;
    if (Math.abs(away) > reach) return null;
    return {
      holdsPage: true,
      move: (to) => {
        // If a shorter legend shortened the page, it might scroll under the pointer.
        root.style.minHeight = `${root.offsetHeight}px`;
        this.#set(rounded(Math.max(0, side.level(view.locate(to)[1])), 4));
      },
      end: () => root.style.removeProperty("min-height"),
    };
  }
}

/**
 * A height just past the next merge above the cut, or below it.
 * @type {(side: Side, isUpwards: boolean) => number}
 */
function nextCut(side, isUpwards) {
  const merges = side.tree.highest;
  const top = merges[side.tree.root];
  const above = (/** @type {number} */ height) =>
    merges.reduce((least, merge) => (merge > height && merge < least ? merge : least), 1.04 * top);
  const below = (/** @type {number} */ height) =>
    merges.reduce((most, merge) => (merge < height && merge > most ? merge : most), 0);
  const now = Math.min(side.height ?? top, top);
  const floor = isUpwards ? Math.min(above(now), top) : below(below(above(now)));
  return side.shortestHeight((floor + above(floor)) / 2);
}
