//! The clustermap, and the heatmap of distances.

use std::ops::Range;

use base64::prelude::{BASE64_STANDARD, Engine};
use cladix_core::visible;
use cladix_render::geometry::{ClustermapGeometry, Legend, Side, bins};
use cladix_render::{Clustermap, Error, Figure, Image, Style};
use serde_json::{Value, json};

use crate::canvas::{Canvas, Fit, Margins, em};
use crate::chart::{Chart, Interactive};
use crate::json::merged;
use crate::model::{Axes, CellsModel, SideModel, scale_model};
use crate::note::Note;
use crate::side::SideView;
use crate::{legends, traces};

/// Cells up to which plotly JSON has the numbers. An image of more zooms many times faster.
const MOST_NUMBERS: usize = 20_000;
/// Cells up to which a page has every digit of each, at twice the bytes.
const MOST_EXACT: usize = 250_000;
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
        chart.unscripted.traces.insert(0, cell_trace(&geometry, &means, counts[1], steps)?);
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
    if let Some(texts) = value_texts(geometry, means) {
        trace["text"] = texts.chunks(width).collect();
        trace["texttemplate"] = json!("%{text}");
    }
    Ok(merged(trace, json!({ "x0": dx / 2.0, "dx": dx, "y0": dy / 2.0, "dy": dy })))
}

fn value_texts(geometry: &ClustermapGeometry, means: &[f64]) -> Option<Vec<String>> {
    let are_written = geometry.show_values && means.len() <= MOST_VALUES;
    are_written.then(|| means.iter().map(|&mean| geometry.value_text(mean)).collect())
}

fn cell_model(geometry: &ClustermapGeometry, means: &[f64], counts: [usize; 2]) -> CellsModel {
    // Single precision keeps six digits, which in this range are all those before the point.
    let fits_single =
        |&mean: &f64| mean == 0.0 || mean.is_nan() || (1e-30..1e6).contains(&mean.abs());
    let [low, high] = geometry.scale.limits;
    let keeps_colours = high - low > 1e-4 * geometry.magnitude();
    let are_exact = means.len() <= MOST_EXACT || !keeps_colours || !means.iter().all(fits_single);
    let bytes: Vec<_> = if are_exact {
        means.iter().flat_map(|mean| mean.to_le_bytes()).collect()
    } else {
        means.iter().flat_map(|&mean| (mean as f32).to_le_bytes()).collect()
    };
    CellsModel {
        title: visible(&geometry.legend.title).into(),
        counts,
        scale: scale_model(&geometry.scale),
        values: BASE64_STANDARD.encode(bytes),
        are_exact,
        texts: value_texts(geometry, means),
    }
}

/// Everything but the cells.
fn frame(geometry: &ClustermapGeometry, style: &Style) -> Result<Chart, Error> {
    let axes = [Axes::straight("y", "x2", "x3"), Axes::straight("x", "y2", "y3")];
    let views = [0, 1].map(|axis| {
        let skeleton = geometry.skeletons[axis].as_ref();
        SideView::new(&geometry.sides[axis], skeleton, axes[axis], em(style))
    });
    let mut chart = Chart::new(style, |fit| layout(&views, geometry.is_square, fit, style))?;
    chart.sizing.stretched = vec!["x", "y"];
    chart.legends = distinct_legends(geometry);
    chart.captions.extend_from_slice(&geometry.captions);
    chart.unscripted.shapes.push(backdrop(geometry));
    for (view, across) in views.iter().zip(["x", "y"]) {
        let mut model = SideModel::of(view);
        model.gaps = gaps(view.side);
        let lines = model.gaps.iter().map(|&slot| gap_line(slot, view.axes.items, across));
        chart.unscripted.shapes.extend(lines);
        chart.unscripted.traces.extend(traces::of_side(view, 0.0));
        chart.sides.push(model);
    }
    Ok(chart)
}

fn layout(views: &[SideView; 2], is_square: bool, fit: Fit, style: &Style) -> Value {
    let [rows, columns] = views;
    let em = rows.em;
    let right = rows.label_room(fit).max(columns.name_room(fit));
    let bottom = columns.label_room(fit).max(rows.name_room(fit));
    let margins = Margins { left: 4.0, right, top: em, bottom };
    let legible = 1.25 * em * rows.slots() as f64;
    let cells = if is_square {
        let width = fit.width - right - tree_room(rows, fit) - rows.strip_room();
        legible.min(width).max(0.7 * width).max(16.0 * em)
    } else {
        legible.clamp(16.0 * em, 100.0 * em)
    };
    let height = cells + tree_room(columns, fit) + columns.strip_room();
    let canvas = Canvas::new(style, fit.width, height, margins);
    let mut layout = canvas.layout(style);
    add_axes(&mut layout, views, &canvas, fit);
    layout
}

fn distinct_legends(geometry: &ClustermapGeometry) -> Vec<Legend> {
    let mut legends = vec![geometry.legend.clone()];
    for side in &geometry.sides {
        let clusters = side.clusters.iter().filter(|strip| strip.needs_legend());
        let annotations = side.strips.iter().map(|strip| &strip.legend);
        for legend in clusters.map(|strip| &strip.legend).chain(annotations) {
            if !legends.contains(legend) {
                legends.push(legend.clone());
            }
        }
    }
    legends
}

/// The pixels that the tree of a side takes.
fn tree_room(view: &SideView, fit: Fit) -> f64 {
    if view.skeleton.is_some() { fit.tree_room * view.em } else { 0.0 }
}

/// From the left and from the top come the tree, the strips and then the cells.
fn add_axes(layout: &mut Value, [rows, columns]: &[SideView; 2], canvas: &Canvas, fit: Fit) {
    // The shares of so many pixels at which the strips begin, and the cells.
    let starts = |view: &SideView, pixels: f64| {
        let before_cells = tree_room(view, fit) + view.strip_room();
        let whole = pixels.max(1.5 * before_cells);
        [tree_room(view, fit) / whole, before_cells / whole]
    };
    let [width, height] = canvas.plot;
    let [strips_left, cells_left] = starts(rows, width);
    let [strips_top, cells_top] = starts(columns, height).map(|share| 1.0 - share);
    layout["xaxis"] = columns.item_axis([cells_left, 1.0], width * (1.0 - cells_left), "bottom");
    layout["yaxis"] = rows.item_axis([0.0, cells_top], height * cells_top, "right");
    rows.add_strip_axis(layout, [strips_left, cells_left], false, fit);
    columns.add_strip_axis(layout, [cells_top, strips_top], true, fit);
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

/// The slots that a white line comes before: between slices, or clusters while they are few.
fn gaps(side: &Side) -> Vec<usize> {
    let breaks: Vec<_> = side.breaks().take(MOST_GAPS + 1).collect();
    if breaks.len() > MOST_GAPS { Vec::new() } else { breaks }
}

fn gap_line(slot: usize, along: &str, across: &str) -> Value {
    json!({
        "type": "line", "line": { "color": "white", "width": 3 },
        format!("{along}0"): slot, format!("{along}1"): slot,
        format!("{across}ref"): format!("{across} domain"),
        format!("{across}0"): 0, format!("{across}1"): 1,
    })
}
