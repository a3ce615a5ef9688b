//! The colours of two trees, and the lines between them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use cladix_core::Partition;
use cladix_tree::NodeId;

use super::dendrogram::DendrogramGeometry;
use super::side::ClusterStrip;
use crate::error::check_count;
use crate::range::bins;
use crate::{
    BranchText, Colour, Dendrogram, Error, Inversions, Orientation, Palette, Point, Style,
    Tanglegram,
};

/// The colours that shared subtrees take in turn. The later ones of a palette are too near to black.
const SUBTREE_COLOURS: usize = 9;
/// A shared subtree with less than one in this many of the items is too thin to show a colour.
const COLOURED_ONE_IN: usize = 150;
/// Lines beyond which more would only blacken the figure.
const MOST_LINKS: usize = 1500;
/// The straight pieces of a line that is not level.
const PIECES: usize = 24;

/// What a [`Tanglegram`] shows. Each pair is for the left tree and then the right.
#[derive(Clone, Debug)]
pub struct TanglegramGeometry<'a> {
    /// The trees, whose leaves face each other.
    pub halves: [DendrogramGeometry<'a>; 2],
    /// What is written above each.
    pub titles: [&'a str; 2],
    /// The nodes of each whose clades the other lacks.
    pub unshared: [Vec<NodeId>; 2],
    /// The colour of the line of each item.
    pub colours: Vec<Colour>,
    /// Sentences on how to read the figure.
    pub captions: Vec<String>,
}

/// The line of one item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Connection {
    /// The item.
    pub item: usize,
    /// Its slot on the left and on the right.
    pub slots: [usize; 2],
    /// Its colour.
    pub colour: Colour,
}

impl<'a> Tanglegram<'a> {
    /// Colours the trees and the lines, in linear time.
    ///
    /// # Errors
    /// The clusters or an annotation are of other items.
    pub fn geometry(&self, style: &Style) -> Result<TanglegramGeometry<'a>, Error> {
        let shared = self.trees.shared();
        let mut halves = [self.half(0, style)?, self.half(1, style)?];
        for (half, clades) in halves.iter_mut().zip(&shared.clades) {
            grey_unshared(half, clades);
        }
        let palette = &style.palettes.clusters;
        let subtrees = large_enough(&shared.subtrees);
        let (groups, colours) = match self.clusters {
            Some(clusters) => (&clusters[0], colour_clusters(&mut halves, clusters, palette)?),
            None => (&subtrees, colour_subtrees(&mut halves, &subtrees, palette)),
        };
        let colour = |group: Option<usize>| group.map_or(Colour::GUIDE, |group| colours[group]);
        let unshared = |clades: Vec<bool>| {
            (0..clades.len()).filter(|&node| !clades[node]).map(NodeId::new).collect()
        };
        let colours = groups.iter().map(colour).collect();
        let mut geometry = TanglegramGeometry {
            titles: self.titles,
            unshared: shared.clades.map(unshared),
            captions: Vec::new(),
            colours,
            halves,
        };
        geometry.captions = self.captions(&geometry, subtrees.count(), shared.subtrees.count());
        Ok(geometry)
    }

    fn half(&self, side: usize, style: &Style) -> Result<DendrogramGeometry<'a>, Error> {
        let dendrogram = Dendrogram {
            orientation: [Orientation::Left, Orientation::Right][side],
            colour_by: self.colour_by,
            strips: self.strips,
            branch_text: BranchText::None,
            labels: self.labels,
            axis_title: self.axis_titles[side],
            inversions: Inversions::Raise,
            ..Dendrogram::new(&self.trees.trees()[side])
        };
        dendrogram.geometry(style)
    }

    fn captions(
        &self,
        geometry: &TanglegramGeometry,
        coloured: usize,
        subtrees: usize,
    ) -> Vec<String> {
        let mut captions = Vec::from_iter(self.caption.map(String::from));
        if self.clusters.is_some() {
            captions.push("A line has the colour of its item's cluster on the left.".into());
        } else {
            captions.extend(geometry.key_to_subtrees(coloured, subtrees));
        }
        captions.extend(geometry.halves.iter().flat_map(|half| half.captions.clone()));
        captions.dedup();
        captions
    }
}

impl TanglegramGeometry<'_> {
    /// The lines to draw, with the grey ones first. Of over 1,500 they are an even sample.
    pub fn connections(&self) -> Vec<Connection> {
        let [left, right] = &self.halves;
        let mut right_slots = vec![0; self.colours.len()];
        for (slot, &item) in right.leaves.order.iter().enumerate() {
            right_slots[item] = slot;
        }
        let connection = |slot: usize| {
            let item = left.leaves.order[slot];
            Connection { item, slots: [slot, right_slots[item]], colour: self.colours[item] }
        };
        let sample = bins(0..self.colours.len(), MOST_LINKS);
        let mut connections: Vec<_> = sample.iter().map(|bin| connection(bin.start)).collect();
        connections.sort_by_key(|connection| connection.colour != Colour::GUIDE);
        connections
    }

    /// What the colours of branches mean, if so many of the shared `subtrees` are `coloured`.
    fn key_to_subtrees(&self, coloured: usize, subtrees: usize) -> Vec<String> {
        let mut key = Vec::new();
        if coloured == subtrees && coloured > 0 {
            key.push("Colours mark the subtrees that both trees have.".into());
        } else if coloured > 0 {
            let least = least_coloured(self.colours.len());
            key.push(format!(
                "Colours mark the subtrees of {least} or more items that both trees have."
            ));
        }
        if self.halves[0].skeleton.colours.contains(&Colour::BRANCH) {
            let which = if coloured > 0 { "Any other clade" } else { "A clade" };
            key.push(format!("{which} that both have is black."));
        }
        if self.unshared.iter().any(|nodes| !nodes.is_empty()) {
            key.push("A grey clade is in one tree only.".into());
        }
        key
    }
}

