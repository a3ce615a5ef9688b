//! The dendrogram.

use std::collections::BTreeMap;

use cladix_core::visible;
use cladix_render::{Colour, Dendrogram, Error, FAN_DEPTH, Legend, Orientation, Outline, Style};
use serde_json::{Value, json};

use crate::chart::{Canvas, axis_key, em, extend, merged};
use crate::side::{Axes, Side, codes};
use crate::text::plain;
use crate::{Chart, Interactive, legends};

/// Leaves beyond which a page would be slow to open, and shows only the top of the tree.
const MOST_LEAVES: usize = 100_000;
/// The clusters that it then shows.
const TOP: usize = 2000;

impl Interactive for Dendrogram<'_> {
    fn chart(&self, style: &Style) -> Result<Chart, Error> {
        let too_large = self.top.unwrap_or(usize::MAX).min(self.tree.items()) > MOST_LEAVES;
        let outline = Dendrogram { top: if too_large { Some(TOP) } else { self.top }, ..*self }
            .outline(style)?;
        let (whole, items) = (outline.origins.is_none(), outline.tree.items());
        let movable = whole && items > 1 && self.tree.height(self.tree.root()).is_some();
        let values = self.annotations().map(|annotation| whole.then_some(annotation));
        let side = Side {
            noun: "Leaf",
            labels: outline.tree.labels(),
            show_labels: self.labels,
            order: &outline.skeleton.order,
            outline: Some(&outline),
            clusters: (movable || self.clusters.is_some())
                .then(|| (outline.clusters[..items].to_vec(), &outline.colours[..])),
            strips: outline.keys.iter().zip(values).collect(),
            axes: match self.orientation {
                Orientation::Top | Orientation::Bottom => Axes::straight("x", "y", "y2"),
                Orientation::Left | Orientation::Right => Axes::straight("y", "x", "x2"),
                Orientation::Fan => Axes::FAN,
            },
        };
        let legends: Vec<_> = outline.keys.iter().map(|key| key.legend.clone()).collect();
        let mut chart = match self.orientation {
            Orientation::Fan => fan(self, &outline, &side, &legends, style)?,
            _ => straight(self, &outline, &side, &legends, style)?,
        };
        let height = self.clusters.and_then(|clusters| clusters.height);
        if let Some(height) = height {
            let across = if side.axes.fan.is_some() {
                1.0 - FAN_DEPTH * outline.skeleton.rise(height).min(1.05)
            } else {
                height
            };
            let ends = [0.0, items as f64].map(|place| [place, across]);
            chart.redrawn.extend(side.lines(
                [(style.text_colour, ends)].into_iter(),
                side.axes.tree,
                0.8,
            ));
        }
        let mut model = side.model(style);
        model.tree = model.tree.map(|tree| merged(tree, node_details(self, &outline)));
        let palette = codes(&style.palettes.clusters.with_spares(outline.colours.len()));
        model.cut = Some(json!({ "height": height, "movable": movable, "palette": palette }));
        let legible = |colours: &[Colour]| {
            colours.iter().map(|colour| colour.legible().to_string()).collect()
        };
        model.label_colours = self.colour_by.map(|_| legible(&outline.keys[0].colours));
        chart.sides.push(model);
        chart.captions.extend(self.captions(&outline));
        if too_large {
            let all = self.tree.items();
            chart.notes.push(format!(
                "A page holds {MOST_LEAVES} leaves, so these {all} are shown as {TOP} clusters."
            ));
        }
        Ok(chart)
    }
}

/// The text on the branches, and for a truncated tree the size and first item of each leaf.
fn node_details(figure: &Dendrogram, outline: &Outline) -> Value {
    let text = |node| Some(visible(&figure.text_on(outline.origin(node))?).into_owned());
    let texts = outline.tree.nodes().filter_map(|node| Some((node.index(), text(node)?)));
    let summaries = outline.origins.as_ref().map(|origins| {
        let layout = figure.tree.layout();
        let summary = |items: &[usize]| json!({ "size": items.len(), "first": visible(&figure.tree.labels()[items[0]]) });
        Vec::from_iter(origins[..outline.tree.items()].iter().map(|&node| summary(layout.items(node))))
    });
    json!({ "texts": BTreeMap::from_iter(texts), "summaries": summaries })
}

