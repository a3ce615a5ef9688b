//! What the figures share: measured text, axes, legends, and the fitting of a drawing to a canvas.
//!
//! A figure never works out its margins. It draws around a plot of a given size, and the
//! [sheet](sheet::compose) measures what came out.

mod axis;
mod crowd;
pub mod font;
mod frame;
mod legend;
mod sheet;
mod sketch;
mod track;

pub use axis::{Scale, Side, extent, multiples, share, widened};
pub use crowd::Crowd;
pub use frame::Frame;
pub use sheet::compose;
pub use sketch::{Pen, Sketch};
pub use track::{Track, bins};
