//! The hybrid dynamic tree cut (Langfelder, Zhang and Horvath 2008).
//!
//! From the leaves up, a branch becomes a cluster if it is large enough, its core is tight, and it
//! stands clear of what it joins. Any other branch is taken in by its neighbour. Items that hang
//! between clusters then go to the nearest of those on their own branch, by mean distance.

mod branches;
mod strays;

use cladix_core::{Merges, Partition};

use crate::{Basis, Error, Misuse};

/// For each depth of split, the widest core as a share of the range of heights.
const WIDEST_CORES: [f64; 5] = [0.64, 0.73, 0.82, 0.91, 0.95];
/// The least gap, as a share of what the widest core leaves of that range.
const GAP_SHARE: f64 = 0.75;
/// The range of heights starts above this share of the merges.
const LOWEST_MERGES: f64 = 0.05;
/// It ends this share of the way from there to the root.
const RANGE_SHARE: f64 = 0.99;

/// The settings of the dynamic cut. All others are as in R's `cutreeDynamic` by default.
///
/// It takes linear memory, and at most one pass over the distances.
///
/// ```
/// use cladix_core::Condensed;
/// use cladix_tree::{Basis, Cut, Dynamic, Tree};
///
/// let tree = Tree::from_newick("((((a:1,b:1):1,c:2):6,(d:1,e:1):7):2,far:10);")?;
/// let distances = Condensed::of(&tree.cophenetic()?)?;
/// let basis = Basis { distances: Some(&distances), ..Basis::default() };
/// let clusters = tree.cutter().cut_with(Cut::Dynamic(Dynamic::new(2)), &basis)?;
/// assert_eq!(clusters.partition.describe(), "2 clusters, of 3 and 2 items; 1 unassigned");
/// # Ok::<(), cladix_tree::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dynamic {
    /// The fewest items in a cluster: 2 or more.
    pub min_size: usize,
    /// From 0 to 4. The higher, the more and smaller the clusters.
    pub deep_split: u8,
}

impl Dynamic {
    /// Clusters of at least `min_size` items, at a depth of split of 1.
    pub fn new(min_size: usize) -> Self {
        Self { min_size, deep_split: 1 }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let misuse = match *self {
            Self { min_size: ..2, .. } => Misuse::LeastSize,
            _ if usize::from(self.deep_split) < WIDEST_CORES.len() => return Ok(()),
            _ => Misuse::DeepSplit,
        };
        Err(Error::BadParameter(misuse))
    }

    /// `heights` has one for each merge, and none below that of a part.
    pub(crate) fn cut(
        &self,
        merges: &Merges,
        heights: &[f64],
        basis: &Basis,
    ) -> Result<Partition, Error> {
        let distances = basis.distances.ok_or(Error::NoDistances)?;
        let criteria = Criteria::new(self, heights, basis);
        let found = branches::find(merges, heights, &criteria, distances, basis)?;
        strays::place(&found, criteria.top, distances, basis)
    }
}

/// What a branch must meet to be a cluster, in the units of the tree.
struct Criteria {
    min_size: usize,
    /// Branches that join below this height are one.
    bottom: f64,
    /// Branches that join above this height have nothing to do with each other.
    top: f64,
    /// The greatest mean distance within a core.
    widest_core: f64,
    /// The least difference between that distance and the height at which the branch joins another.
    least_gap: f64,
}

impl Criteria {
    fn new(settings: &Dynamic, heights: &[f64], basis: &Basis) -> Self {
        let bottom = low_height(heights, basis);
        let highest = heights.iter().copied().fold(0.0, f64::max);
        let top = RANGE_SHARE * (highest - bottom) + bottom;
        let widest = WIDEST_CORES[usize::from(settings.deep_split)];
        Self {
            min_size: settings.min_size,
            bottom,
            top,
            widest_core: bottom + widest * (top - bottom),
            least_gap: (1.0 - widest) * GAP_SHARE * (top - bottom),
        }
    }
}

/// The height that the lowest merges reach. The copies of weighted items merge first, at 0.
fn low_height(heights: &[f64], basis: &Basis) -> f64 {
    let weights = basis.weights.unwrap_or_default();
    let copies: f64 = weights.iter().map(|weight| (weight - 1.0).max(0.0)).sum();
    let rank = (LOWEST_MERGES * (heights.len() as f64 + copies)).round_ties_even().max(1.0);
    match ((rank - copies).round() as usize).checked_sub(1) {
        Some(place) if place < heights.len() => {
            *heights.to_vec().select_nth_unstable_by(place, f64::total_cmp).1
        }
        _ => 0.0,
    }
}