fn straight(
    figure: &Dendrogram,
    outline: &Outline,
    side: &Side,
    legends: &[Legend],
    style: &Style,
) -> Result<Chart, Error> {
    let (em, labels, names) = (em(style), side.label_room(style) + 4.0, side.name_room(style));
    let (beside, scale) = (legends::width(legends, style), 5.0 * em);
    let tall = (1.4 * em * side.order.len() as f64).clamp(22.0 * em, 110.0 * em);
    let (height, margins, label_side) = match figure.orientation {
        Orientation::Bottom => (32.0 * em, [scale, names + beside, labels.max(em), em], "top"),
        Orientation::Left => (tall, [em, labels + beside, scale, names], "right"),
        Orientation::Right => (tall, [labels, em + beside, scale, names], "left"),
        _ => (32.0 * em, [scale, names + beside, 2.0 * em, labels], "bottom"),
    };
    let canvas =
        Canvas::new(style, Canvas::WIDE, height.max(legends::height(legends, style)), margins);
    let across = side.axes.items == "x";
    let [length, depth] = if across { canvas.plot } else { [canvas.plot[1], canvas.plot[0]] };
    let strips = (side.strip_room(style) / depth).min(0.5);
    let root_is_low = matches!(figure.orientation, Orientation::Bottom | Orientation::Left);
    let domain = |from: f64, to: f64| if root_is_low { [1.0 - to, 1.0 - from] } else { [from, to] };

    let mut layout = canvas.layout(style);
    layout[axis_key(side.axes.items)] = side.item_axis([0.0, 1.0], length, label_side, style);
    side.add_strip_axis(&mut layout, domain(0.0, strips), !root_is_low);
    let title = outline.skeleton.measure.map(|own| plain(figure.axis_title.unwrap_or(own)));
    let shown = json!({
        "visible": title.is_some(), "title": { "text": title }, "side": if across { "left" } else { "top" },
        "showline": true, "ticks": "outside", "showgrid": false, "zeroline": false, "exponentformat": "e",
    });
    layout[axis_key(side.axes.tree)] =
        merged(side.tree_axis(outline, domain(strips, 1.0), root_is_low), shown);
    let data = legends::traces(legends, style, &canvas, &mut layout);
    let least_width = margins[0] + margins[1] + 180.0;
    Ok(Chart { redrawn: side.traces(style, 0.0), least_width, ..Chart::new(style, data, layout)? })
}

fn fan(
    figure: &Dendrogram,
    outline: &Outline,
    side: &Side,
    legends: &[Legend],
    style: &Style,
) -> Result<Chart, Error> {
    let (em, beside) = (em(style), legends::width(legends, style));
    let (strips, skeleton) = (side.strip_room(style) + 0.5 * em, &outline.skeleton);
    let rim = strips + side.label_room(style);
    let canvas = Canvas::new(style, Canvas::WIDE, 44.0 * em + 2.0 * rim, [0.0, beside, 0.0, 0.0]);
    let half = canvas.plot[1] / 2.0;
    let radius = (half - rim).max(0.3 * half);
    let mut layout = canvas.layout(style);
    layout["xaxis"] = json!({ "visible": false, "range": [-half / radius, half / radius] });
    layout["yaxis"] = merged(layout["xaxis"].clone(), json!({ "scaleanchor": "x" }));
    let label = |(place, text): (f64, String)| {
        let ([x, y], bearing) = (side.on_fan(place, 1.0 + strips / radius), side.bearing(place));
        // Plotly anchors the upright box around turned text, so the corner nearest the leaf is chosen.
        let anchor = |at: f64, [low, middle, high]: [&'static str; 3]| match at {
            ..-0.05 => high,
            0.05.. => low,
            _ => middle,
        };
        json!({
            "text": text, "x": x, "y": y, "showarrow": false, "borderpad": 0, "textangle": bearing % 180.0 - 90.0,
            "xanchor": anchor(x, ["left", "center", "right"]), "yanchor": anchor(y, ["bottom", "middle", "top"]),
        })
    };
    extend(
        &mut layout["annotations"],
        side.thinned_labels(5.9 * radius, style).into_iter().map(label),
    );
    let mut data = legends::traces(legends, style, &canvas, &mut layout);
    let title = skeleton.measure.map(|own| figure.axis_title.unwrap_or(own));
    if title.is_some() {
        let tick =
            |(level, text): (f64, String)| (1.0 - FAN_DEPTH * skeleton.rise(level), text + " ");

        let (y, texts): (Vec<_>, Vec<_>) = skeleton.ticks(6).into_iter().map(tick).unzip();
        data.push(json!({
            "type": "scatter", "mode": "lines+text", "x": vec![0; y.len()], "y": y, "text": texts,
            "textposition": "middle left", "line": { "color": Colour::BRANCH.to_string(), "width": 0.7 },
            "hoverinfo": "skip", "showlegend": false,
        }));
    }
    let (redrawn, least_width) = (side.traces(style, 1.0 / radius), 2.0 * half + beside);
    let captions = Vec::from_iter(title.map(|title| format!("Axis: {title}.")));
    Ok(Chart { redrawn, least_width, captions, ..Chart::new(style, data, layout)? })
}
