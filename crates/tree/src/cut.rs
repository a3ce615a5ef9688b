//! A cut picks the merges that stand, and one routine then numbers the clusters. The cuts that may
//! leave items unassigned have modules of their own.

use std::borrow::Cow;

use cladix_core::{Merge, Merges, Partition};

use crate::basis::{exceeds, reaches};
use crate::{Basis, Dynamic, Error, Misuse, Stable, Tree, inconsistencies};

/// Heights that are equal on paper may differ by this share after rounding.
pub(crate) const TIED: f64 = 1e-12;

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
    /// Into the most lasting clusters, as in HDBSCAN. Other items are unassigned.
    Stable(Stable),
    /// Into the branches that are tight and stand clear, each at its own height. Items far from all
    /// are unassigned. It needs distances: see [`Cutter::cut_with`].
    Dynamic(Dynamic),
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

impl From<Partition> for Clusters {
    /// Clusters that no straight line gives.
    fn from(partition: Partition) -> Self {
        Self { partition, height: None, splits_ties: false }
    }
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
        Cutter::new(Cow::Borrowed(merges), true).cut(self)
    }

    /// Refuses parameters that suit no tree of so many `items`, before one is built.
    pub fn check(self, items: usize) -> Result<(), Error> {
        let misuse = match self {
            Self::Count(count) if !(1..=items).contains(&count) => {
                return Err(Error::BadCount { count, items });
            }
            Self::Stable(stable) => return stable.check(),
            Self::Dynamic(dynamic) => return dynamic.check(),
            Self::MaxSize(0) => Misuse::ClusterSize,
            Self::AtHeight(height) if height < 0.0 || height.is_nan() => Misuse::CutHeight,
            Self::Inconsistency { threshold, depth } if depth == 0 || threshold.is_nan() => {
                Misuse::Inconsistency
            }
            _ => return Ok(()),
        };
        Err(Error::BadParameter(misuse))
    }

    /// The fewest items in a cluster, if this cut leaves unassigned what does not make one.
    pub fn least_size(self) -> Option<usize> {
        match self {
            Self::Stable(Stable { min_size, .. }) | Self::Dynamic(Dynamic { min_size, .. }) => {
                Some(min_size)
            }
            _ => None,
        }
    }

    /// Whether this cut may leave items unassigned.
    pub fn may_leave_out(self) -> bool {
        self.least_size().is_some()
    }
}

impl Tree {
    /// Cuts the tree, in linear time.
    ///
    /// ```
    /// use cladix_tree::{Cut, Tree};
    ///
    /// let clusters = Tree::from_newick("((a:1,b:1):2,c:3);")?.cut(Cut::Count(2))?;
    /// assert_eq!(clusters.partition.clusters(), [0, 0, 1]);
    /// assert_eq!(clusters.height, Some(2.0));
    /// # Ok::<(), cladix_tree::Error>(())
    /// ```
    ///
    /// # Errors
    /// The parameter is out of range, or the cut needs distances, or heights that the tree lacks.
    pub fn cut(&self, cut: Cut) -> Result<Clusters, Error> {
        self.cutter().cut(cut)
    }

    /// Several cuts, which share their preparation.
    pub fn cuts(&self, cuts: &[Cut]) -> Result<Vec<Clusters>, Error> {
        let cutter = self.cutter();
        cuts.iter().map(|&cut| cutter.cut(cut)).collect()
    }

    /// What all cuts of this tree share, for making them one at a time.
    pub fn cutter(&self) -> Cutter<'static> {
        match self.merges() {
            Ok(merges) => Cutter::new(Cow::Owned(merges), true),
            Err(_) => {
                let levels = self.levels();
                let merges = self.merges_at(|node| levels[node.index()].min(f64::MAX));
                Cutter::new(Cow::Owned(merges), false)
            }
        }
    }

    /// For each node, the cluster that all its items are in, if they share one.
    pub fn node_clusters(&self, partition: &Partition) -> Vec<Option<usize>> {
        let mut clusters: Vec<_> = partition.iter().collect();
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

/// A tree made ready for many cuts, by [`Tree::cutter`].
#[derive(Clone, Debug, PartialEq)]
pub struct Cutter<'a> {
    merges: Cow<'a, Merges>,
    has_heights: bool,
    /// For each merge, the greatest height in its subtree.
    highest: Vec<f64>,
}

impl<'a> Cutter<'a> {
    fn new(merges: Cow<'a, Merges>, has_heights: bool) -> Self {
        let highest = highest_below(&merges, merges.heights().collect());
        Self { merges, has_heights, highest }
    }

