//! How far two trees agree, and how to draw them face to face.
//!
//! [`Matched`] holds two trees over the items that both have. It gives the measures of their
//! agreement and the subtrees that they share, and turns their branches so that few lines cross.
//!
//! ```
//! use cladix_core::Silent;
//! use cladix_tree::Tree;
//! use cladix_tree::compare::{Matched, Untangle};
//!
//! let first = Tree::from_newick("(((a:1,b:1):1,c:2):1,d:3);")?;
//! let second = Tree::from_newick("(e:9,(d:5,(c:4,(b:1,a:1):3):1):4);")?;
//! let matched = Matched::new(&first, &second)?;
//! assert_eq!(matched.labels(), ["a", "b", "c", "d"]);
//! assert!(matched.bakers_gamma().unwrap() > 0.999);
//! assert_eq!(matched.entanglement(), 1.0);
//! assert_eq!(matched.untangled(Untangle::Both, &Silent)?.entanglement(), 0.0);
//! # Ok::<(), cladix_tree::Error>(())
//! ```

mod ancestors;
mod arrangement;
mod matched;
mod measures;
mod pair_values;
mod shared;
mod turning;
mod untangle;

pub use matched::Matched;
pub use shared::Shared;
pub use untangle::Untangle;
