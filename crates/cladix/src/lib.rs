//! Fast, exact hierarchical clustering, from data to a picture in a few calls.
//!
//! A [`Dataset`] is read from a file or made from a table. An [`Analysis`] pairs it with
//! [`Settings`], and builds, cuts and judges the tree. Each step is also a crate of its own,
//! re-exported here as a module. The features `png`, `jpeg`, `pdf` and `html` add formats for figures.
//!
//! ```
//! use cladix::{Analysis, Cut, Dataset, Settings, Table, ndarray::array};
//!
//! let birds = ["Sparrow", "Crow", "Seagull", "Snowy owl"].map(String::from);
//! let cells = array![[0.0, 0.0], [0.2, 0.013], [1.5, 0.011], [1.7, 0.021]];
//! let dataset = Dataset::from(Table::new(cells, Some(birds.into()), None)?);
//! let analysis = Analysis::new(dataset, Settings::default())?;
//! let tree = analysis.tree()?;
//! assert_eq!(tree.cut(Cut::Count(2))?.partition.clusters(), [0, 0, 1, 1]);
//!
//! # #[cfg(feature = "figures")] {
//! use cladix::render::{Dendrogram, Figure, Style};
//!
//! let svg = Dendrogram::new(&tree).scene(&Style::default())?.to_svg()?;
//! assert!(svg.contains("Snowy owl"));
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analysis;
mod assignments;
mod cutting;
mod dataset;
mod defaults;
mod engine;
mod error;
#[cfg(feature = "figures")]
pub mod figures;
mod heatmap;
mod methods;
mod missing;
mod profile;
mod replicates;
#[cfg(feature = "html")]
mod report;
mod scatter;
mod settings;
mod source;
mod support;

pub use analysis::Analysis;
pub use cladix_core::{
    Annotation, Cells, Condensed, Distances, Merges, Partition, Progress, Table,
};
pub use cladix_linkage::Method;
pub use cladix_metrics::{Measure, Scaling};
#[cfg(feature = "figures")]
pub use cladix_render as render;
pub use cladix_tree::{Clusters, Cut, Tree};
#[cfg(feature = "html")]
pub use cladix_web as web;
pub use cutting::Score;
pub use dataset::{Data, Dataset, Input};
pub use error::Error;
pub use heatmap::{HeatmapCells, read_annotations_for, tree_of_labels};
pub use methods::Comparison;
pub use missing::Missing;
pub use profile::Profile;
pub use replicates::Vary;
#[cfg(feature = "html")]
pub use report::Report;
pub use scatter::{Scatter, View};
pub use settings::{Dissimilarity, Engine, LeafOrder, Precision, Settings};
pub use support::{Consensus, ConsensusSettings, Target};
pub use {
    cladix_consensus as consensus, cladix_core as core, cladix_io as io, cladix_linkage as linkage,
    cladix_metrics as metrics, cladix_ordination as ordination, cladix_quality as quality,
    cladix_text as text, cladix_tree as tree, ndarray,
};
