//! Items in a plane.

use cladix_core::rounded;
use cladix_render::geometry::{LabelRules, ScatterGeometry};
use cladix_render::{Error, Point, ScatterPlot, Style};
use plotly::common::{HoverInfo, Mode};
use serde_json::{Value, json};

use crate::chart::{Chart, Interactive};
use crate::json::extend;
use crate::model::Labelled;
use crate::note::Note;
use crate::plot::{AXIS_ROOM, LABEL_ROOM, Plot, axis, range_around};
use crate::text::{cluster_tip, plain, plain_apart, widest};

/// Points beyond which an even sample is shown.
const MOST_POINTS: usize = 10_000;
/// Points up to which some are labelled without hovering.
const MOST_LABELS: usize = 100;
/// What the points are taken to spread over on a wide page, in font sizes.
const LEAST_SPREAD: Point = [44.0, 34.0];

impl Interactive for ScatterPlot<'_> {
    fn chart(&self, style: &Style) -> Result<Chart, Error> {
        let geometry = self.geometry(style)?;
        let all = geometry.points.len();
        let items = geometry.sample(MOST_POINTS);
        let labels = self.labels.filter(|_| all <= MOST_LABELS).unwrap_or_default();
        let (annotations, label_end) = annotations(&geometry, labels, self.same_scale);
        let [[left, right], heights] = geometry.limits;
        let ranges = [range_around([left, right, label_end]), range_around(heights)];
        let mut axes = [0, 1].map(|at| axis(self.axes[at], ranges[at]));
        if self.same_scale {
            axes[1]["scaleanchor"] = json!("x");
        }
        let plot = Plot {
            traces: vec![trace(&geometry, &items, tips(self, &items, style))],
            axes,
            legends: &geometry.legends,
            left: AXIS_ROOM,
            heights: [38.0, 26.0],
        };
        let mut chart = plot.chart(style)?;
        extend(&mut chart.wide["annotations"], annotations);
        if self.labels.is_some() {
            chart.labelled = Labelled::of(items.len(), all);
        }
        if items.len() < all {
            chart.notes.push(Note::SampledPoints { shown: items.len(), all });
        }
        Ok(chart)
    }
}

fn trace(geometry: &ScatterGeometry, items: &[usize], tips: Vec<String>) -> Value {
    let ScatterGeometry { points, colours, markers, .. } = geometry;
    let [x, y] = [0, 1].map(|axis| Vec::from_iter(items.iter().map(|&item| points[item][axis])));
    let trace = plotly::Scatter::new(x, y).mode(Mode::Markers).show_legend(false);
    let mut trace = json!(trace.hover_text_array(tips).hover_info(HoverInfo::Text));
    trace["marker"] = json!({
        "color": Vec::from_iter(items.iter().map(|&item| colours[item].to_string())),
        "symbol": Vec::from_iter(items.iter().map(|&item| markers[item].to_string())),
        "size": (32.0 / (items.len() as f64).powf(0.25)).clamp(3.5, 10.0),
    });
    trace
}

fn tips(figure: &ScatterPlot, items: &[usize], style: &Style) -> Vec<String> {
    let values = figure.colour_by.map(|annotation| (plain(&annotation.name), annotation.texts()));
    let tip = |&item: &usize| {
        let mut lines = Vec::from_iter(figure.labels.map(|labels| plain(&labels[item])));
        lines.extend(figure.clusters.map(|clusters| cluster_tip(clusters.cluster_of(item), style)));
        if let Some((name, texts)) = &values {
            lines.push(format!("{name}: {}", plain(texts[item].as_deref().unwrap_or("missing"))));
        }
        lines.push(figure.points[item].map(|value| rounded(value, 4)).join(", "));
        lines.join("<br>")
    };
    items.iter().map(tip).collect()
}

/// The `labels` that have room before any zoom, and the x at which the last of them ends.
fn annotations(
    geometry: &ScatterGeometry,
    labels: &[String],
    same_scale: bool,
) -> (Vec<Value>, f64) {
    if labels.is_empty() {
        return (Vec::new(), f64::NAN);
    }
    let texts = plain_apart(labels, LABEL_ROOM);
    let spread = geometry.spread();
    let units = [0, 1].map(|axis| (spread[axis] / LEAST_SPREAD[axis]).max(f64::MIN_POSITIVE));
    let units = if same_scale { [units[0].max(units[1]); 2] } else { units };
    let in_font_sizes =
        |point: &Point| [0, 1].map(|axis| (point[axis] - geometry.limits[axis][0]) / units[axis]);
    let places: Vec<_> = geometry.points.iter().map(in_font_sizes).collect();
    let widths: Vec<_> = labels.iter().map(|label| widest([label]).min(LABEL_ROOM)).collect();
    let annotation = |item: usize| {
        let [x, y] = geometry.points[item];
        json!({
            "text": texts[item], "x": x, "y": y,
            "xanchor": "left", "xshift": 5, "showarrow": false,
        })
    };
    let placed = LabelRules::to_the_right(1.0).place(&places, &widths);
    let end = |item: usize| geometry.points[item][0] + 0.7 * widths[item] * units[0];
    let last_end = placed.iter().map(|label| end(label.item)).fold(f64::NAN, f64::max);
    (placed.iter().map(|label| annotation(label.item)).collect(), last_end)
}
