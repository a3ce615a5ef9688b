//! A dendrogram after truncation and colouring.

use std::borrow::Cow;

use cladix_core::{Annotation, rounded};
use cladix_tree::{Clusters, NodeId, Pruned};

use super::fan::Fan;
use super::side::{ClusterStrip, Side};
use super::skeleton::Skeleton;
use super::strip::StripMaker;
use crate::error::check_count;
use crate::{BranchText, Colour, Dendrogram, Error, Inversions, Orientation, Style};

/// What a [`Dendrogram`] shows. In a truncated one, the items and nodes are those of its top.
#[derive(Clone, Debug)]
pub struct DendrogramGeometry<'a> {
    /// Where the root is.
    pub orientation: Orientation,
    /// The leaves, with their labels and strips.
    pub leaves: Side<'a>,
    /// The branches.
    pub skeleton: Skeleton<'a>,
    /// In a truncated tree, the node of the whole tree that each node stands for.
    pub origins: Option<Vec<NodeId>>,
    /// The level of the cut line, if one height gives the clusters.
    pub cut: Option<f64>,
    /// Colours to take in turn if the cut moves and makes other clusters.
    pub spare_colours: Vec<Colour>,
    /// The title of the axis, unless the tree has no scale and so no axis.
    pub axis_title: Option<&'a str>,
    /// What is written on branches, with the node below each, from the root down.
    pub branch_texts: Vec<(NodeId, String)>,
    /// Whether those texts belong half way along their branches, and not by their nodes.
    pub texts_are_midway: bool,
    /// The share of a fan's radius that the tree takes.
    pub fan_depth: f64,
    /// Sentences on how to read the figure.
    pub captions: Vec<String>,
}

