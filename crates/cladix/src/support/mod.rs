//! Consensus trees and support values, from data or from given trees.

mod arrange;
mod consensus;
mod parts;
mod recut;
mod replicator;
mod run;
mod settings;
mod together;

pub use consensus::Consensus;
pub use settings::{ConsensusSettings, Target, Vary};
