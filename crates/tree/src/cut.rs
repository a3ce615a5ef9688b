//! Every cut picks the merges that stand; one routine then numbers the clusters.

use cladix_core::{Float, Merge, Merges, Partition};

use crate::{Error, Tree};

/// Heights that are equal on paper may differ by this share after rounding.
const TIED: f64 = 1e-12;

/// Where to cut a tree.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cut {
    /// Into exactly so many clusters, by undoing the last merges, as R's `cutree` does.
    Count(usize),
    /// Items stay together when the highest merge of their subtree is at or below this height.
    AtHeight(f64),
    /// In the widest gap between the heights of consecutive merges.
    LargestGap,
    /// Items stay together unless a merge of their subtree is more than `threshold` standard
    /// deviations above the mean of the merges within `depth` levels, itself included, as in SciPy.
    Inconsistency {
        /// SciPy's `t`.
        threshold: f64,
        /// SciPy uses 2.
        depth: usize,
    },
    /// Into the fewest clusters of at most so many items.
    MaxSize(usize),
    /// From the root down, wherever both parts have at least so many items.
    MinSize(usize),
}

/// The result of a cut.
#[derive(Clone, Debug, PartialEq)]
pub struct Clusters {
    /// The cluster of each item.
    pub partition: Partition,
    /// A height at which a straight line gives these clusters, if there is one.
    pub height: Option<f64>,
    /// Whether a cut by count undid one merge and kept another of the same height, so that other
    /// clusters would have been as right.
    pub splits_ties: bool,
}

impl Cut {
    /// [`Tree::cut`] for a linkage matrix, without building its tree.
    ///
    /// ```
    /// use cladix_tree::{Cut, Tree};
    ///
    /// let merges = Tree::from_newick("((a:1,b:1):2,c:3);")?.merges()?;
    /// assert_eq!(Cut::AtHeight(2.0).of(&merges)?.partition.clusters(), [0, 0, 1]);
    /// # Ok::<(), cladix_tree::Error>(())
    /// ```
    pub fn of(self, merges: &Merges) -> Result<Clusters, Error> {
        Ok(all_of(merges, true, &[self])?.swap_remove(0))
    }
}

impl Tree {
    /// Cuts the tree, in linear time.
    ///
    /// # Errors
    /// The parameter is out of range, or the cut needs heights and the tree has none.
    pub fn cut(&self, cut: Cut) -> Result<Clusters, Error> {
        Ok(self.cuts(&[cut])?.swap_remove(0))
    }

    /// Several cuts, which share their preparation.
    pub fn cuts(&self, cuts: &[Cut]) -> Result<Vec<Clusters>, Error> {
        match self.merges() {
            Ok(merges) => all_of(&merges, true, cuts),
            Err(_) => {
                let levels = self.levels();
                all_of(&self.merges_at(|node| levels[node.index()].min(f64::MAX)), false, cuts)
            }
        }
    }

    /// For each node, the cluster that all its items are in, if they share one.
    pub fn node_clusters(&self, partition: &Partition) -> Vec<Option<usize>> {
        let mut clusters: Vec<_> = partition.clusters().iter().copied().map(Some).collect();
        for node in self.inner_nodes() {
            let shared = self
                .children(node)
                .map(|child| clusters[child.index()])
                .reduce(|a, b| a.filter(|_| a == b));
            clusters.push(shared.flatten());
        }
        clusters
    }
}