    /// The merges that a cut by count undoes from the last. If the tree has no heights, theirs only
    /// give that order.
    pub fn merges(&self) -> &Merges {
        &self.merges
    }

    /// [`Tree::cut`].
    pub fn cut(&self, cut: Cut) -> Result<Clusters, Error> {
        self.cut_with(cut, &Basis::default())
    }

    /// [`Tree::cut`] with the items' weights or distances.
    ///
    /// # Errors
    /// As for [`Tree::cut`]; or `basis` is about other items, has an invalid distance or asks to stop.
    pub fn cut_with(&self, cut: Cut, basis: &Basis) -> Result<Clusters, Error> {
        let Self { merges, highest, .. } = self;
        let items = merges.items();
        cut.check(items)?;
        basis.check(items)?;
        let stands = match cut {
            Cut::Count(count) => (0..items - 1).map(|row| row < items - count).collect(),
            Cut::MaxSize(most) => {
                basis.sizes(merges)[items..].iter().map(|&size| !exceeds(size, most)).collect()
            }
            Cut::MinSize(least) => {
                let sizes = basis.sizes(merges);
                let smaller = |merge: &Merge| sizes[merge.left].min(sizes[merge.right]);
                merges.iter().map(|merge| !reaches(smaller(merge), least)).collect()
            }
            _ if !self.has_heights => return Err(Error::NoHeights),
            Cut::AtHeight(height) => at_most(highest, height),
            Cut::LargestGap => at_most(highest, below_largest_gap(highest)),
            Cut::Inconsistency { threshold, depth } => {
                let rows = inconsistencies(merges, depth);
                let coefficients = rows.iter().map(|row| row.coefficient).collect();
                at_most(&highest_below(merges, coefficients), threshold)
            }
            Cut::Stable(stable) => return Ok(stable.condense(merges, basis)?.partition.into()),
            Cut::Dynamic(dynamic) => return Ok(dynamic.cut(merges, highest, basis)?.into()),
        };
        let (partition, stands) = number(merges, stands);
        let height = match cut {
            Cut::AtHeight(height) => Some(height),
            _ => self.straight_line(&stands),
        };
        let splits_ties = matches!(cut, Cut::Count(count) if self.splits_ties(count));
        Ok(Clusters { partition, height, splits_ties })
    }

    /// A height above every merge that `stands` and below every other, if there is one.
    fn straight_line(&self, stands: &[bool]) -> Option<f64> {
        let heights = |standing: bool| {
            let merges = self.highest.iter().zip(stands);
            merges.filter(move |(_, stands)| **stands == standing).map(|(&height, _)| height)
        };
        let kept = heights(true).reduce(f64::max).unwrap_or(0.0);
        let undone = heights(false).reduce(f64::min)?;
        (self.has_heights && kept < undone).then(|| kept.midpoint(undone).min(undone.next_down()))
    }

    /// Whether the last merge kept for so many clusters is as high as the first one undone.
    fn splits_ties(&self, count: usize) -> bool {
        let (kept, undone) = self.merges.split_at(self.merges.items() - count);
        let (Some(kept), Some(undone)) = (kept.last(), undone.first()) else { return false };
        (undone.height - kept.height).abs() <= TIED * undone.height
    }
}

/// The clusters when each merge that `stands` holds all below it, and which merges then stand.
fn number(merges: &Merges, mut stands: Vec<bool>) -> (Partition, Vec<bool>) {
    let items = merges.items();
    let mut tops: Vec<usize> = (0..items + merges.len()).collect();
    for (row, merge) in merges.iter().enumerate().rev() {
        let top = tops[items + row];
        stands[row] |= top != items + row;
        if stands[row] {
            tops[merge.left] = top;
            tops[merge.right] = top;
        }
    }
    (Partition::from_numbers(tops[..items].iter().copied()), stands)
}

fn at_most(values: &[f64], limit: f64) -> Vec<bool> {
    values.iter().map(|&value| value <= limit).collect()
}

/// The rows that make a merge's children.
pub(crate) fn rows_below(merge: &Merge, items: usize) -> impl Iterator<Item = usize> {
    [merge.left, merge.right].into_iter().filter_map(move |node| node.checked_sub(items))
}

/// For each merge, the largest of `values` in its subtree.
///
/// # Panics
/// There are fewer values than merges.
pub fn highest_below(merges: &Merges, mut values: Vec<f64>) -> Vec<f64> {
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
