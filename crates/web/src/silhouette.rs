//! The silhouette plot.

use std::ops::Range;

use cladix_render::geometry::{Side, SilhouetteGeometry, bins};
use cladix_render::{Error, SilhouettePlot, Style};
use serde_json::{Value, json};

use crate::chart::{Chart, Interactive};
use crate::json::merged;
use crate::model::Labelled;
use crate::note::Note;
use crate::plot::{LABEL_ROOM, Plot, axis, bar_axis, bar_trace, range_around};
use crate::text::{cluster_tip, plain, widest};

/// Bars beyond which an even sample is shown.
const MOST_BARS: usize = 1000;
/// Bars up to which each is labelled.
const MOST_LABELS: usize = 60;

impl Interactive for SilhouettePlot<'_> {
    fn chart(&self, style: &Style) -> Result<Chart, Error> {
        let geometry = self.geometry(style)?;
        let order = &geometry.bars.order;
        let items = sample(&geometry.bars);
        let are_labelled = items.len() <= MOST_LABELS;
        let labels = items.iter().filter(|_| are_labelled).map(|&item| &self.labels[item]);
        let mut bars = trace(&geometry, &items, style);
        bars["width"] = json!(if are_labelled { 0.8 } else { 1.0 });
        let range = range_around(self.widths.iter().copied().chain([0.0]));
        let widths =
            merged(axis(SilhouetteGeometry::AXIS_TITLE, range), json!({ "fixedrange": true }));
        let height = if are_labelled { (1.5 * items.len() as f64).max(12.0) } else { 36.0 };
        let plot = Plot {
            traces: vec![bars],
            axes: [widths, bar_axis(labels.clone(), items.len())],
            legends: std::slice::from_ref(&geometry.clusters().legend),
            left: widest(labels).min(LABEL_ROOM) + 1.5,
            heights: [height; 2],
        };
        let mut chart = plot.chart(style)?;
        chart.labelled = Labelled::of(items.len(), order.len());
        let mean = geometry.mean;
        chart.add_shape(&json!({
            "type": "line", "x0": mean, "x1": mean, "yref": "paper", "y0": 0, "y1": 1,
            "line": { "dash": "dash", "width": 1 },
        }));
        chart.captions.push(format!("The dashed line is the mean, {mean:.2}."));
        if items.len() < order.len() {
            chart.notes.push(Note::SampledBars { shown: items.len(), all: order.len() });
        }
        Ok(chart)
    }
}

/// An even sample of each cluster, and at least one of its items while the clusters are few enough.
fn sample(bars: &Side) -> Vec<usize> {
    let all = bars.order.len();
    let of_cluster =
        |(_, slots): (_, Range<usize>)| bins(slots.clone(), slots.len() * MOST_BARS / all);
    let mut kept: Vec<_> = bars.runs().flat_map(of_cluster).collect();
    if kept.len() > 2 * MOST_BARS {
        kept = bins(0..all, MOST_BARS);
    }
    kept.iter().map(|bin| bars.order[bin.start]).collect()
}

fn trace(geometry: &SilhouetteGeometry, items: &[usize], style: &Style) -> Value {
    let clusters = geometry.clusters();
    let fill = |&item: &usize| clusters.colour_or_grey(item).to_string();
    let tip = |&item: &usize| {
        let mut lines = vec![plain(&geometry.bars.labels[item])];
        lines.push(cluster_tip(clusters.of_items[item], style));
        lines.push(format!("Silhouette {:.3}", geometry.widths[item]));
        lines.join("<br>")
    };
    let widths = items.iter().map(|&item| geometry.widths[item]).collect();
    bar_trace(widths, items.iter().map(fill).collect(), items.iter().map(tip).collect())
}
