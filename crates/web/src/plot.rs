//! What plots of points, curves and bars share. Their traces hold their tooltips, for plotly and for
//! the script.

use cladix_render::geometry::Legend;
use cladix_render::{Error, Style};
use plotly::common::{HoverInfo, Marker, Orientation};
use serde_json::{Value, json};

use crate::canvas::{Canvas, Fit, Margins, em};
use crate::chart::Chart;
use crate::json::merged;
use crate::text::{plain, plain_apart};

/// The most that the label of a bar or a point may take, in font sizes.
pub const LABEL_ROOM: f64 = 13.0;
/// The room for the ticks and the title of an upright axis, in font sizes.
pub const AXIS_ROOM: f64 = 6.5;
/// Every digit of a tick, and no exponent that it shares with others.
pub const TICK_FORMAT: &str = ".12~g";

/// One plot with its legends.
pub struct Plot<'a> {
    pub traces: Vec<Value>,
    /// Settings of the x axis and of the y axis.
    pub axes: [Value; 2],
    pub legends: &'a [Legend],
    /// The room to its left, in font sizes.
    pub left: f64,
    /// On a wide page and on a narrow one, in font sizes.
    pub heights: [f64; 2],
}

impl Plot<'_> {
    pub fn chart(self, style: &Style) -> Result<Chart, Error> {
        let em = em(style);
        let margins = Margins { left: self.left * em, right: 2.0 * em, top: em, bottom: 4.0 * em };
        let layout = |fit: Fit| {
            let height = self.heights[usize::from(fit.width < Fit::WIDE.width)];
            let canvas = Canvas::new(style, fit.width, height * em, margins);
            merged(canvas.layout(style), json!({ "xaxis": self.axes[0], "yaxis": self.axes[1] }))
        };
        let chart = Chart::new(style, layout)?;
        Ok(Chart { data: self.traces, legends: self.legends.into(), ..chart })
    }
}

/// An axis of numbers. Every axis has a `range`, since the script never asks plotly for one.
pub fn axis(title: &str, range: [f64; 2]) -> Value {
    json!({
        "title": { "text": plain(title), "standoff": 8 }, "range": range, "showline": true,
        "ticks": "outside", "zeroline": false, "gridcolor": "#eeeeee", "tickformat": TICK_FORMAT,
    })
}

/// A range that has the finite `values` well inside it.
pub fn range_around(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    let finite = values.into_iter().filter(|value| value.is_finite());
    let ends = finite.map(|value| [value; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
    let [low, high] = ends.unwrap_or_default();
    let size = low.abs().max(high.abs());
    let room = match size {
        ..1e-300 => 1.0,
        _ if high - low > 1e-9 * size => 0.06 * high - 0.06 * low,
        _ => 0.1 * size,
    };
    [low - room, high + room]
}

/// An axis for bars at 0, 1, 2 and so on from the top.
pub fn bar_axis<'a>(labels: impl Iterator<Item = &'a String>, slots: usize) -> Value {
    let texts = plain_apart(labels, LABEL_ROOM);
    json!({
        "range": [slots as f64 - 0.5, -0.5], "tickmode": "array",
        "tickvals": Vec::from_iter(0..texts.len()), "ticktext": texts, "ticklabelstandoff": 4,
        "showgrid": false, "zeroline": false,
    })
}

/// Level bars on such an axis.
pub fn bar_trace(values: Vec<f64>, colours: Vec<String>, tips: Vec<String>) -> Value {
    let slots = (0..values.len()).collect();
    let bars = plotly::Bar::new(values, slots)
        .orientation(Orientation::Horizontal)
        .marker(Marker::new().color_array(colours))
        .hover_text_array(tips)
        .hover_info(HoverInfo::Text)
        .show_legend(false);
    json!(bars)
}