impl Connection {
    /// Points on its curve, which leaves and arrives level. Each is a share of the way across, and a
    /// slot.
    pub fn curve(&self) -> impl Iterator<Item = Point> + use<> {
        let [from, to] = self.slots.map(|slot| slot as f64);
        let pieces = if from == to { 1 } else { PIECES };
        (0..=pieces).map(move |piece| {
            let across = piece as f64 / pieces as f64;
            [across, from + (to - from) * across * across * (3.0 - 2.0 * across)]
        })
    }
}

/// A leaf has the colour of its parent, since it would otherwise stand out for being in both trees.
fn grey_unshared(half: &mut DendrogramGeometry, is_shared: &[bool]) {
    let skeleton = &mut half.skeleton;
    for node in skeleton.tree.nodes() {
        let clade = skeleton.tree.parent(node).filter(|_| skeleton.tree.is_leaf(node));
        if !is_shared[clade.unwrap_or(node).index()] {
            skeleton.colours[node.index()] = Colour::MUTED;
        }
    }
}

fn least_coloured(items: usize) -> usize {
    items.div_ceil(COLOURED_ONE_IN)
}

/// Those of the `subtrees` that are to be coloured.
fn large_enough(subtrees: &Partition) -> Partition {
    let least = least_coloured(subtrees.items());
    let is_large = |&subtree: &usize| subtrees.sizes()[subtree] >= least;
    Partition::from_optional_keys(subtrees.iter().map(|subtree| subtree.filter(is_large)))
}

/// Gives the subtrees the colours in turn, passing over that of a neighbour in either tree.
fn colour_subtrees(
    halves: &mut [DendrogramGeometry; 2],
    subtrees: &Partition,
    palette: &Palette,
) -> Vec<Colour> {
    let orders = halves.each_ref().map(|half| {
        let mut order: Vec<_> =
            half.leaves.order.iter().filter_map(|&item| subtrees.cluster_of(item)).collect();
        order.dedup();
        order
    });
    let mut neighbours = vec![Vec::new(); subtrees.count()];
    for &[above, below] in orders.iter().flat_map(|order| order.array_windows()) {
        neighbours[above].push(below);
        neighbours[below].push(above);
    }
    let choices = palette.colours(SUBTREE_COLOURS);
    let mut colours = vec![Colour::WHITE; subtrees.count()];
    let mut turn = 0;
    for &subtree in &orders[0] {
        let choice = |turn: usize| choices[turn % choices.len()];
        let is_free =
            |&turn: &usize| neighbours[subtree].iter().all(|&n| colours[n] != choice(turn));
        turn = (turn..turn + choices.len()).find(is_free).unwrap_or(turn);
        colours[subtree] = choice(turn);
        turn += 1;
    }
    for half in halves {
        let node_subtrees = half.skeleton.tree.node_clusters(subtrees);
        half.skeleton.colour(&node_subtrees, &colours);
    }
    colours
}

/// Gives each tree the strip and the colours of its clusters, and returns those on the left.
fn colour_clusters(
    halves: &mut [DendrogramGeometry; 2],
    clusters: &[Partition; 2],
    palette: &Palette,
) -> Result<Vec<Colour>, Error> {
    let [left, right] = clusters;
    for partition in clusters {
        check_count("items in the clusters", halves[0].leaves.order.len(), partition.items())?;
    }
    let mut left_colours = palette.colours(left.count() + right.count());
    let mut spares = left_colours.split_off(left.count()).into_iter();
    let colour = |partner: Option<usize>| match partner {
        Some(partner) => left_colours[partner],
        None => spares.next().expect("there is one for each"),
    };
    let right_colours = partners(left, right).into_iter().map(colour).collect();
    let colours = [left_colours.clone(), right_colours];
    for (side, (half, colours)) in halves.iter_mut().zip(colours).enumerate() {
        half.skeleton.colours.fill(Colour::BRANCH);
        half.skeleton.colour_clusters(&clusters[side], &colours);
        let mut strip = ClusterStrip::new(&clusters[side], colours);
        strip.legend.title = ["Left cluster", "Right cluster"][side].into();
        // One legend alone would seem to be of both trees.
        strip.is_explained = clusters.iter().any(|partition| partition.unassigned() > 0);
        half.leaves.clusters = Some(strip);
    }
    Ok(left_colours)
}

/// For each cluster on the `right`, its counterpart on the `left`, from the largest overlap down.
fn partners(left: &Partition, right: &Partition) -> Vec<Option<usize>> {
    let mut overlaps = BTreeMap::new();
    for pair in left.iter().zip(right.iter()).filter_map(|(ours, theirs)| ours.zip(theirs)) {
        *overlaps.entry(pair).or_insert(0usize) += 1;
    }
    let mut overlaps = Vec::from_iter(overlaps);
    overlaps.sort_by_key(|&(_, items)| Reverse(items));
    let mut partners = vec![None; right.count()];
    let mut is_taken = vec![false; left.count()];
    for ((on_left, on_right), _) in overlaps {
        if !is_taken[on_left] && partners[on_right].is_none() {
            is_taken[on_left] = true;
            partners[on_right] = Some(on_left);
        }
    }
    partners
}
