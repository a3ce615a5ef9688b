//! Labelled horizontal bars.

use cladix_render::geometry::BarGeometry;
use cladix_render::{Bar, BarChart, BarPanel, Error, ProfilePlot, Ranking, Style};
use serde_json::json;

use crate::chart::{Chart, Interactive};
use crate::json::merged;
use crate::note::Note;
use crate::panels::{Grid, Panel};
use crate::plot::{LABEL_ROOM, axis, bar_axis, bar_trace};
use crate::text::{plain, widest};

impl Interactive for BarChart {
    fn chart(&self, style: &Style) -> Result<Chart, Error> {
        let geometry = self.geometry()?;
        let labels = geometry.panels.iter().flat_map(|panel| &panel.bars).map(|bar| &bar.label);
        let label_room = widest(labels).min(LABEL_ROOM) + 1.0;
        let grid = Grid {
            columns: geometry.columns(if label_room > 9.0 { 2 } else { 3 }),
            height: 1.8 * geometry.slots as f64,
            label_room,
            shares_labels: geometry.side_by_side,
            linked: [false, geometry.side_by_side],
        };
        let panels: Vec<_> = geometry.panels.iter().map(|of| panel(&geometry, of)).collect();
        let mut chart = grid.chart(&panels, style)?;
        chart.notes.extend(geometry.note.map(Note::Figure));
        Ok(chart)
    }
}

impl Interactive for Ranking {
    fn chart(&self, style: &Style) -> Result<Chart, Error> {
        self.bars(style)?.chart(style)
    }
}

impl Interactive for ProfilePlot {
    fn chart(&self, style: &Style) -> Result<Chart, Error> {
        self.bars(style).chart(style)
    }
}

fn panel(geometry: &BarGeometry, BarPanel { title, measure, bars }: &BarPanel) -> Panel {
    let each = |text: fn(&Bar) -> String| Vec::from_iter(bars.iter().map(text));
    let lengths = bar_trace(
        bars.iter().map(|bar| bar.value).collect(),
        each(|bar| bar.colour.to_string()),
        each(|bar| format!("{}<br>{}", plain(&bar.label), bar.text())),
    );
    let ends: Vec<_> = bars.iter().map(|bar| bar.value.max(0.0)).collect();
    let values = json!({
        "type": "scatter", "mode": "text", "x": ends, "y": Vec::from_iter(0..bars.len()),
        "text": each(|bar| format!(" {}", bar.text())), "textposition": "middle right",
        "hoverinfo": "skip", "cliponaxis": false,
    });
    let [low, high] = geometry.limits;
    // The values need room past the longest bar.
    let range = [low, if low < high { high + 0.25 * (high - low) } else { low + 1.0 }];
    // A bar that had lost its start to a zoom would mislead.
    let whole_bars = json!({ "fixedrange": true, "zeroline": true });
    let labels = bar_axis(bars.iter().map(|bar| &bar.label), geometry.slots);
    Panel {
        title: title.clone(),
        traces: vec![lengths, values],
        axes: [merged(axis(measure, range), whole_bars), labels],
    }
}
