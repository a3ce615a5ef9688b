//! How does a clustering look on paper?
//!
//! A picture is made in three steps, each of them plain data:
//!
//! | Step | Says | Such as |
//! |---|---|---|
//! | A [`Figure`] | What to show | [`Dendrogram`], [`Clustermap`], [`ScatterPlot`] |
//! | Its [`geometry`] | What goes where and in which colour, at no particular size | [`geometry::DendrogramGeometry`] |
//! | A [`Scene`] | The shapes and text on a canvas that fits the measured labels | |
//!
//! A scene is [saved](Scene::save) as SVG, or with the features `png`, `jpeg` and `pdf` in those
//! formats, or [drawn](Scene::draw_on) on any [`plotters`] drawing area.
//!
//! ```
//! use cladix_render::{Dendrogram, Figure, Format, Style};
//! use cladix_tree::{Cut, Tree};
//!
//! let tree = Tree::from_newick("((crow:1,raven:1):2,duck:3);")?;
//! let clusters = tree.cut(Cut::Count(2))?;
//! let figure = Dendrogram { clusters: Some(&clusters), ..Dendrogram::new(&tree) };
//! let style = Style { title: Some("Birds".into()), ..Style::default() };
//! let svg = figure.scene(&style)?.encode(Format::Svg)?;
//! assert!(String::from_utf8(svg)?.contains(">raven</text>"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod colour;
mod error;
mod figures;
mod font;
pub mod geometry;
mod note;
mod output;
mod paper;
mod plane;
mod range;
mod scene;
mod style;

pub use cladix_tree::Tree;
pub use colour::{Colour, ColourMap, ColourScale, Palette, Palettes};
pub use error::Error;
pub use figures::{
    Axis, Bar, BarChart, BarPanel, Better, BranchText, CellSource, Clustermap, CondensedPlot,
    Dendrogram, Index, Inversions, LinePlot, Margin, MergeStage, Namer, Orientation, Pairs,
    ProfilePlot, Ranking, ScatterPlot, ScoreCurves, Series, SilhouettePlot, Steps, Tanglegram,
};
pub use note::{Note, Subject};
pub use output::{Format, Surface};
pub use paper::Figure;
pub use plane::{Area, Point};
pub use plotters;
pub use scene::{Align, Image, Scene, Shape, Text};
pub use style::{LengthUnit, Size, Style};
