//! The dendrogram.

use cladix_core::visible;
use cladix_render::geometry::{DendrogramGeometry, Fan, Legend, Skeleton};
use cladix_render::{Colour, Dendrogram, Error, Orientation, Style};
use cladix_tree::{NodeId, Tree};
use serde_json::{Value, json};

use crate::canvas::{Canvas, Margins, em};
use crate::chart::{Chart, Interactive};
use crate::json::{axis_key, codes, extend, merged};
use crate::model::{Axes, CutModel, NodeDetails, Summary};
use crate::note::Note;
use crate::side::SideView;
use crate::text::plain;
use crate::{legends, traces};

/// Leaves beyond which a page would be slow to open, and shows only the top of the tree.
const MOST_LEAVES: usize = 100_000;
/// The clusters that it then shows.
const TOP: usize = 2000;

impl Interactive for Dendrogram<'_> {
    fn chart(&self, style: &Style) -> Result<Chart, Error> {
        let leaves = self.tree.items();
        let is_too_large = self.top.unwrap_or(usize::MAX).min(leaves) > MOST_LEAVES;
        let top = if is_too_large { Some(TOP) } else { self.top };
        let geometry = Dendrogram { top, ..*self }.geometry(style)?;
        let axes = match self.orientation {
            Orientation::Top | Orientation::Bottom => Axes::straight("x", "y", "y2"),
            Orientation::Left | Orientation::Right => Axes::straight("y", "x", "x2"),
            Orientation::Fan => Axes::FAN,
        };
        let has_heights = self.tree.height(self.tree.root()).is_some();
        let movable = geometry.origins.is_none() && leaves > 1 && has_heights;
        let mut view = SideView::new(&geometry.leaves, Some(&geometry.skeleton), axes, em(style));
        view.has_cluster_strip |= movable;

        let legends: Vec<_> = view.side.strips.iter().map(|strip| strip.legend.clone()).collect();
        let mut chart = match view.fan() {
            Some(fan) => circular(&geometry, &view, fan, &legends, style)?,
            None => straight(&geometry, &view, &legends, style)?,
        };
        if let Some(level) = geometry.cut {
            let line = traces::of_cut(&view, &geometry.skeleton, level, style.text_colour);
            chart.redrawn.extend(line);
        }
        let mut model = view.model(Some(node_details(&geometry, self.tree)));
        let palette = codes(&geometry.spare_colours);
        model.cut = Some(CutModel { height: geometry.cut, movable, palette });
        chart.sides.push(model);
        chart.captions.extend_from_slice(&geometry.captions);
        if is_too_large {
            chart.notes.push(Note::TopOfTree { leaves, most: MOST_LEAVES, clusters: TOP });
        }
        Ok(chart)
    }
}

fn node_details(geometry: &DendrogramGeometry, whole: &Tree) -> NodeDetails {
    let texts =
        geometry.branch_texts.iter().map(|(node, text)| (node.index(), visible(text).into()));
    let leaves = geometry.leaves.order.len();
    let summaries = geometry.origins.as_ref().map(|origins| summaries(whole, &origins[..leaves]));
    NodeDetails { texts: texts.collect(), summaries }
}

fn summaries(tree: &Tree, nodes: &[NodeId]) -> Vec<Summary> {
    let layout = tree.layout();
    let summary = |items: &[usize]| Summary {
        size: items.len(),
        first: visible(&tree.labels()[items[0]]).into(),
    };
    nodes.iter().map(|&node| summary(layout.items(node))).collect()
}

fn straight(
    geometry: &DendrogramGeometry,
    view: &SideView,
    legends: &[Legend],
    style: &Style,
) -> Result<Chart, Error> {
    let em = view.em;
    let are_level = view.axes.are_level();
    let tall = (1.4 * em * view.slots() as f64).clamp(22.0 * em, 110.0 * em);
    let height = if are_level { 32.0 * em } else { tall };
    let (margins, label_edge) = margins(geometry.orientation, view, legends::width(legends, style));
    let canvas =
        Canvas::new(style, Canvas::WIDE, height.max(legends::height(legends, style)), margins);
    let [length, depth] = if are_level { canvas.plot } else { [canvas.plot[1], canvas.plot[0]] };
    let strips_end = (view.strip_room() / depth).min(0.5);
    let root_is_low = matches!(geometry.orientation, Orientation::Bottom | Orientation::Left);
    let domain = |from: f64, to: f64| if root_is_low { [1.0 - to, 1.0 - from] } else { [from, to] };

    let mut layout = canvas.layout(style);
    layout[axis_key(view.axes.items)] = view.item_axis([0.0, 1.0], length, label_edge);
    view.add_strip_axis(&mut layout, domain(0.0, strips_end), !root_is_low);
    view.add_tree_axis(&mut layout, domain(strips_end, 1.0), root_is_low);
    let scale = json!({
        "visible": geometry.axis_title.is_some(),
        "title": { "text": geometry.axis_title.map(plain) },
        "side": if are_level { "left" } else { "top" }, "showline": true, "ticks": "outside",
        "showgrid": false, "zeroline": false, "exponentformat": "e",
    });
    let tree_axis = &mut layout[axis_key(view.axes.tree)];
    *tree_axis = merged(tree_axis.take(), scale);
    let data = legends::traces(legends, style, &canvas, &mut layout);
    Ok(Chart {
        redrawn: traces::of_side(view, 0.0),
        least_width: margins.left + margins.right + 180.0,
        ..Chart::new(style, data, layout)?
    })
}

