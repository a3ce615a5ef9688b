//! The clustermap, and the heatmap of distances.

use std::ops::Range;

use base64::prelude::{BASE64_STANDARD, Engine};
use cladix_core::{rounded, visible};
use cladix_render::{Clustermap, Error, Image, Shading, Style, bins};
use serde_json::{Value, json};

use crate::chart::{Canvas, axis_key, em, extend};
use crate::side::{Axes, Side, all_clustered};
use crate::{Chart, Interactive, legends};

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

impl Interactive for Clustermap<'_> {
    fn chart(&self, style: &Style) -> Result<Chart, Error> {
        let size = self.matrix.size();
        if size[0].max(size[1]) > MOST_ITEMS {
            let mut chart = Chart::of_scene(&cladix_render::Figure::scene(self, style)?, style)?;
            chart
                .notes
                .push(format!("Past {MOST_ITEMS} rows or columns a page shows the static figure."));
            return Ok(chart);
        }
        let shading = self.shading(style)?;
        let axes = [Axes::straight("y", "x2", "x3"), Axes::straight("x", "y2", "y3")];
        let sides =
            [(0, &self.rows, "Row"), (1, &self.columns, "Column")].map(|(axis, margin, noun)| {
                Side {
                    noun,
                    labels: margin.labels,
                    show_labels: margin.show_labels,
                    order: &shading.orders[axis],
                    outline: shading.trees[axis].as_ref(),
                    clusters: margin
                        .clusters
                        .map(|own| (all_clustered(own), &shading.cluster_colours[axis][..])),
                    strips: shading.keys[axis].iter().zip(margin.strips.iter().map(Some)).collect(),
                    axes: axes[axis],
                }
            });
        let mut chart = frame(self, &shading, &sides, style)?;
        let bins = binned(size);
        let means =
            self.matrix.means([&shading.orders[0], &shading.orders[1]], [&bins[0], &bins[1]]);
        let counts = bins.each_ref().map(Vec::len);
        chart.data.insert(0, cells(self, &shading, &means, counts)?);
        // Single precision halves the page, and in units of the scale it neither overflows nor underflows.
        let unit = shading.scale.limits[0].abs().max(shading.scale.limits[1].abs());
        let bytes: Vec<_> =
            means.iter().flat_map(|mean| ((mean / unit) as f32).to_le_bytes()).collect();
        let (title, values) = (visible(self.value_title), BASE64_STANDARD.encode(bytes));
        chart.cells =
            Some(json!({ "title": title, "counts": counts, "unit": unit, "values": values }));
        for (axis, what) in
            ["rows", "columns"].into_iter().enumerate().filter(|&(at, _)| counts[at] < size[at])
        {
            let each = rounded(size[axis] as f64 / counts[axis] as f64, 2);
            chart
                .notes
                .push(format!("To keep the page small, each cell averages about {each} {what}."));
        }
        if self.values && means.len() > MOST_VALUES {
            chart
                .notes
                .push("The cells are too small to show their values; hover over them.".into());
        }
        Ok(chart)
    }
}

/// The rows and columns in bins that make few enough cells, shrinking the longer side first.
fn binned(size: [usize; 2]) -> [Vec<Range<usize>>; 2] {
    let shorter = size[0].min(size[1]).min(MOST_CELLS.isqrt());
    size.map(|count| bins(0..count, (MOST_CELLS / shorter).min(LONGEST_SIDE)))
}

fn cells(
    figure: &Clustermap,
    shading: &Shading,
    means: &[f64],
    counts: [usize; 2],
) -> Result<Value, Error> {
    let (scale, size) = (&shading.scale, figure.matrix.size());
    let [dy, dx] = [0, 1].map(|axis| size[axis] as f64 / counts[axis] as f64);
    let mut trace = if means.len() > MOST_NUMBERS {
        let pixels = means.iter().map(|&mean| scale.colour(mean).0).collect();
        json!({ "type": "image", "source": Image { width: counts[1], pixels }.to_data_uri()?, "hoverinfo": "skip" })
    } else {
        json!({
            "type": "heatmap", "z": Vec::from_iter(means.chunks(counts[1])), "showscale": false,
            "zmin": scale.limits[0], "zmax": scale.limits[1], "colorscale": legends::stops(&scale.map),
            "hoverinfo": "z",
        })
    };
    if figure.values && means.len() <= MOST_VALUES {
        let line = |line: &[f64]| {
            Vec::from_iter(line.iter().map(|&value| Clustermap::value_text(scale, value)))
        };
        trace["text"] = means.chunks(counts[1]).map(line).collect();
        trace["texttemplate"] = json!("%{text}");
    }
    Ok(crate::chart::merged(trace, json!({ "x0": dx / 2.0, "dx": dx, "y0": dy / 2.0, "dy": dy })))
}

