//! Where the nodes of a tree go, as plain numbers.

use std::borrow::Cow;

use cladix_core::Partition;
use cladix_tree::{NodeId, Tree};

use crate::range::{extent, share, ticks};
use crate::{Colour, Point};

/// The branches of a tree, in the units of its data.
#[derive(Clone, Debug)]
pub struct Skeleton<'a> {
    /// The tree that is drawn.
    pub tree: Cow<'a, Tree>,
    /// The item in each slot.
    pub order: Vec<usize>,
    /// For each node, its height; or in a tree without heights, its distance from the root; or in one
    /// without branch lengths, the steps to its farthest leaf.
    pub levels: Vec<f64>,
    /// The level at the leaves' edge of the plot, and that at the root's edge.
    pub edges: [f64; 2],
    /// What the levels measure, unless they only count steps.
    pub measure: Option<&'static str>,
    /// For each node, the colour of its bar and of the stem above it.
    pub colours: Vec<Colour>,
    /// Whether the root only holds separate trees together, so that no line leads to it.
    pub is_forest: bool,
    /// The merges whose levels are not their own heights, but those of higher merges below them.
    pub raised: Vec<NodeId>,
}

/// A straight piece of a tree. Its ends are a place along the leaves and a level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    /// Its colour.
    pub colour: Colour,
    /// Its ends, which differ in one coordinate only.
    pub ends: [Point; 2],
}

impl<'a> Skeleton<'a> {
    /// The branches of `tree`, all in the colour of no cluster.
    pub(super) fn of(tree: Cow<'a, Tree>) -> Self {
        let root = tree.root();
        let heights: Option<Vec<_>> = tree.nodes().map(|node| tree.height(node)).collect();
        let has_lengths = tree.nodes().any(|node| node != root && tree.length(node).is_some());
        let (levels, measure) = match heights {
            Some(heights) => (heights, Some("Height")),
            None if has_lengths => (depths(&tree), Some("Distance from the root")),
            None => (tree.levels(), None),
        };
        let [low, high] = extent(levels.iter().copied());
        let high = if high - low > 1e-300 { high } else { low + 1.0 };
        let counts_from_root = tree.height(root).is_none() && has_lengths;
        Self {
            order: tree.layout().order,
            edges: if counts_from_root { [high, low] } else { [low, high] },
            colours: vec![Colour::BRANCH; levels.len()],
            is_forest: false,
            raised: Vec::new(),
            levels,
            measure,
            tree,
        }
    }

    /// What its dots mean, if any merge is raised.
    pub(super) fn caption(&self) -> Option<String> {
        let caption =
            "A dot marks a merge that is lower than one below it, and is raised to that height.";
        (!self.raised.is_empty()).then(|| caption.into())
    }

    /// The branches of `top`, whose nodes have their `origins` here, in the same colours and as far raised.
    pub(super) fn top(&self, top: Tree, origins: &[NodeId]) -> Self {
        let mut skeleton = Self::of(Cow::Owned(top));
        skeleton.colours = origins.iter().map(|origin| self.colours[origin.index()]).collect();
        for node in skeleton.tree.inner_nodes() {
            let origin = origins[node.index()];
            if self.raised.binary_search(&origin).is_ok() {
                skeleton.levels[node.index()] = self.levels[origin.index()];
                skeleton.edges[1] = skeleton.edges[1].max(self.levels[origin.index()]);
                skeleton.raised.push(node);
            }
        }
        skeleton
    }

    /// Gives each node that lies within a cluster the colour of that cluster.
    pub(super) fn colour(&mut self, node_clusters: &[Option<usize>], cluster_colours: &[Colour]) {
        for (colour, cluster) in self.colours.iter_mut().zip(node_clusters) {
            if let Some(cluster) = cluster {
                *colour = cluster_colours[*cluster];
            }
        }
    }

    /// The same for the clusters of a `partition`, with grey for nodes of unassigned items alone.
    pub(super) fn colour_clusters(&mut self, partition: &Partition, cluster_colours: &[Colour]) {
        self.colour(&self.tree.node_clusters(partition), cluster_colours);
        if partition.unassigned() > 0 {
            let left_out = partition.iter().map(|cluster| cluster.is_none().then_some(()));
            let left_out = Partition::from_optional_keys(left_out);
            self.colour(&self.tree.node_clusters(&left_out), &[Colour::MUTED]);
        }
    }

    /// Lifts each merge that is lower than one below it to that one's level.
    pub(super) fn raise_inversions(&mut self) {
        if self.tree.height(self.tree.root()).is_some() {
            let levels = self.tree.levels();
            let is_raised = |node: &NodeId| levels[node.index()] > self.levels[node.index()];
            self.raised = self.tree.inner_nodes().filter(is_raised).collect();
            self.levels = levels;
        }
    }

    /// The place of each node along the leaves, given the place of each slot: an inner node is half
    /// way between its first and last child.
    pub fn places(&self, slot_place: impl Fn(usize) -> f64) -> Vec<f64> {
        let mut places = vec![0.0; self.levels.len()];
        for (slot, &item) in self.order.iter().enumerate() {
            places[item] = slot_place(slot);
        }
        for node in self.tree.inner_nodes() {
            let [first, last] = self.reach(node, &places);
            places[node.index()] = first.midpoint(last);
        }
        places
    }

