//! What plots of points, curves and bars share. They have plotly's own tooltips.

use cladix_render::geometry::Legend;
use cladix_render::{Error, Style};
use plotly::common::{HoverInfo, Marker, Orientation};
use serde_json::{Value, json};

use crate::canvas::{Canvas, Margins, em};
use crate::chart::Chart;
use crate::json::merged;
use crate::legends;
use crate::text::{plain, plain_within};

/// The most that the label of a bar or a point may take, in font sizes.
pub const LABEL_ROOM: f64 = 13.0;

/// One plot with its legends, which go below it on a narrow page.
pub struct Plot<'a> {
    pub traces: Vec<Value>,
    /// Settings of the x axis and of the y axis.
    pub axes: [Value; 2],
    pub legends: &'a [Legend],
    /// The room to its left, in font sizes.
    pub left: f64,
    /// In font sizes.
    pub height: f64,
}

impl Plot<'_> {
    pub fn chart(mut self, style: &Style) -> Result<Chart, Error> {
        let em = em(style);
        let right = em + legends::width(self.legends, style);
        let margins = Margins { left: self.left * em, right, top: 2.0 * em, bottom: 4.0 * em };
        let canvas = Canvas::new(style, Canvas::WIDE, self.height * em, margins);
        let mut wide = self.layout(&canvas, style);
        self.traces.extend(legends::traces(self.legends, style, &canvas, &mut wide));
        let has_bar = self.legends.iter().any(|legend| legend.bar.is_some());
        let can_move = style.size.is_none() && !has_bar;
        let narrow = can_move.then(|| self.narrow_layout(margins, &wide["legend"], style));
        Ok(Chart { narrow, ..Chart::new(style, self.traces, wide)? })
    }

    fn layout(&self, canvas: &Canvas, style: &Style) -> Value {
        merged(canvas.layout(style), json!({ "xaxis": self.axes[0], "yaxis": self.axes[1] }))
    }

    fn narrow_layout(&self, wide: Margins, legend: &Value, style: &Style) -> Value {
        let em = em(style);
        let below = legends::height(self.legends, style);
        let margins = Margins { right: em, bottom: wide.bottom + below, ..wide };
        let canvas = Canvas::new(style, Canvas::NARROW, 0.75 * self.height * em, margins);
        let y = below / canvas.height();
        let place = json!({ "xref": "paper", "x": 0, "xanchor": "left", "y": y });
        let legend = json!({ "showlegend": true, "legend": merged(legend.clone(), place) });
        merged(self.layout(&canvas, style), legend)
    }
}

/// An axis of numbers.
pub fn axis(title: &str) -> Value {
    json!({
        "title": { "text": plain(title), "standoff": 8 }, "showline": true, "ticks": "outside",
        "zeroline": false, "gridcolor": "#eeeeee", "exponentformat": "e",
    })
}

/// An axis for bars at 0, 1, 2 and so on from the top.
pub fn bar_axis<'a>(labels: impl Iterator<Item = &'a String>, slots: usize) -> Value {
    let texts: Vec<_> = labels.map(|label| plain_within(label, LABEL_ROOM)).collect();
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
