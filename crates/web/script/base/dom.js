// Elements and downloads. Users' text only ever enters the page as text nodes.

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

/** @type {(tag: string, attributes: Record<string, string | number>, ...children: (Node | string)[]) => SVGElement} */
export function svg(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, `${value}`);
  made.append(...children);
  return made;
}

/** From one line of text to the next, in font sizes. */
export const LEADING = 1.25;

/**
 * Lines of text whose middle is level with a point.
 * @type {(lines: string[], font: Font, at: Pair, more?: Record<string, string | number>) => SVGElement}
 */
export function svgText(lines, font, [x, y], more = {}) {
  const firstBaseline = y + font.size * (0.35 - (LEADING * (lines.length - 1)) / 2);
  const spans = lines.map((line, at) =>
    svg("tspan", { x, y: firstBaseline + at * LEADING * font.size }, line),
  );
  const look = {
    "font-family": font.family,
    "font-size": font.size,
    "font-weight": font.weight ?? 400,
    fill: font.color,
    style: "white-space: pre",
  };
  return svg("text", { ...look, ...more }, ...spans);
}

/** @type {(node: HTMLElement, corner: Pair, size: Pair) => void} */
export function setBox(node, [left, top], [width, height]) {
  for (const [name, pixels] of Object.entries({ left, top, width, height })) {
    node.style.setProperty(name, `${pixels}px`);
  }
}

/** @type {(name: string, content: Blob) => void} */
export function saveFile(name, content) {
  const href = URL.createObjectURL(content);
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
