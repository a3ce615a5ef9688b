// Tables as the command writes them, which a browser test holds them to.

import { saveFile } from "./dom.js";

/** @type {(text: string) => string} */
const notAFormula = (text) => (/^'*[=+\-@\t\r]/.test(text) ? `'${text}` : text);

/** @type {(text: string) => string} */
const quoted = (text) => `"${text.replaceAll('"', '""')}"`;

/** @type {(text: string) => string} */
export function csvText(text) {
  const safe = notAFormula(text);
  return /[,;\t"\n\r]|^[ #]| $/.test(safe) ? quoted(safe) : safe;
}

/**
 * Text that a spreadsheet pastes into one cell.
 * @type {(text: string) => string}
 */
export function pastedText(text) {
  const safe = notAFormula(text);
  return /[\t\n\r]|^"/.test(safe) ? quoted(safe) : safe;
}

/** @type {(name: string, rows: (string | number)[][]) => void} */
export function saveCsv(name, rows) {
  const lines = rows.map((row) => `${row.join(",")}\n`);
  saveFile(name, new Blob([lines.join("")], { type: "text/csv" }));
}
