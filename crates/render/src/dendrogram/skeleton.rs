//! Where the nodes of a tree go, as plain numbers.

use cladix_tree::{NodeId, Tree};

use crate::layout::{extent, multiples, share, widened};
use crate::{Colour, Point};

/// The geometry of a tree, in the units of its data.
#[derive(Clone, Debug, PartialEq)]
pub struct Skeleton {
    /// The items from first to last.
    pub order: Vec<usize>,
    /// For each node, its height; or in a tree without heights, its distance from the root; or in one
    /// without branch lengths, the steps to its farthest leaf.
    pub levels: Vec<f64>,
    /// The level at the leaves' edge of the plot, and that at the root's edge.
    pub edges: [f64; 2],
    /// What the levels measure, unless they only count steps.
    pub measure: Option<&'static str>,
}

/// A straight piece of a tree. Its ends are a place along the leaves and a level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    /// Its colour.
    pub colour: Colour,
    /// Its ends, which differ in one coordinate only.
    pub ends: [Point; 2],
}

impl Skeleton {
    /// The geometry of `tree`, in linear time.
    pub fn of(tree: &Tree) -> Self {
        let (order, root) = (tree.layout().order, tree.root());
        let heights: Option<Vec<_>> = tree.nodes().map(|node| tree.height(node)).collect();
        let measured = tree.nodes().any(|node| node != root && tree.length(node).is_some());
        let (levels, measure) = match heights {
            Some(heights) => (heights, Some("Height")),
            None if measured => (depths(tree), Some("Distance from the root")),
            None => (tree.levels(), None),
        };
        let [low, high] = extent(levels.iter().copied());
        let high = if high - low > 1e-300 { high } else { low + 1.0 };
        let edges = if tree.height(root).is_none() && measured { [high, low] } else { [low, high] };
        Self { order, levels, edges, measure }
    }

    /// The place of each node along the leaves, given the place of each slot: an inner node is half
    /// way between its first and last child.
    pub fn places(&self, tree: &Tree, slot_place: impl Fn(usize) -> f64) -> Vec<f64> {
        let mut places = vec![0.0; self.levels.len()];
        self.order.iter().enumerate().for_each(|(slot, &item)| places[item] = slot_place(slot));
        for node in tree.inner_nodes() {
            let [first, last] = reach(tree, node, &places);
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
        multiples(widened(extent(self.edges)), parts.max(1), false)
    }

    /// The bar across the children of each inner node and the stem above each node, in the `colour`
    /// of that node if it has one. With a `grain` along the leaves and one in levels, ends are rounded to it and
    /// strokes that then overlap are joined, so that their number follows the plot and not the tree.
    pub fn strokes(
        &self,
        tree: &Tree,
        places: &[f64],
        colour: impl Fn(NodeId) -> Option<Colour>,
        grain: Option<Point>,
    ) -> Vec<Stroke> {
        let strokes = tree.inner_nodes().flat_map(|node| {
            let (level, colour) = (self.levels[node.index()], &colour);
            let stem = move |child: NodeId| {
                let ends =
                    [self.levels[child.index()], level].map(|end| [places[child.index()], end]);
                Some(Stroke { colour: colour(child)?, ends })
            };
            let ends = reach(tree, node, places).map(|place| [place, level]);
            tree.children(node)
                .filter_map(stem)
                .chain(colour(node).map(|colour| Stroke { colour, ends }))
        });
        let mut strokes = match grain {
            Some(grain) => joined(strokes, grain),
            None => strokes.collect(),
        };
        strokes.sort_by_key(|stroke| stroke.colour);
        strokes
    }
}

/// The places of the first and the last child.
fn reach(tree: &Tree, node: NodeId, places: &[f64]) -> [f64; 2] {
    extent(tree.children(node).map(|child| places[child.index()]))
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
    // A run is its colour, direction and grid line, and then its first and last step on that line.
    let run = |Stroke { colour, ends }: Stroke| {
        let [a, b] = ends.map(|end| [0, 1].map(|axis| (end[axis] / grain[axis]).round() as i32));
        let axis = usize::from(a[0] == b[0]);
        ((colour, axis as u8, a[1 - axis]), a[axis].min(b[axis]), a[axis].max(b[axis]))
    };
    let mut runs: Vec<_> = strokes.map(run).collect();
    runs.sort_unstable();
    runs.dedup_by(|next, kept| {
        let touches = next.0 == kept.0 && next.1 <= kept.2 + 1;
        kept.2 = if touches { kept.2.max(next.2) } else { kept.2 };
        touches
    });
    let stroke = |((colour, axis, line), first, last): ((Colour, u8, i32), i32, i32)| {
        let ends = [first, last].map(|step| if axis == 0 { [step, line] } else { [line, step] });
        Stroke { colour, ends: ends.map(|end| [0, 1].map(|at| f64::from(end[at]) * grain[at])) }
    };
    runs.into_iter().map(stroke).collect()
}
