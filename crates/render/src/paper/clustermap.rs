//! The clustermap, and the heatmap of distances.

use super::branches::Branches;
use super::frame::Frame;
use super::sheet::compose;
use super::sketch::Sketch;
use super::track::Track;
use super::{Figure, cells};
use crate::geometry::{ClustermapGeometry, Side, Skeleton};
use crate::{Clustermap, Error, Point, Scene, Style};

impl Figure for Clustermap<'_> {
    fn scene(&self, style: &Style) -> Result<Scene, Error> {
        let geometry = self.geometry(style)?;
        let natural = natural_size(&geometry);
        style.check()?;
        let plot = style.canvas().unwrap_or(natural.map(|side| side * style.font_size));
        cells::check_memory(&geometry, plot, style.resolution())?;
        compose(style, natural, |sketch, plot| draw(sketch, &geometry, plot))
    }
}

/// In font sizes.
fn natural_size(geometry: &ClustermapGeometry) -> Point {
    let [rows, columns] = &geometry.sides;
    let value_room = cells::value_width(geometry).map(|width| 0.8 * width + 0.7);
    let length = |side: &Side, pitch: f64, longest: f64| {
        let count = side.order.len();
        let has_text = side.show_labels && side.marked.is_none() || value_room.is_some();
        let marks = side.marked.as_ref().map_or(0.0, |marked| 1.3 * marked.len() as f64);
        let least = (4.0 * count as f64).min(18.0).max(marks.min(longest));
        let longest = if has_text { longest } else { 0.5 * longest };
        Track::natural_length(count, pitch, longest).max(least)
    };
    let width = length(columns, value_room.unwrap_or(0.0).max(1.3), 110.0);
    if geometry.is_square {
        return [width; 2];
    }
    let height = length(rows, if value_room.is_some() { 1.5 } else { 1.3 }, 130.0);
    let least_width = (0.55 * height).min(3.0 * columns.order.len() as f64);
    [width.max(least_width), height]
}

fn draw(sketch: &mut Sketch, geometry: &ClustermapGeometry, plot: Point) {
    let em = sketch.pen.em;
    let [width, height] = if geometry.is_square { [plot[0].min(plot[1]); 2] } else { plot };
    let track = |side, out, length| {
        Track::new(Frame::Straight { origin: [0.0; 2], out }, side, length).split(0.35 * em)
    };
    let [rows, columns] = &geometry.sides;
    let tracks = [track(rows, [1.0, 0.0], height), track(columns, [0.0, 1.0], width)];
    cells::draw(sketch, geometry, &tracks);
    sketch.explain(&geometry.legend);
    let tree_depth = (0.12 * width.max(height)).clamp(4.0 * em, 9.0 * em);
    for (axis, far_edge) in [width, height].into_iter().enumerate() {
        draw_margin(sketch, &tracks[axis], geometry.skeletons[axis].as_ref(), tree_depth);
        tracks[axis].draw_labels(sketch, far_edge + 0.4 * em);
    }
    sketch.captions.extend_from_slice(&geometry.captions);
}

/// The strips, the clusters, the tree and the names of the slices, in that order from the cells.
fn draw_margin(sketch: &mut Sketch, track: &Track, skeleton: Option<&Skeleton>, tree_depth: f64) {
    let em = sketch.pen.em;
    let mut out = track.draw_strips_inward(sketch, -0.1 * em) - 0.2 * em;
    if let Some(skeleton) = skeleton {
        Branches::new(skeleton, track, [out, out - tree_depth]).draw(sketch, 0.09);
        out -= tree_depth;
    }
    track.draw_slice_names(sketch, out - 0.4 * em);
}
