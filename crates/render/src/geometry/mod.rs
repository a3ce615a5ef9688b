//! What goes where in a figure, and in which colour, before it has a size.
//!
//! Each figure has a `geometry` method that checks it and returns one of these. All that draws a
//! figure starts from there, whether on paper, in a browser or in code of your own, and adds only
//! what its medium decides: margins, fonts and the detail that it has pixels for.
//!
//! | Figure | Geometry |
//! |---|---|
//! | [`Dendrogram`](crate::Dendrogram) | [`DendrogramGeometry`]: a [`Side`] and a [`Skeleton`] |
//! | [`Clustermap`](crate::Clustermap) | [`ClustermapGeometry`]: [`OrderedCells`] between two sides |
//! | [`Tanglegram`](crate::Tanglegram) | [`TanglegramGeometry`]: two dendrograms, and a [`Connection`] for each item |
//! | [`CondensedPlot`](crate::CondensedPlot) | [`CondensedGeometry`] |
//! | [`ScatterPlot`](crate::ScatterPlot) | [`ScatterGeometry`], whose labels follow [`LabelRules`] |
//! | [`SilhouettePlot`](crate::SilhouettePlot) | [`SilhouetteGeometry`] |
//! | [`LinePlot`](crate::LinePlot), [`ScoreCurves`](crate::ScoreCurves) | [`LineGeometry`], [`ScoreGeometry`] |
//! | [`BarChart`](crate::BarChart) | [`BarGeometry`] |
//!
//! Items stand in *slots* along a side, and the nodes of a tree at *levels* across it.
//!
//! ```
//! use cladix_render::{Dendrogram, Style, Tree};
//!
//! let tree = Tree::from_newick("((crow:1,raven:1):2,duck:3);")?;
//! let geometry = Dendrogram::new(&tree).geometry(&Style::default())?;
//! let skeleton = &geometry.skeleton;
//! let places = skeleton.places(|slot| slot as f64);
//! let strokes = skeleton.strokes(&places, |_| true, None);
//! // The bar that joins the crow and the raven, at height 1.
//! assert!(strokes.iter().any(|stroke| stroke.ends == [[0.0, 1.0], [1.0, 1.0]]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bars;
mod cells;
mod clustermap;
mod condensed;
mod crowd;
mod curves;
mod dendrogram;
mod fan;
mod labels;
mod legend;
mod panels;
mod scatter;
mod shading;
mod shortening;
mod side;
mod silhouette;
mod skeleton;
mod strip;
mod tanglegram;

pub use bars::BarGeometry;
pub use cells::OrderedCells;
pub use clustermap::ClustermapGeometry;
pub use condensed::{CondensedGeometry, DensityBranch};
pub(crate) use crowd::Crowd;
pub use curves::{Curve, LineGeometry, ScoreGeometry, ScorePanel};
pub use dendrogram::DendrogramGeometry;
pub use fan::Fan;
pub use labels::{LabelRules, PlacedLabel, label_stride, spread};
pub use legend::{Legend, Marker, Swatch};
pub use panels::panel_columns;
pub use scatter::ScatterGeometry;
pub use shortening::shortened_apart;
pub use side::{ClusterStrip, Patch, Side, Slice};
pub use silhouette::SilhouetteGeometry;
pub use skeleton::{Skeleton, Stroke};
pub use strip::Strip;
pub use tanglegram::{Connection, TanglegramGeometry};

pub use crate::font::{shortened, width as text_width};
pub use crate::range::{bins, extent, ticks};
