//! The condensed tree of a stable cut.

use super::Figure;
use super::axis::{Edge, Scale};
use super::sheet::compose;
use super::sketch::Sketch;
use crate::geometry::{CondensedGeometry, Crowd};
use crate::{Align, Colour, CondensedPlot, Error, Point, Scene, Shape, Style, Text};

impl Figure for CondensedPlot<'_> {
    fn scene(&self, style: &Style) -> Result<Scene, Error> {
        let geometry = self.geometry(style)?;
        let width = (1.5 * geometry.branches.len() as f64).clamp(40.0, 80.0);
        compose(style, [width, 0.25 * width + 20.0], |sketch, plot| draw(sketch, &geometry, plot))
    }
}

fn draw(sketch: &mut Sketch, geometry: &CondensedGeometry, plot: Point) {
    let pen = sketch.pen;
    let scales = [0, 1].map(|axis| Scale::new([0.0, geometry.size[axis]], [0.0, plot[axis]]));
    let place = |point: Point| [0, 1].map(|axis| scales[axis].place(point[axis]));
    scales[1].draw(sketch, Edge::Left, -0.6 * pen.em, CondensedGeometry::AXIS_TITLE);
    for branch in &geometry.branches {
        let points = branch.outline.iter().copied().map(place).collect();
        sketch.shapes.push(Shape::Polygon { points, fill: branch.fill });
        // A branch of few items would otherwise be too thin to see.
        sketch.line([branch.start, branch.end].map(place), branch.fill, pen.thin());
    }
    for branch in &geometry.branches {
        if let Some(parent) = branch.parent_place {
            let ends = [[parent, branch.start[1]], branch.start].map(place);
            sketch.line(ends, Colour::BRANCH, pen.thin());
        }
    }
    draw_numbers(sketch, geometry, place);
    sketch.explain(&geometry.legend);
    sketch.captions.extend_from_slice(&geometry.captions);
    sketch.notes.extend(geometry.note.clone());
}

/// Numbers the chosen clusters above their starts, from the largest down while there is room.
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
        if numbers.has_room(number.corners()) {
            numbers.add(number.corners_within(0.1 * pen.em));
            sketch.write(number);
        }
    }
}
