// What a reader does with a page.

/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  box,
  centre,
  cladix,
  download,
  drag,
  example,
  linesOf,
  settled,
  table,
  tipAt,
  withPage,
} from "./harness.js";

const STATES = example("USArrests.csv");
const MARKUP = '<b>&"</script>';
const LONG = "long ".repeat(40).trim();
/** Each awkward label, and how it is shown where that differs. */
const AWKWARD = [
  ...[
    "Jane Eyre",
    "Poe, E",
    "Poe's",
    "a (1)",
    "x:y;",
    "a_b",
    MARKUP,
    "$x^2$",
    "=1+1",
    "Ωμέγα",
    "Толстой",
    "紅樓夢",
  ],
  ...["%{x}", "&amp;", "<!--", "twin", "twin", LONG],
]
  .map((label) => [label, label])
  .concat([
    ["two\nlines", "two\\nlines"],
    ["bell\x07", "bell\\u{7}"],
  ]);

/** @type {(count: number, prefix: string) => string[]} */
const names = (count, prefix) => Array.from({ length: count }, (_, at) => `${prefix}${at}`);
/** @type {(row: number, column: number) => number} */
const noise = (row, column) =>
  Math.round(Math.abs(Math.sin(row * 12.9898 + column * 78.233 + 1) * 4375853) % 1000);
/** @type {(page: Page, axis: string, text?: string) => import("playwright-core").Locator} */
const ticks = (page, axis, text) =>
  text
    ? page.locator(`.${axis}tick`).getByText(text, { exact: true })
    : page.locator(`.${axis}tick text`);
const awkwardTable = () =>
  table(
    AWKWARD.map(([label]) => label),
    ["a", "b", "c", "$d$", MARKUP],
    (row, column) => (column < 4 ? noise(row, column) : `<i>${row % 2}`),
  );

for (const orientation of ["top", "bottom", "left", "right", "fan"]) {
  test(`a dragged cut gives the command's clusters, with the root at ${orientation}`, () => {
    const input = [awkwardTable(), "--method", "centroid"];
    return withPage(["tree", ...input, "--orientation", orientation, "-k", "2"], async (page) => {
      const [{ points }] = await linesOf(page, "cut");
      const plot = await centre(page.locator(".nsewdrag"));
      const on =
        points.length > 2
          ? points[40]
          : /** @type {Pair} */ ([0, 1].map((at) => (points[0][at] + points[1][at]) / 2));
      const radius = Math.hypot(on[0] - plot[0], on[1] - plot[1]);
      const outwards = on.map((at, axis) => at + (120 * (at - plot[axis])) / radius);
      await drag(page, on, /** @type {Pair} */ (orientation === "fan" ? outwards : plot));
      const height = await page.getByLabel("Cut at height").inputValue();
      const expected = cladix("cut", ...input, "--height", height);
      assert.equal(`${await download(page, "Download clusters")}`, expected);
      const clusters = [...expected.matchAll(/,(\d+)\n/g)].map(([, number]) => Number(number));
      const count = Math.max(...clusters);
      assert(count > 2);
      const first = clusters.filter((number) => number === 1).length;
      assert.match(
        await page.locator(".cladix-clusters").innerText(),
        new RegExp(`^${count} clusters\\s1 \\(n = ${first}\\)`),
      );
      const colours = new Set((await linesOf(page, "branches")).map(({ colour }) => colour));
      assert.equal(colours.size, Math.min(count, 41) + 1);
    });
  });
}

test("hovering a node gives its height, size, support and members", () =>
  withPage(["consensus", STATES, "--support", "--orientation", "top"], async (page) => {
    const bars = (await linesOf(page, "branches"))
      .map(({ points }) => points)
      .filter(([a, b]) => a[1] === b[1] && a[0] !== b[0]);
    const [root, next] = bars
      .sort((a, b) => a[0][1] - b[0][1])
      .map(([a, b]) => /** @type {Pair} */ ([(a[0] + b[0]) / 2, a[1]]));
    assert.match(
      await tipAt(page, root),
      /^Height: 152.31\nSize: 50\nMembers: Florida, .* and 45 more$/,
    );
    assert.match(await tipAt(page, next), /^Height: 89.232\nSize: 34\nSupport: \d+\n/);
  }));

