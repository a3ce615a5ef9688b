// Zooming, panning and resizing, and what hovering says after each.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertCornersTell,
  box,
  centre,
  colourAt,
  drag,
  labelAt,
  labels,
  labelTexts,
  linesOf,
  press,
  search,
  textsOf,
  tipAt,
} from "./actions.js";
import { settled, testInBoth, withPage } from "./harness.js";
import { names, noise, STATES, table, tellingTable } from "./inputs.js";

/** @import { Page } from "playwright-core" */

/**
 * Every way to move the view about a point, each with whether it leaves anything out of view.
 * @type {(page: Page, at: Pair) => [string, boolean, () => Promise<unknown>][]}
 */
const movesAbout = (page, [x, y]) => [
  ["zooming out of the whole", false, () => press(page, "Zoom out")],
  ["zooming in", true, () => press(page, "Zoom in")],
  ["zooming out", false, () => press(page, "Zoom out")],
  ["a box", true, () => drag(page, [x - 150, y - 120], [x + 130, y + 110])],
  ["a double click", false, () => page.mouse.dblclick(x, y)],
  ["the wheel", true, () => page.mouse.wheel(0, -150)],
  ["a pan", true, () => press(page, "Pan").then(() => drag(page, [x, y], [x + 90, y + 70]))],
  ["a narrower window", true, () => page.setViewportSize({ width: 1010, height: 1300 })],
  ["a reset", false, () => press(page, "Reset view")],
];

testInBoth("a cell is read rightly after every way of moving a heatmap", (setting) =>
  withPage(
    ["heatmap", tellingTable()],
    async (page) => {
      for (const [name, isZoomed, move] of movesAbout(page, await centre(page.locator("canvas")))) {
        await move();
        await settled(page);
        assert.equal((await labels(page, "y")).length < 40, isZoomed, name);
        await assertCornersTell(page);
        await page.mouse.move(...(await centre(page.locator("canvas"))));
      }
    },
    setting,
  ),
);

for (const [orientation, axis] of [
  ["top", "x"],
  ["left", "y"],
  ["fan", "x"],
]) {
  test(`a label is read rightly after every way of moving a tree with its root at ${orientation}`, () =>
    withPage(["tree", STATES, "--orientation", orientation], async (page) => {
      const frame = await box(page.locator(".cladix-frame"));
      /** @type {Pair} */
      const near = [frame.x + 0.32 * frame.width, frame.y + 0.4 * frame.height];
      for (const [name, isZoomed, move] of movesAbout(page, near)) {
        await page.mouse.move(...near);
        await move();
        await settled(page);
        const { left, right, top, bottom } = await box(page.locator(".cladix-frame"));
        const shown = await labels(page, axis);
        assert.equal(shown.length < 50, isZoomed, name);
        const whole = shown.filter(
          ({ at: [x, y] }) => x > left && x < right && y > top && y < bottom,
        );
        for (const { text, at } of whole.slice(1, -1).filter((_, at) => at % 16 === 0)) {
          assert.equal(await tipAt(page, at), text, name);
        }
      }
    }));
}

test("the view keeps its zoom at an edge, and when the window changes", () =>
  withPage(["tree", STATES], async (page) => {
    const all = await labelTexts(page, "x");
    await press(page, "Zoom in");
    await page.keyboard.down("Shift");
    await drag(page, [200, 300], [1000, 300]);
    await page.keyboard.up("Shift");
    assert.deepEqual(await labelTexts(page, "x"), all.slice(0, 25));
    const { width } = await box(page.locator(".cladix-frame"));
    await page.setViewportSize({ width: 1190, height: 1300 });
    await settled(page);
    assert.equal((await box(page.locator(".cladix-frame"))).width, width - 10);
    assert.deepEqual(await labelTexts(page, "x"), all.slice(0, 25));
  }));

test("the wheel scrolls a tall page, and zooms with Ctrl", () =>
  withPage(
    ["tree", STATES, "--orientation", "left"],
    async (page) => {
      await page.mouse.move(500, 300);
      await page.mouse.wheel(0, 200);
      await page.waitForFunction(() => scrollY === 200);
      assert.equal((await labels(page, "y")).length, 50);
      await page.keyboard.down("Control");
      await page.mouse.wheel(0, -200);
      await page.waitForFunction(
        () => document.querySelectorAll(".cladix-labels-y text").length < 30,
      );
      await page.keyboard.up("Control");
      assert.equal(await page.evaluate(() => scrollY), 200);
    },
    { viewport: { width: 1200, height: 500 } },
  ));

test("panels that share their labels zoom together", () =>
  withPage(["methods", STATES], async (page) => {
    const second = await box(page.locator(".subplot.x2y2 .barlayer"));
    await drag(page, [second.x + 20, second.y + 50], [second.x + 60, second.y + 120]);
    const methods = await textsOf(page, ".ytick text");
    assert(methods.length > 1 && methods.length < 7);
    const heights = (/** @type {string} */ plot) =>
      textsOf(page, `.subplot.${plot} .bars .point`).then((bars) => bars.map(({ at }) => at[1]));
    assert.deepEqual(await heights("x2y2"), await heights("xy"));
    for (const { text, at } of methods) {
      assert.equal((await tipAt(page, [second.x + 5, at[1]])).split("\n")[0], text);
    }
  }));

// The smaller has several pixels to a row, and the larger fewer than one.
for (const rows of [60, 2000]) {
  test(`the cells, strips and trees of ${rows} rows stay aligned under zoom and pan`, () => {
    const cell = (/** @type {number} */ row, /** @type {number} */ column) =>
      column === 30 ? `kind ${row % 2}` : row === 7 && column === 7 ? 5000 : noise(row, column);
    const input = table(names(rows, "r"), [...names(30, "c"), "kind"], cell);
    const colours = ["--colour-map", "Reds", "--colour-max", "5000"];
    return withPage(["heatmap", input, "--annotate", "kind", ...colours], async (page) => {
      const key = page.locator(".cladix-legend text", { hasText: "kind 1" });
      const kind = await key.evaluate(
        (text) => getComputedStyle(text.previousElementSibling ?? text).fill,
      );
      const aligned = async () => {
        const [, y] = await labelAt(page, "y", "r7");
        const [x] = await labelAt(page, "x", "c7");
        assert.equal(await tipAt(page, [x, y]), "Row: r7\nColumn: c7\nValue: 5000");
        assert.deepEqual(await colourAt(page, [x, y]), [103, 0, 13], "the darkest red");
        const ends = (await linesOf(page, "branches")).map(({ points }) => points);
        for (const [axis, at] of [x, y].entries()) {
          assert(ends.some((points) => points.every((point) => Math.abs(point[axis] - at) < 2)));
        }
        const strips = await linesOf(page, "strips");
        assert.equal(strips.find(({ points: [a, b] }) => a[1] < y && y < b[1])?.colour, kind);
        return /** @type {Pair} */ ([x, y]);
      };
      await search(page, "r7");
      const [x, y] = await aligned();
      const cells = await box(page.locator("canvas"));
      /** @type {(share: number) => Pair} */
      const corner = (share) => [
        (x + cells.x + share * cells.width) / 2,
        (y + cells.y + share * cells.height) / 2,
      ];
      await drag(page, corner(0), corner(1));
      const zoomed = await aligned();
      assert((await labels(page, "x")).length < 20);
      await press(page, "Pan");
      const middle = await centre(page.locator("canvas"));
      const [right, down] = middle.map((at, axis) => at + 25 * Math.sign(at - zoomed[axis]));
      await drag(page, middle, [right, down]);
      assert.notDeepEqual(await aligned(), zoomed);
    });
  });
}
