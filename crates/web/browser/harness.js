// Opens the pages that the command makes, in browsers that must see no error and no request.

/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */
import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";
import { cladix, folder } from "./inputs.js";

/** @typedef {BrowserContextOptions & {browser?: "Chromium" | "Firefox"}} Setting */

/** @type {Setting} */
export const PHONE = { viewport: { width: 390, height: 700 }, hasTouch: true, isMobile: true };

/** @type {(variable: string, ...programs: string[]) => string} */
function program(variable, ...programs) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = programs.flatMap((name) => folders.map((at) => join(at, name)));
  const path = process.env[variable] ?? onPath.find(existsSync);
  assert(path, `install ${programs[0]}, or set ${variable} to it`);
  return path;
}

const LAUNCHERS = {
  Chromium: () =>
    chromium.launch({ executablePath: program("CHROMIUM", "chromium"), args: ["--disable-gpu"] }),
  // This channel drives an ordinary Firefox, and not Playwright's own build.
  Firefox: () =>
    firefox.launch({
      channel: "moz-firefox",
      executablePath: program("FIREFOX", "firefox-esr", "firefox"),
      firefoxUserPrefs: { "network.dns.disabled": true },
    }),
};

/** @type {Map<string, Browser>} */
const browsers = new Map();
after(() => Promise.all([...browsers.values()].map((browser) => browser.close())));

/**
 * A test that is run in each browser.
 * @type {(name: string, check: (setting: Setting) => Promise<void>) => void}
 */
export function testInBoth(name, check) {
  for (const browser of /** @type {const} */ (["Chromium", "Firefox"])) {
    test(`${name}, in ${browser}`, () => check({ browser }));
  }
}

/** @typedef {{page: Page, faults: string[]}} Tab */

/**
 * Tabs are used again, since starting one takes longer than most tests do.
 * @type {Map<string, Tab>}
 */
const tabs = new Map();
let pagesMade = 0;

/** @type {(setting: Setting) => Promise<Tab>} */
async function newTab({ browser: name = "Chromium", ...options }) {
  const browser = browsers.get(name) ?? (await LAUNCHERS[name]());
  browsers.set(name, browser);
  const page = await browser.newPage(options);
  page.setDefaultTimeout(120_000);
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(`${error.stack}`));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => {
    const url = request.url();
    const isOwn = url.startsWith("file:") && request.isNavigationRequest();
    if (!isOwn && !/^(data|blob):/.test(url)) faults.push(url);
  });
  return { page, faults };
}

/**
 * Runs `check` on the page that a command makes. It is also told the seconds that opening took.
 * @type {(words: string[], check: (page: Page, seconds: number) => Promise<void>, setting?: Setting) => Promise<void>}
 */
export async function withPage(words, check, { viewport, ...options } = {}) {
  // At an address that it has seen, a browser would restore the scroll and the fields.
  const path = join(folder, `page${pagesMade++}.html`);
  cladix(...words, "-o", path);
  const key = JSON.stringify({ browser: "Chromium", ...options });
  const { page, faults } = tabs.get(key) ?? (await newTab(options));
  // A test that fails may leave a key or a button held, so its tab is not kept.
  tabs.delete(key);
  try {
    await page.setViewportSize(viewport ?? { width: 1200, height: 1300 });
    const start = performance.now();
    await page.goto(pathToFileURL(path).href);
    await settled(page);
    await check(page, (performance.now() - start) / 1000);
  } finally {
    rmSync(path);
    assert.deepEqual(faults, []);
  }
  tabs.set(key, { page, faults });
}

/**
 * Waits until every figure is drawn and painted.
 * @param {Page} page
 */
export const settled = (page) =>
  page.evaluate(async () => {
    do {
      await new Promise(requestAnimationFrame);
      await new Promise((resume) => setTimeout(resume));
    } while (document.querySelector("figure > script, [aria-busy=true]"));
  });
