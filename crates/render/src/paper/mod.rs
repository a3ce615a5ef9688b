//! From a figure's geometry to a scene: measured text, axes, legends, and the fit to a canvas.
//!
//! A figure never works out its margins. It draws around a plot of a given size, and the
//! [sheet](sheet::compose) measures what came out.

mod axis;
mod bars;
mod branch_texts;
mod branches;
mod cells;
mod clustermap;
mod condensed;
mod curves;
mod dendrogram;
mod frame;
mod legend;
mod lettering;
mod scatter;
mod sheet;
mod silhouette;
mod sketch;
mod steps;
mod strips;
mod tanglegram;
mod track;

use crate::{Error, Scene, Style};

/// Anything that can be drawn.
pub trait Figure {
    /// Lays the figure out, so that every label lies on the canvas and overlaps no other.
    ///
    /// # Errors
    /// The style or an option is out of range, the lengths of the data disagree, or the figure cannot
    /// fit the size that was asked for.
    fn scene(&self, style: &Style) -> Result<Scene, Error>;
}
