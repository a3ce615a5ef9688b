//! A side of a figure on plotly's axes, and the room that it takes.
//!
//! Slot i runs from i to i + 1 on one axis, which the tree, the strips and any cells share, so that they
//! cannot drift apart.

use cladix_render::Point;
use cladix_render::geometry::{ClusterStrip, Fan, Side, Skeleton, label_stride};
use serde_json::{Value, json};

use crate::canvas::Fit;
use crate::json::{axis_key, merged};
use crate::model::{Axes, slot_centre};
use crate::plot::TICK_FORMAT;
use crate::text::{plain, plain_apart, widest};

/// The room for the line to a chosen label, in font sizes.
const CALLOUT: f64 = 1.5;
/// The slot that a label needs, in font sizes.
const LINE: f64 = 1.15;
/// How much wider bold text is.
const BOLD: f64 = 1.15;
/// The room for one strip, in font sizes.
pub const STRIP: f64 = 1.5;

/// A line of items with its labels, strips and tree, as a chart shows it.
pub struct SideView<'a> {
    pub side: &'a Side<'a>,
    pub skeleton: Option<&'a Skeleton<'a>>,
    pub axes: Axes,
    /// Whether a strip is kept for clusters, which a cut may make only later.
    pub has_cluster_strip: bool,
    /// The font size in pixels.
    pub em: f64,
    /// The width of the widest label, in font sizes.
    pub label_width: f64,
    /// What a label may have beside it, in font sizes.
    pub label_extra: f64,
}

impl<'a> SideView<'a> {
    pub fn new(side: &'a Side, skeleton: Option<&'a Skeleton>, axes: Axes, em: f64) -> Self {
        Self {
            side,
            skeleton,
            axes,
            has_cluster_strip: side.clusters.is_some(),
            em,
            label_width: widest(side.labels.iter().filter(|_| side.show_labels)),
            label_extra: if side.marked.is_some() { CALLOUT } else { 0.0 },
        }
    }

    pub fn slots(&self) -> usize {
        self.side.order.len()
    }

    /// The ring that the slots are bent into, if they are.
    pub fn fan(&self) -> Option<Fan> {
        self.axes.fan.map(|_| Fan { length: self.slots() as f64 })
    }

    /// The radius in a fan of a node at this `level`.
    pub fn radius(&self, level: f64) -> Option<f64> {
        let [.., depth] = self.axes.fan?;
        Some(1.0 - depth * self.skeleton?.rise(level))
    }

    /// The pixels that the labels take.
    pub fn label_room(&self, fit: Fit) -> f64 {
        if !self.side.show_labels {
            return 0.0;
        }
        (self.label_width.clamp(2.0, fit.label_room) + self.label_extra + 1.0) * self.em
    }

    /// The pixels that the strips take.
    pub fn strip_room(&self) -> f64 {
        self.strip_names().len() as f64 * STRIP * self.em
    }

    /// The pixels that the names of the strips take.
    pub fn name_room(&self, fit: Fit) -> f64 {
        (BOLD * widest(self.strip_names()).min(fit.label_room) + 1.0) * self.em
    }

    fn strip_names(&self) -> Vec<&str> {
        let clusters = self.has_cluster_strip.then(|| self.cluster_title());
        clusters.into_iter().chain(self.side.strips.iter().map(|strip| strip.name)).collect()
    }

    pub fn cluster_title(&self) -> &str {
        self.side.clusters.as_ref().map_or(ClusterStrip::NAME, |strip| &strip.legend.title)
    }

    /// The place and text of the chosen labels, or else of as many as fit so many `pixels`.
    pub fn thinned_labels(&self, pixels: f64) -> Vec<(f64, String)> {
        let Side { labels, order, show_labels, marked, .. } = self.side;
        if !show_labels {
            return Vec::new();
        }
        let every = label_stride(LINE * self.em, pixels / self.slots() as f64);
        let slots = marked.clone().unwrap_or_else(|| (0..self.slots()).step_by(every).collect());
        let texts =
            plain_apart(slots.iter().map(|&slot| &labels[order[slot]]), Fit::WIDE.label_room);
        slots.into_iter().map(slot_centre).zip(texts).collect()
    }

    /// The axis of the items, of so many `pixels`, with the labels at this `edge` of the plot.
    pub fn item_axis(&self, domain: Point, pixels: f64, edge: &str) -> Value {
        let (places, texts): (Vec<_>, Vec<_>) = self.thinned_labels(pixels).into_iter().unzip();
        let count = self.slots();
        let are_level = self.axes.are_level();
        json!({
            "domain": domain, "range": if are_level { [0, count] } else { [count, 0] },
            "minallowed": 0, "maxallowed": count, "showgrid": false, "zeroline": false,
            "anchor": "free", "position": u8::from(matches!(edge, "top" | "right")), "side": edge,
            "tickmode": "array", "tickvals": places, "ticktext": texts, "ticklabelstandoff": 3,
            "tickangle": if are_level { -90 } else { 0 }, "ticks": "",
            "ticklabeloverflow": "allow", "scaleanchor": false,
        })
    }

    /// Adds the axis of the strips, whose first is at the low end of `domain` or else `reversed`.
    pub fn add_strip_axis(&self, layout: &mut Value, domain: Point, reversed: bool, fit: Fit) {
        let names: Vec<_> = self.strip_names().into_iter().map(String::from).collect();
        let names = plain_apart(&names, fit.label_room);
        if names.is_empty() {
            return;
        }
        let are_level = self.axes.are_level();
        layout[axis_key(self.axes.strips)] = json!({
            "domain": domain, "range": range([-0.5, names.len() as f64 - 0.5], reversed),
            "anchor": self.axes.items, "side": if are_level { "right" } else { "bottom" },
            "fixedrange": true, "showgrid": false, "zeroline": false, "tickmode": "array",
            "tickvals": Vec::from_iter(0..names.len()), "ticktext": names, "ticklabelstandoff": 3,
            "tickangle": if are_level { 0 } else { -90 }, "ticks": "", "tickfont": { "weight": 700 },
        });
    }

    /// Adds the hidden axis of the tree, with its root at the high end of `domain` or else `reversed`.
    pub fn add_tree_axis(&self, layout: &mut Value, domain: Point, reversed: bool) {
        let Some(&Skeleton { edges: [leaves, root], .. }) = self.skeleton else { return };
        let ends = [leaves - 0.004 * (root - leaves), root + 0.07 * (root - leaves)];
        layout[axis_key(self.axes.tree)] = json!({
            "domain": domain, "range": range(ends, reversed),
            "anchor": self.axes.items, "fixedrange": true, "visible": false,
        });
    }

    /// Shows that axis under a `title`, if there is one.
    pub fn show_tree_axis(&self, layout: &mut Value, title: Option<&str>) {
        let scale = json!({
            "visible": title.is_some(), "title": { "text": title.map(plain), "standoff": 8 },
            "side": if self.axes.are_level() { "left" } else { "top" }, "showline": true,
            "ticks": "outside", "showgrid": false, "zeroline": false, "tickformat": TICK_FORMAT,
        });
        let axis = &mut layout[axis_key(self.axes.tree)];
        *axis = merged(axis.take(), scale);
    }
}

fn range([first, last]: [f64; 2], reversed: bool) -> [f64; 2] {
    if reversed { [last, first] } else { [first, last] }
}
