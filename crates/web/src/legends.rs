//! Legends and colour bars, which plotly draws for traces that have no points.

use cladix_render::{ColourMap, Legend, Marker, Style};
use serde_json::{Value, json};

use crate::chart::{Canvas, em, merged};
use crate::text::{plain_within, widest};

/// The most that the text of a legend may take, and the height of a colour bar, in font sizes.
const ROOM: f64 = 16.0;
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
    let (mut top, mut traces) = (canvas.margins[2], Vec::new());
    let place = |top: f64| {
        json!({
            "xref": "container", "x": 1, "xanchor": "right",
            "yref": "container", "y": (1.0 - top / canvas.height()).max(0.0), "yanchor": "top",
        })
    };
    let empty = |marker: Value| json!({ "type": "scatter", "mode": "markers", "x": [null], "y": [null], "marker": marker });
    for (group, legend) in legends.iter().enumerate() {
        let title = json!({ "text": plain_within(&legend.title, ROOM), "font": { "weight": 700, "size": em(style) } });
        if let Some(scale) = &legend.bar {
            let length = BAR_HEIGHT * em(style);
            let bar = merged(
                place(top),
                json!({
                    "title": merged(title.clone(), json!({ "side": "right" })), "lenmode": "pixels", "len": length, "thickness": 14,
                    "outlinewidth": 0, "exponentformat": "e",
                }),
            );
            let [low, high] = scale.limits;
            let mut trace = empty(
                json!({ "color": [low], "cmin": low, "cmax": high, "colorscale": stops(&scale.map), "colorbar": bar }),
            );
            trace["showlegend"] = json!(false);
            traces.push(trace);
            top += length + em(style);
        }
        for swatch in &legend.swatches {
            let symbol = swatch.marker.unwrap_or(Marker::Square).to_string();
            let mut trace =
                empty(json!({ "color": swatch.colour.to_string(), "size": 11, "symbol": symbol }));
            trace["name"] = json!(plain_within(&swatch.label, ROOM));
            trace["legendgroup"] = json!(group.to_string());
            trace["legendgrouptitle"] = title.clone();
            traces.push(trace);
        }
    }
    layout["showlegend"] = json!(true);
    layout["legend"] = place(top);
    layout["legend"]["itemclick"] = json!(false);
    layout["legend"]["itemdoubleclick"] = json!(false);
    traces
}

/// A map as a plotly colour scale.
pub fn stops(map: &ColourMap) -> Value {
    let last = map.colours().len() - 1;
    let places = (0..=32).map(|stop| stop * last / 32);
    places.map(|at| json!([at as f64 / last as f64, map.colours()[at].to_string()])).collect()
}
