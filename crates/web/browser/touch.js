// A phone.

/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertCornersTell,
  bars,
  box,
  centre,
  labels,
  linesOf,
  spoiltTexts,
  status,
  tip,
} from "./actions.js";
import { PHONE, settled, withPage } from "./harness.js";
import { STATES, tellingTable } from "./inputs.js";

/**
 * Moves each finger from one point to another.
 * @type {(page: Page, ...fingers: [Pair, Pair][]) => Promise<void>}
 */
async function swipe(page, ...fingers) {
  const session = await page.context().newCDPSession(page);
  const steps = 6;
  for (let step = 0; step <= steps; step++) {
    const touchPoints = fingers.map(([from, to], id) => {
      const [x, y] = from.map((start, axis) => start + ((to[axis] - start) * step) / steps);
      return { x, y, id };
    });
    await session.send("Input.dispatchTouchEvent", {
      type: step ? "touchMove" : "touchStart",
      touchPoints,
    });
  }
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await settled(page);
}

/** @type {(page: Page, at: Pair) => Promise<string>} */
async function tap(page, at) {
  await page.touchscreen.tap(...at);
  await settled(page);
  return tip(page);
}

/** @param {Page} page */
async function assertFits(page) {
  const { left, right } = await box(page.locator(".cladix-stage"));
  assert(left >= 0 && right <= 390);
  assert.deepEqual(await spoiltTexts(page), []);
}

test("on a phone a heatmap fits, and is tapped, pinched and panned", () =>
  withPage(
    ["heatmap", tellingTable()],
    async (page) => {
      await assertFits(page);
      await assertCornersTell(page, (at) => tap(page, at));
      const [x, y] = await centre(page.locator("canvas"));
      await swipe(
        page,
        [
          [x, y - 30],
          [x, y - 90],
        ],
        [
          [x, y + 30],
          [x, y + 90],
        ],
      );
      const zoomed = await labels(page, "x");
      assert(zoomed.length < 6);
      await assertCornersTell(page, (at) => tap(page, at));
      await swipe(page, [
        [x - 60, y],
        [x + 60, y],
      ]);
      assert.notEqual((await labels(page, "x"))[0].text, zoomed[0].text);
      await assertCornersTell(page, (at) => tap(page, at));
    },
    { ...PHONE, viewport: { width: 390, height: 900 } },
  ));

test("on a phone a fan fits", () =>
  withPage(
    ["tree", STATES, "--orientation", "fan", "-k", "4"],
    async (page) => {
      await assertFits(page);
      const [label] = await labels(page, "x");
      assert.match(await tap(page, label.at), new RegExp(`^${label.text}\n`));
    },
    PHONE,
  ));

test("on a phone a swipe scrolls the page unless it is on the cut, and a tap opens a branch", () =>
  withPage(
    ["tree", STATES, "-k", "2"],
    async (page) => {
      await tap(page, (await bars(page))[0]);
      assert.match(await page.getByRole("dialog").innerText(), /^50 items/);
      await page.getByText("Close").tap();
      const [
        {
          points: [[x, y]],
        },
      ] = await linesOf(page, "cut");
      await swipe(page, [
        [x + 60, y],
        [x + 60, y + 120],
      ]);
      assert(Number.parseInt(await status(page), 10) > 2);
      assert.equal(await page.evaluate(() => scrollY), 0);
      await swipe(page, [
        [x + 60, y + 200],
        [x + 60, y + 50],
      ]);
      await page.waitForFunction(() => scrollY > 50);
    },
    { ...PHONE, viewport: { width: 390, height: 560 } },
  ));
