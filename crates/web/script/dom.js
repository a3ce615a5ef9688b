// Elements, downloads and text. Users' text only ever enters the page as text nodes.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @type {(text: string, onclick: () => void) => HTMLButtonElement} */
export const button = (text, onclick) => element("button", { type: "button", onclick }, text);

/** @type {(name: string, csv: string) => void} */
export function saveCsv(name, csv) {
  const href = URL.createObjectURL(new Blob([csv], { type: "text/csv" }));
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/**
 * Text that plotly will not read as tags, a template or TeX. An ampersand stands apart because
 * its SVG export would join it to what follows.
 * @type {(text: string) => string}
 */
export const plain = (text) =>
  text.replace(/[&<>%$]/g, (mark) =>
    mark === "&" ? "<span>&amp;</span>" : `&#${mark.charCodeAt(0)};`,
  );

/** @type {(value: number, digits: number) => number} */
export const rounded = (value, digits) => Number(value.toPrecision(digits));

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

const ruler = document.createElement("canvas").getContext("2d");

/** @type {(text: string, font: ChartLayout["font"]) => number} */
export function textWidth(text, font) {
  if (!ruler) return 0;
  ruler.font = `${font.size}px ${font.family}`;
  return ruler.measureText(text).width;
}

/**
 * `text` in at most so many `lines` of some `width`, with an ellipsis if it needs more.
 * @type {(text: string, font: ChartLayout["font"], width: number, lines: number) => string[]}
 */
export function wrapped(text, font, width, lines) {
  if (textWidth(text, font) <= width) return [text];
  const parts = [""];
  for (const letter of text) {
    const last = parts.length - 1;
    if (textWidth(`${parts[last]}${letter}…`, font) <= width) parts[last] += letter;
    else if (parts.length < lines) parts.push(letter);
    else return [...parts.slice(0, last), `${parts[last]}…`];
  }
  return parts;
}
