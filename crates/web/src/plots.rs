//! Points, curves and bars, with plotly's own tooltips.

use cladix_core::rounded;
use cladix_render::{
    Area, Axis, BarChart, BarPanel, Error, Index, Legend, LinePlot, Marker, Profile, Ranking,
    Scatter, ScoreCurves, Series, SilhouettePlot, Style, bins,
};
use plotly::common::{self, HoverInfo, Line, Mode, Orientation};
use serde_json::{Value, json};

use crate::chart::{Canvas, em, extend, merged};
use crate::panels::{Grid, NARROW, Panel};
use crate::text::{plain, plain_within, widest};
use crate::{Chart, Interactive, legends};

/// Points beyond which a scatter plot shows an even sample, and bars beyond which silhouettes do.
const MOST_POINTS: usize = 10_000;
const MOST_BARS: usize = 1000;
/// Points up to which some are labelled without hovering.
const MOST_LABELS: usize = 100;
/// The most that the label of a bar may take, in font sizes.
const LABEL_ROOM: f64 = 13.0;

fn axis(title: &str) -> Value {
    json!({
        "title": { "text": plain(title), "standoff": 8 }, "showline": true, "ticks": "outside",
        "zeroline": false, "gridcolor": "#eeeeee", "exponentformat": "e",
    })
}

/// An axis for bars at 0, 1, 2 and so on from the top.
fn bar_axis<'a>(labels: impl Iterator<Item = &'a String>, slots: usize) -> Value {
    let texts: Vec<_> = labels.map(|label| plain_within(label, LABEL_ROOM)).collect();
    json!({
        "range": [slots as f64 - 0.5, -0.5], "tickmode": "array", "tickvals": Vec::from_iter(0..texts.len()),
        "ticktext": texts, "ticklabelstandoff": 4, "showgrid": false, "zeroline": false,
    })
}

fn bars(values: Vec<f64>, colours: Vec<String>, tips: Vec<String>) -> Value {
    let slots = (0..values.len()).collect();
    let bars =
        plotly::Bar::new(values, slots).orientation(Orientation::Horizontal).show_legend(false);
    json!(
        bars.marker(common::Marker::new().color_array(colours))
            .hover_text_array(tips)
            .hover_info(HoverInfo::Text)
    )
}

/// One plot of this `height` with its `legends`, which go below it on a narrow page. Lengths are in font
/// sizes.
fn single(
    mut data: Vec<Value>,
    axes: [Value; 2],
    legends: &[Legend],
    [left, height]: [f64; 2],
    style: &Style,
) -> Result<Chart, Error> {
    let em = em(style);
    let layout = |canvas: &Canvas| {
        merged(canvas.layout(style), json!({ "xaxis": axes[0], "yaxis": axes[1] }))
    };
    let margins = [left * em, em + legends::width(legends, style), 2.0 * em, 4.0 * em];
    let canvas = Canvas::new(style, Canvas::WIDE, height * em, margins);
    let mut wide = layout(&canvas);
    data.extend(legends::traces(legends, style, &canvas, &mut wide));
    let can_move = style.size.is_none() && legends.iter().all(|legend| legend.bar.is_none());
    let narrow = can_move.then(|| {
        let below = legends::height(legends, style);
        let canvas = Canvas::new(
            style,
            NARROW,
            0.75 * height * em,
            [margins[0], em, margins[2], margins[3] + below],
        );
        let place =
            json!({ "xref": "paper", "x": 0, "xanchor": "left", "y": below / canvas.height() });
        merged(
            layout(&canvas),
            json!({ "showlegend": true, "legend": merged(wide["legend"].clone(), place) }),
        )
    });
    Ok(Chart { narrow, ..Chart::new(style, data, wide)? })
}

impl Interactive for Scatter<'_> {
    fn chart(&self, style: &Style) -> Result<Chart, Error> {
        let (colours, legends) = self.colours(style)?;
        let items: Vec<_> =
            bins(0..self.points.len(), MOST_POINTS).iter().map(|bin| bin.start).collect();
        let values = self.colour_by.map(|annotation| (plain(&annotation.name), annotation.texts()));
        let tip = |&item: &usize| {
            let label = self.labels.map(|labels| plain(&labels[item]));
            let cluster = self.clusters.map(|own| format!("Cluster {}", own.clusters()[item] + 1));
            let value = values.as_ref().map(|(name, texts)| {
                format!("{name}: {}", plain(texts[item].as_deref().unwrap_or("missing")))
            });
            let place = self.points[item].map(|value| rounded(value, 4)).join(", ");
            Vec::from_iter([label, cluster, value, Some(place)].into_iter().flatten()).join("<br>")
        };
        let [x, y] =
            [0, 1].map(|axis| Vec::from_iter(items.iter().map(|&item| self.points[item][axis])));
        let points = plotly::Scatter::new(x, y).mode(Mode::Markers).show_legend(false);
        let mut trace = json!(
            points.hover_text_array(items.iter().map(tip).collect()).hover_info(HoverInfo::Text)
        );
        trace["marker"] = json!({
            "color": Vec::from_iter(items.iter().map(|&item| colours[item].to_string())),
            "symbol": Vec::from_iter(items.iter().map(|&item| self.marker(item).to_string())),
            "size": (32.0 / (items.len() as f64).powf(0.25)).clamp(3.5, 10.0),
        });
        let mut axes = self.axes.map(axis);
        if self.same_scale {
            axes[1]["scaleanchor"] = json!("x");
        }
        let mut chart = single(vec![trace], axes, &legends, [6.0, 38.0], style)?;
        extend(&mut chart.layout["annotations"], point_labels(self, [44.0, 34.0]));
        if items.len() < self.points.len() {
            chart.notes.push(format!(
                "An even sample of {MOST_POINTS} of the {} points is shown.",
                self.points.len()
            ));
        }
        Ok(chart)
    }
}

