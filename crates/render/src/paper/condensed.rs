//! The condensed tree of a stable cut.

use super::Figure;
use super::axis::{Edge, Scale};
use super::sheet::compose;
use super::sketch::Sketch;
use crate::geometry::{CondensedGeometry, Crowd};
use crate::{Align, CondensedPlot, Error, Point, Scene, Shape, Style, Text};

impl Figure for CondensedPlot<'_> {
    fn scene(&self, style: &Style) -> Result<Scene, Error> {
        let geometry = self.geometry(style)?;
        let width = (1.5 * geometry.branches.len() as f64).clamp(40.0, 80.0);
        compose(style, [width, 0.25 * width + 20.0], |sketch, plot| draw(sketch, &geometry, plot))
    }
}

fn draw(sketch: &mut Sketch, geometry: &CondensedGeometry, plot: Point) {
    let pen = sketch.pen;
    let limits = [[0.0, geometry.width], geometry.densities];
    let scales = [0, 1].map(|axis| Scale::new(limits[axis], [0.0, plot[axis]]));
    let place = |point: Point| [0, 1].map(|axis| scales[axis].place(point[axis]));
    scales[1].draw(sketch, Edge::Left, -0.6 * pen.em, CondensedGeometry::AXIS_TITLE);
    for (ends, colour) in geometry.branches.iter().filter_map(|branch| branch.join) {
        sketch.line(ends.map(place), colour, 2.0 * pen.thin());
    }
    for branch in &geometry.branches {
        let points = branch.outline.iter().copied().map(place).collect();
        sketch.shapes.push(Shape::Polygon { points, fill: branch.fill });
        // A branch of few items would otherwise be too thin to see.
        sketch.line([branch.start, branch.end].map(place), branch.fill, pen.thin());
    }
    draw_numbers(sketch, geometry, place);
    sketch.explain(&geometry.legend);
    sketch.captions.extend_from_slice(&geometry.captions);
    sketch.notes.extend(geometry.note.clone());
}

/// Numbers the chosen clusters from the largest down while there is room: inside their starts, or
/// else above them.
fn draw_numbers(sketch: &mut Sketch, geometry: &CondensedGeometry, place: impl Fn(Point) -> Point) {
    let pen = sketch.pen;
    let mut branches: Vec<_> = geometry.branches.iter().collect();
    branches.sort_by(|a, b| b.lineage.size.total_cmp(&a.lineage.size));
    let mut numbers = Crowd::new(pen.em);
    for branch in branches {
        let Some(cluster) = branch.lineage.cluster else { continue };
        let [x, y] = place(branch.start);
        let number = pen.heading(&(cluster + 1).to_string(), [x, y - 0.6 * pen.em], Align::Middle);
        let number = Text { size: 0.85 * pen.em, colour: branch.fill.legible(), ..number };
        let below = Text {
            at: [x, y + 0.65 * pen.em],
            colour: branch.fill.contrasting(),
            ..number.clone()
        };
        let [_, _, corner, _] = below.corners();
        let right_side =
            branch.outline[..branch.outline.len() / 2].iter().map(|&point| place(point));
        let fits =
            right_side.filter(|point| point[1] >= corner[1]).any(|point| point[0] >= corner[0]);
        let number = if fits { below } else { number };
        if numbers.has_room(number.corners()) {
            numbers.add(number.corners_within(0.1 * pen.em));
            sketch.write(number);
        }
    }
}
