// What a reader does to a page, and sees on it. Places are read off the screen, not from the script.

/** @import { Locator, Page } from "playwright-core" */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { settled } from "./harness.js";
import { telling } from "./inputs.js";

/** @type {(locator: Locator) => Promise<DOMRect>} */
export const box = (locator) =>
  locator.first().evaluate((node) => node.getBoundingClientRect().toJSON());

/** @type {(locator: Locator) => Promise<Pair>} */
export async function centre(locator) {
  const { x, y, width, height } = await box(locator);
  return [x + width / 2, y + height / 2];
}

/** @type {(a: Pair, b: Pair) => Pair} */
export const halfway = (a, b) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];

/** @type {(page: Page, name: string) => Promise<void>} */
export async function press(page, name) {
  await page.getByRole("button", { name, exact: true }).first().click();
  await settled(page);
}

/** @type {(page: Page, ...keys: string[]) => Promise<void>} */
export async function type(page, ...keys) {
  for (const key of keys) {
    await page.keyboard.press(key);
    await settled(page);
  }
}

/** @type {(page: Page, label: string, text: string) => Promise<void>} */
export async function fill(page, label, text) {
  await page.getByLabel(label, { exact: true }).first().fill(text);
  await settled(page);
}

/** @type {(page: Page, text: string) => Promise<void>} */
export const search = (page, text) => fill(page, "Find a label", text);

/** @type {(page: Page, at: Pair) => Promise<void>} */
export async function click(page, at) {
  await page.mouse.click(...at);
  await settled(page);
}

/** @type {(page: Page, from: Pair, to: Pair) => Promise<void>} */
export async function drag(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 3 });
  await page.mouse.up();
  await settled(page);
}

/** @type {(page: Page) => Promise<string>} */
export const tip = async (page) => (await page.locator(".cladix-tip").first().textContent()) ?? "";

/** @type {(page: Page, at: Pair) => Promise<string>} */
export async function tipAt(page, at) {
  await page.mouse.move(...at);
  return tip(page);
}

/** @type {(page: Page) => Promise<string>} */
export const status = (page) => page.locator(".cladix-status").first().innerText();

/** @type {(page: Page, text: string) => Promise<Buffer>} */
export async function download(page, text) {
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    page.getByText(text).first().click(),
  ]);
  return readFileSync(await file.path());
}

/** @typedef {{text: string, at: Pair, box: DOMRect}} Seen */

/** @type {(page: Page, selector: string) => Promise<Seen[]>} */
export const textsOf = (page, selector) =>
  page.locator(selector).evaluateAll((nodes) =>
    nodes.map((node) => {
      const box = node.getBoundingClientRect().toJSON();
      const at = /** @type {Pair} */ ([box.x + box.width / 2, box.y + box.height / 2]);
      return { text: node.textContent, at, box };
    }),
  );

/**
 * The labels along the x or the y axis, in order.
 * @type {(page: Page, axis: string) => Promise<Seen[]>}
 */
export const labels = (page, axis) => textsOf(page, `.cladix-labels-${axis} text`);

/** @type {(page: Page, axis: string) => Promise<string[]>} */
export const labelTexts = async (page, axis) => (await labels(page, axis)).map(({ text }) => text);

/** @type {(page: Page, axis: string, text: string) => Promise<Pair>} */
export async function labelAt(page, axis, text) {
  const label = (await labels(page, axis)).find((label) => label.text === text);
  assert(label, `${text} is labelled`);
  return label.at;
}

/**
 * Holds what `read` says at the labels in the corners of a `tellingTable` to those labels.
 * @type {(page: Page, read?: (at: Pair) => Promise<string>) => Promise<void>}
 */
export async function assertCornersTell(page, read = (/** @type {Pair} */ at) => tipAt(page, at)) {
  const rows = await labels(page, "y");
  const columns = await labels(page, "x");
  for (const [row, column] of [
    [rows[0], columns[0]],
    [rows[rows.length - 1], columns[columns.length - 1]],
  ]) {
    const value = telling(Number(row.text.slice(1)), Number(column.text.slice(1)));
    const cells = await box(page.locator("canvas"));
    // A label may lie on the very edge of the cells.
    const x = Math.max(cells.left + 1, Math.min(column.at[0], cells.right - 1));
    const y = Math.max(cells.top + 1, Math.min(row.at[1], cells.bottom - 1));
    assert.equal(await read([x, y]), `Row: ${row.text}\nColumn: ${column.text}\nValue: ${value}`);
  }
}