/// Labels to the right of a few points, where they have room in a `plot` of at least this many font
/// sizes. Zooming in only moves them apart.
fn point_labels(figure: &Scatter, plot: [f64; 2]) -> Vec<Value> {
    let Some(labels) = figure.labels.filter(|labels| labels.len() <= MOST_LABELS) else {
        return Vec::new();
    };
    let spread = Area::around(figure.points.iter().copied()).size();
    let units = [0, 1].map(|axis| spread[axis] / plot[axis]);
    let units = if figure.same_scale { [units[0].max(units[1]); 2] } else { units };
    let mut widths = vec![0.0; labels.len()];
    let mut place = |(item, (label, point)): (usize, (&String, &[f64; 2]))| {
        let width = widest([label]).min(LABEL_ROOM) + 0.5;
        let is_clear = |(other, at): (usize, &[f64; 2])| {
            let [right, up] =
                [0, 1].map(|axis| (at[axis] - point[axis]) / units[axis].max(f64::MIN_POSITIVE));
            other == item || up.abs() > 0.9 || right > width || -right > widths[other]
        };
        figure.points.iter().enumerate().all(is_clear).then(|| {
            widths[item] = width;
            json!({
                "text": plain_within(label, LABEL_ROOM), "x": point[0], "y": point[1],
                "xanchor": "left", "xshift": 5, "showarrow": false,
            })
        })
    };
    labels.iter().zip(figure.points).enumerate().filter_map(&mut place).collect()
}

impl Interactive for SilhouettePlot<'_> {
    fn chart(&self, style: &Style) -> Result<Chart, Error> {
        let (order, clusters) = (self.order()?, self.clusters.clusters());
        let colours = style.palettes.clusters.colours(self.clusters.count());
        let items: Vec<_> =
            bins(0..order.len(), MOST_BARS).iter().map(|bin| order[bin.start]).collect();
        let tip = |&item: &usize| {
            format!(
                "{}<br>Cluster {}<br>Silhouette {:.3}",
                plain(&self.labels[item]),
                clusters[item] + 1,
                self.widths[item]
            )
        };
        let widths = items.iter().map(|&item| self.widths[item]).collect();
        let fills = items.iter().map(|&item| colours[clusters[item]].to_string()).collect();
        let labelled = items.len() <= 60;
        let thickness = json!({ "width": if labelled { 0.8 } else { 1.0 } });
        let trace = merged(bars(widths, fills, items.iter().map(tip).collect()), thickness);
        let labels = || items.iter().filter(|_| labelled).map(|&item| &self.labels[item]);
        let axes = [axis("Silhouette width"), bar_axis(labels(), items.len())];
        let height = if labelled { (1.5 * items.len() as f64).max(12.0) } else { 36.0 };
        let shape = [widest(labels()).min(LABEL_ROOM) + 1.5, height];
        let mut chart = single(vec![trace], axes, &[self.legend(&colours)], shape, style)?;
        let mean = self.mean(&order);
        for layout in [&mut chart.layout].into_iter().chain(&mut chart.narrow) {
            let line = json!({ "dash": "dash", "width": 1 });
            extend(
                &mut layout["shapes"],
                [
                    json!({ "type": "line", "x0": mean, "x1": mean, "yref": "paper", "y0": 0, "y1": 1, "line": line }),
                ],
            );
        }
        chart.captions.push(format!("The dashed line is the mean, {mean:.2}."));
        if items.len() < order.len() {
            chart.notes.push(format!(
                "An even sample of {MOST_BARS} of the {} items is shown.",
                order.len()
            ));
        }
        Ok(chart)
    }
}

fn curve(points: &[[f64; 2]], colour: String, tip: impl Fn([String; 2]) -> String) -> Value {
    let tips = points.iter().map(|point| tip(point.map(|value| rounded(value, 4)))).collect();
    let [x, y] = [0, 1].map(|axis| Vec::from_iter(points.iter().map(|point| point[axis])));
    let trace = plotly::Scatter::new(x, y).mode(Mode::LinesMarkers).line(Line::new().color(colour));
    json!(trace.hover_text_array(tips).hover_info(HoverInfo::Text).show_legend(false))
}

