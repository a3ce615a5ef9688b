// Brings each figure of a page to life.

import { Figure } from "./figure.js";

/**
 * Starts every figure inside `parent` that has not been started.
 * @param {ParentNode} parent
 */
async function mount(parent) {
  const drawings = [];
  for (const script of parent.querySelectorAll("figure.cladix > script")) {
    const root = script.parentElement;
    script.remove();
    if (root) drawings.push(new Figure(root, JSON.parse(script.textContent)).redraw());
  }
  await Promise.all(drawings);
}

Object.assign(globalThis, { Cladix: { mount } });
document.addEventListener("DOMContentLoaded", () => mount(document));