test("labels appear on zooming, and a search marks its leaf", () =>
  withPage(["tree", table(names(1000, "leaf "), ["x", "y"], noise)], async (page) => {
    const before = await ticks(page, "x").allTextContents();
    assert(before.length < 100);
    await drag(page, [500, 300], [540, 300]);
    const zoomed = await ticks(page, "x").allTextContents();
    assert(zoomed.filter((label) => !before.includes(label)).length > 25);
    await page.getByRole("searchbox").fill("LEAF 77");
    await settled(page);
    assert.match(await page.locator("output").innerText(), /^1 of 11/);
    const [label, mark] = [
      await centre(ticks(page, "x", "leaf 77")),
      await centre(page.locator("path.point")),
    ];
    assert(Math.abs(label[0] - mark[0]) < 2);
    await page.getByText("Reset view").click();
    await settled(page);
    assert(Math.abs((await ticks(page, "x").count()) - before.length) <= 1);
  }));

// Plotly is given the numbers of the smaller, and an image of the larger.
for (const rows of [60, 900]) {
  test(`the cells, strips and trees of ${rows} rows stay aligned under zoom and pan`, () => {
    const cell = (/** @type {number} */ row, /** @type {number} */ column) =>
      column === 30 ? `kind ${row % 2}` : row === 7 && column === 7 ? 5000 : noise(row, column);
    const input = table(names(rows, "r"), [...names(30, "c"), "kind"], cell);
    return withPage(
      ["heatmap", input, "--annotate", "kind", "--colour-map", "Reds", "--colour-max", "5000"],
      async (page) => {
        const aligned = async () => {
          const [[, y], [x]] = [
            await centre(ticks(page, "y", "r7")),
            await centre(ticks(page, "x", "c7")),
          ];
          assert.equal(await tipAt(page, [x, y]), "Row: r7\nColumn: c7\nValue: 5000");
          await page.mouse.move(0, 0);
          const pixel = (await page.screenshot({ clip: { x, y, width: 1, height: 1 } })).toString(
            "base64",
          );
          const shown = await page.evaluate(async (source) => {
            const image = Object.assign(new Image(), { src: `data:image/png;base64,${source}` });
            await image.decode();
            const canvas = new OffscreenCanvas(1, 1).getContext("2d");
            canvas?.drawImage(image, 0, 0);
            return [...(canvas?.getImageData(0, 0, 1, 1).data ?? [])];
          }, pixel);
          assert.deepEqual(
            shown,
            [103, 0, 13, 255],
            "the darkest red is at the labels of the largest value",
          );
          const ends = (await linesOf(page, "branches")).map(({ points }) => points);
          for (const [axis, at] of [x, y].entries()) {
            assert(ends.some((points) => points.every((point) => Math.abs(point[axis] - at) < 2)));
          }
          const strip = (await linesOf(page, "strips")).find(
            ({ points: [a, b] }) => a[1] < y && y < b[1],
          );
          assert.equal(strip?.colour, "rgb(213, 94, 0)");
          return /** @type {Pair} */ ([x, y]);
        };
        await page.getByRole("searchbox").fill("r7");
        await settled(page);
        const [x, y] = await aligned();
        const cells = await box(page.locator(".nsewdrag[data-subplot=xy]"));
        const corner = (/** @type {number} */ share) =>
          /** @type {Pair} */ ([
            x + (cells.x + share * cells.width - x) / 2,
            y + (cells.y + share * cells.height - y) / 2,
          ]);
        await drag(page, corner(0), corner(1));
        const zoomed = await aligned();
        assert((await ticks(page, "x").count()) < 20);
        await page.locator("[data-title=Pan]").click();
        const middle = await centre(page.locator(".nsewdrag[data-subplot=xy]"));
        await drag(page, middle, [
          middle[0] + 25 * Math.sign(middle[0] - zoomed[0]),
          middle[1] + 25 * Math.sign(middle[1] - zoomed[1]),
        ]);
        assert.notDeepEqual(await aligned(), zoomed);
      },
    );
  });
}