    /// How far a `level` is from the leaves' edge (0) to the root's (1).
    pub fn rise(&self, level: f64) -> f64 {
        share(level, self.edges)
    }

    /// Round levels that divide the axis into at most so many `parts`, and their labels.
    pub fn ticks(&self, parts: usize) -> Vec<(f64, String)> {
        ticks(extent(self.edges), parts)
    }

    /// The bar across the children of each `wanted` node and the stem above it, sorted by colour, in
    /// O(n log n) time.
    ///
    /// With a `grain` along the leaves and one in levels, ends are rounded to it and strokes that then
    /// overlap are joined, so that their number follows the plot and not the tree.
    pub fn strokes(
        &self,
        places: &[f64],
        wanted: impl Fn(NodeId) -> bool,
        grain: Option<Point>,
    ) -> Vec<Stroke> {
        let is_drawn = |&node: &NodeId| !self.is_forest || node != self.tree.root();
        let drawn = self.tree.inner_nodes().filter(is_drawn);
        let all = drawn.flat_map(|node| self.strokes_at(node, places, &wanted));
        let mut strokes = match grain {
            Some(grain) => joined(all, grain),
            None => all.collect(),
        };
        strokes.sort_by_key(|stroke| stroke.colour);
        strokes
    }

    /// The line from the tip of an `item` to the leaves' edge, where its label is, if it ends early.
    pub fn leader(&self, item: usize, places: &[f64]) -> Option<Stroke> {
        let ends = [self.levels[item], self.edges[0]].map(|level| [places[item], level]);
        (self.rise(self.levels[item]) > 1e-9).then_some(Stroke { colour: Colour::GUIDE, ends })
    }

    /// The [`leader`](Self::leader) of every item that has one.
    pub fn leaders(&self, places: &[f64]) -> Vec<Stroke> {
        self.order.iter().filter_map(|&item| self.leader(item, places)).collect()
    }

    /// The stems of the children of `node`, and its bar.
    fn strokes_at(
        &self,
        node: NodeId,
        places: &[f64],
        wanted: &impl Fn(NodeId) -> bool,
    ) -> impl Iterator<Item = Stroke> {
        let level = self.levels[node.index()];
        let stem = move |child: NodeId| Stroke {
            colour: self.colours[child.index()],
            ends: [self.levels[child.index()], level].map(|end| [places[child.index()], end]),
        };
        let bar = wanted(node).then(|| Stroke {
            colour: self.colours[node.index()],
            ends: self.reach(node, places).map(|place| [place, level]),
        });
        self.tree.children(node).filter(|&child| wanted(child)).map(stem).chain(bar)
    }

    /// The places of the first and the last child.
    fn reach(&self, node: NodeId, places: &[f64]) -> [f64; 2] {
        extent(self.tree.children(node).map(|child| places[child.index()]))
    }
}

fn depths(tree: &Tree) -> Vec<f64> {
    let mut depths = vec![0.0; tree.nodes().len()];
    for node in tree.inner_nodes().rev() {
        for child in tree.children(node) {
            let depth: f64 = depths[node.index()] + tree.length(child).unwrap_or(0.0);
            depths[child.index()] = depth.clamp(f64::MIN, f64::MAX);
        }
    }
    depths
}

fn joined(strokes: impl Iterator<Item = Stroke>, grain: Point) -> Vec<Stroke> {
    let mut runs: Vec<_> = strokes.map(|stroke| Run::of(stroke, grain)).collect();
    runs.sort_unstable();
    runs.dedup_by(|next, kept| {
        let touches = next.line == kept.line && next.first <= kept.last + 1;
        if touches {
            kept.last = kept.last.max(next.last);
        }
        touches
    });
    runs.into_iter().map(|run| run.stroke(grain)).collect()
}

/// A stroke on a grid, from its first step along a line to its last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Run {
    line: GridLine,
    first: i32,
    last: i32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct GridLine {
    colour: Colour,
    is_stem: bool,
    /// The place of a stem, or the level of a bar.
    at: i32,
}

impl Run {
    fn of(Stroke { colour, ends }: Stroke, grain: Point) -> Self {
        let [a, b] = ends.map(|end| [0, 1].map(|axis| (end[axis] / grain[axis]).round() as i32));
        let is_stem = a[0] == b[0];
        let axis = usize::from(is_stem);
        Self {
            line: GridLine { colour, is_stem, at: a[1 - axis] },
            first: a[axis].min(b[axis]),
            last: a[axis].max(b[axis]),
        }
    }

    fn stroke(self, grain: Point) -> Stroke {
        let GridLine { colour, is_stem, at } = self.line;
        let end = |step: i32| {
            let steps = if is_stem { [at, step] } else { [step, at] };
            [0, 1].map(|axis| f64::from(steps[axis]) * grain[axis])
        };
        Stroke { colour, ends: [self.first, self.last].map(end) }
    }
}
