//! A line of items with its labels, strips and tree: a dendrogram has one, and a heatmap two.
//!
//! Slot i runs from i to i + 1 on one axis, which the tree, the strips and any cells share, so that they
//! cannot drift apart.

use std::borrow::Cow;
use std::collections::BTreeMap;

use cladix_core::{Annotation, Partition, Values, rounded, visible};
use cladix_render::{Colour, FAN, FAN_DEPTH, Key, Outline, Point, Style, bins};
use plotly::Scatter;
use plotly::common::{HoverInfo, Line, Mode};
use serde::Serialize;
use serde_json::{Value, json};

use crate::chart::{axis_key, em};
use crate::text::{plain_within, widest};

/// The most that labels may take, and the room for one strip, in font sizes.
const LABEL_ROOM: f64 = 20.0;
const STRIP: f64 = 1.5;
/// The detail of the traces that plain plotly JSON has in place of the script's.
const DETAIL: usize = 4000;

/// What is shown along a line of items.
pub struct Side<'a> {
    /// What one item is called in a tooltip.
    pub noun: &'static str,
    pub labels: &'a [String],
    pub show_labels: bool,
    pub order: &'a [usize],
    pub outline: Option<&'a Outline<'a>>,
    /// The cluster of each item and the colour of each cluster, if there is a strip for them.
    pub clusters: Option<(Vec<Option<usize>>, &'a [Colour])>,
    /// The annotations in colours, and their values unless the items were summarised.
    pub strips: Vec<(&'a Key, Option<&'a Annotation>)>,
    pub axes: Axes,
}

/// The ids of a side's axes. In a fan all is drawn on `x` and `y`.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Axes {
    pub items: &'static str,
    pub tree: &'static str,
    pub strips: &'static str,
    /// For a fan: the radians at which the leaves start and end, and the share of the radius for the tree.
    pub fan: Option<[f64; 3]>,
}

impl Axes {
    pub const FAN: Self = Self {
        items: "x",
        tree: "y",
        strips: "y",
        fan: Some([FAN.start.to_radians(), FAN.end.to_radians(), FAN_DEPTH]),
    };

    pub fn straight(items: &'static str, tree: &'static str, strips: &'static str) -> Self {
        Self { items, tree, strips, fan: None }
    }
}

/// A side as the script reads it: see `script/model.d.ts`.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Model {
    noun: &'static str,
    axes: Axes,
    labels: Vec<String>,
    /// The labels that have escapes, as they are shown.
    escaped: BTreeMap<usize, String>,
    label_room: f64,
    order: Vec<usize>,
    clusters: Option<Vec<Option<usize>>>,
    colours: Vec<String>,
    strips: Vec<Value>,
    pub label_colours: Option<Vec<String>>,
    pub tree: Option<Value>,
    pub cut: Option<Value>,
}

/// The cluster of each item, in the form that [`Side`] takes.
pub fn all_clustered(partition: &Partition) -> Vec<Option<usize>> {
    partition.clusters().iter().copied().map(Some).collect()
}

pub fn codes(colours: &[Colour]) -> Vec<String> {
    colours.iter().map(Colour::to_string).collect()
}

