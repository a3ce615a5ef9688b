//! What a user asks to see. A figure is plain data, and knows nothing of places or sizes.

mod bars;
mod cell_source;
mod clustermap;
mod condensed;
mod curves;
mod dendrogram;
mod scatter;
mod silhouette;
mod steps;
mod tanglegram;

pub use bars::{Bar, BarChart, BarPanel, ProfilePlot, Ranking};
pub use cell_source::{CellSource, Pairs};
pub use clustermap::{Clustermap, Margin};
pub use condensed::CondensedPlot;
pub use curves::{Axis, Better, Index, LinePlot, ScoreCurves, Series};
pub use dendrogram::{BranchText, Dendrogram, Inversions, Namer, Orientation};
pub use scatter::ScatterPlot;
pub use silhouette::SilhouettePlot;
pub use steps::{MergeStage, Steps};
pub use tanglegram::Tanglegram;
