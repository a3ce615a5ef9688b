// What figures say, and that it can be read.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  bars,
  centre,
  download,
  labels,
  labelTexts,
  linesOf,
  press,
  spoiltTexts,
  textsOf,
  tipAt,
} from "./actions.js";
import { withPage } from "./harness.js";
import {
  AWKWARD,
  awkwardTable,
  cladix,
  example,
  file,
  LONG,
  MARKUP,
  names,
  noise,
  STATES,
  table,
} from "./inputs.js";

/** @import { Page } from "playwright-core" */

/** @type {(page: Page) => Promise<string[]>} */
const savedTexts = async (page) =>
  page.evaluate(
    (svg) => {
      const picture = new DOMParser().parseFromString(svg, "image/svg+xml");
      return [...picture.querySelectorAll("text")].map((text) => text.textContent);
    },
    `${await download(page, "Save SVG")}`,
  );

test("hovering a node gives its height, size, support and members", () =>
  withPage(["consensus", STATES, "--support", "--orientation", "top"], async (page) => {
    const [root, next] = await bars(page);
    assert.match(
      await tipAt(page, root),
      /^Height: 152.31\nSize: 50\nMembers: Florida, .* and 45 more$/,
    );
    assert.match(await tipAt(page, next), /^Height: 89.232\nSupport: \d+\nSize: 34\n/);
  }));

for (const [command, axis] of [
  ["tree", "x"],
  ["heatmap", "y"],
]) {
  test(`awkward labels stay text in a ${command} and its saved pictures`, () =>
    withPage(
      [command, awkwardTable(), "--annotate", MARKUP, "--title", `${MARKUP} $x$`],
      async (page) => {
        assert.equal(await page.title(), `${MARKUP} $x$`);
        assert.equal(await page.locator(".cladix-heading").textContent(), `${MARKUP} $x$`);
        const legend = page.locator(".cladix-legend").last().locator("text");
        assert.deepEqual(await legend.allTextContents(), [MARKUP, "<i>even", "<i>odd"]);
        const short = AWKWARD.map(([, shown]) => shown).filter((shown) => shown !== LONG);
        const shown = await labels(page, axis);
        const texts = shown.map(({ text }) => text);
        assert.deepEqual(texts.filter((text) => !text.startsWith("long")).sort(), short.sort());
        for (const { text, at } of shown) {
          const [label, , kind] = (await tipAt(page, at)).split(/\n|: /);
          assert.deepEqual(
            [label, kind.slice(0, 3)],
            [text.startsWith("long") ? LONG : text, "<i>"],
          );
        }
        const saved = await savedTexts(page);
        assert.deepEqual(
          short.filter((label) => !saved.includes(label)),
          [],
        );
        assert.equal((await download(page, "Save PNG")).toString("latin1", 1, 4), "PNG");
      },
    ));
}

test("a saved picture has its caption, its cluster sizes and the end of a long legend", () => {
  const cell = (/** @type {number} */ row, /** @type {number} */ column) =>
    column === 4 ? `kind ${10 + (row % 38)}` : noise(row, column);
  const input = [table(names(76, "r"), [...names(4, "c"), "kind"], cell), "-k", "3"];
  const figure = ["--support", "--annotate", "kind", "--orientation", "top"];
  return withPage(["consensus", ...input, ...figure], async (page) => {
    const size = cladix("cut", ...input).match(/,3\n/g)?.length;
    const saved = await savedTexts(page);
    assert(saved.includes(`3 (n = ${size})`) && saved.includes("kind 47"));
    assert(saved.some((text) => text.startsWith("Numbers on branches: ")));
    assert.deepEqual(await spoiltTexts(page), []);
  });
});

test("tips that end early are led to their labels", () =>
  withPage(["tree", file("uneven.nwk", "((a:1,b:4):1,c:2);")], async (page) => {
    const leaders = await linesOf(page, "leaders");
    const led = (await labels(page, "x")).filter(({ at, box }) =>
      leaders.some(({ points: [, end] }) => Math.hypot(end[0] - at[0], end[1] - box.top) < 12),
    );
    assert.deepEqual(
      led.map(({ text }) => text),
      ["a", "c"],
    );
  }));