for (const [command, axis] of [
  ["tree", "x"],
  ["heatmap", "y"],
]) {
  test(`awkward labels stay text in a ${command} and its saved pictures`, () =>
    withPage(
      [command, awkwardTable(), "--annotate", MARKUP, "--title", `${MARKUP} $x$`],
      async (page) => {
        assert.equal(await page.title(), `${MARKUP} $x$`);
        assert.equal(await page.locator(".gtitle").textContent(), `${MARKUP} $x$`);
        assert.deepEqual(await page.locator(".legendtext").allTextContents(), [
          MARKUP,
          "<i>0",
          "<i>1",
        ]);
        const short = AWKWARD.map(([, shown]) => shown).filter((shown) => shown !== LONG);
        const shown = await ticks(page, axis).allTextContents();
        assert.deepEqual(shown.filter((text) => !text.startsWith("long")).sort(), short.sort());
        for (const [at, text] of shown.entries()) {
          const [label, , kind] = (await tipAt(page, await centre(ticks(page, axis).nth(at))))
            .split(/\n|: /)
            .filter((line) => !line.startsWith("Cluster"));
          assert.deepEqual(
            [label, kind.slice(0, 3)],
            [text.startsWith("long") ? LONG : text, "<i>"],
          );
        }
        const saved = await page.evaluate(
          (svg) => {
            const texts = new DOMParser()
              .parseFromString(svg, "image/svg+xml")
              .querySelectorAll("text");
            return [...texts].map((text) => text.textContent);
          },
          `${await download(page, "Save SVG")}`,
        );
        assert.deepEqual(
          short.filter((label) => !saved.includes(label)),
          [],
        );
        assert.equal((await download(page, "Save PNG")).toString("latin1", 1, 4), "PNG");
      },
    ));
}

test("scatter and score plots have hover labels", async () => {
  /** @type {(page: Page, point: number) => Promise<string[]>} */
  const hover = async (page, point) => {
    await page.mouse.move(0, 0);
    await page.locator(".hovertext").waitFor({ state: "detached" });
    await page.mouse.move(...(await centre(page.locator(".scatterlayer path.point").nth(point))));
    await page.locator(".hovertext").waitFor();
    return page.locator(".hovertext tspan.line").allTextContents();
  };
  await withPage(["scatter", awkwardTable()], async (page) => {
    for (const [item, [, shown]] of AWKWARD.entries())
      assert.equal((await hover(page, item))[0], shown);
  });
  await withPage(["score", STATES], async (page) =>
    assert.deepEqual(await hover(page, 1), ["k = 3", "Silhouette 0.5319"]),
  );
});

test("every other figure opens and saves", async () => {
  for (const command of ["distances", "methods", "profile", "steps"]) {
    await withPage([command, example("birds.csv")], async (page) =>
      assert((await download(page, "Save PNG")).length > 10_000),
    );
  }
});

for (const width of [1200, 390]) {
  test(`a report fits ${width} pixels and holds the assignments`, () => {
    const input = awkwardTable();
    const check = async (/** @type {Page} */ page) => {
      assert.equal(await page.locator(".js-plotly-plot").count(), 8);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
      assert.equal(await page.locator("h1").textContent(), MARKUP);
      assert.equal(await page.locator("td *:not(span), h1 *").count(), 0);
      assert.equal(
        `${await download(page, "Download the cluster of each item")}`,
        cladix("cut", input),
      );
    };
    return withPage(["report", input, "--title", MARKUP], check, width);
  });
}

for (const [command, rows, columns] of /** @type {const} */ ([
  ["tree", 20_000, 3],
  ["heatmap", 2000, 500],
])) {
  test(`a ${command} of ${rows} × ${columns} opens and zooms, and its times are printed`, (context) =>
    withPage(
      [command, table(names(rows, "r"), names(columns, "c"), noise), "--method", "ward", "-k", "6"],
      async (page, seconds) => {
        const before = await page.locator(".xtick").allTextContents();
        const start = performance.now();
        await page.locator("[data-title='Zoom in']").dispatchEvent("click");
        await settled(page);
        const zoom = (performance.now() - start) / 1000;
        context.diagnostic(`opened in ${seconds.toFixed(2)} s, zoomed in ${zoom.toFixed(2)} s`);
        assert.notDeepEqual(await page.locator(".xtick").allTextContents(), before);
      },
    ));
}
