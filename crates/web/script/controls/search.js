// Finding an item by its label.

import { button, element } from "../base/dom.js";

/** @typedef {{searched: Searched, index: number}} Match */

/**
 * Text without what a search overlooks: case, accents and spacing.
 * @type {(text: string) => string}
 */
function searchKey(text) {
  const bare = /[^ -~]/.test(text) ? text.normalize("NFD").replace(/[\u0300-\u036f]/g, "") : text;
  return bare.toLowerCase().replace(/\s+/g, " ").trim();
}

export class Search {
  #figure;
  #field = element("input", {
    type: "search",
    placeholder: "Find a label",
    ariaLabel: "Find a label",
  });
  #result = element("output", {});
  #unfold = button("Unfold to it", () => this.#reveal());
  /**
   * The key of each label, made when the search is first wanted.
   * @type {string[][] | null}
   */
  #keys = null;
  /** @type {Match[]} */
  #matches = [];
  #turn = 0;

  /** @param {Figure} figure */
  constructor(figure) {
    this.#figure = figure;
    this.#unfold.hidden = true;
    this.#field.onfocus = () => this.#keysOfLabels();
    this.#field.oninput = () => this.#find();
    this.#field.onkeydown = (event) => {
      if (event.key !== "Enter") return;
      this.#turn += event.shiftKey ? this.#matches.length - 1 : 1;
      this.#choose();
    };
    figure.addEventListener("draw", () => this.#tell());
    figure.addEventListener("reset", () => {
      this.#field.value = "";
      this.#find();
    });
    figure.controls.append(this.#field);
    figure.status.append(this.#result, this.#unfold);
  }

  /** @type {() => Match | undefined} */
  #match() {
    return this.#matches[this.#turn % this.#matches.length];
  }

  #keysOfLabels() {
    this.#keys ??= this.#figure.reader.searched.map(({ labels }) => labels.map(searchKey));
    return this.#keys;
  }

  /** Whole labels come first, and then those that contain the text. */
  #find() {
    const wanted = searchKey(this.#field.value);
    /** @type {Match[]} */
    const whole = [];
    /** @type {Match[]} */
    const partial = [];
    for (const [at, keys] of (wanted ? this.#keysOfLabels() : []).entries()) {
      const searched = this.#figure.reader.searched[at];
      for (const index of searched.side?.model.order ?? keys.keys()) {
        if (!keys[index].includes(wanted)) continue;
        (keys[index] === wanted ? whole : partial).push({ searched, index });
      }
    }
    this.#matches = whole.concat(partial);
    this.#turn = 0;
    this.#choose();
  }

  #choose() {
    const match = this.#match();
    for (const searched of this.#figure.reader.searched) searched.mark(null);
    match?.searched.mark(match.index);
    this.#figure.showCursor();
  }

  #reveal() {
    const match = this.#match();
    match?.searched.side?.folds.reveal(match.index);
    this.#field.focus();
    this.#choose();
  }

  #tell() {
    const match = this.#match();
    const count = this.#matches.length;
    const side = match?.searched.side;
    const isFolded = side !== undefined && side.markedTip() !== match?.index;
    const scope = this.#figure.model.labelled === "sample" ? " in the sample shown" : "";
    let text = this.#field.value.trim() && `No match${scope}`;
    if (match) text = `${(this.#turn % count) + 1} of ${count}${scope}`;
    if (isFolded) text += ", in a folded branch";
    else if (count > 1) text += "; Enter for the next";
    if (this.#result.value !== text) this.#result.value = text;
    this.#unfold.hidden = !isFolded;
  }
}
