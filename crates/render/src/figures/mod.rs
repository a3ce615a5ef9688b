//! What a user asks to see. A figure is plain data, and knows nothing of places or sizes.

mod bars;
mod clustermap;
mod curves;
mod dendrogram;
mod matrix;
mod scatter;
mod silhouette;
mod steps;

pub use bars::{Bar, BarChart, BarPanel, Profile, Ranking};
pub use clustermap::{Clustermap, Margin};
pub use curves::{Axis, Better, Index, LinePlot, ScoreCurves, Series};
pub use dendrogram::{BranchText, Dendrogram, Orientation};
pub use matrix::{Matrix, Pairs};
pub use scatter::Scatter;
pub use silhouette::SilhouettePlot;
pub use steps::{Stage, Steps};
