// Makes pages with the command, and opens them in a Chromium that must see no error and no request.

/** @import { Locator, Page } from "playwright-core" */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const folder = mkdtempSync(join(tmpdir(), "cladix-"));
const onPath = (process.env.PATH ?? "").split(delimiter).map((at) => join(at, "chromium"));
const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
assert(executablePath, "install chromium, or set CHROMIUM to a Chromium or Chrome");
const browser = await chromium.launch({ executablePath });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** @type {(name: string) => string} */
export const example = (name) =>
  fileURLToPath(new URL(`../../../examples/data/${name}`, import.meta.url));

/** @type {(...words: string[]) => string} */
export const cladix = (...words) =>
  execFileSync(process.env.CLADIX ?? "cladix", words, {
    cwd: folder,
    encoding: "utf8",
    stdio: "pipe",
    maxBuffer: 1e9,
  });

/**
 * Writes a table with a row for each label, and returns its name.
 * @type {(labels: string[], columns: string[], cell: (row: number, column: number) => number | string) => string}
 */
export function table(labels, columns, cell) {
  const quoted = (/** @type {number | string} */ text) =>
    typeof text === "number" ? text : `"${text.replaceAll('"', '""')}"`;
  const rows = labels.map((label, row) => [
    label,
    ...columns.map((_, column) => cell(row, column)),
  ]);
  writeFileSync(
    join(folder, "table.csv"),
    [["name", ...columns], ...rows].map((row) => `${row.map(quoted)}\n`).join(""),
  );
  return "table.csv";
}

/**
 * Runs `check` on the page that a command makes. It is also told the seconds that opening took.
 * @type {(words: string[], check: (page: Page, seconds: number) => Promise<void>, width?: number) => Promise<void>}
 */
export async function withPage(words, check, width = 1200) {
  cladix(...words, "-o", "page.html");
  const address = pathToFileURL(join(folder, "page.html")).href;
  const page = await browser.newPage({ viewport: { width, height: 1300 } });
  page.setDefaultTimeout(15_000);
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(`${error.stack}`));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => {
    if (request.url() !== address && !/^(data|blob):/.test(request.url()))
      faults.push(request.url());
  });
  try {
    const start = performance.now();
    await page.goto(address);
    await settled(page);
    await check(page, (performance.now() - start) / 1000);
  } finally {
    await page.close();
    assert.deepEqual(faults, []);
  }
}

/**
 * Waits until every figure is drawn and painted.
 * @param {Page} page
 */
export async function settled(page) {
  const frame = () => page.evaluate(() => new Promise(requestAnimationFrame));
  await frame();
  await page.waitForFunction(() => !document.querySelector("figure > script, [aria-busy=true]"));
  await frame();
}

/** @type {(locator: Locator) => Promise<{x: number, y: number, width: number, height: number}>} */
export const box = (locator) =>
  locator.first().evaluate((node) => node.getBoundingClientRect().toJSON());

/** @type {(locator: Locator) => Promise<Pair>} */
export async function centre(locator) {
  const { x, y, width, height } = await box(locator);
  return [x + width / 2, y + height / 2];
}

/** @type {(page: Page, from: Pair, to: Pair) => Promise<void>} */
export async function drag(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 3 });
  await page.mouse.up();
  await settled(page);
}

/** @type {(page: Page, at: Pair) => Promise<string>} */
export async function tipAt(page, at) {
  await page.mouse.move(...at);
  return (await page.getByRole("tooltip").textContent()) ?? "";
}

/** @type {(page: Page, text: string) => Promise<Buffer>} */
export async function download(page, text) {
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    page.getByText(text).first().click(),
  ]);
  return readFileSync(await file.path());
}

/**
 * The colour and the corners on the screen of each line of the first chart's traces called `name`.
 * @type {(page: Page, name: string) => Promise<{colour: string, points: Pair[]}[]>}
 */
export const linesOf = (page, name) =>
  page.evaluate((name) => {
    /** @typedef {SVGPathElement & {parentNode: {parentNode: {__data__: {trace: Trace}[]}}}} Line */
    const paths = /** @type {Line[]} */ ([...document.querySelectorAll("path.js-line")]);
    return paths
      .filter((path) => path.parentNode.parentNode.__data__[0].trace.name === name)
      .map((path) => ({
        colour: path.style.stroke,
        points: (path.getAttribute("d") ?? "")
          .split(/[ML]/)
          .slice(1)
          .map((corner) => {
            const { x, y } = new DOMPoint(...corner.split(",").map(Number)).matrixTransform(
              path.getScreenCTM() ?? undefined,
            );
            return /** @type {Pair} */ ([x, y]);
          }),
      }));
  }, name);
