//! Consensus trees and support values, from data or from given trees.

mod arrange;
mod consensus;
#[cfg(feature = "serde")]
mod parts;
mod recut;
mod replicator;
mod run;
mod settings;
mod together;

pub use consensus::Consensus;
pub use settings::{ConsensusSettings, Target, Vary};
