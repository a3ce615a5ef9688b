// The tooltip of a figure, and the ring that shows where the keyboard is.

import { element, setBox } from "../base/dom.js";
import { clamped } from "../base/numbers.js";

/** From a target to its tooltip, in pixels. */
const TIP_OFFSET = 14;
const RING = 18;

export class Tooltip {
  #figure;
  #tip = element("div", { className: "cladix-tip", role: "tooltip", hidden: true });
  /** What a screen reader says, which has to be there before its text changes. */
  #voice = element("div", { className: "cladix-voice", role: "status" });
  #ring = element("div", { className: "cladix-ring" });
  /** @type {(() => Target | null) | null} */
  #source = null;
  #isRinged = false;

  /** @param {Figure} figure */
  constructor(figure) {
    this.#figure = figure;
    figure.root.append(this.#tip, this.#voice);
    figure.stage.frame.append(this.#ring);
    // What lies at a pixel changes with the view.
    figure.addEventListener("draw", () => this.#refresh());
  }

  /**
   * Tells what is within `reach` of a pixel.
   * @type {(pixel: Pair, reach: number) => void}
   */
  showAt(pixel, reach) {
    const figure = this.#figure;
    this.#follow(() => figure.reader.under(figure.layout, pixel, reach), false);
  }

  showCursor() {
    const figure = this.#figure;
    this.#follow(() => figure.reader.cursor(figure.layout), true);
    this.#voice.textContent = this.#tip.textContent;
  }

  hide() {
    this.#follow(null, false);
  }

  /** Scrolls the page as little as shows the cursor. */
  scrollToCursor() {
    const target = this.#figure.reader.cursor(this.#figure.layout);
    if (!target) return;
    this.#placeRing(target.pixel);
    this.#ring.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** @type {(source: (() => Target | null) | null, isRinged: boolean) => void} */
  #follow(source, isRinged) {
    this.#source = source;
    this.#isRinged = isRinged;
    this.#refresh();
  }

  /** @param {Pair} pixel */
  #placeRing([x, y]) {
    setBox(this.#ring, [x - RING / 2, y - RING / 2], [RING, RING]);
  }

  #refresh() {
    const { root, stage } = this.#figure;
    const tip = this.#tip;
    const target = this.#source?.();
    tip.hidden = !target;
    tip.textContent = target?.lines.join("\n") ?? "";
    stage.frame.classList.toggle("cladix-on-branch", Boolean(target?.branch));
    this.#ring.classList.toggle("cladix-shown", this.#isRinged && Boolean(target));
    if (!target) return;
    this.#placeRing(target.pixel);
    const ring = this.#ring.getBoundingClientRect();
    const origin = root.getBoundingClientRect();
    const x = ring.left + RING / 2 + TIP_OFFSET - origin.left;
    const y = ring.top + RING / 2;
    const fitsBelow = y + TIP_OFFSET + tip.offsetHeight < Math.min(innerHeight, origin.bottom);
    const top = fitsBelow ? y + TIP_OFFSET : y - TIP_OFFSET - tip.offsetHeight;
    tip.style.left = `${clamped(x, 0, origin.width - tip.offsetWidth)}px`;
    tip.style.top = `${top - origin.top}px`;
  }
}
