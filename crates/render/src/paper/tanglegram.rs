//! Two trees, face to face.

use super::Figure;
use super::branches::Branches;
use super::dendrogram::draw_axis;
use super::frame::Frame;
use super::sheet::compose;
use super::sketch::Sketch;
use super::track::Track;
use crate::geometry::{DendrogramGeometry, TanglegramGeometry};
use crate::{Align, Error, Note, Point, Scene, Style, Tanglegram};

/// The share of the plot's width that each tree takes. The lines between them have the rest.
const TREE_SHARE: f64 = 0.34;
/// The space between a label and its line, in font sizes.
const CLEARANCE: f64 = 0.4;

impl Figure for Tanglegram<'_> {
    fn scene(&self, style: &Style) -> Result<Scene, Error> {
        let geometry = self.geometry(style)?;
        let height = Track::natural_length(self.trees.items(), 1.3, 160.0).max(8.0);
        let width = (0.8 * height).clamp(40.0, 80.0);
        compose(style, [width, height], |sketch, plot| draw(sketch, &geometry, plot))
    }
}

/// One tree with its strips and labels, whose leaves are at 0.
struct Half {
    sketch: Sketch,
    /// How far out the line of each item starts.
    starts: Vec<f64>,
    /// The farthest of those, from where the lines bend.
    reach: f64,
}

fn draw(sketch: &mut Sketch, geometry: &TanglegramGeometry, [width, height]: Point) {
    let em = sketch.pen.em;
    let depth = TREE_SHARE * width;
    let [left, right] = [0, 1].map(|side| {
        let frame = Frame::Straight { origin: [0.0; 2], out: [[1.0, 0.0], [-1.0, 0.0]][side] };
        let half = &geometry.halves[side];
        let track = Track::new(frame, &half.leaves, height);
        draw_half(Sketch::new(sketch.pen), half, &track, depth)
    });
    let gap = width - 2.0 * depth;
    let right_leaves = left.reach + gap + right.reach;
    let items = geometry.colours.len();
    let pitch = height / items as f64;
    let connections = geometry.connections();
    let weight = (0.3 * height / connections.len() as f64).clamp(0.04 * em, 0.14 * em);
    for connection in &connections {
        let point = |[across, slot]: Point| [left.reach + across * gap, (slot + 0.5) * pitch];
        let mut points: Vec<_> = connection.curve().map(point).collect();
        points.insert(0, [left.starts[connection.item], points[0][1]]);
        points.push([right_leaves - right.starts[connection.item], points[points.len() - 1][1]]);
        sketch.line(points, connection.colour, weight);
    }
    if connections.len() < items {
        sketch.note(Note::Connections { shown: connections.len(), all: items });
    }
    let room = depth + left.reach.min(right.reach) + 0.4 * gap;
    explain_both_or_neither(sketch, geometry, [&left, &right]);
    sketch.place(left.sketch, [0.0; 2]);
    sketch.place(right.sketch, [right_leaves, 0.0]);
    draw_titles(sketch, geometry.titles, [-depth, right_leaves + depth], room);
    sketch.captions.extend_from_slice(&geometry.captions);
}

/// The legend of one tree's clusters alone would seem to be of both.
fn explain_both_or_neither(sketch: &mut Sketch, geometry: &TanglegramGeometry, halves: [&Half; 2]) {
    let strips = geometry.halves.iter().filter_map(|half| half.leaves.clusters.as_ref());
    let mut drawn = halves.iter().zip(strips.clone());
    if drawn.any(|(half, strip)| half.sketch.legends.contains(&strip.legend)) {
        for strip in strips {
            sketch.explain(&strip.legend);
        }
    }
}

fn draw_half(mut sketch: Sketch, half: &DendrogramGeometry, track: &Track, depth: f64) -> Half {
    let pen = sketch.pen;
    Branches::new(&half.skeleton, track, [0.0, -depth]).draw(&mut sketch, 0.12);
    let out = track.draw_strips_outward(&mut sketch, 0.4 * pen.em);
    if let Some(title) = half.axis_title {
        draw_axis(&mut sketch, &half.skeleton, title, track.frame, [out, depth]);
    }
    let lettering = track.lettering(&sketch);
    let first_label = sketch.shapes.len();
    lettering.draw(&mut sketch, track, out, 0.6 * pen.label_room);
    let end = |width: f64| out + width + CLEARANCE * pen.em;
    let ends = sketch.shapes[first_label..].iter().map(|label| end(label.bounds().size()[0]));
    let reach = ends.clone().fold(out, f64::max);
    let mut starts = vec![reach; track.slots()];
    if lettering.is_complete() {
        for (item, end) in lettering.items().zip(ends) {
            starts[item] = end;
        }
    }
    Half { sketch, starts, reach }
}

/// Writes the `titles` above all else, from the two `edges` inwards.
fn draw_titles(sketch: &mut Sketch, titles: [&str; 2], edges: [f64; 2], room: f64) {
    let pen = sketch.pen;
    let above = sketch.bounds().min[1] - pen.em;
    // Bold letters are about so much wider.
    let titles = sketch.all_within(titles, room / pen.em / 1.15);
    for ((title, edge), align) in titles.iter().zip(edges).zip([Align::Start, Align::End]) {
        if !title.is_empty() {
            sketch.write(pen.heading(title, [edge, above], align));
        }
    }
}