impl Side<'_> {
    /// The pixels that the labels take.
    pub fn label_room(&self, style: &Style) -> f64 {
        if self.show_labels {
            (widest(self.labels).clamp(2.0, LABEL_ROOM) + 1.0) * em(style)
        } else {
            0.0
        }
    }

    /// The pixels that the strips take.
    pub fn strip_room(&self, style: &Style) -> f64 {
        self.strip_names().len() as f64 * STRIP * em(style)
    }

    /// The pixels that the names of the strips take.
    pub fn name_room(&self, style: &Style) -> f64 {
        // They are bold.
        (1.15 * widest(&self.strip_names()).min(LABEL_ROOM) + 1.0) * em(style)
    }

    fn strip_names(&self) -> Vec<String> {
        let clusters = self.clusters.as_ref().map(|_| "Cluster".to_owned());
        clusters.into_iter().chain(self.strips.iter().map(|(key, _)| key.name.clone())).collect()
    }

    /// The items whose labels fit so many `pixels`, each with its place and text.
    pub fn thinned_labels(&self, pixels: f64, style: &Style) -> Vec<(f64, String)> {
        let room = if self.show_labels { self.order.len() } else { 0 };
        let every = (room as f64 * 1.15 * em(style) / pixels).ceil().max(1.0) as usize;
        let label = |slot: usize| plain_within(&self.labels[self.order[slot]], LABEL_ROOM);
        (0..room).step_by(every).map(|slot| (slot as f64 + 0.5, label(slot))).collect()
    }

    /// The axis of the items, of so many `pixels`, with the labels on this `side` of the plot.
    pub fn item_axis(&self, domain: Point, pixels: f64, side: &str, style: &Style) -> Value {
        let (places, texts): (Vec<_>, Vec<_>) =
            self.thinned_labels(pixels, style).into_iter().unzip();
        let (count, across) = (self.order.len(), self.axes.items == "x");
        json!({
            "domain": domain, "range": if across { [0, count] } else { [count, 0] },
            "minallowed": 0, "maxallowed": count, "showgrid": false, "zeroline": false,
            "anchor": "free", "position": u8::from(matches!(side, "top" | "right")), "side": side,
            "tickmode": "array", "tickvals": places, "ticktext": texts, "ticklabelstandoff": 3,
            "tickangle": if across { -90 } else { 0 }, "ticks": "", "ticklabeloverflow": "allow", "scaleanchor": false,
        })
    }

    /// Adds the axis of the strips, whose first is at the low end of `domain` or else `reversed`.
    pub fn add_strip_axis(&self, layout: &mut Value, domain: Point, reversed: bool) {
        let names =
            Vec::from_iter(self.strip_names().iter().map(|name| plain_within(name, LABEL_ROOM)));
        let ends = [-0.5, names.len() as f64 - 0.5];
        if !names.is_empty() {
            let across = self.axes.items == "x";
            layout[axis_key(self.axes.strips)] = json!({
                "domain": domain, "range": if reversed { [ends[1], ends[0]] } else { ends },
                "anchor": self.axes.items, "side": if across { "right" } else { "bottom" },
                "fixedrange": true, "showgrid": false, "zeroline": false, "tickmode": "array",
                "tickvals": Vec::from_iter(0..names.len()), "ticktext": names, "ticklabelstandoff": 3,
                "tickangle": if across { 0 } else { -90 }, "ticks": "", "tickfont": { "weight": 700 },
            });
        }
    }

    /// The axis of the tree, with its root at the high end of `domain` or else `reversed`.
    pub fn tree_axis(&self, outline: &Outline, domain: Point, reversed: bool) -> Value {
        let [leaves, root] = outline.skeleton.edges;
        let ends = [leaves - 0.004 * (root - leaves), root + 0.07 * (root - leaves)];
        json!({
            "domain": domain, "range": if reversed { [ends[1], ends[0]] } else { ends },
            "anchor": self.axes.items, "fixedrange": true, "visible": false,
        })
    }

    /// The point of a fan at a `place` along the leaves and some `radius`, the leaves' being 1.
    pub fn on_fan(&self, place: f64, radius: f64) -> Point {
        let (sin, cos) = self.bearing(place).to_radians().sin_cos();
        [radius * sin, radius * cos]
    }

    /// Degrees clockwise from the top.
    pub fn bearing(&self, place: f64) -> f64 {
        FAN.start + (FAN.end - FAN.start) * place / self.order.len() as f64
    }

    /// The traces of the tree and the strips. In a fan a pixel is `pixel` of the radius.
    pub fn traces(&self, style: &Style, pixel: f64) -> Vec<Value> {
        let (count, mut traces) = (self.order.len(), Vec::new());
        if let Some(outline @ Outline { tree, skeleton, .. }) = self.outline {
            let places = skeleton.places(tree, |slot| slot as f64 + 0.5);
            let spans = [count as f64, (skeleton.edges[1] - skeleton.edges[0]).abs()];
            let grain = (count > DETAIL).then(|| spans.map(|span| span / DETAIL as f64));
            let across = |level| {
                if self.axes.fan.is_some() { 1.0 - FAN_DEPTH * skeleton.rise(level) } else { level }
            };
            let strokes = skeleton.strokes(tree, &places, |node| Some(outline.colour(node)), grain);
            let lines = strokes
                .iter()
                .map(|stroke| (stroke.colour, stroke.ends.map(|[at, level]| [at, across(level)])));
            traces.extend(self.lines(lines, self.axes.tree, 1.3));
        }
        let of_cluster = |(clusters, colours): &(Vec<Option<usize>>, &[Colour])| -> Cow<[Colour]> {
            clusters.iter().map(|cluster| cluster.map_or(Colour::WHITE, |at| colours[at])).collect()
        };
        let keys = self.strips.iter().map(|(key, _)| Cow::from(&key.colours));
        for (index, colours) in self.clusters.iter().map(of_cluster).chain(keys).enumerate() {
            let ring = 1.0 + (index as f64 + 0.7) * STRIP * em(style) * pixel;
            let across = if self.axes.fan.is_some() { ring } else { index as f64 };
            let piece = |bin: std::ops::Range<usize>| {
                (colours[self.order[bin.start]], [bin.start, bin.end].map(|at| [at as f64, across]))
            };
            traces.extend(self.lines(
                bins(0..count, DETAIL).into_iter().map(piece),
                self.axes.strips,
                1.25 * em(style),
            ));
        }
        traces
    }

    /// A trace for each colour of `lines`, whose ends are a place and a value on the axis `across`.
    pub fn lines(
        &self,
        lines: impl Iterator<Item = (Colour, [Point; 2])>,
        across: &str,
        width: f64,
    ) -> Vec<Value> {
        let mut paths = BTreeMap::<_, Vec<Point>>::new();
        for (colour, [from, to]) in lines {
            let path = paths.entry(colour).or_default();
            if self.axes.fan.is_some() {
                let pieces = (self.bearing(to[0]) - self.bearing(from[0])).abs().ceil().max(1.0);
                let between = |axis: usize, piece: usize| {
                    from[axis] + (to[axis] - from[axis]) * piece as f64 / pieces
                };
                path.extend(
                    (0..=pieces as usize)
                        .map(|piece| self.on_fan(between(0, piece), between(1, piece))),
                );
            } else {
                path.extend(
                    [from, to].map(|[a, b]| if self.axes.items == "x" { [a, b] } else { [b, a] }),
                );
            }
            path.push([f64::NAN; 2]);
        }
        let (x_axis, y_axis) = if self.axes.items == "x" { ("x", across) } else { (across, "y") };
        let trace = |(colour, path): (Colour, Vec<Point>)| {
            let (x, y): (Vec<_>, Vec<_>) = path.into_iter().map(<(f64, f64)>::from).unzip();
            let line = Line::new().color(colour.to_string()).width(width);
            let trace =
                Scatter::new(x, y).mode(Mode::Lines).line(line).x_axis(x_axis).y_axis(y_axis);
            json!(trace.hover_info(HoverInfo::Skip).show_legend(false))
        };
        paths.into_iter().map(trace).collect()
    }

    pub fn model(&self, style: &Style) -> Model {
        let escaped = self.labels.iter().map(|label| visible(label)).enumerate();
        let escaped = escaped.filter(|(_, shown)| matches!(shown, Cow::Owned(_)));
        let strip = |&(key, annotation): &(&Key, Option<&Annotation>)| {
            let texts = annotation.map(|annotation| match &annotation.values {
                Values::Numbers(numbers) => {
                    Vec::from_iter(numbers.iter().map(|&x| (!x.is_nan()).then(|| rounded(x, 6))))
                }
                Values::Categories(texts) => {
                    texts.iter().map(|text| Some(visible(text.as_ref()?).into())).collect()
                }
            });
            json!({ "name": visible(&key.name), "colours": codes(&key.colours), "texts": texts })
        };
        Model {
            noun: self.noun,
            axes: self.axes,
            labels: self.labels.into(),
            escaped: escaped.map(|(item, shown)| (item, shown.into())).collect(),
            label_room: self.label_room(style),
            order: self.order.into(),
            clusters: self.clusters.as_ref().map(|(clusters, _)| clusters.clone()),
            colours: self.clusters.as_ref().map_or(Vec::new(), |(_, colours)| codes(colours)),
            strips: self.strips.iter().map(strip).collect(),
            label_colours: None,
            tree: self.outline.map(tree_model),
            cut: None,
        }
    }
}

/// The nodes of a tree as the script reads them.
fn tree_model(Outline { tree, skeleton, .. }: &Outline) -> Value {
    let parents = tree.nodes().filter_map(|node| Some(tree.parent(node)?.index()));
    let support = tree.nodes().filter_map(|node| Some((node.index(), tree.node(node).support?)));
    json!({
        "parents": Vec::from_iter(parents),
        "places": skeleton.places(tree, |slot| slot as f64 + 0.5),
        "levels": skeleton.levels,
        "edges": skeleton.edges,
        "measure": skeleton.measure,
        "support": BTreeMap::from_iter(support),
    })
}
