//! The stable cut: HDBSCAN's choice of the most lasting clusters (Campello, Moulavi and Sander 2013).
//!
//! Read from the root down, a tree shows groups that shed a few items at a time, and now and then
//! split into parts that are all large enough to count. The condensed tree keeps only those splits.
//! A group lasts for as long as its items stay in it, measured in density, which is 1 / height.

mod condense;
mod select;

use cladix_core::{Merges, Partition, named};

use crate::cut::highest_below;
use crate::{Basis, Error, Misuse};

/// The settings of the stable cut, which takes linear time on any tree with heights.
///
/// ```
/// use cladix_tree::{Basis, Stable, Tree};
///
/// let tree = Tree::from_newick("((((a:1,b:1):1,c:2):6,(d:1,e:1):7):2,far:10);")?;
/// let condensed = Stable::new(2).condense(&tree.merges()?, &Basis::default())?;
/// assert_eq!(condensed.partition.describe(), "2 clusters, of 3 and 2 items; 1 unassigned");
/// assert_eq!(condensed.strengths, [1.0, 1.0, 0.5, 1.0, 1.0, 0.0]);
/// # Ok::<(), cladix_tree::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stable {
    /// The fewest items in a cluster: 2 or more.
    pub min_size: usize,
    /// Which groups of the condensed tree become clusters.
    pub selection: Selection,
    /// Clusters that split below this height stay together (Malzer and Baum 2020).
    pub epsilon: f64,
    /// [`Selection::ExcessOfMass`] passes over groups of more items, but `epsilon` does not.
    pub max_size: Option<usize>,
    /// Whether the root may be the one cluster. It then holds the items that stay until it ends, or
    /// down to `epsilon` if that is set.
    pub allows_single: bool,
    /// How merges of one height are undone.
    pub ties: Ties,
}

/// Which groups of a [`CondensedTree`] become clusters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Selection {
    /// Those with the greatest sum of stabilities, of which none holds another.
    #[default]
    ExcessOfMass,
    /// Those that never split, which gives more and smaller clusters.
    Leaves,
}

named!(Selection { "eom" => Self::ExcessOfMass, "leaf" => Self::Leaves });

/// How the stable cut undoes merges of one height, of which HDBSCAN's tree always has many.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ties {
    /// All at once, as in the paper. The clusters do not depend on the order of the items.
    #[default]
    Together,
    /// One by one from the last, as scikit-learn does. An item that bridges two clusters goes with
    /// the one that it happened to join first.
    InTurn,
}

/// A tree with only the splits whose parts are large enough, and the clusters chosen from it.
///
/// A density is 1 / height. It is infinite where equal items merge.
#[derive(Clone, Debug, PartialEq)]
pub struct CondensedTree {
    /// Parents come before their children, and the root is the first.
    pub lineages: Vec<Lineage>,
    /// Where each item falls out.
    pub departures: Vec<Departure>,
    /// The clusters.
    pub partition: Partition,
    /// How firmly each item belongs to its cluster, from 0 to 1: the density at which it falls out, as
    /// a share of the greatest finite one that the cluster lives to see. It is 0 if unassigned.
    pub strengths: Vec<f64>,
}

/// A group of items, from the split that makes it until it splits or becomes too small.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lineage {
    /// The one that it split from. That has two or more children.
    pub parent: Option<usize>,
    /// The density at which it begins, which for the root is 0.
    pub birth: f64,
    /// The density at which it ends.
    pub death: f64,
    /// The number of its items at birth, or their weight.
    pub size: f64,
    /// The sum, over those items, of the span of densities for which each stays in it.
    pub stability: f64,
    /// Its number in the partition, if it was chosen.
    pub cluster: Option<usize>,
}

/// Where an item falls out of a [`CondensedTree`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Departure {
    /// The last lineage that it is in.
    pub lineage: usize,
    /// The density at which it leaves.
    pub density: f64,
    /// How much the item counts.
    pub weight: f64,
}

impl Stable {
    /// The paper's cut into clusters of at least `min_size` items.
    pub fn new(min_size: usize) -> Self {
        Self {
            min_size,
            selection: Selection::default(),
            epsilon: 0.0,
            max_size: None,
            allows_single: false,
            ties: Ties::default(),
        }
    }

    /// The condensed tree of `merges`, with its clusters. A merge that lies below one of its own
    /// parts counts as being as high as that.
    ///
    /// # Errors
    /// A setting is out of range, or `basis` is about other items.
    pub fn condense(&self, merges: &Merges, basis: &Basis) -> Result<CondensedTree, Error> {
        self.check()?;
        basis.check(merges.items())?;
        let heights = highest_below(merges, merges.heights().collect());
        let (lineages, departures) = condense::condense(self, merges, &heights, basis);
        Ok(select::clusters(self, lineages, departures))
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let misuse = match *self {
            Self { min_size: ..2, .. } => Misuse::LeastSize,
            Self { max_size: Some(0), .. } => Misuse::ClusterSize,
            _ if self.epsilon >= 0.0 => return Ok(()),
            _ => Misuse::CutHeight,
        };
        Err(Error::BadParameter(misuse))
    }
}
