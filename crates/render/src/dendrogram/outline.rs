//! What a dendrogram shows, before it has a size.

use std::borrow::Cow;

use cladix_core::{Annotation, Partition, rounded};
use cladix_tree::{NodeId, Tree};

use crate::error::check_count;
use crate::{BranchText, Colour, Dendrogram, Error, Key, Skeleton, Style};

/// A dendrogram after truncation and colouring, which static and interactive output both draw.
#[derive(Clone, Debug)]
pub struct Outline<'a> {
    /// The tree that is drawn.
    pub tree: Cow<'a, Tree>,
    /// If that is only the top of the tree, the node of the whole tree for each of its nodes.
    pub origins: Option<Vec<NodeId>>,
    /// Where its nodes go.
    pub skeleton: Skeleton,
    /// For each node, the cluster that all its items are in.
    pub clusters: Vec<Option<usize>>,
    /// The colour of each cluster.
    pub colours: Vec<Colour>,
    /// The annotations of the leaves. One that colours the labels comes first.
    pub keys: Vec<Key>,
}

impl<'a> Outline<'a> {
    /// The whole of `tree`, without annotations.
    pub fn of(tree: &'a Tree, partition: Option<&Partition>, style: &Style) -> Result<Self, Error> {
        let skeleton = Skeleton::of(tree);
        let (clusters, colours) = match partition {
            Some(partition) => {
                check_count("items in the clusters", tree.items(), partition.clusters().len())?;
                let colours = style.palettes.clusters.for_clusters(partition, &skeleton.order);
                (tree.node_clusters(partition), colours)
            }
            None => (vec![None; tree.nodes().len()], Vec::new()),
        };
        Ok(Self {
            tree: Cow::Borrowed(tree),
            origins: None,
            skeleton,
            clusters,
            colours,
            keys: vec![],
        })
    }

    /// The colour of the branch above `node`.
    pub fn colour(&self, node: NodeId) -> Colour {
        self.clusters[node.index()].map_or(Colour::BRANCH, |cluster| self.colours[cluster])
    }

    /// The node of the whole tree that `node` stands for.
    pub fn origin(&self, node: NodeId) -> NodeId {
        self.origins.as_ref().map_or(node, |origins| origins[node.index()])
    }

    fn truncated(self, leaves: usize) -> Self {
        let (top, layout) = (self.tree.top(leaves), self.tree.layout());
        let summarised = |key: Key| {
            let typical = |&origin: &NodeId| key.typical(layout.items(origin));
            Key { colours: top.origins[..top.tree.items()].iter().map(typical).collect(), ..key }
        };
        Self {
            skeleton: Skeleton::of(&top.tree),
            clusters: top.origins.iter().map(|origin| self.clusters[origin.index()]).collect(),
            colours: self.colours,
            keys: self.keys.into_iter().map(summarised).collect(),
            tree: Cow::Owned(top.tree),
            origins: Some(top.origins),
        }
    }
}

impl<'a> Dendrogram<'a> {
    /// Truncates and colours the tree.
    ///
    /// # Errors
    /// The clusters or an annotation are of other items, or the truncation leaves nothing.
    pub fn outline(&self, style: &Style) -> Result<Outline<'a>, Error> {
        let partition = self.clusters.map(|clusters| &clusters.partition);
        let mut outline = Outline::of(self.tree, partition, style)?;
        let mut keys = style.palettes.keys(outline.colours.len());
        for annotation in self.annotations() {
            outline.keys.push(keys.of(annotation, self.tree.items())?);
        }
        Error::require(self.top != Some(0), "a truncated tree needs at least one cluster")?;
        Ok(match self.top {
            Some(leaves) if leaves < self.tree.items() => outline.truncated(leaves),
            _ => outline,
        })
    }

    /// The annotations that get strips, in order.
    pub fn annotations(&self) -> impl Iterator<Item = &'a Annotation> {
        let is_other =
            |strip: &&Annotation| self.colour_by.is_none_or(|own| own.name != strip.name);
        self.colour_by.into_iter().chain(self.strips.iter().filter(is_other))
    }

    /// What is written on the branch above a `node` of the whole tree.
    pub fn text_on(&self, node: NodeId) -> Option<String> {
        let (data, below_root) = (self.tree.node(node), node != self.tree.root());

        match self.branch_text {
            BranchText::None => None,
            BranchText::Support => {
                // Rounding must not turn nearly all into all.
                let value = data.support.map(|s| if (99.0..100.0).contains(&s) { 99.0 } else { s });
                value
                    .filter(|_| below_root)
                    .map(|value| rounded(value, 2))
                    .or(data.name.as_deref().map(String::from))
            }
            BranchText::Length => {
                self.tree.length(node).filter(|_| below_root).map(|x| rounded(x, 3))
            }
        }
    }

    /// Sentences on how to read the figure.
    pub fn captions(&self, outline: &Outline) -> Vec<String> {
        let mut captions = Vec::from_iter(self.caption.map(String::from));
        if outline.origins.is_some() {
            captions.push("A number in brackets counts the items below that branch.".into());
            if !outline.keys.is_empty() {
                captions.push("Strips show their commonest category or median.".into());
            }
        }
        captions
    }
}
