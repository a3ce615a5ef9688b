//! A dendrogram that is bent into a ring.

use cladix_render::geometry::{DendrogramGeometry, Fan, Skeleton};
use cladix_render::{Colour, Error, Style};
use serde_json::{Value, json};

use crate::canvas::{Canvas, Fit, Margins};
use crate::chart::Chart;
use crate::json::merged;
use crate::side::SideView;
use crate::text::widest;
use crate::traces;

/// The radius of the leaves on a wide page, in font sizes.
const RADIUS: f64 = 22.0;

pub fn chart(
    geometry: &DendrogramGeometry,
    view: &SideView,
    fan: Fan,
    style: &Style,
) -> Result<Chart, Error> {
    let mut chart = Chart::new(style, |fit| {
        let (canvas, radius) = canvas(view, fit, style);
        let reach = canvas.plot[0].min(canvas.plot[1]) / 2.0 / radius;
        let x = json!({ "visible": false, "range": [-reach, reach] });
        let y = merged(x.clone(), json!({ "scaleanchor": "x" }));
        merged(canvas.layout(style), json!({ "xaxis": x, "yaxis": y }))
    })?;
    chart.sizing.keeps_shape = !chart.sizing.is_fixed;
    let (_, radius) = canvas(view, Fit::WIDE, style);
    let label = |(place, text)| label(fan, place, 1.0 + strip_room(view) / radius, text);
    let labels = view.thinned_labels(Fan::SWEEP * radius);
    chart.unscripted.annotations = labels.into_iter().map(label).collect();
    chart.unscripted.traces = traces::of_side(view, 1.0 / radius);
    if let Some(title) = geometry.axis_title {
        chart.unscripted.traces.push(axis(&geometry.skeleton, view, radius));
        chart.captions.push(format!("Axis: {title}."));
    }
    Ok(chart)
}

/// A square, and the radius of the leaves in it in pixels.
fn canvas(view: &SideView, fit: Fit, style: &Style) -> (Canvas, f64) {
    let rim = strip_room(view) + view.label_room(fit);
    let side = (2.0 * (RADIUS * view.em + rim)).min(fit.width);
    let canvas = Canvas::new(style, side, side, Margins::default());
    let half = canvas.plot[0].min(canvas.plot[1]) / 2.0;
    (canvas, (half - rim).max(0.45 * half))
}

fn strip_room(view: &SideView) -> f64 {
    view.strip_room() + 0.5 * view.em
}

fn label(fan: Fan, place: f64, radius: f64, text: String) -> Value {
    let [x, y] = fan.point(place, radius);
    // Plotly anchors the upright box around turned text, so the corner nearest the leaf is chosen.
    let anchor = |at: f64, [low, middle, high]: [&'static str; 3]| match at {
        ..-0.05 => high,
        0.05.. => low,
        _ => middle,
    };
    json!({
        "text": text, "x": x, "y": y, "showarrow": false, "borderpad": 0,
        "textangle": fan.bearing(place) % 180.0 - 90.0,
        "xanchor": anchor(x, ["left", "center", "right"]),
        "yanchor": anchor(y, ["bottom", "middle", "top"]),
    })
}

/// The ticks in the fan's opening, as far in as they have room when its radius is so many `pixels`.
fn axis(skeleton: &Skeleton, view: &SideView, pixels: f64) -> Value {
    let size = 0.85 * view.em;
    let tick = |(level, text): (f64, String)| {
        let radius = view.radius(level)?;
        let has_room = widest([&text]) * size < Fan::gap_at(radius * pixels);
        has_room.then(|| (radius, text + " "))
    };
    let (y, texts): (Vec<_>, Vec<_>) = skeleton.ticks(6).into_iter().filter_map(tick).unzip();
    let ink = Colour::BRANCH.to_string();
    json!({
        "type": "scatter", "mode": "lines+markers+text", "x": vec![0; y.len()], "y": y,
        "text": texts, "textposition": "middle left", "textfont": { "size": size },
        "line": { "color": ink, "width": 0.7 }, "marker": { "color": ink, "size": 3 },
        "hoverinfo": "skip", "showlegend": false,
    })
}
