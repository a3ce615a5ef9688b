// The keyboard alone.

/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertCornersTell, labelTexts, status, tip, type } from "./actions.js";
import { testInBoth, withPage } from "./harness.js";
import { names, noise, STATES, table, telling, tellingTable } from "./inputs.js";

/** @type {(page: Page, selector: string) => Promise<void>} */
async function tabTo(page, selector) {
  for (let presses = 0; presses < 20; presses++) {
    await page.keyboard.press("Tab");
    if (await page.locator(`${selector}:focus`).count()) return;
  }
  assert.fail(`Tab does not reach ${selector}`);
}

testInBoth("keys walk, zoom, list and fold a tree", (setting) =>
  withPage(
    ["tree", STATES],
    async (page) => {
      const all = await labelTexts(page, "x");
      await tabTo(page, ".cladix-frame");
      await type(page, "ArrowRight", "ArrowRight");
      assert.equal(await tip(page), all[1]);
      await type(page, "ArrowUp");
      assert.match(await tip(page), new RegExp(`Size: 2\nMembers: ${all[0]}, ${all[1]}$`));
      await type(page, "Enter");
      assert.match(await page.getByRole("dialog").innerText(), /^2 items/);
      await type(page, "Escape", "f");
      assert.equal(await page.getByRole("dialog").count(), 0);
      assert.deepEqual((await labelTexts(page, "x")).slice(1), all.slice(2));
      await type(page, "f", "+");
      const zoomed = await labelTexts(page, "x");
      assert([25, 26].includes(zoomed.length));
      await type(page, "Shift+ArrowRight");
      assert(all.indexOf((await labelTexts(page, "x"))[0]) > all.indexOf(zoomed[0]));
      await type(page, "0");
      assert.deepEqual(await labelTexts(page, "x"), all);
    },
    setting,
  ),
);

test("keys read the cells of a heatmap and the points of a plot", async () => {
  await withPage(["heatmap", tellingTable()], async (page) => {
    const row = (await labelTexts(page, "y"))[2];
    const column = (await labelTexts(page, "x"))[1];
    await tabTo(page, ".cladix-frame");
    await type(page, "ArrowDown", "ArrowDown", "ArrowDown", "+", "ArrowRight");
    const value = telling(Number(row.slice(1)), Number(column.slice(1)));
    assert.equal(await tip(page), `Row: ${row}\nColumn: ${column}\nValue: ${value}`);
    await type(page, "Shift+ArrowDown");
    await assertCornersTell(page);
  });
  await withPage(["score", STATES], async (page) => {
    await tabTo(page, ".cladix-frame");
    await type(page, "ArrowRight", "ArrowRight");
    assert.equal(await tip(page), "k = 3\nSilhouette 0.5319");
  });
});

test("arrows step the cut by one merge, whatever the scale of the tree", () => {
  const input = table(names(30, "r"), ["x", "y"], (row, column) => noise(row, column) * 1e-7);
  return withPage(["tree", input, "-k", "2"], async (page) => {
    await tabTo(page, ".cladix-height");
    const counts = [];
    for (const key of ["Down", "Down", "Up", "Up", "Up", "Up", "Down"]) {
      await type(page, `Arrow${key}`);
      counts.push(Number.parseInt(await status(page), 10));
    }
    assert.deepEqual(counts, [3, 4, 3, 2, 1, 1, 2]);
  });
});
