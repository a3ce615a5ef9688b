//! A line of items with their labels and strips: a dendrogram has one, and a clustermap two.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;

use cladix_core::{Annotation, Partition};

use super::legend::{Legend, Swatch};
use super::strip::Strip;
use crate::{Colour, Style, Subject};

/// Items in equal slots, and what is shown along them. All but `order` is indexed by item.
#[derive(Clone, Debug, PartialEq)]
pub struct Side<'a> {
    /// What the items are.
    pub subject: Subject,
    /// The item in each slot.
    pub order: Vec<usize>,
    /// The label of each item.
    pub labels: Cow<'a, [String]>,
    /// Whether the labels are drawn.
    pub show_labels: bool,
    /// The only slots that are labelled, ascending, if not all are.
    pub marked: Option<Vec<usize>>,
    /// Which of the strips gives the labels their colours.
    pub label_strip: Option<usize>,
    /// The clusters.
    pub clusters: Option<ClusterStrip>,
    /// The annotations.
    pub strips: Vec<Strip<'a>>,
    /// The parts of a side that an annotation splits, in order.
    pub slices: Vec<Slice>,
}

/// Slots whose items have one value of an annotation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slice {
    /// The value.
    pub name: String,
    /// The slots.
    pub slots: Range<usize>,
}

/// Slots of one colour in a strip.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Patch {
    /// The slots.
    pub slots: Range<usize>,
    /// Their colour.
    pub colour: Colour,
}

impl<'a> Side<'a> {
    /// Nothing but `labels`, as they come.
    pub(crate) fn in_order(labels: &'a [String]) -> Self {
        Self::of_labels(labels, (0..labels.len()).collect())
    }

    /// Nothing but `labels`, in this `order`.
    pub(super) fn of_labels(labels: &'a [String], order: Vec<usize>) -> Self {
        Self {
            subject: Subject::Items,
            order,
            labels: labels.into(),
            show_labels: true,
            marked: None,
            label_strip: None,
            clusters: None,
            strips: Vec::new(),
            slices: Vec::new(),
        }
    }

    /// The colour of the label of an `item`, if it is not that of other text.
    pub fn label_colour(&self, item: usize) -> Option<Colour> {
        self.label_strip.map(|strip| self.strips[strip].colours[item].legible())
    }

    /// Each stretch of slots whose items are in one cluster, or in none.
    pub fn runs(&self) -> impl Iterator<Item = (Option<usize>, Range<usize>)> {
        self.runs_by(|item| self.clusters.as_ref().and_then(|strip| strip.of_items[item]))
    }

    /// The slots at which one slice gives way to another, or without slices one cluster. Clusters
    /// that come in several pieces have none, since those would pose as groups.
    pub fn breaks(&self) -> impl Iterator<Item = usize> {
        let starts: Vec<_> = match self.slices[..] {
            [] if self.has_scattered_cluster() => Vec::new(),
            [] => self.runs().map(|(_, slots)| slots.start).collect(),
            _ => self.slices.iter().map(|slice| slice.slots.start).collect(),
        };
        starts.into_iter().skip(1)
    }

    fn has_scattered_cluster(&self) -> bool {
        let mut seen = HashSet::new();
        self.runs().filter_map(|(cluster, _)| cluster).any(|cluster| !seen.insert(cluster))
    }

    /// Gives the clusters another title if one of the `annotations` has theirs.
    pub(super) fn retitle_clusters<'b>(
        &mut self,
        mut annotations: impl Iterator<Item = &'b Annotation>,
    ) {
        let Some(ClusterStrip { legend, .. }) = &mut self.clusters else { return };
        if annotations.any(|annotation| annotation.name.eq_ignore_ascii_case(&legend.title)) {
            legend.title += " (this cut)";
        }
    }

    /// Makes a slice of each stretch of slots with one value of `annotation`.
    pub(super) fn split(&mut self, annotation: &Annotation) {
        let texts = annotation.texts();
        let runs = self.runs_by(|item| texts[item].as_deref());
        let slice = |(name, slots): (Option<&str>, _)| Slice {
            name: name.unwrap_or(Swatch::MISSING).into(),
            slots,
        };
        self.slices = runs.map(slice).collect();
    }

    /// Each stretch of slots whose items have one `key`.
    fn runs_by<K: PartialEq>(
        &self,
        key: impl Fn(usize) -> K + Copy,
    ) -> impl Iterator<Item = (K, Range<usize>)> {
        let mut end = 0;
        self.order.chunk_by(move |&a, &b| key(a) == key(b)).map(move |items| {
            let start = end;
            end += items.len();
            (key(items[0]), start..end)
        })
    }

    /// A strip over adjoining [`bins`](super::bins) of slots. Each bin takes the `colour` of the item
    /// in its middle, and neighbours of one colour are joined.
    pub fn patches(&self, bins: &[Range<usize>], colour: impl Fn(usize) -> Colour) -> Vec<Patch> {
        let mut patches: Vec<Patch> = Vec::new();
        for bin in bins {
            let colour = colour(self.order[bin.start + bin.len() / 2]);
            match patches.last_mut() {
                Some(last) if last.colour == colour => last.slots.end = bin.end,
                _ => patches.push(Patch { slots: bin.clone(), colour }),
            }
        }
        patches
    }
}

/// Clusters in colours.
#[derive(Clone, Debug, PartialEq)]
pub struct ClusterStrip {
    /// The cluster of each item, if it lies in exactly one.
    pub of_items: Vec<Option<usize>>,
    /// The colour of each cluster.
    pub colours: Vec<Colour>,
    /// The number and size of each cluster. Its title names the strip.
    pub legend: Legend,
    /// The name of each cluster, or an empty one; or none at all.
    pub names: Vec<String>,
    has_unassigned: bool,
    /// Whether it has a legend in any case.
    pub(super) is_explained: bool,
}

impl ClusterStrip {
    /// The name of the strip, unless the figure has clusters of both rows and columns.
    pub const NAME: &'static str = "Cluster";

    /// The colour of an `item` that is in a cluster.
    pub fn colour(&self, item: usize) -> Option<Colour> {
        self.of_items[item].map(|cluster| self.colours[cluster])
    }

    /// The colour of any `item`. In a truncated tree that has unassigned items, a leaf that mixes
    /// clusters is as grey as they are.
    pub fn colour_or_grey(&self, item: usize) -> Colour {
        let grey = if self.has_unassigned { Colour::GUIDE } else { Colour::FAINT };
        self.colour(item).unwrap_or(grey)
    }

    /// Whether the legend says more than numbers on the strip would.
    pub fn needs_legend(&self) -> bool {
        self.is_explained || self.has_unassigned || !self.names.is_empty()
    }

    /// The same strip, with the names that the `style` has for its clusters.
    pub(super) fn named(mut self, style: &Style) -> Self {
        self.names = style.cluster_names.iter().take(self.colours.len()).cloned().collect();
        self.legend.name_clusters(&self.names);
        self
    }

    pub(super) fn new(partition: &Partition, colours: Vec<Colour>) -> Self {
        Self {
            of_items: partition.iter().collect(),
            legend: Legend::of_clusters(partition, &colours, false),
            names: Vec::new(),
            has_unassigned: partition.unassigned() > 0,
            is_explained: false,
            colours,
        }
    }
}
