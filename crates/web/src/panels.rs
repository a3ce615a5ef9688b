//! Several small plots in a grid, which becomes one column on a narrow screen.

use cladix_render::{Error, Style};
use serde_json::{Value, json};

use crate::canvas::{Canvas, Fit, Margins, em};
use crate::chart::Chart;
use crate::json::{axis_key, extend, merged};
use crate::text::plain;

/// Pixels below which the labels of one plot would run into its neighbour.
const NARROW_BELOW: f64 = 860.0;
/// In font sizes: the room above a plot for its title, and that below it for its axis.
const TITLE_ROOM: f64 = 3.2;
const FOOT_ROOM: f64 = 4.0;

/// One plot of the grid.
pub struct Panel {
    pub title: String,
    pub traces: Vec<Value>,
    /// Settings of the x axis and of the y axis.
    pub axes: [Value; 2],
}

/// The shape of the grid on a wide page. Lengths are in font sizes.
pub struct Grid {
    pub columns: usize,
    pub height: f64,
    /// The room to the left of each plot.
    pub label_room: f64,
    /// Whether only the first plot of a row has labels there.
    pub shares_labels: bool,
    /// Whether the x axes of all plots move as one, and the same for the y axes.
    pub linked: [bool; 2],
}

impl Grid {
    pub fn chart(&self, panels: &[Panel], style: &Style) -> Result<Chart, Error> {
        let mut data = Vec::new();
        for (index, panel) in panels.iter().enumerate() {
            let [x, y] = axis_ids(index);
            for trace in &panel.traces {
                data.push(merged(trace.clone(), json!({ "xaxis": x, "yaxis": y })));
            }
        }
        let layout = |fit: Fit| {
            let columns = if fit.width < NARROW_BELOW { 1 } else { self.columns };
            self.layout(panels, columns, fit.width, style)
        };
        let mut chart = Chart { data, ..Chart::new(style, layout)? };
        chart.sizing.narrow_below = NARROW_BELOW;
        if !chart.sizing.is_fixed {
            let row_height = (TITLE_ROOM + self.height + FOOT_ROOM) * em(style);
            let rows = panels.len().div_ceil(self.columns);
            chart.sizing.page_breaks = (1..rows).map(|row| row as f64 * row_height).collect();
        }
        Ok(chart)
    }

    fn layout(&self, panels: &[Panel], columns: usize, width: f64, style: &Style) -> Value {
        let em = em(style);
        let rows = panels.len().div_ceil(columns);
        let gap_across = if self.shares_labels { 3.0 } else { self.label_room + 2.0 };
        let gaps = [gap_across * em, (FOOT_ROOM + TITLE_ROOM) * em];
        let height = rows as f64 * (self.height * em + gaps[1]) - gaps[1];
        let margins = Margins {
            left: self.label_room * em,
            right: 1.5 * em,
            top: TITLE_ROOM * em,
            bottom: FOOT_ROOM * em,
        };
        let canvas = Canvas::new(style, width, height, margins);
        let domain = |axis: usize, at: usize, count: usize| {
            let gap = (gaps[axis] / canvas.plot[axis]).min(0.7 / count as f64);
            let step = (1.0 + gap) / count as f64;
            [at as f64 * step, ((at + 1) as f64 * step - gap).min(1.0)]
        };
        let mut layout = canvas.layout(style);
        for (index, panel) in panels.iter().enumerate() {
            let ids = axis_ids(index);
            let column = index % columns;
            let domains = [domain(0, column, columns), domain(1, rows - 1 - index / columns, rows)];
            for axis in 0..2 {
                let labelled = axis == 0 || column == 0 || !self.shares_labels;
                let mut place = json!({
                    "domain": domains[axis], "anchor": ids[1 - axis], "showticklabels": labelled,
                });
                if self.linked[axis] && index > 0 {
                    place["matches"] = json!(axis_ids(0)[axis]);
                }
                layout[axis_key(&ids[axis])] = merged(panel.axes[axis].clone(), place);
            }
            let title = json!({
                "text": plain(&panel.title), "font": { "weight": 700 }, "showarrow": false,
                "name": ids[0], "align": "left", "xref": "paper", "x": domains[0][0], "xanchor": "left",
                "yref": "paper", "y": domains[1][1], "yanchor": "bottom",
            });
            extend(&mut layout["annotations"], [title]);
        }
        layout
    }
}

pub fn axis_ids(panel: usize) -> [String; 2] {
    let number = if panel == 0 { String::new() } else { (panel + 1).to_string() };
    ["x", "y"].map(|letter| format!("{letter}{number}"))
}
