//! Which clades recur?
//!
//! [`Replicates`] are numbered trees over the same items: [given](Given), or made from [resampled
//! data](Resampled) by any clustering. A [`Tally`] counts their clades as sets of items, and gives the
//! consensus tree or the support for another tree. [`Together`] counts pairs of items instead.
//!
//! ```
//! use cladix_consensus::{Given, Tally, Tree};
//!
//! let trees = Tree::all_from_newick("(((A,B),C),D); (D,(C,(B,A))); ((A,(B,C)),D);");
//! let tally = Tally::of(&Given::new(trees.collect::<Result<_, _>>()?, None)?)?;
//! assert_eq!(tally.consensus(1.0)?.to_newick(), "((A,B,C)100,D);");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod closeness;
mod error;
mod multiscale;
mod nesting;
mod part;
mod replicates;
mod resampled;
mod sampler;
mod selection;
mod spans;
mod tally;
mod together;

pub use cladix_core::{Merges, Partition, Progress, Silent};
pub use cladix_tree::Tree;
pub use error::{Error, OutOfRange};
pub use multiscale::{Multiscale, Unbiased, approximately_unbiased};
pub use part::Part;
pub use replicates::{Given, Replicate, Replicates};
pub use resampled::{Draw, Failure, Resampled, Scheme};
pub use sampler::Sampler;
pub use tally::Tally;
pub use together::Together;