/// The margins around a straight tree whose `legends` take so many pixels, and the edge for its labels.
fn margins(orientation: Orientation, view: &SideView, legends: f64) -> (Margins, &'static str) {
    let em = view.em;
    let labels = view.label_room() + 4.0;
    let names = view.name_room();
    let scale = 5.0 * em;
    let level = Margins { left: scale, right: names + legends, top: 2.0 * em, bottom: labels };
    let upright = Margins { left: labels, right: em + legends, top: scale, bottom: names };
    match orientation {
        Orientation::Top | Orientation::Fan => (level, "bottom"),
        Orientation::Bottom => (Margins { top: labels.max(em), bottom: em, ..level }, "top"),
        Orientation::Right => (upright, "left"),
        Orientation::Left => (Margins { left: em, right: labels + legends, ..upright }, "right"),
    }
}

fn circular(
    geometry: &DendrogramGeometry,
    view: &SideView,
    fan: Fan,
    legends: &[Legend],
    style: &Style,
) -> Result<Chart, Error> {
    let strips = view.strip_room() + 0.5 * view.em;
    let rim = strips + view.label_room();
    let margins = Margins { right: legends::width(legends, style), ..Margins::default() };
    let canvas = Canvas::new(style, Canvas::WIDE, 44.0 * view.em + 2.0 * rim, margins);
    let half = canvas.plot[1] / 2.0;
    let radius = (half - rim).max(0.3 * half);

    let mut layout = canvas.layout(style);
    layout["xaxis"] = json!({ "visible": false, "range": [-half / radius, half / radius] });
    layout["yaxis"] = merged(layout["xaxis"].clone(), json!({ "scaleanchor": "x" }));
    let label = |(place, text)| fan_label(fan, place, 1.0 + strips / radius, text);
    extend(&mut layout["annotations"], view.thinned_labels(5.9 * radius).into_iter().map(label));
    let data = legends::traces(legends, style, &canvas, &mut layout);
    let mut chart = Chart {
        redrawn: traces::of_side(view, 1.0 / radius),
        least_width: 2.0 * half + margins.right,
        ..Chart::new(style, data, layout)?
    };
    if let Some(title) = geometry.axis_title {
        chart.data.push(fan_axis(&geometry.skeleton));
        chart.captions.push(format!("Axis: {title}."));
    }
    Ok(chart)
}

fn fan_label(fan: Fan, place: f64, radius: f64, text: String) -> Value {
    let [x, y] = fan.point(place, radius);
    // Plotly anchors the upright box around turned text, so the corner nearest the leaf is chosen.
    let anchor = |at: f64, [low, middle, high]: [&'static str; 3]| match at {
        ..-0.05 => high,
        0.05.. => low,
        _ => middle,
    };
    json!({
        "text": text, "x": x, "y": y, "showarrow": false, "borderpad": 0,
        "textangle": fan.bearing(place) % 180.0 - 90.0,
        "xanchor": anchor(x, ["left", "center", "right"]),
        "yanchor": anchor(y, ["bottom", "middle", "top"]),
    })
}

fn fan_axis(skeleton: &Skeleton) -> Value {
    let tick = |(level, text): (f64, String)| (Fan::radius(skeleton.rise(level)), text + " ");
    let (y, texts): (Vec<_>, Vec<_>) = skeleton.ticks(6).into_iter().map(tick).unzip();
    json!({
        "type": "scatter", "mode": "lines+text", "x": vec![0; y.len()], "y": y, "text": texts,
        "textposition": "middle left", "line": { "color": Colour::BRANCH.to_string(), "width": 0.7 },
        "hoverinfo": "skip", "showlegend": false,
    })
}
