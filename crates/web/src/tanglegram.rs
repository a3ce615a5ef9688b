//! Two trees, face to face. They share the axis of the slots, so that one zoom moves both.

use cladix_render::geometry::{Stroke, TanglegramGeometry};
use cladix_render::{Colour, Error, Figure, Style, Tanglegram};
use serde_json::{Value, json};

use crate::canvas::{Canvas, Fit, Margins, em};
use crate::chart::{Chart, Interactive};
use crate::json::{axis_key, extend, merged};
use crate::model::{Axes, FacingModel, SideModel};
use crate::note::Note;
use crate::side::SideView;
use crate::text::plain_apart;
use crate::traces;

/// Items beyond which a page would be too slow, and is a picture.
const MOST_ITEMS: usize = 200_000;
/// The axes across the left half and the right: of the tree, the strips and the labels.
const HALF_AXES: [[&str; 3]; 2] = [["x", "x3", "x5"], ["x2", "x4", "x6"]];
/// That of the lines between them.
const LINE_AXIS: &str = "x7";
/// The most of the width that the strips and labels of one half take.
const MOST_FOR_TEXT: f64 = 0.3;
/// The share that each tree takes of what they leave. The lines have the rest.
const TREE_SHARE: f64 = 0.34;
/// In font sizes: the room above the plot for the axes, and that for the titles.
const SCALE_ROOM: f64 = 4.0;
const TITLE_ROOM: f64 = 2.0;

impl Interactive for Tanglegram<'_> {
    fn chart(&self, style: &Style) -> Result<Chart, Error> {
        if self.trees.items() > MOST_ITEMS {
            let mut chart = Chart::of_scene(&self.scene(style)?, style)?;
            chart.notes.push(Note::StaticTanglegram { most: MOST_ITEMS });
            return Ok(chart);
        }
        let geometry = self.geometry(style)?;
        let views = [0, 1].map(|side| {
            let half = &geometry.halves[side];
            let [tree, strips, _] = HALF_AXES[side];
            let axes = Axes::straight("y", tree, strips);
            SideView::new(&half.leaves, Some(&half.skeleton), axes, em(style))
        });
        let mut chart = Chart::new(style, |fit| layout(&geometry, &views, fit, style))?;
        for (side, view) in views.iter().enumerate() {
            let label_axis = HALF_AXES[side][2];
            let mut model = SideModel::of(view);
            model.facing = Some(FacingModel::of(&geometry, side, label_axis, LINE_AXIS));
            chart.sides.push(model);
            chart.unscripted.traces.extend(traces::of_side(view, 0.0));
            chart.unscripted.traces.push(label_trace(view, side));
            let clusters = view.side.clusters.as_ref().filter(|strip| strip.needs_legend());
            chart.legends.extend(clusters.map(|strip| strip.legend.clone()));
        }
        chart.unscripted.traces.extend(line_traces(&geometry, &views[0]));
        chart.legends.extend(views[0].side.strips.iter().map(|strip| strip.legend.clone()));
        chart.captions.extend_from_slice(&geometry.captions);
        Ok(chart)
    }
}

/// In pixels.
fn plot_height(view: &SideView) -> f64 {
    (1.4 * view.slots() as f64).clamp(14.0, 110.0) * view.em
}

fn layout(geometry: &TanglegramGeometry, views: &[SideView; 2], fit: Fit, style: &Style) -> Value {
    let em = em(style);
    let names = views.iter().map(|view| view.name_room(fit)).fold(0.0, f64::max);
    let margins =
        Margins { left: em, right: em, top: (SCALE_ROOM + TITLE_ROOM) * em, bottom: names };
    let canvas = Canvas::new(style, fit.width, plot_height(&views[0]), margins);
    let [width, height] = canvas.plot;
    let strips = (views[0].strip_room() / width).min(MOST_FOR_TEXT / 2.0);
    let text = (strips + views[0].label_room(fit).max(0.3 * em) / width).min(MOST_FOR_TEXT);
    let tree = TREE_SHARE * (1.0 - 2.0 * text);

    let mut layout = canvas.layout(style);
    let slots = views[0].item_axis([0.0, 1.0], height, "left");
    layout["yaxis"] = merged(slots, json!({ "showticklabels": false }));
    layout[axis_key(LINE_AXIS)] = hidden_axis([tree + text, 1.0 - tree - text], false);
    for (side, view) in views.iter().enumerate() {
        let is_right = side == 1;
        let domain =
            |from: f64, to: f64| if is_right { [1.0 - to, 1.0 - from] } else { [from, to] };
        view.add_tree_axis(&mut layout, domain(0.0, tree), !is_right);
        view.show_tree_axis(&mut layout, geometry.halves[side].axis_title);
        view.add_strip_axis(&mut layout, domain(tree, tree + strips), is_right, fit);
        let labels = hidden_axis(domain(tree + strips, tree + text), is_right);
        layout[axis_key(HALF_AXES[side][2])] = labels;
    }
    extend(&mut layout["annotations"], titles(geometry.titles, width, em));
    layout
}

/// An axis from 0 to 1 that runs to the right, unless it is `reversed`.
fn hidden_axis(domain: [f64; 2], reversed: bool) -> Value {
    let range = if reversed { [1, 0] } else { [0, 1] };
    json!({ "domain": domain, "range": range, "anchor": "y", "fixedrange": true, "visible": false })
}

/// The `titles` at the two edges of a plot of this `width`.
fn titles(titles: [&str; 2], width: f64, em: f64) -> impl Iterator<Item = Value> {
    let texts = plain_apart(&titles.map(String::from), 0.42 * width / em);
    texts.into_iter().enumerate().filter(|(_, text)| !text.is_empty()).map(move |(side, text)| {
        json!({
            "text": text, "font": { "weight": 700 }, "showarrow": false,
            "xref": "paper", "x": side, "xanchor": (["left", "right"][side]),
            "yref": "paper", "y": 1, "yanchor": "bottom", "yshift": SCALE_ROOM * em,
        })
    })
}

fn label_trace(view: &SideView, side: usize) -> Value {
    let (places, texts): (Vec<_>, Vec<_>) =
        view.thinned_labels(plot_height(view)).into_iter().unzip();
    json!({
        "type": "scatter", "mode": "text", "x": vec![0.02; places.len()], "y": places, "text": texts,
        "textposition": (["middle right", "middle left"][side]), "xaxis": HALF_AXES[side][2],
        "cliponaxis": false, "hoverinfo": "skip", "showlegend": false,
    })
}

fn line_traces(geometry: &TanglegramGeometry, view: &SideView) -> Vec<Value> {
    let mut strokes = Vec::new();
    for connection in geometry.connections() {
        let points: Vec<_> =
            connection.curve().map(|[across, slot]| [slot + 0.5, across]).collect();
        let colour = connection.colour;
        strokes.extend(points.array_windows().map(|&ends| Stroke { colour, ends }));
    }
    let (grey, coloured): (Vec<_>, Vec<_>) =
        strokes.into_iter().partition(|stroke| stroke.colour == Colour::GUIDE);
    [grey, coloured].map(|strokes| traces::lines(view, strokes, LINE_AXIS, 1.3)).concat()
}
