//! The title, legends and colour bars of plotly JSON. Plotly draws the last two for traces that have
//! no points. In a page the script draws them all.

use cladix_render::geometry::{Legend, Marker};
use cladix_render::{ColourMap, ColourScale};
use serde_json::{Value, json};

use crate::json::merged;
use crate::model::Sizing;
use crate::plot::TICK_FORMAT;
use crate::text::{plain, plain_apart, plain_within, widest};

/// The most that the text of a legend may take, in font sizes.
const ROOM: f64 = 16.0;
/// The height of a colour bar, in font sizes.
const BAR_HEIGHT: f64 = 13.0;

/// Makes room in a `layout` for a `heading` and `legends`, and returns the traces for those.
pub fn surround(
    layout: &mut Value,
    heading: Option<&str>,
    legends: &[Legend],
    sizing: &Sizing,
) -> Vec<Value> {
    let pixels = |value: &Value| value.as_f64().expect("a layout has its lengths");
    let em = pixels(&layout["font"]["size"]);
    let heading_room = if heading.is_some() { 3.0 * em } else { 0.0 };
    let top = pixels(&layout["margin"]["t"]) + heading_room;
    let mut height = pixels(&layout["height"]);
    if !sizing.is_fixed {
        height = (height + heading_room).max(top + height_of(legends) * em);
        layout["height"] = json!(height);
        layout.as_object_mut().expect("a layout is an object").remove("width");
    }
    layout["margin"]["t"] = json!(top);
    layout["margin"]["r"] = json!(pixels(&layout["margin"]["r"]) + width_of(legends) * em);
    if let Some(heading) = heading {
        layout["title"] = json!({
            "text": plain(heading), "y": 1.0 - em / height, "yanchor": "top",
            "font": { "weight": 700 },
        });
    }
    traces(legends, em, [top, height], layout)
}

/// In font sizes.
fn width_of(legends: &[Legend]) -> f64 {
    let one = |legend: &Legend| {
        let labels = widest(legend.swatches.iter().map(|swatch| &swatch.label));
        (labels.min(ROOM) + 4.0).max(widest([&legend.title]).min(ROOM) + 2.0).max(7.0)
    };
    legends.iter().map(one).fold(0.0, f64::max)
}

/// In font sizes. Many swatches scroll.
fn height_of(legends: &[Legend]) -> f64 {
    let bars = legends.iter().filter(|legend| legend.bar.is_some()).count();
    let lines: usize = legends.iter().map(|legend| legend.swatches.len() + 1).sum();
    bars as f64 * (BAR_HEIGHT + 1.0) + 1.7 * lines.min(20) as f64
}

/// The colour bars from the `top` of a chart of this `height` down, and the swatches below them.
fn traces(
    legends: &[Legend],
    em: f64,
    [mut top, height]: [f64; 2],
    layout: &mut Value,
) -> Vec<Value> {
    let mut traces = Vec::new();
    for (group, legend) in legends.iter().enumerate() {
        let title = plain_within(&legend.title, ROOM);
        let title = json!({ "text": title, "font": { "weight": 700, "size": em } });
        if let Some(scale) = &legend.bar {
            traces.push(colour_bar(scale, title.clone(), at_right_edge(top / height), em));
            top += BAR_HEIGHT * em + em;
        }
        let names = plain_apart(legend.swatches.iter().map(|swatch| &swatch.label), ROOM);
        for (swatch, name) in legend.swatches.iter().zip(names) {
            let colour = swatch.colour.to_string();
            let symbol = swatch.marker.unwrap_or(Marker::Square).to_string();
            let mut trace =
                without_points(json!({ "color": colour, "size": 11, "symbol": symbol }));
            trace["name"] = json!(name);
            trace["legendgroup"] = json!(group.to_string());
            trace["legendgrouptitle"] = title.clone();
            traces.push(trace);
        }
    }
    let inert = json!({ "itemclick": false, "itemdoubleclick": false });
    layout["showlegend"] = json!(!legends.is_empty());
    layout["legend"] = merged(at_right_edge(top / height), inert);
    traces
}

fn colour_bar(scale: &ColourScale, title: Value, place: Value, em: f64) -> Value {
    let bar = json!({
        "title": merged(title, json!({ "side": "right" })),
        "lenmode": "pixels", "len": BAR_HEIGHT * em, "thickness": 14,
        "outlinewidth": 0, "tickformat": TICK_FORMAT,
    });
    let [low, high] = scale.limits;
    let mut trace = without_points(json!({
        "color": [low], "cmin": low, "cmax": high,
        "colorscale": stops(&scale.map), "colorbar": merged(place, bar),
    }));
    trace["showlegend"] = json!(false);
    trace
}

/// The place that lies this share of the way `down`.
fn at_right_edge(down: f64) -> Value {
    json!({
        "xref": "container", "x": 1, "xanchor": "right",
        "yref": "container", "y": (1.0 - down).max(0.0), "yanchor": "top",
    })
}

fn without_points(marker: Value) -> Value {
    json!({ "type": "scatter", "mode": "markers", "x": [null], "y": [null], "marker": marker })
}

/// A map as a plotly colour scale.
pub fn stops(map: &ColourMap) -> Value {
    let last = map.colours().len() - 1;
    let places = (0..=32).map(|stop| stop * last / 32);
    places.map(|at| json!([at as f64 / last as f64, map.colours()[at].to_string()])).collect()
}
