// The elements that show a figure: any cells, then plotly's plot, and over those a sheet with the heading,
// labels and legends. A page has one stage for each figure, and a picture gets one of its own.

import { element, LEADING, setBox, svg, svgText } from "../base/dom.js";
import { counted } from "../base/numbers.js";
import { wrapped } from "../base/text.js";
import { drawBranchTexts, drawFanAxis } from "./branch_texts.js";
import { treeTraces } from "./branches.js";
import { drawConnections } from "./connections.js";
import { cellTraces, paintCells } from "./heat.js";
import { drawLabels } from "./labels.js";
import { fittedLayout, forPlotly } from "./layout.js";
import { clusterLegend, drawLegends, legendWidth } from "./legends.js";
import { stripTraces } from "./strips.js";

/** The width that legends must leave to the plot, or else go below it. */
const LEAST_BESIDE_LEGENDS = 560;

/**
 * What a stage of some width is to show. The plot lies at its left, from `top` down.
 * @typedef {{layout: ChartLayout, legends: LegendModel[], heading: SVGElement[], width: number, top: number}} Plan
 */

/** @type {(figure: Figure, room: number, tallest?: number) => Plan} */
export function planOf(figure, room, tallest = Infinity) {
  const { wide, sizing } = figure.model;
  const width = sizing.isFixed ? wide.width : room;
  const cuts = figure.sides.filter((side) => side.model.cut && side.clusters);
  const legends = [...cuts.map(clusterLegend), ...figure.model.legends];
  const beside = width - Math.ceil(legendWidth(legends, wide.font));
  const plotWidth = beside >= (sizing.isFixed ? width / 2 : LEAST_BESIDE_LEGENDS) ? beside : width;
  const font = { ...wide.font, size: 1.4 * wide.font.size, weight: 700 };
  const lines = figure.model.heading ? wrapped(figure.model.heading, font, width - font.size) : [];
  const top = lines.length && Math.ceil((lines.length * LEADING + 0.8) * font.size);
  const look = { class: "cladix-heading", "text-anchor": "middle" };
  const heading = lines.length ? [svgText(lines, font, [width / 2, top / 2], look)] : [];
  const layout = fittedLayout(figure, plotWidth, (sizing.isFixed ? wide.height : tallest) - top);
  return { layout, legends, heading, width, top };
}

export class Stage {
  sheet = svg("svg", {});
  canvas = element("canvas", { hidden: true });
  plot = element("div", { className: "cladix-plot" });
  /** Pixels count from its top left. */
  frame = element("div", { className: "cladix-frame" }, this.canvas, this.plot);
  root = element("div", { className: "cladix-stage" }, this.frame, this.sheet);
  /**
   * What has to be said about the present view.
   * @type {string[]}
   */
  captions = [];
  height = 0;
  /** @type {Promise<unknown>} */
  #plotted = Promise.resolve();

  /**
   * Draws at once, as printing needs. Cells get a `density` of pixels to each of the page.
   * @type {(figure: Figure, plan: Plan, density: number) => void}
   */
  draw(figure, { layout, legends, heading, width, top }, density) {
    const { cells, sides, model, reader } = figure;
    const drawings = sides.flatMap((side) => sideDrawings(side, layout));
    const connections = drawConnections(sides, layout);
    const traces = [
      ...model.data,
      ...connections.traces,
      ...(cells ? cellTraces(cells, layout) : []),
      ...sides.flatMap((side) => sideTraces(side, layout)),
      ...reader.marks(),
    ];
    this.#plotted = Plotly.react(this.plot, traces, forPlotly(layout, sides), { staticPlot: true });
    this.canvas.hidden = !cells;
    if (cells) paintCells(this.canvas, cells, layout, density);

    const keys = drawLegends(legends, layout, width);
    const labels = drawings.flatMap((drawing) => drawing.shapes);
    this.sheet.replaceChildren(
      ...heading,
      svg("svg", { y: top, width: layout.width, height: layout.height }, ...labels),
      svg("g", { transform: `translate(0 ${top})` }, ...keys.shapes),
    );
    this.height = Math.ceil(top + keys.height);
    setBox(this.root, [0, 0], [width, this.height]);
    setBox(this.frame, [0, top], [layout.width, layout.height]);
    this.captions = [...new Set([...drawings, connections].flatMap((drawing) => drawing.captions))];
  }

  /** Plotly tidies up after it has drawn, and must be let finish. */
  discard() {
    this.root.remove();
    this.#plotted.then(() => Plotly.purge(this.plot));
  }
}

/** @type {(side: Side, layout: ChartLayout) => Trace[]} */
const sideTraces = (side, layout) => [
  ...(side.model.tree ? treeTraces(side, layout) : []),
  ...(side.bands ? stripTraces(side, layout) : []),
];

/** @type {(side: Side, layout: ChartLayout) => Drawing[]} */
function sideDrawings(side, layout) {
  const { tree, axes, showLabels } = side.model;
  const captions = [];
  if (side.slots < side.tree.items) {
    const name = Object.keys(tree?.names ?? {}).length
      ? "its words or a member"
      : "a typical member";
    captions.push(`A wedge is a folded branch, named by ${name} and its size.`);
  }
  if (side.height !== null) {
    captions.push(`The cut at ${side.height} gives ${counted(side.colours.length, "cluster")}.`);
  }
  return [
    { shapes: [], captions },
    ...(showLabels ? [drawLabels(side, layout)] : []),
    ...(side.hasBranchTexts ? [drawBranchTexts(side, layout)] : []),
    ...(axes.fan && tree?.measure ? [drawFanAxis(side, layout)] : []),
  ];
}
