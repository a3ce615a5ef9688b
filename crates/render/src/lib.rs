//! How does a clustering look on paper?
//!
//! A figure is a struct of plain data: a [`Dendrogram`], a [`Clustermap`], a [`Scatter`] and so on.
//! Given a [`Style`] it lays itself out as a [`Scene`] of shapes and text, sized from its measured
//! labels, which [`plotters`] paints as SVG. The features `png`, `jpeg` and `pdf` convert that SVG.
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
mod dendrogram;
mod error;
mod heatmap;
mod layout;
mod output;
mod plots;
mod scene;
mod style;

pub use cladix_tree::Tree;
pub use colour::{Colour, ColourMap, ColourScale, Key, Legend, Palette, Palettes, Swatch};
pub use dendrogram::{
    BranchText, Dendrogram, FAN, FAN_DEPTH, Orientation, Outline, Skeleton, Stroke,
};
pub use error::Error;
pub use heatmap::{Clustermap, Margin, Matrix, Pairs, Shading};
pub use layout::bins;
pub use layout::font::{shortened, width as text_width};
pub use output::{Format, Surface};
pub use plots::{
    Axis, Bar, BarChart, BarPanel, Better, Index, LinePlot, Profile, Ranking, Scatter, ScoreCurves,
    Series, SilhouettePlot, Stage, Steps,
};
pub use plotters;
pub use scene::{Align, Area, Image, Marker, Point, Scene, Shape, Text};
pub use style::{Size, Style, Unit};

/// Anything that can be drawn.
pub trait Figure {
    /// Lays the figure out, so that every label lies on the canvas and overlaps no other.
    ///
    /// # Errors
    /// The style or an option is out of range, the lengths of the data disagree, or the figure cannot
    /// fit the size that was asked for.
    fn scene(&self, style: &Style) -> Result<Scene, Error>;
}
