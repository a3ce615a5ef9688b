//! The silhouette plot.

use std::ops::Range;

use super::Figure;
use super::axis::{Edge, Scale};
use super::frame::Frame;
use super::sheet::compose;
use super::sketch::Sketch;
use super::track::Track;
use crate::geometry::SilhouetteGeometry;
use crate::range::extent;
use crate::{Align, Colour, Error, Point, Scene, Shape, SilhouettePlot, Style};

impl Figure for SilhouettePlot<'_> {
    fn scene(&self, style: &Style) -> Result<Scene, Error> {
        let geometry = self.geometry(style)?;
        let bars = geometry.bars.order.len();
        let height = if bars <= 120 { (1.15 * bars as f64).clamp(8.0, 80.0) } else { 36.0 };
        compose(style, [28.0, height], |sketch, plot| draw(sketch, &geometry, plot))
    }
}

fn draw(sketch: &mut Sketch, geometry: &SilhouetteGeometry, [width, height]: Point) {
    let pen = sketch.pen;
    let track = Track::new(Frame::LEFT_EDGE, &geometry.bars, height).split(0.6 * pen.em);
    let lowest = extent(geometry.widths.iter().copied())[0].min(0.0);
    let scale = Scale::new([(10.0 * lowest).floor() / 10.0, 1.0], [0.0, width]);
    scale.draw_grid(sketch, Edge::Bottom, [0.0, height]);
    scale.draw(sketch, Edge::Bottom, height + 0.3 * pen.em, SilhouetteGeometry::AXIS_TITLE);

    let bars = Bars { geometry, track: &track, scale };
    let are_labelled = track.lettering(sketch).is_complete();
    for (cluster, slots) in geometry.bars.runs() {
        let fill = cluster.map_or(Colour::GUIDE, |cluster| geometry.clusters().colours[cluster]);
        if are_labelled {
            bars.draw_apart(sketch, slots, fill);
        } else {
            bars.draw_joined(sketch, slots, fill);
        }
    }
    if are_labelled {
        track.draw_labels(sketch, 0.5 * pen.em);
    }

    let x = scale.place(geometry.mean);
    sketch.dashes(height, |down| [x, down]);
    let label = format!("mean {:.2}", geometry.mean);
    sketch.write(pen.small(&label, [x, -0.8 * pen.em], Align::Middle));
    sketch.explain(&geometry.clusters().legend);
}

struct Bars<'a> {
    geometry: &'a SilhouetteGeometry<'a>,
    track: &'a Track<'a>,
    scale: Scale,
}

impl Bars<'_> {
    fn draw_apart(&self, sketch: &mut Sketch, slots: Range<usize>, fill: Colour) {
        let zero = self.scale.place(0.0);
        let inset = 0.1 * self.track.pitch;
        for (x, y) in self.tips(slots, sketch.pen.pixel) {
            sketch.block([[zero, y.start + inset], [x, y.end - inset]], fill);
        }
    }

    fn draw_joined(&self, sketch: &mut Sketch, slots: Range<usize>, fill: Colour) {
        let zero = self.scale.place(0.0);
        let whole = self.track.stretch(slots.clone());
        let mut points = vec![[zero, whole.end], [zero, whole.start]];
        for (x, y) in self.tips(slots, sketch.pen.pixel) {
            points.extend([[x, y.start], [x, y.end]]);
        }
        sketch.shapes.push(Shape::Polygon { points, fill });
    }

    /// The end of each bar in these `slots`. Those within one `pixel` are averaged.
    fn tips(&self, slots: Range<usize>, pixel: f64) -> impl Iterator<Item = (f64, Range<f64>)> {
        self.track.bins(slots, pixel).into_iter().map(|bin| {
            (self.scale.place(self.geometry.mean_of(bin.clone())), self.track.stretch(bin))
        })
    }
}
