// The command, and what it is given.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const folder = mkdtempSync(join(tmpdir(), "cladix-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

/** @type {(...words: string[]) => string} */
export const cladix = (...words) =>
  execFileSync(process.env.CLADIX ?? "cladix", words, {
    cwd: folder,
    encoding: "utf8",
    stdio: "pipe",
    maxBuffer: 1e9,
  });

/** @type {(name: string) => string} */
export const example = (name) =>
  fileURLToPath(new URL(`../../../examples/data/${name}`, import.meta.url));

export const STATES = example("USArrests.csv");

/**
 * Writes a file, and returns its name.
 * @type {(name: string, text: string) => string}
 */
export function file(name, text) {
  writeFileSync(join(folder, name), text);
  return name;
}

/**
 * Writes a table with a row for each label, and returns its name.
 * @type {(labels: string[], columns: string[], cell: (row: number, column: number) => number | string) => string}
 */
export function table(labels, columns, cell) {
  const quoted = (/** @type {number | string} */ text) =>
    typeof text === "number" ? text : `"${text.replaceAll('"', '""')}"`;
  const rows = labels.map((label, row) => [label, ...columns.map((_, at) => cell(row, at))]);
  const lines = [["name", ...columns], ...rows].map((row) => `${row.map(quoted)}\n`);
  return file("table.csv", lines.join(""));
}

/** @type {(count: number, prefix: string) => string[]} */
export const names = (count, prefix) => Array.from({ length: count }, (_, at) => `${prefix}${at}`);

/** @type {(row: number, column: number) => number} */
export const noise = (row, column) =>
  Math.round(Math.abs(Math.sin(row * 12.9898 + column * 78.233 + 1) * 4375853) % 1000);

/** A value that tells which cell it is, with more digits than single precision has. */
export const telling = (/** @type {number} */ row, /** @type {number} */ column) =>
  50_000_000 + 100_000 * noise(row, column) + 100 * row + column;

/** 40 rows of 12 such values. */
export const tellingTable = () => table(names(40, "r"), names(12, "c"), telling);

export const MARKUP = '<b>&"</script>';
export const LONG = "long ".repeat(40).trim();
const SHOWN_AS_THEY_ARE = [
  ...["Jane Eyre", "Poe, E", "Poe's", "a (1)", "x:y;", "a_b", MARKUP, "$x^2$", "=1+1"],
  ...["Ωμέγα", "Толстой", "紅樓夢", "%{x}", "&amp;", "<!--", "twin", "twin", LONG],
];
/** Each awkward label, and how it is shown. */
export const AWKWARD = [
  ...SHOWN_AS_THEY_ARE.map((label) => [label, label]),
  ["two\nlines", "two\\nlines"],
  ["bell\x07", "bell\\u{7}"],
];

export const awkwardTable = () =>
  table(
    AWKWARD.map(([label]) => label),
    ["a", "b", "c", "$d$", MARKUP],
    (row, column) => (column < 4 ? noise(row, column) : `<i>${["even", "odd"][row % 2]}`),
  );
