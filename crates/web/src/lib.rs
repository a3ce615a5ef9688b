//! How does a clustering look in a browser?
//!
//! Every figure of [`cladix_render`] is also [`Interactive`]: it makes a [`Chart`], which is a page
//! that works offline, a fragment to embed, or plotly JSON. A [`Page`] sets several among text.
//!
//! ```
//! use cladix_render::{Dendrogram, Style};
//! use cladix_web::Interactive;
//!
//! let tree = cladix_tree::Tree::from_newick("((crow:1,raven:1):2,duck:3);")?;
//! let chart = Dendrogram::new(&tree).chart(&Style::default())?;
//! assert!(chart.to_page().starts_with("<!doctype html>"));
//! assert!(chart.to_plotly_json().contains("raven"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assets;
mod chart;
mod dendrogram;
mod heatmap;
mod legends;
mod page;
mod panels;
mod plots;
mod side;
mod text;

pub use assets::assets;
pub use chart::Chart;
pub use cladix_render as render;
use cladix_render::{Error, Figure, Style};
pub use page::{Cell, Page};

/// A figure that a browser can zoom and hover over.
pub trait Interactive: Figure {
    /// The figure as a chart. The default shows its static picture.
    ///
    /// # Errors
    /// Those of [`Figure::scene`].
    fn chart(&self, style: &Style) -> Result<Chart, Error> {
        Chart::of_scene(&self.scene(style)?, style)
    }
}

impl Interactive for cladix_render::Steps<'_> {}