/**
 * The colour and the corners on the screen of each line of the traces called `name`.
 * @type {(page: Page, name: string) => Promise<{colour: string, points: Pair[]}[]>}
 */
export const linesOf = (page, name) =>
  page.evaluate((name) => {
    /** @typedef {SVGPathElement & {parentNode: {parentNode: {__data__: {trace: Trace}[]}}}} Line */
    const paths = /** @type {Line[]} */ ([...document.querySelectorAll("path.js-line")]);
    const corners = (/** @type {Line} */ path) =>
      (path.getAttribute("d") ?? "")
        .split(/[MLZ]/)
        .filter(Boolean)
        .map((corner) => {
          const point = new DOMPoint(...corner.split(",").map(Number));
          const { x, y } = point.matrixTransform(path.getScreenCTM() ?? undefined);
          return /** @type {Pair} */ ([x, y]);
        });
    return paths
      .filter((path) => path.parentNode.parentNode.__data__[0].trace.name === name)
      .map((path) => ({ colour: path.style.stroke, points: corners(path) }));
  }, name);

/**
 * The middles of the bars of a tree whose root is at the top, from the highest down.
 * @type {(page: Page) => Promise<Pair[]>}
 */
export async function bars(page) {
  const lines = (await linesOf(page, "branches")).map(({ points }) => points);
  const level = lines.filter(([a, b]) => a[1] === b[1] && a[0] !== b[0]);
  return level.map(([a, b]) => halfway(a, b)).sort((a, b) => a[1] - b[1]);
}

/**
 * The red, green and blue on the screen at a point.
 * @type {(page: Page, at: Pair) => Promise<number[]>}
 */
export async function colourAt(page, [x, y]) {
  await page.mouse.move(0, 0);
  const png = await page.screenshot({ clip: { x, y, width: 1, height: 1 } });
  return page.evaluate(async (source) => {
    const image = Object.assign(new Image(), { src: `data:image/png;base64,${source}` });
    await image.decode();
    const canvas = new OffscreenCanvas(1, 1).getContext("2d");
    canvas?.drawImage(image, 0, 0);
    return [...(canvas?.getImageData(0, 0, 1, 1).data.slice(0, 3) ?? [])];
  }, png.toString("base64"));
}

/**
 * The texts of figures that their edges cut off, or that lie on one another.
 * @type {(page: Page) => Promise<string[]>}
 */
export const spoiltTexts = (page) =>
  page.locator(".cladix-stage").evaluateAll((stages) =>
    stages.flatMap((stage) => {
      const edge = stage.getBoundingClientRect();
      const texts = [...stage.querySelectorAll("text")].filter((text) => text.textContent.trim());
      const boxes = texts.map((text) => text.getBoundingClientRect());
      /** A box is taller than its letters. @type {(a: DOMRect, b: DOMRect) => boolean} */
      const overlap = (a, b) =>
        Math.min(a.right, b.right) - Math.max(a.left, b.left) > 3 &&
        Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3;
      const isAslant = (/** @type {SVGTextElement} */ text) => {
        const { a = 0, b = 0 } = text.getCTM() ?? {};
        return Math.abs(a * b) > 1e-6;
      };
      return texts.flatMap((text, at) => {
        const { left, right, top, bottom } = boxes[at];
        const beyond = [edge.left - left, right - edge.right, edge.top - top, bottom - edge.bottom];
        if (Math.max(...beyond) > (isAslant(text) ? 5 : 2))
          return [`${text.textContent} is cut off`];
        const under = texts.find(
          (other, index) =>
            index < at && overlap(boxes[at], boxes[index]) && !isAslant(text) && !isAslant(other),
        );
        return under ? [`${text.textContent} is on ${under.textContent}`] : [];
      });
    }),
  );