impl Interactive for LinePlot {
    fn chart(&self, style: &Style) -> Result<Chart, Error> {
        let colours = style.palettes.clusters.colours(self.series.len());
        let trace = |(index, series): (usize, &Series)| {
            let tip =
                |place: [String; 2]| format!("{}<br>{}", plain(&series.name), place.join(", "));
            let marker =
                json!({ "marker": { "symbol": Marker::of(index).to_string(), "size": 8 } });
            merged(curve(&series.points, colours[index].to_string(), tip), marker)
        };
        let scaled = |own: &Axis| {
            merged(
                axis(&own.title),
                json!({ "type": if own.logarithmic { "log" } else { "linear" } }),
            )
        };
        let data = self.series.iter().enumerate().map(trace).collect();
        single(
            data,
            [&self.x, &self.y].map(scaled),
            self.legend(&colours).as_slice(),
            [6.0, 32.0],
            style,
        )
    }
}

impl Interactive for ScoreCurves {
    fn chart(&self, style: &Style) -> Result<Chart, Error> {
        self.check()?;
        let (colour, ink) = (style.palettes.clusters.colours(1)[0], style.text_colour.to_string());
        let panel = |index: &Index| {
            let points = self.points(index);
            let tip = |[count, value]: [String; 2]| {
                format!("k = {count}<br>{} {value}", plain(&index.name))
            };
            let ring = index.best().map(|best| {
                let marker = json!({ "symbol": "circle-open", "size": 14, "color": ink, "line": { "width": 1.5 } });
                let [x, y] = points[best];
                json!({ "type": "scatter", "mode": "markers", "x": [x], "y": [y], "marker": marker, "hoverinfo": "skip" })
            });
            let counts = merged(
                axis("Clusters (k)"),
                json!({ "tick0": 0, "dtick": self.counts.len().div_ceil(10).max(1) }),
            );
            Panel {
                title: format!("{} ({})", index.name, index.better),
                traces: [curve(&points, colour.to_string(), tip)].into_iter().chain(ring).collect(),
                axes: [counts, axis("")],
            }
        };
        let panels: Vec<_> = self.indices.iter().map(panel).collect();
        let grid =
            Grid { columns: self.columns(), height: 13.0, label_room: 4.0, shares_labels: false };
        let mut chart = grid.chart(&panels, style)?;
        for layout in [&mut chart.layout].into_iter().chain(&mut chart.narrow) {
            let line = |(panel, count): (usize, usize)| {
                let [x, y] = crate::panels::axis_ids(panel);
                let line = json!({ "dash": "dash", "width": 1, "color": ink });
                json!({ "type": "line", "xref": x, "x0": count, "x1": count, "yref": y + " domain", "y0": 0, "y1": 1, "line": line })
            };
            extend(
                &mut layout["shapes"],
                (0..panels.len()).zip(self.chosen.into_iter().cycle()).map(line),
            );
        }
        chart.captions.push(self.caption());
        Ok(chart)
    }
}

impl Interactive for BarChart {
    fn chart(&self, style: &Style) -> Result<Chart, Error> {
        let (shown, note) = self.shown()?;
        let slots = shown.iter().map(|panel| panel.bars.len()).fold(1, usize::max);
        let [low, high] = self.limits();
        let panel = |panel: &BarPanel| {
            let each = |text: &dyn Fn(&cladix_render::Bar) -> String| {
                Vec::from_iter(panel.bars.iter().map(text))
            };
            let values = panel.bars.iter().map(|bar| bar.value).collect();
            let tips = each(&|bar| format!("{}<br>{}", plain(&bar.label), bar.text()));
            let ends = Vec::from_iter(panel.bars.iter().map(|bar| bar.value.max(0.0)));
            let texts = json!({
                "type": "scatter", "mode": "text", "x": ends, "y": Vec::from_iter(0..ends.len()),
                "text": each(&|bar| format!(" {}", bar.text())), "textposition": "middle right",
                "hoverinfo": "skip", "cliponaxis": false,
            });
            let range = json!({ "range": [low, high + 0.2 * (high - low)], "zeroline": true });
            Panel {
                title: panel.title.clone(),
                traces: vec![bars(values, each(&|bar| bar.colour.to_string()), tips), texts],
                axes: [
                    merged(axis(&panel.measure), range),
                    bar_axis(panel.bars.iter().map(|bar| &bar.label), slots),
                ],
            }
        };
        let labels = shown.iter().flat_map(|panel| &panel.bars).map(|bar| &bar.label);
        let label_room = widest(labels).min(LABEL_ROOM) + 1.0;
        let columns = if self.side_by_side {
            shown.len()
        } else {
            shown.len().min(if label_room > 9.0 || shown.len() == 4 { 2 } else { 3 })
        };
        let grid = Grid {
            columns,
            height: 1.8 * slots as f64,
            label_room,
            shares_labels: self.side_by_side,
        };
        Ok(Chart {
            notes: Vec::from_iter(note),
            ..grid.chart(&Vec::from_iter(shown.iter().map(panel)), style)?
        })
    }
}

impl Interactive for Ranking {
    fn chart(&self, style: &Style) -> Result<Chart, Error> {
        self.bars(style)?.chart(style)
    }
}

impl Interactive for Profile {
    fn chart(&self, style: &Style) -> Result<Chart, Error> {
        self.bars(style).chart(style)
    }
}
