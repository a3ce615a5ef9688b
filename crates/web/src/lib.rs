//! How does a clustering look in a browser?
//!
//! Every figure of [`cladix_render`] is also [`Interactive`]: it makes a [`Chart`], which is a page
//! that works offline, a fragment to embed, or plotly JSON. A [`Page`] sets several among text.
//!
//! A chart is drawn from the same [geometry](cladix_render::geometry) as the static figure, so the two
//! agree in order, colours and text.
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
mod bars;
mod canvas;
mod chart;
mod condensed;
mod curves;
mod dendrogram;
mod fan;
mod heatmap;
mod json;
mod legends;
mod model;
mod note;
mod page;
mod panels;
mod plot;
mod scatter;
mod side;
mod silhouette;
mod tanglegram;
mod text;
mod traces;

pub use assets::assets;
pub use chart::{Chart, Interactive};
pub use cladix_render as render;
pub use note::Note;
pub use page::{Cell, Page};
