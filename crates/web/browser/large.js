// Large figures. Their times are printed and never asserted, since they follow the machine.

/** @import { TestContext } from "node:test" */
import assert from "node:assert/strict";
import { test } from "node:test";
import { click, fill, labelAt, labels, labelTexts, press, search, status } from "./actions.js";
import { settled, withPage } from "./harness.js";
import { names, noise, table } from "./inputs.js";

/** @import { Page } from "playwright-core" */

/**
 * Prints the seconds from the input that ends an action until the page has painted its answer.
 * @type {(context: TestContext, page: Page, name: string, action: () => Promise<unknown>) => Promise<void>}
 */
async function timed(context, page, name, action) {
  const times = await page.evaluateHandle(() => {
    const times = { start: 0, end: 0 };
    const stop = () => Object.assign(times, { end: performance.now() });
    for (const type of ["pointerup", "input"]) {
      const start = () => Object.assign(times, { start: performance.now() });
      addEventListener(type, start, { capture: true, once: true });
    }
    const drawn = new MutationObserver(() => setTimeout(stop));
    drawn.observe(document.body, { subtree: true, attributeFilter: ["aria-busy"] });
    return times;
  });
  await action();
  await settled(page);
  const { start, end } = await times.jsonValue();
  context.diagnostic(`${name}: ${((end - start) / 1000).toFixed(2)} s`);
}

test("a tree of 200,000 leaves opens on its top clusters, and is followed down to any leaf", (context) => {
  const cell = (/** @type {number} */ row, /** @type {number} */ column) =>
    noise(row, column) + noise(row, column + 2) / 1000;
  const input = table(names(200_000, "r"), ["x", "y"], cell);
  return withPage(["tree", input, "--method", "ward", "-k", "6"], async (page, seconds) => {
    context.diagnostic(`opening: ${seconds.toFixed(2)} s`);
    const sizes = (await labelTexts(page, "x")).map((text) =>
      Number(text.match(/^r\d+ \((\d+)\)$/)?.[1]),
    );
    assert.equal(sizes.length, 40);
    assert.equal(
      sizes.reduce((a, b) => a + b),
      200_000,
    );

    await page.getByRole("searchbox").focus();
    await timed(context, page, "a search", () => search(page, "r123456"));
    for (let steps = 0; (await status(page)).includes("folded"); steps++) {
      assert(steps < 5);
      const holder = (await labels(page, "x")).find(({ text }) => text.startsWith("r123456 ("));
      assert(holder);
      await timed(context, page, `the members of ${holder.text}`, () => click(page, holder.at));
      await timed(context, page, "unfolding it", () => press(page, "Unfold"));
      await press(page, "Close");
    }
    await labelAt(page, "x", "r123456");
    await timed(context, page, "a cut", () => fill(page, "Cut at height", "9000"));
    await timed(context, page, "unfolding all", () => press(page, "Unfold all"));
    await timed(context, page, "a zoom", () => press(page, "Zoom in"));
    assert((await labelTexts(page, "x")).every((text) => /^r\d+$/.test(text)));
  });
});

test("a heatmap of 2000 × 500 opens and zooms", (context) => {
  const input = table(names(2000, "r"), names(500, "c"), noise);
  return withPage(["heatmap", input, "--method", "ward", "-k", "6"], async (page, seconds) => {
    context.diagnostic(`opening: ${seconds.toFixed(2)} s`);
    const before = await labelTexts(page, "x");
    await timed(context, page, "a zoom", () => press(page, "Zoom in"));
    assert.notDeepEqual(await labelTexts(page, "x"), before);
  });
});
