//! Points, curves and bars.

mod bars;
mod lines;
mod scatter;
mod silhouette;
mod steps;

pub use bars::{Bar, BarChart, BarPanel, Profile, Ranking};
pub use lines::{Axis, Better, Index, LinePlot, ScoreCurves, Series};
pub use scatter::Scatter;
pub use silhouette::SilhouettePlot;
pub use steps::{Stage, Steps};

use crate::Point;
use crate::layout::{Scale, Side, Sketch};

/// Draws both axes, and perhaps the `grid`, of a plot whose top left corner is the origin.
fn draw_axes(
    sketch: &mut Sketch,
    [x, y]: &[Scale; 2],
    titles: [&str; 2],
    [width, height]: Point,
    grid: bool,
) {
    if grid {
        x.draw_grid(sketch, Side::Bottom, [0.0, height]);
        y.draw_grid(sketch, Side::Left, [0.0, width]);
    }
    x.draw(sketch, Side::Bottom, height, titles[0]);
    y.draw(sketch, Side::Left, 0.0, titles[1]);
}
