// Searching, the members of a branch, and folding.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  bars,
  centre,
  click,
  download,
  drag,
  labelAt,
  labels,
  labelTexts,
  linesOf,
  press,
  search,
  status,
  tipAt,
  type,
} from "./actions.js";
import { settled, testInBoth, withPage } from "./harness.js";
import { cladix, file, names, noise, STATES, table } from "./inputs.js";

/** @import { Page } from "playwright-core" */

/** Three near one another, of which the middle one is typical, and two far off. */
const birds = () =>
  file(
    "birds.csv",
    'name,x,y,kind,debt\ncrow,0,1,corvid,-1.5\nraven,1,1,corvid,2\n=rook,3,4,"a, b",\nduck,50,60,fowl,7\ngoose,56,60,fowl,12345678\n',
  );

/** @type {(page: Page) => Promise<string[]>} */
const listed = (page) => page.locator(".cladix-members td:first-child").allTextContents();

testInBoth("a branch lists its members, and folds and unfolds", (setting) =>
  withPage(
    ["tree", birds(), "--annotate", "kind,debt", "-k", "2"],
    async (page) => {
      const all = await labelTexts(page, "x");
      const drawn = await linesOf(page, "branches");
      await click(page, (await bars(page))[2]);
      const corvids = all.filter((label) => !["duck", "goose"].includes(label));
      assert.deepEqual(await listed(page), corvids);
      assert.match(
        await page.getByRole("dialog").innerText(),
        /^3 items.*Typical member: (crow|raven)/s,
      );
      await press(page, "Fold");
      assert.match(
        `${(await labelTexts(page, "x")).sort()}`,
        /^((crow \(3\),duck,goose)|duck,goose,raven \(3\))$/,
      );
      assert.equal((await linesOf(page, "folds")).length, 1);
      await press(page, "Unfold");
      assert.deepEqual(await linesOf(page, "branches"), drawn);
      await press(page, "Parent");
      assert.deepEqual(await listed(page), all);
    },
    setting,
  ),
);

test("members are copied and saved as text, with their annotations", () =>
  withPage(
    ["tree", birds(), "--annotate", "kind,debt", "-k", "2"],
    async (page) => {
      await click(page, (await bars(page))[0]);
      const [header, ...rows] = `${await download(page, "Download members")}`.trim().split("\n");
      assert.equal(header, "label,cluster,kind,debt");
      assert.deepEqual([...rows].sort(), [
        `'=rook,1,"a, b",`,
        "crow,1,corvid,-1.5",
        "duck,2,fowl,7",
        "goose,2,fowl,12345678",
        "raven,1,corvid,2",
      ]);
      await press(page, "Copy labels");
      const copied = await page.evaluate(() => navigator.clipboard.readText());
      assert.equal(copied, rows.map((row) => `${row.split(",")[0]}\n`).join(""));
    },
    { permissions: ["clipboard-read", "clipboard-write"] },
  ));

test("a branch of a heatmap lists its rows, and folds into their mean", () =>
  withPage(["heatmap", birds(), "--annotate", "kind,debt"], async (page) => {
    const [, duck] = await labelAt(page, "y", "duck");
    const [, goose] = await labelAt(page, "y", "goose");
    const isTheirs = (/** @type {Pair} */ [, y]) =>
      [duck, goose].some((at) => Math.abs(at - y) < 2);
    const lines = (await linesOf(page, "branches")).map(({ points }) => points);
    const bar = lines.find(([a, b]) => a[1] !== b[1] && isTheirs(a) && isTheirs(b));
    assert(bar);
    await click(page, [bar[0][0], (duck + goose) / 2]);
    assert.deepEqual((await listed(page)).sort(), ["duck", "goose"]);
    await press(page, "Fold");
    const folded = (await labels(page, "y")).find(({ text }) => text.endsWith(" (2)"));
    assert(folded);
    const [x] = await labelAt(page, "x", "x");
    assert.match(
      await tipAt(page, [x, folded.at[1]]),
      /^Row: \w+ and 1 more\nColumn: x\nValue \(mean\): 53$/,
    );
  }));

test("a truncated tree is searched to a branch, and followed down to the leaf", () =>
  withPage(["tree", STATES, "--truncate", "10"], async (page) => {
    const rows = cladix("cut", STATES, "-k", "10")
      .trim()
      .split("\n")
      .map((row) => row.split(","));
    const cluster = rows.find(([label]) => label === "Ohio")?.[1];
    const fellows = rows.filter((row) => row[1] === cluster).map(([label]) => label);
    await search(page, " oHio ");
    assert.match(await status(page), /1 of 1, in a folded branch/);
    assert.equal((await labels(page, "x")).length, 10);
    const label = await labelAt(page, "x", `Ohio (${fellows.length})`);
    await click(page, label);
    assert.deepEqual((await listed(page)).sort(), fellows.sort());
    await page.mouse.dblclick(...label);
    await settled(page);
    assert.equal((await labels(page, "x")).length, 9 + fellows.length);
    await press(page, "Reset view");
    await search(page, "Ohio");
    await press(page, "Unfold to it");
    await labelAt(page, "x", "Ohio");
    await press(page, "Unfold all");
    assert.equal((await labels(page, "x")).length, 50);
  }));

test("labels appear on zooming, and a search marks its leaf", () =>
  withPage(["tree", table(names(1000, "léaf "), ["x", "y"], noise)], async (page) => {
    const before = await labelTexts(page, "x");
    assert(before.length < 100);
    await drag(page, [500, 300], [540, 300]);
    const zoomed = await labelTexts(page, "x");
    assert(zoomed.filter((label) => !before.includes(label)).length > 25);
    await search(page, "LEAF 77");
    assert.match(await page.locator("output").innerText(), /^1 of 11/);
    const [x] = await labelAt(page, "x", "léaf 77");
    assert(Math.abs(x - (await centre(page.locator("path.point")))[0]) < 2);
    await type(page, "Enter");
    assert.match(await page.locator("output").innerText(), /^2 of 11/);
    await press(page, "Reset view");
    assert.deepEqual(await labelTexts(page, "x"), before);
  }));

testInBoth("a search scrolls to a match below the window", (setting) =>
  withPage(
    ["tree", STATES, "--orientation", "left"],
    async (page) => {
      const last = (await labels(page, "y"))[49];
      assert(last.at[1] > 400);
      await search(page, `${last.text} `);
      for (const [, y] of [
        await labelAt(page, "y", last.text),
        await centre(page.getByRole("searchbox")),
      ]) {
        assert(y > 0 && y < 400);
      }
    },
    { ...setting, viewport: { width: 1200, height: 400 } },
  ),
);

test("a search finds a point of a scatter plot, in view or not", () =>
  withPage(["scatter", STATES], async (page) => {
    for (const _ of [1, 2, 3]) await press(page, "Zoom in");
    await search(page, "florida");
    const ring = await centre(page.locator(".scatterlayer .trace").last().locator("path.point"));
    assert.match(await tipAt(page, ring), /^Florida\n/);
    await search(page, "Atlantis");
    assert.equal(await status(page), "No match");
  }));