impl<'a> Dendrogram<'a> {
    /// Truncates and colours the tree, in linear time.
    ///
    /// # Errors
    /// The clusters or an annotation are of other items, or the truncation leaves nothing.
    pub fn geometry(&self, style: &Style) -> Result<DendrogramGeometry<'a>, Error> {
        let mut skeleton = Skeleton::of(Cow::Borrowed(self.tree));
        let mut leaves = self.leaves(skeleton.order.clone(), style)?;
        if let Some((clusters, strip)) = self.clusters.zip(leaves.clusters.as_ref()) {
            skeleton.colour_clusters(&clusters.partition, &strip.colours);
        }
        if self.inversions == Inversions::Raise {
            skeleton.raise_inversions();
        }
        let mut origins = None;
        if self.top == Some(0) {
            return Err(Error::NoLeaves);
        }
        if let Some(count) = self.top.filter(|&count| count < self.tree.items()) {
            let top = self.tree.top(count);
            leaves = self.summarised(leaves, &top);
            skeleton = skeleton.top(top.tree, &top.origins);
            origins = Some(top.origins);
        }
        let cluster_count = self.clusters.map_or(0, |clusters| clusters.partition.count());
        let branch_texts = self.branch_texts(&skeleton, origins.as_deref());
        Ok(DendrogramGeometry {
            orientation: self.orientation,
            cut: self.clusters.and_then(|clusters| clusters.height),
            spare_colours: style.palettes.clusters.with_spares(cluster_count),
            axis_title: skeleton.measure.map(|measure| self.axis_title.unwrap_or(measure)),
            fan_depth: Fan::depth(&skeleton, branch_texts.iter().map(|&(node, _)| node)),
            branch_texts,
            texts_are_midway: self.branch_text == BranchText::Length,
            captions: self.captions(&skeleton, origins.is_some(), !leaves.strips.is_empty()),
            leaves,
            skeleton,
            origins,
        })
    }

    /// The leaves of the whole tree.
    fn leaves(&self, order: Vec<usize>, style: &Style) -> Result<Side<'a>, Error> {
        let mut leaves = Side::of_labels(self.tree.labels(), order);
        leaves.show_labels = self.labels;
        leaves.label_strip = self.colour_by.map(|_| 0);
        if let Some(Clusters { partition, .. }) = self.clusters {
            check_count("items in the clusters", self.tree.items(), partition.items())?;
            let colours = style.palettes.clusters.for_clusters(partition, &leaves.order);
            leaves.clusters = Some(ClusterStrip::new(partition, colours).named(style));
        }
        let mut maker = StripMaker::new(&style.palettes);
        for annotation in self.annotations() {
            leaves.strips.push(maker.strip(annotation, self.tree.items())?);
        }
        leaves.retitle_clusters(self.annotations());
        Ok(leaves)
    }

    /// The annotations that get strips. One that colours the labels comes first.
    fn annotations(&self) -> impl Iterator<Item = &'a Annotation> {
        let is_other =
            |strip: &&Annotation| self.colour_by.is_none_or(|first| first.name != strip.name);
        self.colour_by.into_iter().chain(self.strips.iter().filter(is_other))
    }

    /// The leaves of the `top` of the tree, each of which sums up the items below it.
    fn summarised(&self, mut whole: Side<'a>, top: &Pruned) -> Side<'a> {
        let layout = self.tree.layout();
        let tips = &top.origins[..top.tree.items()];
        if let Some((clusters, strip)) = self.clusters.zip(whole.clusters.as_mut()) {
            let node_clusters = self.tree.node_clusters(&clusters.partition);
            strip.of_items = tips.iter().map(|tip| node_clusters[tip.index()]).collect();
        }
        let groups = tips.iter().map(|&tip| layout.items(tip));
        let strips = whole.strips.into_iter().map(|strip| strip.summarised(groups.clone()));
        let label = |(count, name): (&String, Option<String>)| match name {
            Some(name) => format!("{name} {count}"),
            None => count.clone(),
        };
        Side {
            order: top.tree.layout().order,
            labels: top.tree.labels().iter().zip(self.names_of(top)).map(label).collect(),
            strips: strips.collect(),
            ..whole
        }
    }

    fn branch_texts(&self, shown: &Skeleton, origins: Option<&[NodeId]>) -> Vec<(NodeId, String)> {
        let origin = |node: NodeId| origins.map_or(node, |origins| origins[node.index()]);
        let from_root = shown.tree.nodes().rev();
        from_root.filter_map(|node| Some((node, self.text_on(origin(node))?))).collect()
    }

    /// What is written on the branch above a `node` of the whole tree.
    fn text_on(&self, node: NodeId) -> Option<String> {
        let has_branch = node != self.tree.root();
        match self.branch_text {
            BranchText::None => None,
            BranchText::Support => {
                let data = self.tree.node(node);
                let second = self.second_support.get(node.index()).copied().flatten();
                let support = data.support.filter(|_| has_branch).map(|first| match second {
                    Some(second) => format!("{}/{}", whole_percent(first), whole_percent(second)),
                    None => support_text(first),
                });
                support.or_else(|| data.name.as_deref().map(String::from))
            }
            BranchText::Length => {
                self.tree.length(node).filter(|_| has_branch).map(|length| rounded(length, 3))
            }
        }
    }

    fn captions(&self, skeleton: &Skeleton, is_truncated: bool, has_strips: bool) -> Vec<String> {
        let mut captions = Vec::from_iter(self.caption.map(String::from));
        if is_truncated {
            captions.push("A number in brackets counts the items below that branch.".into());
        }
        if is_truncated && has_strips {
            captions.push("Strips show their commonest category or median.".into());
        }
        captions.extend(skeleton.caption());
        captions
    }
}

/// Rounding must not turn nearly all into all.
fn support_text(percent: f64) -> String {
    rounded(if (99.0..100.0).contains(&percent) { 99.0 } else { percent }, 2)
}

/// Two values in one label leave no room for decimals.
fn whole_percent(percent: f64) -> String {
    support_text(if percent < 99.0 { percent.round() } else { percent })
}
