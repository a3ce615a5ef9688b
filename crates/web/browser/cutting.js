// Moving the cut.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  bars,
  box,
  centre,
  click,
  download,
  drag,
  fill,
  halfway,
  linesOf,
  press,
  status,
} from "./actions.js";
import { settled, testInBoth, withPage } from "./harness.js";
import { awkwardTable, cladix, STATES } from "./inputs.js";

/** @type {(csv: string) => number[]} */
const clustersIn = (csv) => [...csv.matchAll(/,(\d+)\n/g)].map(([, number]) => Number(number));

for (const orientation of ["top", "bottom", "left", "right", "fan"]) {
  test(`a dragged cut gives the command's clusters, with the root at ${orientation}`, () => {
    const input = [awkwardTable(), "--method", "centroid"];
    return withPage(["tree", ...input, "--orientation", orientation], async (page) => {
      const [{ points }] = await linesOf(page, "cut");
      const plot = await centre(page.locator(".subplot.xy .scatterlayer"));
      const hub = await centre(page.locator(".cladix-frame"));
      const on = points.length > 2 ? points[points.length >> 2] : halfway(points[0], points[1]);
      const radius = Math.hypot(on[0] - hub[0], on[1] - hub[1]);
      const [x, y] = on.map((at, axis) => at + (100 * (at - hub[axis])) / radius);
      await drag(page, on, orientation === "fan" ? [x, y] : plot);
      const height = await page.getByLabel("Cut at height").inputValue();
      const expected = cladix("cut", ...input, "--height", height);
      assert.equal(`${await download(page, "Download clusters")}`, expected);
      const clusters = clustersIn(expected);
      const count = Math.max(...clusters);
      assert(count > 2);
      assert.equal(await status(page), `${count} clusters`);
      const first = clusters.filter((number) => number === 1).length;
      assert.equal(
        await page.locator(".cladix-legend text").nth(1).textContent(),
        `1 (n = ${first})`,
      );
      const colours = new Set((await linesOf(page, "branches")).map(({ colour }) => colour));
      assert.equal(colours.size, count + 1);
    });
  });
}

testInBoth("under a slow drag the plot stays still and the clusters only multiply", (setting) =>
  withPage(
    ["tree", STATES, "-k", "2"],
    async (page) => {
      const [{ points }] = await linesOf(page, "cut");
      const [x, start] = halfway(points[0], points[1]);
      const lowest = (await bars(page)).at(-1)?.[1] ?? 0;
      const frame = await box(page.locator(".cladix-frame"));
      await page.mouse.move(x, start);
      await page.mouse.down();
      const counts = [];
      for (let y = Math.round(lowest) - 66; y < lowest + 4; y += 4) {
        await page.mouse.move(x, y);
        await settled(page);
        counts.push(Number.parseInt(await status(page), 10));
        assert.deepEqual(await box(page.locator(".cladix-frame")), frame);
      }
      await page.mouse.up();
      assert.deepEqual(
        counts,
        [...counts].sort((a, b) => a - b),
      );
      assert(counts[0] < 15 && counts[counts.length - 1] > 45, `${counts}`);
    },
    setting,
  ),
);

test("clusters that no height gives have no line, and come back", () =>
  withPage(["tree", STATES, "--min-size", "5"], async (page) => {
    const expected = cladix("cut", STATES, "--min-size", "5");
    const assertAsAtFirst = async () => {
      assert.deepEqual(await linesOf(page, "cut"), []);
      assert.equal(`${await download(page, "Download clusters")}`, expected);
    };
    assert.match(await status(page), /clusters, which no one height gives/);
    await assertAsAtFirst();
    await fill(page, "Cut at height", "200");
    assert.equal(await status(page), "1 cluster");
    await press(page, "Reset view");
    await assertAsAtFirst();
  }));

test("a height that is none says so, and a touch of the line cuts nothing", () =>
  withPage(["tree", STATES, "-k", "3"], async (page) => {
    const height = await page.getByLabel("Cut at height").inputValue();
    const [{ points }] = await linesOf(page, "cut");
    await click(page, [points[0][0] + 9, points[0][1] + 5]);
    assert.equal(await page.getByLabel("Cut at height").inputValue(), height);
    for (const text of ["", "-1", "low", "1,000"]) {
      await fill(page, "Cut at height", "20,5");
      assert.equal(
        await status(page),
        `${Math.max(...clustersIn(cladix("cut", STATES, "--height", "20.5")))} clusters`,
      );
      await fill(page, "Cut at height", text);
      assert.equal(await status(page), "Type a height of 0 or more; back to 3 clusters");
      assert.deepEqual((await linesOf(page, "cut"))[0].points, points);
    }
  }));

test("a consensus keeps the clusters of the data's own tree", () =>
  withPage(["consensus", STATES, "-k", "3"], async (page) => {
    assert.equal(await page.getByLabel("Cut at height").count(), 0);
    assert.deepEqual(await linesOf(page, "cut"), []);
    assert.equal(`${await download(page, "Download clusters")}`, cladix("cut", STATES, "-k", "3"));
    assert.equal(new Set((await linesOf(page, "strips")).map(({ colour }) => colour)).size, 3);
  }));
