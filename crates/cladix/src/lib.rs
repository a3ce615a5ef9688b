//! Fast, exact hierarchical clustering, from data to a picture in a few calls.
//!
//! A [`Dataset`] is read from a file or made from a table. An [`Analysis`] pairs it with
//! [`Settings`], and builds its tree. The features `png`, `jpeg`, `pdf` and `html` add formats for
//! figures.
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
//!
//! # The steps
//!
//! Each step is a value that later ones take, and holds its own [`Note`]s. A step that fails gives an
//! [`Error`] with a typed [`Cause`].
//!
//! | Step | Takes | Holds |
//! |---|---|---|
//! | [`Dataset`] | A file and an [`Input`], or a table | The items, as they were read |
//! | [`Prepared`] | A dataset and [`Settings`] | The items as they are compared, and their distances |
//! | [`Fitted`] | Prepared data | What reads and prepares new items in the same way |
//! | [`Clustering`] | Prepared data | The tree |
//! | [`Cutting`] | The tree and a [`CutRequest`] | Clusters |
//! | [`Scores`], [`Profiles`] | Clusters, whatever made them | How good they are, and what each is like |
//! | [`Model`](model::Model) | Clusters | What is needed to assign new items to them |
//! | [`Comparisons`] | Metrics and methods | How each of them does |
//! | [`Pairing`](pairing::Pairing) | Two trees | How they differ, and their tanglegram |
//! | [`Consensus`] | [`ConsensusSettings`], or given trees | The clades that recur |
//! | [`Scatter`], [`Heatmap`] | A [`View`], or [`HeatmapSettings`] | What those figures show |
//!
//! The modules [`listings`] and `figures` turn results into tables and figures. [`OwnMetric`] and
//! [`OwnLinker`] put parts of your own into the settings, and so into every step. The work itself is
//! done by small crates, which are re-exported here as modules.

mod advice;
mod analysis;
pub mod building;
mod clustering;
mod comparison;
mod conflict;
mod coordinates;
mod cutting;
mod dataset;
mod defaults;
mod engine;
mod error;
pub mod extraction;
#[cfg(feature = "figures")]
pub mod figures;
mod fitted;
mod frequencies;
mod heatmap;
pub mod listings;
pub mod model;
mod note;
mod own;
pub mod pairing;
mod prepared;
mod profiles;
mod record;
#[cfg(feature = "html")]
mod report;
mod sample;
mod scatter;
mod scored;
mod scores;
mod settings;
mod shown;
mod slices;
mod source;
mod support;
mod weights;

pub use analysis::Analysis;
pub use cladix_core::{
    Annotation, Cells, Condensed, Distances, Merges, Partition, Progress, Table,
};
#[cfg(feature = "gpu")]
pub use cladix_gpu as gpu;
pub use cladix_linkage::{Engine, Method, Precision};
pub use cladix_metrics::Measure;
pub use cladix_prepare::{Missing, Scaling, Transform};
#[cfg(feature = "figures")]
pub use cladix_render as render;
pub use cladix_tree::{Clusters, Cut, Tree};
#[cfg(feature = "html")]
pub use cladix_web as web;
pub use clustering::Clustering;
pub use comparison::{Comparison, Comparisons};
pub use conflict::Conflict;
pub use cutting::{CutRequest, Cutting};
pub use dataset::{
    Data, Dataset, Input, read_annotations_for, read_stop_words, read_tree_for, read_vocabulary,
};
pub use engine::weighted;
pub use error::{Cause, Error, ErrorClass, Place};
pub use fitted::Fitted;
pub use heatmap::{Arrangement, Heatmap, HeatmapSettings, HeatmapSide};
pub use note::{Estimate, Note};
pub use own::{OwnLinker, OwnMetric};
pub use prepared::{Columns, Prepared};
pub use profiles::{Mark, MarkSource, Profile, Profiles};
pub use record::Record;
#[cfg(feature = "html")]
pub use report::Report;
pub use scatter::Scatter;
pub use scored::ScoredClusters;
pub use scores::{Score, Scores};
pub use settings::{Dissimilarity, LeafOrder, Settings, View};
pub use shown::{CellScale, HeatmapCells, LeftOut};
pub use support::{Consensus, ConsensusSettings, Target, Vary};
pub use weights::{ColumnWeight, WeightFault};
pub use {
    cladix_assign as assign, cladix_consensus as consensus, cladix_core as core, cladix_io as io,
    cladix_linkage as linkage, cladix_metrics as metrics, cladix_ordination as ordination,
    cladix_prepare as prepare, cladix_quality as quality, cladix_text as text, cladix_tree as tree,
    ndarray,
};
