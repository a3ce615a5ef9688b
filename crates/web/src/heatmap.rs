//! The clustermap, and the heatmap of distances.

use std::ops::Range;

use base64::prelude::{BASE64_STANDARD, Engine};
use cladix_core::visible;
use cladix_render::geometry::{ClustermapGeometry, Legend, Side, bins};
use cladix_render::{Clustermap, Error, Figure, Image, Style};
use serde_json::{Value, json};

use crate::canvas::{Canvas, Margins, em};
use crate::chart::{Chart, Interactive};
use crate::json::{extend, merged};
use crate::model::{Axes, CellsModel};
use crate::note::Note;
use crate::side::SideView;
use crate::{legends, traces};

/// Cells up to which plotly gets the numbers. An image of more zooms many times faster.
const MOST_NUMBERS: usize = 20_000;
/// Cells beyond which a page averages them.
const MOST_CELLS: usize = 2_000_000;
/// The longest side of an image that every browser draws.
const LONGEST_SIDE: usize = 16_000;
/// Cells up to which values may be written.
const MOST_VALUES: usize = 2000;
/// Rows or columns beyond which the labels and trees alone make a page too slow.
const MOST_ITEMS: usize = 200_000;
/// Clusters up to which white lines part them.
const MOST_GAPS: usize = 40;

impl Interactive for Clustermap<'_> {
    fn chart(&self, style: &Style) -> Result<Chart, Error> {
        let size = self.matrix.size();
        if size[0].max(size[1]) > MOST_ITEMS {
            let mut chart = Chart::of_scene(&self.scene(style)?, style)?;
            chart.notes.push(Note::StaticFigure { most: MOST_ITEMS });
            return Ok(chart);
        }
        let geometry = self.geometry(style)?;
        let mut chart = frame(&geometry, style)?;
        let [down, across] = binned(size);
        let means = geometry.cells().means(&down, &across);
        let counts = [down.len(), across.len()];
        let steps = [0, 1].map(|axis| size[axis] as f64 / counts[axis] as f64);
        chart.data.insert(0, cell_trace(&geometry, &means, counts[1], steps)?);
        chart.cells = Some(cell_model(&geometry, &means, counts));
        for (side, count) in geometry.sides.iter().zip(steps) {
            if count > 1.0 {
                chart.notes.push(Note::Averaged { of: side.subject, count });
            }
        }
        if geometry.show_values && means.len() > MOST_VALUES {
            chart.notes.push(Note::ValuesOnHover);
        }
        Ok(chart)
    }
}

/// The rows and columns in bins that make few enough cells, shrinking the longer side first.
fn binned(size: [usize; 2]) -> [Vec<Range<usize>>; 2] {
    let shorter = size[0].min(size[1]).min(MOST_CELLS.isqrt());
    size.map(|count| bins(0..count, (MOST_CELLS / shorter).min(LONGEST_SIDE)))
}

/// The `means` in lines of this `width`, each `dy` slots high and `dx` wide.
fn cell_trace(
    geometry: &ClustermapGeometry,
    means: &[f64],
    width: usize,
    [dy, dx]: [f64; 2],
) -> Result<Value, Error> {
    let scale = &geometry.scale;
    let mut trace = if means.len() > MOST_NUMBERS {
        let pixels = means.iter().map(|&mean| scale.colour(mean).0).collect();
        let source = Image { width, pixels }.to_data_uri()?;
        json!({ "type": "image", "source": source, "hoverinfo": "skip" })
    } else {
        json!({
            "type": "heatmap", "z": Vec::from_iter(means.chunks(width)), "showscale": false,
            "zmin": scale.limits[0], "zmax": scale.limits[1],
            "colorscale": legends::stops(&scale.map), "hoverinfo": "z",
        })
    };
    if geometry.show_values && means.len() <= MOST_VALUES {
        let texts: Vec<_> = means.iter().map(|&mean| geometry.value_text(mean)).collect();
        trace["text"] = texts.chunks(width).collect();
        trace["texttemplate"] = json!("%{text}");
    }
    Ok(merged(trace, json!({ "x0": dx / 2.0, "dx": dx, "y0": dy / 2.0, "dy": dy })))
}

fn cell_model(geometry: &ClustermapGeometry, means: &[f64], counts: [usize; 2]) -> CellsModel {
    // Single precision halves the page, and in units of the scale it neither overflows nor underflows.
    let unit = geometry.magnitude();
    let bytes: Vec<_> =
        means.iter().flat_map(|mean| ((mean / unit) as f32).to_le_bytes()).collect();
    let title = visible(&geometry.legend.title).into();
    CellsModel { title, counts, unit, values: BASE64_STANDARD.encode(bytes) }
}

