//! What can be asked of a clustering's result?
//!
//! A [`Tree`] is a rooted [`petgraph`] graph. It comes from [`Merges`], from Newick or from a
//! [`Builder`], and can be [cut](Tree::cut), [ordered](Tree::ordered), compared and exported.
//! Nothing here recurses, so a tree may be as deep as it has leaves.
//!
//! ```
//! use cladix_tree::{Cut, Tree};
//!
//! let tree = Tree::from_newick("((a:1,b:1):2,c:3);")?;
//! assert_eq!(tree.cut(Cut::Count(2))?.partition.clusters(), [0, 0, 1]);
//! assert_eq!(tree.height(tree.root()), Some(3.0));
//! # Ok::<(), cladix_tree::Error>(())
//! ```

mod basis;
mod build;
mod clades;
pub mod compare;
mod cophenetic;
mod correlation;
mod cut;
mod dot;
mod dynamic;
mod error;
mod hclust;
mod inconsistency;
mod newick;
mod order;
mod prune;
mod renumber;
#[cfg(feature = "serde")]
mod saved;
mod stable;
mod text;
mod tree;

pub use basis::Basis;
pub use build::Builder;
pub use clades::{Clade, match_labels};
pub use cladix_core::{Merges, Partition};
pub use cophenetic::Cophenetic;
pub use correlation::{correlation, weighted_correlation};
pub use cut::{Clusters, Cut, Cutter, highest_below};
pub use dynamic::Dynamic;
pub use error::{Error, Malformed, Mismatch, Misuse};
pub use hclust::Hclust;
pub use inconsistency::{Inconsistency, inconsistencies};
pub use order::Order;
pub use petgraph;
pub use prune::Pruned;
#[cfg(feature = "serde")]
pub use saved::Saved;
pub use stable::{CondensedTree, Departure, Lineage, Selection, Stable, Ties};
pub use tree::{Branch, Layout, Node, NodeId, Tree};
