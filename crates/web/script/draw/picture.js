// A figure as one SVG element, to save or to print.

import { element, LEADING, saveFile, svg, svgText } from "../base/dom.js";
import { wrapped } from "../base/text.js";
import { planOf, Stage } from "./stage.js";

/** Pixels of a bitmap to one of the page. */
const DENSITY = 2;
/** The size that a figure is laid out for on paper, which A4 and Letter show at about 80%. */
const PRINT_WIDTH = 900;
const PRINT_HEIGHT = 960;

/** @typedef {{content: SVGElement, width: number, height: number, top: number}} Picture */

/**
 * The present view at some width, with its legends and its caption.
 * @type {(figure: Figure, room: number, tallest?: number) => Picture}
 */
function pictureOf(figure, room, tallest) {
  const plan = planOf(figure, room, tallest);
  const { width, top, layout } = plan;
  const stage = new Stage();
  // Plotly measures text, which it can only do on the page.
  figure.root.append(stage.root);
  stage.draw(figure, plan, DENSITY);
  const layers = [...stage.plot.querySelectorAll(".main-svg")].map((layer) =>
    layer.cloneNode(true),
  );
  stage.discard();

  const { font } = layout;
  const caption = [figure.caption, ...stage.captions].join(" ").trim();
  const lines =
    caption && figure.model.footnote ? wrapped(caption, font, width - 2 * font.size) : [];
  const captionHeight = lines.length && Math.ceil((lines.length * LEADING + 1) * font.size);
  const height = stage.height + captionHeight;
  const content = svg(
    "g",
    {},
    svg("rect", { width, height, fill: "white" }),
    svg("g", { transform: `translate(0 ${top})` }, ...cellImage(stage.canvas), ...layers),
    ...stage.sheet.children,
    svgText(lines, font, [font.size, stage.height + captionHeight / 2]),
  );
  return { content, width, height, top };
}

/** @param {HTMLCanvasElement} canvas */
function cellImage(canvas) {
  if (canvas.hidden) return [];
  const { left, top, width, height } = canvas.style;
  const box = { x: left, y: top, width, height, preserveAspectRatio: "none" };
  return [svg("image", { ...box, href: canvas.toDataURL() })];
}

/**
 * The part of a picture between two heights.
 * @type {(picture: Picture, from: number, to: number) => SVGElement}
 */
function sliceOf({ content, width }, from, to) {
  const height = to - from;
  const clipped = svg("svg", { width, height, viewBox: `0 ${from} ${width} ${height}` });
  clipped.append(content.cloneNode(true));
  return svg("svg", { width, height, viewBox: `0 0 ${width} ${height}` }, clipped);
}

/** @type {(figure: Figure, format: "png" | "svg") => Promise<void>} */
export async function savePicture(figure, format) {
  const { content, width, height } = pictureOf(figure, figure.plan.width);
  const whole = svg("svg", { width, height, viewBox: `0 0 ${width} ${height}` }, content);
  const text = new XMLSerializer().serializeToString(whole);
  if (format === "svg") return saveFile("figure.svg", new Blob([text], { type: "image/svg+xml" }));
  const image = element("img", { src: `data:image/svg+xml,${encodeURIComponent(text)}` });
  await image.decode();
  const canvas = new OffscreenCanvas(DENSITY * width, DENSITY * height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  saveFile("figure.png", await canvas.convertToBlob());
}

/**
 * The figure for paper, in as few parts as each fit a page. Only rows of panels are ever parted.
 * @type {(figure: Figure) => SVGElement[]}
 */
export function printedParts(figure) {
  const { pageBreaks } = figure.model.sizing;
  const picture = pictureOf(figure, PRINT_WIDTH, pageBreaks.length ? Infinity : PRINT_HEIGHT);
  const ends = [...pageBreaks.map((pixel) => picture.top + pixel), picture.height];
  const parts = [];
  let from = 0;
  for (const [at, end] of ends.entries()) {
    if (ends[at + 1] - from <= PRINT_HEIGHT) continue;
    parts.push(sliceOf(picture, from, end));
    from = end;
  }
  return parts;
}
