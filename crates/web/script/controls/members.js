// The panel that lists the members of a branch.

import { csvText, pastedText, saveCsv } from "../base/csv.js";
import { button, element } from "../base/dom.js";
import { counted } from "../base/numbers.js";
import { fitBranch, nodeFacts } from "../read/sides.js";
import { decoded } from "../state/side.js";

/** The rows that are listed at a time. A copy and a download have them all. */
const ROWS_AT_A_TIME = 100;

/** @typedef {{name: string, cell: (item: number) => string}} Column */

export class Members {
  /**
   * The one that is open, since all the figures of a page share its corner.
   * @type {Members | null}
   */
  static #open = null;
  #figure;
  #panel = element("aside", { className: "cladix-members", role: "dialog", hidden: true });
  /** @type {Branch | null} */
  #branch = null;
  /** The clusters and the fold that the panel was written for. */
  #written = /** @type {unknown[]} */ ([]);

  /** @param {Figure} figure */
  constructor(figure) {
    this.#figure = figure;
    this.#panel.ariaLabel = "Members of the branch";
    this.#panel.tabIndex = -1;
    figure.root.append(this.#panel);
    figure.root.addEventListener("keydown", (event) => event.key === "Escape" && this.close());
    figure.addEventListener("reset", () => this.close());
    figure.addEventListener("draw", () => this.#write());
  }

  /**
   * Opens the panel away from a `clicked` point of the window, or else with the focus, for the keyboard.
   * @type {(branch: Branch, clicked?: Pair) => void}
   */
  open(branch, clicked) {
    Members.#open?.close();
    Members.#open = this;
    this.#branch = branch;
    branch.side.selected = branch.node;
    this.#panel.hidden = false;
    this.#write();
    this.#figure.redraw();
    if (!clicked) return this.#panel.focus({ preventScroll: true });
    this.#panel.classList.toggle("cladix-left", clicked[0] > innerWidth / 2);
    this.#panel.classList.toggle("cladix-high", clicked[1] > innerHeight / 2);
  }

  close() {
    if (!this.#branch) return;
    if (this.#panel.contains(document.activeElement)) {
      this.#figure.stage.frame.focus({ preventScroll: true });
    }
    this.#branch.side.selected = null;
    this.#branch = null;
    this.#written = [];
    this.#panel.hidden = true;
    this.#figure.redraw();
  }

  #write() {
    if (!this.#branch) return;
    const { side, node } = this.#branch;
    if (side.folds.shownAs[node] !== node) return this.close();
    const state = [side.clusters, side.folds.isFolded(node)];
    if (state.every((part, at) => part === this.#written[at])) return;
    this.#written = state;
    const hadFocus = this.#panel.contains(document.activeElement);
    const { sizes, typical } = side.tree;
    const facts = nodeFacts(side, node);
    if (sizes[node] > 2) facts.push(`Typical member: ${side.label(typical[node])}`);
    const noun = side.model.noun === "Leaf" ? "item" : side.model.noun.toLowerCase();
    const heading = element("b", {}, counted(sizes[node], noun));
    const close = button("Close", () => this.close());
    this.#panel.replaceChildren(
      element("header", {}, heading, close),
      element("div", {}, facts.join(" · ")),
      element(
        "div",
        { className: "cladix-actions" },
        ...this.#moves(this.#branch),
        ...exportsOf(this.#branch),
      ),
      memberList(this.#branch),
    );
    if (hadFocus) this.#panel.focus({ preventScroll: true });
  }

  /** @param {Branch} branch */
  #moves(branch) {
    const figure = this.#figure;
    const { side, node } = branch;
    const fold = button(side.folds.isFolded(node) ? "Unfold" : "Fold", () =>
      figure.toggleFold(branch),
    );
    fold.disabled = side.tree.isLeaf(node);
    const zoom = button("Zoom to it", () => {
      fitBranch(branch, figure.nextLayout(), figure.viewport);
      figure.redraw();
    });
    const parent = side.parent(node);
    const climb = button("Parent", () => this.open({ side, node: parent ?? node }));
    climb.disabled = parent === undefined;
    return side.canFold ? [fold, zoom, climb] : [zoom, climb];
  }
}

/**
 * The label, the cluster and the annotations.
 * @type {(side: Side) => Column[]}
 */
function columnsOf(side) {
  /** @type {Column[]} */
  const columns = [{ name: "label", cell: (item) => side.model.labels[item] }];
  if (side.colours.length) {
    columns.push({ name: "cluster", cell: (item) => `${(side.clusterOf(item) ?? -1) + 1}` });
  }
  for (const { name, texts } of side.model.strips) {
    if (texts) columns.push({ name, cell: (item) => decoded(texts, item) ?? "" });
  }
  return columns;
}

/** @param {Branch} branch */
function exportsOf({ side, node }) {
  const copy = button("Copy labels", async () => {
    const labels = side.tree.members(node).map((item) => pastedText(side.model.labels[item]));
    try {
      await navigator.clipboard.writeText(`${labels.join("\n")}\n`);
      copy.textContent = "Copied";
    } catch {
      copy.textContent = "The browser forbids copying";
    }
  });
  const download = button("Download members (CSV)", () => {
    const columns = columnsOf(side);
    /** @type {(item: number) => string[]} */
    const row = (item) =>
      columns.map(({ cell }, at) => {
        const text = cell(item);
        // A negative number is no formula.
        return at > 0 && /^-[\d.]+(e-?\d+)?$/.test(text) ? text : csvText(text);
      });
    const header = columns.map(({ name }) => csvText(name));
    saveCsv("members.csv", [header, ...side.tree.members(node).map(row)]);
  });
  return [copy, download];
}

/** @param {Branch} branch */
function memberList({ side, node }) {
  const columns = columnsOf(side);
  /** @type {(tag: "th" | "td", texts: string[]) => HTMLElement} */
  const row = (tag, texts) =>
    element("tr", {}, ...texts.map((text) => element(tag, {}, side.shown(text))));
  const body = element("tbody", {});
  const listMore = () => {
    const listed = body.rows.length;
    for (const item of side.tree.members(node, listed + ROWS_AT_A_TIME).slice(listed)) {
      body.append(
        row(
          "td",
          columns.map(({ cell }) => cell(item)),
        ),
      );
    }
    const left = side.tree.sizes[node] - body.rows.length;
    more.hidden = left === 0;
    more.textContent = `List more of the other ${left}`;
  };
  const more = button("", listMore);
  listMore();
  const head = element(
    "thead",
    {},
    row(
      "th",
      columns.map(({ name }) => name),
    ),
  );
  return element("div", { className: "cladix-list" }, element("table", {}, head, body), more);
}