/// Everything but the cells.
fn frame(
    figure: &Clustermap,
    shading: &Shading,
    sides: &[Side; 2],
    style: &Style,
) -> Result<Chart, Error> {
    let ([rows, columns], em) = (sides, em(style));
    let mut legends = vec![shading.legend.clone()];
    for key in shading.keys.iter().flatten() {
        if !legends.contains(&key.legend) {
            legends.push(key.legend.clone());
        }
    }
    let right =
        rows.label_room(style).max(columns.name_room(style)) + legends::width(&legends, style);
    let margins = [4.0, right + em, 2.0 * em, columns.label_room(style).max(rows.name_room(style))];
    let trees = sides.each_ref().map(|side| if side.outline.is_some() { 8.0 * em } else { 0.0 });
    let strips = sides.each_ref().map(|side| side.strip_room(style));
    let cells = (1.25 * em * rows.order.len() as f64)
        .clamp(if figure.is_square() { 40.0 } else { 16.0 } * em, 100.0 * em);
    let height = (cells + trees[1] + strips[1]).max(legends::height(&legends, style));
    let canvas = Canvas::new(style, Canvas::WIDE, height, margins);
    let mut layout = canvas.layout(style);
    // The shares of the width, and of the height, at which the tree ends and the cells begin.
    let [left, top] = [0, 1].map(|axis| {
        let before = trees[axis] + strips[axis];
        let whole = canvas.plot[axis].max(1.5 * before);
        [trees[axis] / whole, before / whole]
    });
    layout["xaxis"] =
        columns.item_axis([left[1], 1.0], canvas.plot[0] * (1.0 - left[1]), "bottom", style);
    layout["yaxis"] =
        rows.item_axis([0.0, 1.0 - top[1]], canvas.plot[1] * (1.0 - top[1]), "right", style);
    rows.add_strip_axis(&mut layout, left, false);
    columns.add_strip_axis(&mut layout, [1.0 - top[1], 1.0 - top[0]], true);
    for (side, domain, reversed) in
        [(rows, [0.0, left[0]], true), (columns, [1.0 - top[0], 1.0], false)]
    {
        if let Some(outline) = side.outline {
            layout[axis_key(side.axes.tree)] = side.tree_axis(outline, domain, reversed);
        }
    }
    let [height, width] = figure.matrix.size();
    let under = json!({
        "type": "rect", "layer": "below", "x0": 0, "x1": width, "y0": 0, "y1": height,
        "fillcolor": shading.scale.missing.to_string(), "line": { "width": 0 },
    });
    extend(
        &mut layout["shapes"],
        [under].into_iter().chain(gaps(rows, ["y", "x"])).chain(gaps(columns, ["x", "y"])),
    );
    let data = legends::traces(&legends, style, &canvas, &mut layout);
    Ok(Chart {
        redrawn: sides.iter().flat_map(|side| side.traces(style, 0.0)).collect(),
        sides: sides.iter().map(|side| side.model(style)).collect(),
        least_width: right + 0.6 * canvas.plot[0],
        ..Chart::new(style, data, layout)?
    })
}

/// A white line between clusters, while they are few.
fn gaps(side: &Side, [along, across]: [&str; 2]) -> Vec<Value> {
    let Some((clusters, _)) = side.clusters.as_ref().filter(|(_, colours)| colours.len() <= 40)
    else {
        return Vec::new();
    };
    let breaks = (1..side.order.len())
        .filter(|&at| clusters[side.order[at - 1]] != clusters[side.order[at]]);
    let line = |slot: usize| {
        json!({
            "type": "line", "line": { "color": "white", "width": 3 },
            format!("{along}0"): slot, format!("{along}1"): slot,
            format!("{across}ref"): format!("{across} domain"), format!("{across}0"): 0, format!("{across}1"): 1,
        })
    };
    breaks.take(40).map(line).collect()
}
