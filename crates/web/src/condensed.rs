//! The condensed tree of a stable cut.

use std::collections::BTreeMap;

use cladix_core::rounded;
use cladix_render::geometry::{CondensedGeometry, DensityBranch};
use cladix_render::{Colour, CondensedPlot, Error, Point, Style};
use serde_json::{Value, json};

use crate::chart::{Chart, Interactive};
use crate::note::Note;
use crate::plot::{AXIS_ROOM, Plot, axis};
use crate::text::cluster_tip;

/// Chosen clusters beyond which their numbers would lie on one another.
const MOST_NUMBERS: usize = 30;
/// Plotly lifts the pen at a point that is no number.
const PEN_UP: Point = [f64::NAN; 2];

impl Interactive for CondensedPlot<'_> {
    fn chart(&self, style: &Style) -> Result<Chart, Error> {
        let geometry = self.geometry(style)?;
        let branches = &geometry.branches;
        let [sparsest, densest] = geometry.densities;
        let mut traces = joins(branches);
        traces.extend(shapes(branches));
        traces.extend([numbers(branches), tips(branches, style)]);
        let mut densities = axis(CondensedGeometry::AXIS_TITLE, [densest, sparsest]);
        densities["showgrid"] = json!(false);
        let plot = Plot {
            traces,
            axes: [json!({ "visible": false, "range": [0.0, geometry.width] }), densities],
            legends: std::slice::from_ref(&geometry.legend),
            left: AXIS_ROOM,
            heights: [34.0, 26.0],
        };
        let mut chart = plot.chart(style)?;
        chart.captions.extend_from_slice(&geometry.captions);
        chart.notes.extend(geometry.note.map(Note::Figure));
        Ok(chart)
    }
}

fn trace(points: &[Point], mode: &str) -> Value {
    let [x, y] = [0, 1].map(|axis| Vec::from_iter(points.iter().map(|point| point[axis])));
    json!({ "type": "scatter", "mode": mode, "x": x, "y": y, "hoverinfo": "skip", "showlegend": false })
}

/// A trace for each colour.
fn shapes(branches: &[DensityBranch]) -> Vec<Value> {
    let mut paths = BTreeMap::<Colour, Vec<Point>>::new();
    for branch in branches {
        let closed = branch.outline.iter().copied().chain([branch.outline[0], PEN_UP]);
        paths.entry(branch.fill).or_default().extend(closed);
    }
    let shape = |(colour, path): (Colour, Vec<Point>)| {
        let mut shape = trace(&path, "lines");
        shape["name"] = json!("branches");
        shape["fill"] = json!("toself");
        shape["fillcolor"] = json!(colour.to_string());
        shape["line"] = json!({ "color": colour.to_string(), "width": 0.7, "simplify": false });
        shape
    };
    paths.into_iter().map(shape).collect()
}

/// A trace for each colour.
fn joins(branches: &[DensityBranch]) -> Vec<Value> {
    let mut paths = BTreeMap::<Colour, Vec<Point>>::new();
    for ([from, to], colour) in branches.iter().filter_map(|branch| branch.join) {
        paths.entry(colour).or_default().extend([from, to, PEN_UP]);
    }
    let lines = |(colour, path): (Colour, Vec<Point>)| {
        let mut lines = trace(&path, "lines");
        lines["line"] = json!({ "color": colour.to_string(), "width": 2 });
        lines
    };
    paths.into_iter().map(lines).collect()
}

fn numbers(branches: &[DensityBranch]) -> Value {
    let numbered = branches.iter().filter_map(|branch| Some((branch.lineage.cluster? + 1, branch)));
    let mut chosen: Vec<_> = numbered.collect();
    if chosen.len() > MOST_NUMBERS {
        chosen.clear();
    }
    let colours = chosen.iter().map(|(_, branch)| branch.fill.legible().to_string());
    let mut numbers = trace(&Vec::from_iter(chosen.iter().map(|(_, branch)| branch.start)), "text");
    numbers["text"] = chosen.iter().map(|(number, _)| number.to_string()).collect();
    numbers["textposition"] = json!("top center");
    let halo = "0 0 2px white, 0 0 2px white";
    numbers["textfont"] =
        json!({ "weight": 700, "color": Vec::from_iter(colours), "shadow": halo });
    numbers
}

/// An unseen point in the middle of each branch, with how far the branch reaches from there.
fn tips(branches: &[DensityBranch], style: &Style) -> Value {
    let middle =
        |branch: &DensityBranch| [branch.start[0], branch.start[1].midpoint(branch.end[1])];
    let reach = |branch: &DensityBranch| {
        json!([branch.lineage.size / 2.0, (branch.end[1] - branch.start[1]) / 2.0])
    };
    let mut tips = trace(&Vec::from_iter(branches.iter().map(middle)), "markers");
    tips["marker"] = json!({ "opacity": 0 });
    tips["hoverinfo"] = json!("text");
    tips["hovertext"] = branches.iter().map(|branch| tip(branch, style)).collect();
    tips["customdata"] = branches.iter().map(reach).collect();
    tips
}

fn tip(branch: &DensityBranch, style: &Style) -> String {
    let lineage = branch.lineage;
    let number = |value: f64| if value.is_finite() { rounded(value, 4) } else { "infinite".into() };
    let mut lines = vec![
        lineage.cluster.map_or("Not chosen".into(), |cluster| cluster_tip(Some(cluster), style)),
        format!("Size: {}", rounded(lineage.size, 12)),
        format!("Density: {} to {}", number(lineage.birth), number(lineage.death)),
    ];
    if lineage.parent.is_some() {
        lines.push(format!("Stability: {}", number(lineage.stability)));
    }
    lines.join("<br>")
}
