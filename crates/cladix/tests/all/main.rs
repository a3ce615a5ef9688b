//! The tests of what spans crates.

mod building;
mod choices;
mod common;
mod consensus;
mod engines;
mod errors;
mod extraction;
mod heatmap;
mod inputs;
mod model;
mod own_parts;
mod pairing;
mod peers;
mod pipeline;
mod preparing;
#[cfg(feature = "html")]
mod report;
mod texts;
mod trees;
