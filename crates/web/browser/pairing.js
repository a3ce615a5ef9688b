// Tanglegrams, condensed trees, and items in no cluster.

/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  click,
  halfway,
  labels,
  linesOf,
  press,
  search,
  spoiltTexts,
  textsOf,
  tip,
  tipAt,
  type,
} from "./actions.js";
import { PHONE, testInBoth, withPage } from "./harness.js";
import { awkwardTable, file, names, noise, STATES, table } from "./inputs.js";

const TWO_METHODS = ["compare", STATES, "--scale", "z", "--method", "average,ward"];

/**
 * The labels on the left and those on the right.
 * @param {Page} page
 */
async function facingLabels(page) {
  const all = await labels(page, "y");
  return [all.slice(0, all.length / 2), all.slice(all.length / 2)];
}

/**
 * Holds each line whose ends are both labelled to joining equal labels, and returns their number.
 * @param {Page} page
 */
async function assertLinesJoinTwins(page) {
  const sides = await facingLabels(page);
  let checked = 0;
  for (const { points } of await linesOf(page, "connections")) {
    const [left, right] = [points[0], points[points.length - 1]].map(([, y], side) =>
      sides[side].find(({ at }) => Math.abs(at[1] - y) < 3),
    );
    if (!left || !right) continue;
    assert.equal(left.text, right.text);
    checked++;
  }
  return checked;
}

testInBoth("the lines of a tanglegram join equal labels at any zoom", (setting) =>
  withPage(
    TWO_METHODS,
    async (page) => {
      assert.equal(await assertLinesJoinTwins(page), 50);
      assert.deepEqual(await spoiltTexts(page), []);
      await press(page, "Zoom in");
      const inView = await assertLinesJoinTwins(page);
      assert(inView > 10 && inView < 30);
    },
    setting,
  ),
);

test("the labels of a tanglegram lie between their tree and the lines", () =>
  withPage(TWO_METHODS, async (page) => {
    const [onLeft, onRight] = await facingLabels(page);
    const lines = await linesOf(page, "connections");
    const across = lines.flatMap(({ points }) => points.map(([x]) => x));
    assert(onLeft.every(({ box }) => box.right <= Math.min(...across) + 1));
    assert(onRight.every(({ box }) => box.left >= Math.max(...across) - 1));
  }));

test("a line tells its item, and a search or a branch picks lines out", () => {
  const left = file("left.nwk", "(((a:1,b:1):1,c:2):1,d:3);");
  const right = file("right.nwk", "((a:1,b:1):2,(c:1,d:1):2);");
  return withPage(["compare", left, right], async (page) => {
    const [onLeft, onRight] = await facingLabels(page);
    assert.equal(await tipAt(page, halfway(onLeft[2].at, onRight[2].at)), "c");
    assert.equal(await tipAt(page, onRight[3].at), "d");

    const lines = (await linesOf(page, "branches")).map(({ points }) => points);
    const bars = lines.filter(([a, b]) => a[0] === b[0] && a[1] !== b[1]);
    const [, three, pair] = bars.map(([a, b]) => halfway(a, b)).sort((a, b) => a[0] - b[0]);
    assert.match(await tipAt(page, pair), /In both trees\nSize: 2/);
    assert.match(await tipAt(page, three), /In this tree only\nSize: 3/);
    await click(page, three);
    assert.equal((await linesOf(page, "selected connections")).length, 3);
    assert.equal(await page.getByRole("button", { name: "Fold", exact: true }).count(), 0);

    await search(page, "d");
    const [{ points }] = await linesOf(page, "marked connection");
    assert(Math.abs(points[0][1] - onLeft[3].at[1]) < 3);
  });
});

test("the arrows cross from one tree to the other", () => {
  const left = file("left.nwk", "((a:1,b:1):2,c:3);");
  const right = file("right.nwk", "(b:5,(a:4,c:4):1);");
  return withPage(["compare", left, right, "--untangle", "none"], async (page) => {
    await page.locator(".cladix-frame").focus();
    await type(page, "ArrowDown", "ArrowRight");
    assert.equal(await tip(page), "a");
    await type(page, "ArrowRight", "f");
    assert.match(await tip(page), /^Height: 4\n.*\nSize: 2\nMembers: a, c$/);
    assert.equal((await labels(page, "y")).length, 6);
  });
});

test("a tanglegram spoils no text, with awkward labels, strips or on a phone", async () => {
  const awkward = ["compare", awkwardTable(), "--method", "ward,single", "-k", "3"];
  /** @param {Page} page */
  const check = async (page) => assert.deepEqual(await spoiltTexts(page), []);
  await withPage([...awkward, "--annotate", "a", "--title", "Two trees"], check);
  await withPage(TWO_METHODS, check, PHONE);
});

test("a large tanglegram thins its lines until a search zooms in", () => {
  const input = table(names(3000, "r"), ["x", "y"], noise);
  return withPage(["compare", input, "--method", "ward,average"], async (page) => {
    assert.match(await page.locator(".cladix-hint").innerText(), /One line in 3 is shown/);
    await search(page, "r1234");
    assert((await labels(page, "y")).some(({ text }) => text === "r1234"));
    assert.doesNotMatch(await page.locator(".cladix-hint").innerText(), /One line in/);
  });
});

const WITH_AN_OUTLIER = "((((a:1,b:1):1,c:2):2,(d:1,e:1):3):4,far:8);";

test("a branch of a condensed tree is read anywhere on it", () =>
  withPage(
    ["tree", file("tree.nwk", WITH_AN_OUTLIER), "--stable", "2", "--condensed"],
    async (page) => {
      const [first] = await textsOf(page, ".textpoint text");
      const below = await tipAt(page, [first.at[0] + 40, first.at[1] + 40]);
      assert.match(below, /^Cluster \d\nSize: \d\nDensity: 0.25 to 1\nStability: /);
      assert.match(await tipAt(page, [first.at[0], first.at[1] - 20]), /^Not chosen\nSize: 6/);
    },
  ));

test("an unassigned item is grey, and says so", () =>
  withPage(["tree", file("tree.nwk", WITH_AN_OUTLIER), "--stable", "2"], async (page) => {
    const far = (await labels(page, "x")).find(({ text }) => text === "far");
    assert(far);
    assert.equal(await tipAt(page, far.at), "far\nUnassigned");
    const stems = await linesOf(page, "branches");
    const own = stems.find(({ points }) => points.every(([x]) => Math.abs(x - far.at[0]) < 2));
    assert.equal(own?.colour, "rgb(170, 170, 170)");
    assert.match(await page.locator(".cladix-legend").innerHTML(), /unassigned \(n = 1\)/);
  }));
