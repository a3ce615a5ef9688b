// Printing. Poppler's `pdftotext` reads what is on the paper.

/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { testInBoth, withPage } from "./harness.js";
import { names, noise, table } from "./inputs.js";

/**
 * The words on each sheet. The page's margins must be clear of them.
 * @type {(page: Page, format: string) => Promise<string[][]>}
 */
async function printed(page, format) {
  const input = await page.pdf({ format });
  const boxes = execFileSync("pdftotext", ["-bbox", "-", "-"], { input, encoding: "utf8" });
  return boxes
    .split("<page ")
    .slice(1)
    .map((sheet) => {
      const width = Number(sheet.match(/width="(.*?)"/)?.[1]);
      return [...sheet.matchAll(/xMin="(.*?)".*xMax="(.*?)".*>(.*)<\/word>/g)].map(
        ([, left, right, word]) => {
          assert(Number(left) > 30 && Number(right) < width - 30, `${word} is in the margin`);
          return word;
        },
      );
    });
}

testInBoth("a report prints whole figures and no controls", (setting) => {
  const leaves = names(50, "leaf");
  const cell = (/** @type {number} */ row, /** @type {number} */ column) =>
    column === 8 ? `kind${row % 3}` : noise(row, column);
  const input = table(leaves, [...names(8, "column"), "kind"], cell);
  return withPage(
    ["report", input, "-k", "14", "--annotate", "kind"],
    async (page) => {
      const sheets = await printed(page, setting.browser === "Firefox" ? "Letter" : "A4");
      const sheetsWith = (/** @type {string[]} */ ...wanted) =>
        sheets.filter((words) => wanted.every((word) => words.includes(word))).length;
      assert(sheetsWith(...leaves, "kind2", "Height") >= 1, "the tree and its legend");
      assert(
        sheetsWith(...leaves, "kind2", "column7", "Value") >= 1,
        "the heatmap and its colour bar",
      );
      assert.equal(sheetsWith(...leaves), 5, "those, the silhouettes, shares and supports");
      for (const control of ["Reset", "PNG", "Download", "Drag", "Click"]) {
        assert.equal(sheetsWith(control), 0, control);
      }
      assert.equal(await page.locator(".js-plotly-plot:visible").count(), 9);
    },
    setting,
  );
});
