//! Trees, strips and cuts as plain plotly traces. In a page the script draws them instead, anew for
//! each view.

use std::collections::BTreeMap;

use cladix_render::geometry::{Skeleton, Stroke, bins};
use cladix_render::{Colour, Point};
use plotly::Scatter;
use plotly::common::{HoverInfo, Line, Mode};
use serde_json::{Value, json};

use crate::model::slot_centre;
use crate::side::{STRIP, SideView};

/// The most steps that are told apart along a side.
const DETAIL: usize = 4000;

/// The traces of the tree and the strips. In a fan a pixel is `pixel` of the radius.
pub fn of_side(view: &SideView, pixel: f64) -> Vec<Value> {
    let mut traces = view.skeleton.map_or(Vec::new(), |skeleton| of_tree(view, skeleton));
    if view.has_cluster_strip {
        let clusters = view.side.clusters.as_ref();
        let colour = |item| clusters.map_or(Colour::WHITE, |strip| strip.colour_or_grey(item));
        traces.extend(of_strip(view, 0, colour, pixel));
    }
    for (index, strip) in (usize::from(view.has_cluster_strip)..).zip(&view.side.strips) {
        traces.extend(of_strip(view, index, |item| strip.colours[item], pixel));
    }
    traces
}

/// The line of a cut at this `level`. In a fan, one above the root lies just inside it.
pub fn of_cut(view: &SideView, skeleton: &Skeleton, level: f64, colour: Colour) -> Vec<Value> {
    let across = view.radius(level.min(1.05 * skeleton.edges[1])).unwrap_or(level);
    let ends = [0.0, view.slots() as f64].map(|place| [place, across]);
    lines(view, [Stroke { colour, ends }], view.axes.tree, 0.8)
}

fn of_tree(view: &SideView, skeleton: &Skeleton) -> Vec<Value> {
    let spans = [view.slots() as f64, (skeleton.edges[1] - skeleton.edges[0]).abs()];
    let grain = (view.slots() > DETAIL).then(|| spans.map(|span| span / DETAIL as f64));
    let places = skeleton.places(slot_centre);
    let mut strokes = skeleton.strokes(&places, |_| true, grain);
    if grain.is_none() {
        strokes.extend(skeleton.leaders(&places));
    }
    for [_, level] in strokes.iter_mut().flat_map(|stroke| &mut stroke.ends) {
        *level = view.radius(*level).unwrap_or(*level);
    }
    lines(view, strokes, view.axes.tree, 1.3)
}

fn of_strip(
    view: &SideView,
    index: usize,
    colour: impl Fn(usize) -> Colour,
    pixel: f64,
) -> Vec<Value> {
    let ring = 1.0 + (index as f64 + 0.7) * STRIP * view.em * pixel;
    let across = if view.fan().is_some() { ring } else { index as f64 };
    let patches = view.side.patches(&bins(0..view.slots(), DETAIL), colour);
    let strokes = patches.into_iter().map(|patch| Stroke {
        colour: patch.colour,
        ends: [patch.slots.start, patch.slots.end].map(|place| [place as f64, across]),
    });
    lines(view, strokes, view.axes.strips, 1.25 * view.em)
}

/// A trace for each colour of `strokes`, whose ends are a place and a value on the axis `across`.
pub fn lines(
    view: &SideView,
    strokes: impl IntoIterator<Item = Stroke>,
    across: &str,
    width: f64,
) -> Vec<Value> {
    let are_level = view.axes.are_level();
    let mut paths = BTreeMap::<Colour, Vec<Point>>::new();
    for Stroke { colour, ends } in strokes {
        let path = paths.entry(colour).or_default();
        match view.fan() {
            Some(fan) => {
                path.extend(fan.divide(ends, 1.0).map(|[at, radius]| fan.point(at, radius)))
            }
            None if are_level => path.extend(ends),
            None => path.extend(ends.map(|[place, value]| [value, place])),
        }
        // Plotly lifts the pen at a point that is no number.
        path.push([f64::NAN; 2]);
    }
    let [x_axis, y_axis] = if are_level { ["x", across] } else { [across, "y"] };
    let trace = |(colour, path): (Colour, Vec<Point>)| {
        let [x, y] = [0, 1].map(|axis| path.iter().map(|point| point[axis]).collect());
        let line = Line::new().color(colour.to_string()).width(width);
        let trace = Scatter::<f64, f64>::new(x, y).mode(Mode::Lines).line(line);
        json!(trace.x_axis(x_axis).y_axis(y_axis).hover_info(HoverInfo::Skip).show_legend(false))
    };
    paths.into_iter().map(trace).collect()
}