/// Without heights, those of the `merges` only give their order.
fn all_of(merges: &Merges, has_heights: bool, cuts: &[Cut]) -> Result<Vec<Clusters>, Error> {
    let items = merges.items();
    let highest = highest_below(merges, merges.heights().collect());
    let one = |&cut: &Cut| {
        let stands = match cut {
            Cut::Count(count) if (1..=items).contains(&count) => {
                (0..items - 1).map(|row| row < items - count).collect()
            }
            Cut::Count(count) => return Err(Error::BadCount { count, items }),
            Cut::MaxSize(0) => {
                return Err(Error::BadParameter("a cluster has at least one item"));
            }
            Cut::MaxSize(most) => merges.iter().map(|merge| merge.size <= most).collect(),
            Cut::MinSize(least) => {
                let size = |node: usize| node.checked_sub(items).map_or(1, |row| merges[row].size);
                merges.iter().map(|merge| size(merge.left).min(size(merge.right)) < least).collect()
            }
            _ if !has_heights => return Err(Error::NoHeights),
            Cut::AtHeight(height) if height >= 0.0 => at_most(&highest, height),
            Cut::AtHeight(_) => {
                return Err(Error::BadParameter("the height of a cut must be 0 or more"));
            }
            Cut::LargestGap => at_most(&highest, below_largest_gap(&highest)),
            Cut::Inconsistency { threshold, depth } if depth > 0 && !threshold.is_nan() => {
                at_most(&highest_below(merges, inconsistency(merges, depth)), threshold)
            }
            Cut::Inconsistency { .. } => {
                return Err(Error::BadParameter(
                    "inconsistency needs a threshold, and a depth of 1 or more",
                ));
            }
        };
        let (partition, stands) = number(merges, stands);
        let of_kind = |kind: bool| {
            highest
                .iter()
                .zip(&stands)
                .filter(move |(_, stands)| **stands == kind)
                .map(|(&height, _)| height)
        };
        let (kept, undone) = (of_kind(true).reduce(f64::max), of_kind(false).reduce(f64::min));
        let height = match (cut, kept.unwrap_or(0.0), undone) {
            (Cut::AtHeight(height), ..) => Some(height),
            (_, kept, Some(undone)) if has_heights && kept < undone => {
                Some(kept.midpoint(undone).min(undone.next_down()))
            }
            _ => None,
        };
        let tied = |row: usize| {
            row > 0
                && row < merges.len()
                && (merges[row].height - merges[row - 1].height).abs() <= TIED * merges[row].height
        };
        Ok(Clusters {
            partition,
            height,
            splits_ties: matches!(cut, Cut::Count(count) if tied(items - count)),
        })
    };
    cuts.iter().map(one).collect()
}

/// The clusters when each merge that `stands` holds all below it, and which merges then stand.
fn number(merges: &Merges, mut stands: Vec<bool>) -> (Partition, Vec<bool>) {
    let items = merges.items();
    let mut tops: Vec<usize> = (0..items + merges.len()).collect();
    for (row, merge) in merges.iter().enumerate().rev() {
        let top = tops[items + row];
        stands[row] |= top != items + row;
        if stands[row] {
            (tops[merge.left], tops[merge.right]) = (top, top);
        }
    }
    (Partition::from_numbers(tops[..items].iter().copied()), stands)
}

fn at_most(values: &[f64], limit: f64) -> Vec<bool> {
    values.iter().map(|&value| value <= limit).collect()
}

/// The rows that make a merge's children.
fn rows_below(merge: &Merge, items: usize) -> impl Iterator<Item = usize> {
    [merge.left, merge.right].into_iter().filter_map(move |node| node.checked_sub(items))
}

/// For each merge, the largest of `values` in its subtree.
fn highest_below(merges: &Merges, mut values: Vec<f64>) -> Vec<f64> {
    for (row, merge) in merges.iter().enumerate() {
        values[row] = rows_below(merge, merges.items())
            .map(|below| values[below])
            .fold(values[row], f64::max);
    }
    values
}

fn below_largest_gap(heights: &[f64]) -> f64 {
    let mut heights = heights.to_vec();
    heights.sort_by(f64::total_cmp);
    let widest = heights.windows(2).max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])));
    widest.map_or(f64::INFINITY, |gap| gap[0])
}

fn inconsistency(merges: &Merges, depth: usize) -> Vec<f64> {
    let factor = merges.heights().fold(0.0, f64::max).factor_towards(0);
    let (mut stack, mut drops) = (Vec::new(), Vec::new());
    let coefficient = |top: usize| {
        drops.clear();
        stack.push((top, 1));
        while let Some((row, level)) = stack.pop() {
            drops.push((merges[top].height - merges[row].height) * factor);
            stack.extend(
                rows_below(&merges[row], merges.items())
                    .filter(|_| level < depth)
                    .map(|below| (below, level + 1)),
            );
        }
        let mean = drops.iter().sum::<f64>() / drops.len() as f64;
        let variance =
            drops.iter().map(|drop| (drop - mean).powi(2)).sum::<f64>() / (drops.len() - 1) as f64;
        if variance > 0.0 { mean / variance.sqrt() } else { 0.0 }
    };
    (0..merges.len()).map(coefficient).collect()
}
