//! The tests of what spans crates.

mod choices;
mod common;
mod consensus;
mod engines;
mod errors;
mod heatmap;
mod inputs;
mod own_parts;
mod peers;
mod pipeline;
#[cfg(feature = "html")]
mod report;
mod texts;
mod trees;
