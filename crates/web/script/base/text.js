// Keeping text from becoming plotly's markup, and fitting it into its room.

/**
 * Text that plotly will not read as tags, a template or TeX.
 * @type {(text: string) => string}
 */
export const plain = (text) => text.replace(/[&<>%$]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** @type {Record<string, string>} */
const ENTITIES = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&#37;": "%", "&#36;": "$" };

/**
 * The lines of a text that Rust has made plain.
 * @type {(markup: string) => string[]}
 */
export const linesIn = (markup) =>
  markup.split("<br>").map((line) => line.replace(/<\/?span>|&.+?;/g, (at) => ENTITIES[at] ?? ""));

const ruler = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d")
);

/** @type {(text: string, font: Font) => number} */
export function textWidth(text, font) {
  ruler.font = `${font.weight ?? 400} ${font.size}px ${font.family}`;
  return ruler.measureText(text).width;
}

/** @type {(texts: string[], font: Font) => number} */
export const widestOf = (texts, font) => Math.max(0, ...texts.map((text) => textWidth(text, font)));

/**
 * The greatest count, from 1 to `most`, whose text fits.
 * @type {(most: number, textOf: (count: number) => string, font: Font, width: number) => number}
 */
function mostThatFit(most, textOf, font, width) {
  let low = 1;
  let high = most;
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (textWidth(textOf(middle), font) <= width) low = middle;
    else high = middle - 1;
  }
  return low;
}

/**
 * `text` with an ellipsis if it is too wide. What follows its first `shared` letters stays in sight.
 * @type {(text: string, font: Font, width: number, shared?: number) => string}
 */
export function shortened(text, font, width, shared = 0) {
  if (textWidth(text, font) <= width) return text;
  const letters = [...text];
  const start = (/** @type {number} */ count) => `${letters.slice(0, count).join("")}…`;
  const kept = mostThatFit(letters.length, start, font, width);
  if (kept > shared) return start(kept);
  const head = start(Math.floor(kept / 3));
  const end = (/** @type {number} */ count) => head + letters.slice(-count).join("");
  const keptAtEnd = mostThatFit(letters.length, end, font, width);
  if (letters.length - keptAtEnd <= shared) return end(keptAtEnd);
  return shortened(end(letters.length - shared + Math.floor(kept / 4)), font, width);
}

/**
 * For each text, the most letters that it has in common with the start of a different one.
 * @type {(texts: string[]) => number[]}
 */
export function sharedStarts(texts) {
  const sorted = [...new Set(texts)].sort();
  const inCommon = (/** @type {string} */ text, other = "") => {
    const others = [...other];
    const differs = [...text].findIndex((letter, at) => letter !== others[at]);
    return differs < 0 ? [...text].length : differs;
  };
  const shared = new Map(
    sorted.map((text, at) => [
      text,
      Math.max(inCommon(text, sorted[at - 1]), inCommon(text, sorted[at + 1])),
    ]),
  );
  return texts.map((text) => shared.get(text) ?? 0);
}

/**
 * `text` in at most so many lines, broken after spaces where it has any. The last is `shortened`.
 * @type {(text: string, font: Font, width: number, most?: number, shared?: number) => string[]}
 */
export function wrapped(text, font, width, most = Infinity, shared = 0) {
  const lines = [];
  const rest = [...text];
  const start = (/** @type {number} */ count) => rest.slice(0, count).join("");
  while (lines.length + 1 < most && rest.length > 1 && textWidth(rest.join(""), font) > width) {
    const fitting = mostThatFit(rest.length, start, font, width);
    const afterSpace = rest.lastIndexOf(" ", fitting - 1) + 1;
    lines.push(rest.splice(0, afterSpace > fitting / 2 ? afterSpace : fitting).join(""));
  }
  const used = [...text].length - rest.length;
  return [...lines, shortened(rest.join(""), font, width, shared - used)];
}