/// Everything but the cells.
fn frame(geometry: &ClustermapGeometry, style: &Style) -> Result<Chart, Error> {
    let em = em(style);
    let axes = [Axes::straight("y", "x2", "x3"), Axes::straight("x", "y2", "y3")];
    let views = [0, 1].map(|axis| {
        SideView::new(&geometry.sides[axis], geometry.skeletons[axis].as_ref(), axes[axis], em)
    });
    let [rows, columns] = &views;
    let legends = distinct_legends(geometry);
    let beside = rows.label_room().max(columns.name_room()) + legends::width(&legends, style);
    let below = columns.label_room().max(rows.name_room());
    let margins = Margins { left: 4.0, right: beside + em, top: 2.0 * em, bottom: below };
    let lowest = if geometry.is_square { 40.0 } else { 16.0 };
    let cells = (1.25 * em * rows.slots() as f64).clamp(lowest * em, 100.0 * em);
    let height = cells + tree_room(columns) + columns.strip_room();
    let canvas =
        Canvas::new(style, Canvas::WIDE, height.max(legends::height(&legends, style)), margins);

    let mut layout = canvas.layout(style);
    add_axes(&mut layout, &views, &canvas);
    extend(&mut layout["shapes"], [backdrop(geometry)]);
    extend(&mut layout["shapes"], gaps(rows.side, "y", "x"));
    extend(&mut layout["shapes"], gaps(columns.side, "x", "y"));
    let data = legends::traces(&legends, style, &canvas, &mut layout);
    Ok(Chart {
        redrawn: views.iter().flat_map(|view| traces::of_side(view, 0.0)).collect(),
        sides: views.iter().map(|view| view.model(None)).collect(),
        least_width: beside + 0.6 * canvas.plot[0],
        ..Chart::new(style, data, layout)?
    })
}

fn distinct_legends(geometry: &ClustermapGeometry) -> Vec<Legend> {
    let mut legends = vec![geometry.legend.clone()];
    for strip in geometry.sides.iter().flat_map(|side| &side.strips) {
        if !legends.contains(&strip.legend) {
            legends.push(strip.legend.clone());
        }
    }
    legends
}

/// The pixels that the tree of a side takes.
fn tree_room(view: &SideView) -> f64 {
    if view.skeleton.is_some() { 8.0 * view.em } else { 0.0 }
}

/// From the left and from the top come the tree, the strips and then the cells.
fn add_axes(layout: &mut Value, [rows, columns]: &[SideView; 2], canvas: &Canvas) {
    // The shares of so many pixels at which the strips begin, and the cells.
    let starts = |view: &SideView, pixels: f64| {
        let before_cells = tree_room(view) + view.strip_room();
        let whole = pixels.max(1.5 * before_cells);
        [tree_room(view) / whole, before_cells / whole]
    };
    let [width, height] = canvas.plot;
    let [strips_left, cells_left] = starts(rows, width);
    let [strips_top, cells_top] = starts(columns, height).map(|share| 1.0 - share);
    layout["xaxis"] = columns.item_axis([cells_left, 1.0], width * (1.0 - cells_left), "bottom");
    layout["yaxis"] = rows.item_axis([0.0, cells_top], height * cells_top, "right");
    rows.add_strip_axis(layout, [strips_left, cells_left], false);
    columns.add_strip_axis(layout, [cells_top, strips_top], true);
    rows.add_tree_axis(layout, [0.0, strips_left], true);
    columns.add_tree_axis(layout, [strips_top, 1.0], false);
}

/// What shows through missing cells.
fn backdrop(geometry: &ClustermapGeometry) -> Value {
    let [height, width] = geometry.cells().size();
    json!({
        "type": "rect", "layer": "below", "x0": 0, "x1": width, "y0": 0, "y1": height,
        "fillcolor": geometry.scale.missing.to_string(), "line": { "width": 0 },
    })
}

/// A white line between clusters, while they are few.
fn gaps(side: &Side, along: &str, across: &str) -> Vec<Value> {
    if side.clusters.as_ref().is_none_or(|strip| strip.colours.len() > MOST_GAPS) {
        return Vec::new();
    }
    let line = |slot: usize| {
        json!({
            "type": "line", "line": { "color": "white", "width": 3 },
            format!("{along}0"): slot, format!("{along}1"): slot,
            format!("{across}ref"): format!("{across} domain"),
            format!("{across}0"): 0, format!("{across}1"): 1,
        })
    };
    side.breaks().take(MOST_GAPS).map(line).collect()
}
