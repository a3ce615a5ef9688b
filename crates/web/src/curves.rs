//! Curves.

use cladix_core::rounded;
use cladix_render::geometry::{Curve, ScoreGeometry, ScorePanel, panel_columns};
use cladix_render::{Axis, Error, LinePlot, ScoreCurves, Style};
use plotly::common::{HoverInfo, Line, Mode};
use serde_json::{Value, json};

use crate::chart::{Chart, Interactive};
use crate::json::merged;
use crate::panels::{Grid, Panel, axis_ids};
use crate::plot::{AXIS_ROOM, Plot, axis, range_around};
use crate::text::plain;

impl Interactive for LinePlot {
    fn chart(&self, style: &Style) -> Result<Chart, Error> {
        let geometry = self.geometry(style);
        let marked = |curve: &Curve| {
            let mut trace = trace(curve, |x, y| format!("{}<br>{x}, {y}", plain(curve.name)));
            trace["marker"] = json!({ "symbol": curve.marker.to_string(), "size": 8 });
            trace
        };
        let scaled = |index: usize| {
            let Axis { title, logarithmic } = &geometry.axes[index];
            let values = geometry.curves.iter().flat_map(|curve| values_of(curve, index));
            let range = range_around(values.map(|at| if *logarithmic { at.log10() } else { at }));
            merged(
                axis(title, range),
                json!({ "type": if *logarithmic { "log" } else { "linear" } }),
            )
        };
        let plot = Plot {
            traces: geometry.curves.iter().map(marked).collect(),
            axes: [0, 1].map(scaled),
            legends: geometry.legend.as_slice(),
            left: AXIS_ROOM,
            heights: [32.0, 24.0],
        };
        plot.chart(style)
    }
}

impl Interactive for ScoreCurves {
    fn chart(&self, style: &Style) -> Result<Chart, Error> {
        let geometry = self.geometry(style)?;
        let ink = style.text_colour.to_string();
        let panels: Vec<_> = geometry.panels.iter().map(|of| panel(&geometry, of, &ink)).collect();
        let columns = panel_columns(panels.len(), 3);
        let grid = Grid {
            columns,
            height: 13.0,
            label_room: 5.0,
            shares_labels: false,
            linked: [true, false],
        };
        let mut chart = grid.chart(&panels, style)?;
        if let Some(count) = geometry.chosen {
            for [x, y] in (0..panels.len()).map(axis_ids) {
                chart.add_shape(&json!({
                    "type": "line", "xref": x, "x0": count, "x1": count,
                    "yref": y + " domain", "y0": 0, "y1": 1,
                    "line": { "dash": "dash", "width": 1, "color": ink },
                }));
            }
        }
        chart.captions.push(geometry.caption);
        Ok(chart)
    }
}

fn panel(
    geometry: &ScoreGeometry,
    ScorePanel { curve, hint, best }: &ScorePanel,
    ink: &str,
) -> Panel {
    let tip = |count, value| format!("k = {count}<br>{} {value}", plain(curve.name));
    let mut traces = vec![trace(curve, tip)];
    if let Some([x, y]) = best {
        traces.push(json!({
            "type": "scatter", "mode": "markers", "x": [x], "y": [y], "hoverinfo": "skip",
            "marker": { "symbol": "circle-open", "size": 14, "color": ink, "line": { "width": 1.5 } },
        }));
    }
    let [counts, values] =
        [0, 1].map(|at| axis(&geometry.axes[at].title, range_around(values_of(curve, at))));
    let whole_ticks = json!({ "tickformat": "d" });
    let axes = [merged(counts, whole_ticks), values];
    Panel { title: format!("{} ({hint})", curve.name), traces, axes }
}

fn values_of(curve: &Curve, axis: usize) -> impl Iterator<Item = f64> {
    curve.points.iter().map(move |point| point[axis])
}

/// A curve whose points show the `tip` for their x and y.
fn trace(curve: &Curve, tip: impl Fn(String, String) -> String) -> Value {
    let tips = curve.points.iter().map(|&[x, y]| tip(rounded(x, 4), rounded(y, 4))).collect();
    let [x, y] = [0, 1].map(|axis| Vec::from_iter(values_of(curve, axis)));
    let line = Line::new().color(curve.colour.to_string());
    let trace = plotly::Scatter::new(x, y).mode(Mode::LinesMarkers).line(line);
    json!(trace.hover_text_array(tips).hover_info(HoverInfo::Text).show_legend(false))
}
