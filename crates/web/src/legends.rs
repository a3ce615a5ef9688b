//! Legends and colour bars, which plotly draws for traces that have no points.

use cladix_render::geometry::{Legend, Marker};
use cladix_render::{ColourMap, ColourScale, Style};
use serde_json::{Value, json};

use crate::canvas::{Canvas, em};
use crate::json::merged;
use crate::text::{plain_within, widest};

/// The most that the text of a legend may take, in font sizes.
const ROOM: f64 = 16.0;
/// The height of a colour bar, in font sizes.
const BAR_HEIGHT: f64 = 13.0;

/// The pixels that `legends` need at the right edge.
pub fn width(legends: &[Legend], style: &Style) -> f64 {
    let one = |legend: &Legend| {
        let labels = widest(legend.swatches.iter().map(|swatch| &swatch.label));
        (labels.min(ROOM) + 4.0).max(widest([&legend.title]).min(ROOM) + 2.0).max(7.0)
    };
    legends.iter().map(one).fold(0.0, f64::max) * em(style)
}

/// The pixels that `legends` need from the top down. Many swatches scroll.
pub fn height(legends: &[Legend], style: &Style) -> f64 {
    let bars = legends.iter().filter(|legend| legend.bar.is_some()).count();
    let lines: usize = legends.iter().map(|legend| legend.swatches.len() + 1).sum();
    (bars as f64 * (BAR_HEIGHT + 1.0) + 1.7 * lines.min(20) as f64) * em(style)
}

/// The traces for `legends`, with the colour bars at the top right and the swatches below them.
pub fn traces(
    legends: &[Legend],
    style: &Style,
    canvas: &Canvas,
    layout: &mut Value,
) -> Vec<Value> {
    let em = em(style);
    let mut top = canvas.margins.top;
    let mut traces = Vec::new();
    for (group, legend) in legends.iter().enumerate() {
        let title = plain_within(&legend.title, ROOM);
        let title = json!({ "text": title, "font": { "weight": 700, "size": em } });
        if let Some(scale) = &legend.bar {
            traces.push(colour_bar(scale, title.clone(), at_right_edge(canvas, top), em));
            top += BAR_HEIGHT * em + em;
        }
        for swatch in &legend.swatches {
            let colour = swatch.colour.to_string();
            let symbol = swatch.marker.unwrap_or(Marker::Square).to_string();
            let mut trace =
                without_points(json!({ "color": colour, "size": 11, "symbol": symbol }));
            trace["name"] = json!(plain_within(&swatch.label, ROOM));
            trace["legendgroup"] = json!(group.to_string());
            trace["legendgrouptitle"] = title.clone();
            traces.push(trace);
        }
    }
    let inert = json!({ "itemclick": false, "itemdoubleclick": false });
    layout["showlegend"] = json!(true);
    layout["legend"] = merged(at_right_edge(canvas, top), inert);
    traces
}

fn colour_bar(scale: &ColourScale, title: Value, place: Value, em: f64) -> Value {
    let bar = json!({
        "title": merged(title, json!({ "side": "right" })),
        "lenmode": "pixels", "len": BAR_HEIGHT * em, "thickness": 14,
        "outlinewidth": 0, "exponentformat": "e",
    });
    let [low, high] = scale.limits;
    let mut trace = without_points(json!({
        "color": [low], "cmin": low, "cmax": high,
        "colorscale": stops(&scale.map), "colorbar": merged(place, bar),
    }));
    trace["showlegend"] = json!(false);
    trace
}

/// The place so many pixels below the `top`.
fn at_right_edge(canvas: &Canvas, top: f64) -> Value {
    json!({
        "xref": "container", "x": 1, "xanchor": "right",
        "yref": "container", "y": (1.0 - top / canvas.height()).max(0.0), "yanchor": "top",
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