test("ticks have all their digits, and long names stay whole or apart", () => {
  const start = "Expression in the left ventricle of the heart, replicate ";
  const rows = names(50, start).map((name, at) =>
    at % 2 ? `${name}, measured twice over in the spring` : name,
  );
  const strip = "The hospital at which the sample was taken";
  const cell = (/** @type {number} */ row, /** @type {number} */ column) =>
    column === 2 ? `${start}${row % 2}` : 4000 * noise(row, column);
  const words = ["--annotate", strip, "--title", `${strip}, and ${start}`.repeat(2)];
  return withPage(["tree", table(rows, ["x", "y", strip], cell), ...words], async (page) => {
    assert.equal(new Set(await labelTexts(page, "x")).size, 50);
    const legend = await page.locator(".cladix-legend text").allTextContents();
    assert.deepEqual([legend[0], legend[1].at(-1), legend[2].at(-1)], [strip, "0", "1"]);
    for (const _ of [1, 2]) {
      const ticks = await page.locator(".ytick text").allTextContents();
      assert(
        ticks.length > 3 && ticks.every((text, at) => text === `${at * Number(ticks[1])}`),
        `${ticks}`,
      );
      assert.deepEqual(await spoiltTexts(page), []);
      await press(page, "Zoom in");
    }
  });
});

test("a split heatmap has a tree for each slice, and only the chosen labels", () => {
  const cell = (/** @type {number} */ row, /** @type {number} */ column) =>
    column === 3 ? `kind ${row % 2}` : noise(row, column);
  const input = table(names(300, "r"), ["x", "y", "z", "kind"], cell);
  return withPage(
    ["heatmap", input, "--split-by", "kind", "--label-rows", "r1,r2,r3"],
    async (page) => {
      assert.deepEqual((await labelTexts(page, "y")).sort(), ["r1", "r2", "r3"]);
      const [
        {
          points: [[, gap]],
        },
      ] = await linesOf(page, "gaps");
      const branches = await linesOf(page, "branches");
      assert(!branches.some(({ points: [a, b] }) => (a[1] - gap) * (b[1] - gap) < 0));
      assert.deepEqual(await spoiltTexts(page), []);
    },
  );
});

test("scatter and score plots have tooltips", async () => {
  const points = ".scatterlayer path.point";
  await withPage(["scatter", awkwardTable()], async (page) => {
    const drawn = await textsOf(page, points);
    const named = [];
    for (const { at } of drawn) named.push((await tipAt(page, at)).split("\n")[0]);
    assert.deepEqual(named.sort(), AWKWARD.map(([, shown]) => shown).sort());
  });
  await withPage(["score", STATES], async (page) =>
    assert.equal(
      await tipAt(page, await centre(page.locator(points).nth(1))),
      "k = 3\nSilhouette 0.5319",
    ),
  );
});

test("every other figure opens and saves", async () => {
  for (const command of ["distances", "profile", "steps"]) {
    await withPage([command, example("birds.csv")], async (page) =>
      assert((await download(page, "Save PNG")).length > 10_000),
    );
  }
});

for (const width of [1200, 390]) {
  test(`a report fits ${width} pixels and holds the assignments`, () => {
    const input = awkwardTable();
    return withPage(
      ["report", input, "--title", MARKUP],
      async (page) => {
        assert.equal(await page.locator(".js-plotly-plot").count(), 9);
        assert(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
        assert.equal(await page.locator(".cladix-overflows").count(), 0);
        assert.deepEqual(await spoiltTexts(page), []);
        assert.equal(await page.locator("h1").textContent(), MARKUP);
        assert.equal(await page.locator("td *:not(span), h1 *").count(), 0);
        assert.equal(
          `${await download(page, "Download the cluster of each item")}`,
          cladix("cut", input),
        );
      },
      { viewport: { width, height: 1300 } },
    );
  });
}
