//! The lines of a tree, and the text on them.

use cladix_tree::NodeId;

use crate::layout::{Crowd, Frame, Sketch, Track, font};
use crate::{Align, Colour, Outline, Point, Shape, Text};

/// Branches, from the root down, past which no plot has room for more text.
const MOST_TEXTS: usize = 5000;

/// A tree on the root's side of a track.
pub struct Branches<'a> {
    outline: &'a Outline<'a>,
    track: &'a Track<'a>,
    places: Vec<f64>,
    /// How far out the leaves' edge is, and the root's.
    edges: [f64; 2],
}

impl<'a> Branches<'a> {
    pub fn new(outline: &'a Outline<'a>, track: &'a Track<'a>, edges: [f64; 2]) -> Self {
        let places = outline.skeleton.places(&outline.tree, |slot| track.centre(slot));
        Self { outline, track, places, edges }
    }

    /// How far out a `level` is.
    pub fn out(&self, level: f64) -> f64 {
        self.edges[0] + (self.edges[1] - self.edges[0]) * self.outline.skeleton.rise(level)
    }

    /// Draws lines no wider than `weight` font sizes, and thinner where the leaves are close.
    pub fn draw(&self, sketch: &mut Sketch, weight: f64) {
        let (Outline { tree, skeleton, .. }, pen) = (self.outline, sketch.pen);
        let (pitch, fine) = (self.track.pitch, pen.pixel.min(0.36));
        let per_point = (skeleton.edges[1] - skeleton.edges[0]) / (self.edges[1] - self.edges[0]);
        let grain = (pitch < fine).then_some([fine, fine * per_point.abs()]);
        for (spacious, room) in [(false, pitch), (true, pitch.max(0.22 * pen.em))] {
            let width = (0.4 * room).clamp(0.05 * pen.em, weight * pen.em);
            let colour = |node| {
                let spread = tree.size(node) as f64 * pitch;
                ((spread > 1.5 * pen.em) == spacious).then(|| self.outline.colour(node))
            };
            for stroke in skeleton.strokes(tree, &self.places, colour, grain) {
                let [from, to] = stroke.ends.map(|[along, level]| [along, self.out(level)]);
                sketch.line(self.track.frame.line(from, to), stroke.colour, width);
            }
        }
        if tree.items() == 1 {
            let centre = self.track.frame.at(self.places[0], self.edges[0]);
            let fill = self.outline.colour(tree.root());
            sketch.shapes.push(Shape::Dot { centre, radius: 0.2 * pen.em, fill });
        }
    }

    /// Leads the eye from each leaf that ends early to its label.
    pub fn draw_leaders(&self, sketch: &mut Sketch) {
        let (pen, levels) = (sketch.pen, &self.outline.skeleton.levels);
        for item in (0..self.outline.tree.items()).filter(|_| self.track.pitch > 0.5 * pen.em) {
            let ends = [self.out(levels[item]), self.edges[0]];
            if ends[1] - ends[0] > 0.5 * pen.em {
                let points = ends.map(|out| self.track.frame.at(self.places[item], out));
                sketch.line(points, Colour::FAINT, pen.thin());
            }
        }
    }

    /// Writes `text_on` each branch, from the root down, where it overlaps no other text and if
    /// possible crosses no line. It goes by the node, or else `midway` along the branch.
    pub fn write(
        &self,
        sketch: &mut Sketch,
        midway: bool,
        text_on: impl Fn(NodeId) -> Option<String>,
    ) {
        let nodes = self.outline.tree.nodes().rev();
        let wanted: Vec<_> = nodes.filter_map(|node| Some((node, text_on(node)?))).collect();
        if wanted.is_empty() {
            return;
        }
        let (mut texts, mut lines) = (Crowd::new(sketch.pen.em), Crowd::new(sketch.pen.em));
        for shape in &sketch.shapes {
            match shape {
                Shape::Text(text) => texts.add(text.corners()),
                Shape::Line { points, .. } => lines.add_line(points),
                _ => {}
            }
        }
        let (crowded, mut written) = (self.track.pitch < 0.5 * sketch.pen.em, 0);
        for (node, text) in wanted.iter().take(MOST_TEXTS) {
            let choices = self.choices(sketch, *node, text, midway);
            let mut free = choices.iter().filter(|text| texts.has_room(text.corners()));
            let clear = free.clone().find(|text| lines.has_room(text.corners()));
            if let Some(text) = clear.or_else(|| free.next().filter(|_| !crowded)) {
                texts.add(text.corners());
                sketch.write(text.clone());
                written += 1;
            }
        }
        if written < wanted.len() {
            sketch.note(format!("{written} of {} branch labels have room.", wanted.len()));
        }
    }

    /// The places for the text of `node`, from the best down: beside its stem, then past its bar.
    fn choices(&self, sketch: &mut Sketch, node: NodeId, text: &str, midway: bool) -> Vec<Text> {
        let (frame, pen) = (self.track.frame, sketch.pen);
        let size = 0.75 * pen.em;
        let plain = Text { size, ..pen.text(text, [0.0; 2], Align::Middle) };
        let plain = sketch.within(plain, pen.label_room.min(20.0 * pen.em));
        let (along, out) =
            (self.places[node.index()], self.out(self.outline.skeleton.levels[node.index()]));
        let (pad, half) = (0.18 * pen.em, size * font::HEIGHT / 2.0);
        let reach = if frame.is_level() {
            [plain.width() / 2.0, half]
        } else {
            [half, plain.width() / 2.0]
        };
        let parent = self.outline.tree.parent(node).filter(|_| midway);
        let half_branch = parent.map_or(0.0, |parent| {
            (out - self.out(self.outline.skeleton.levels[parent.index()])) / 2.0
        });
        let place = |[side, way]: Point| {
            let out = out + way * (reach[1] + pad).max(-way * half_branch);
            let stretch = match frame {
                Frame::Ring { radius } => radius / (radius + out).max(pen.em),
                Frame::Straight { .. } => 1.0,
            };
            let along = along + side * (reach[0] + 0.6 * pad) * stretch;
            let angle = if frame.is_level() {
                0.0
            } else {
                frame.text(&pen, "", [along, out], false).angle
            };
            Text { at: frame.at(along, out), angle, ..plain.clone() }
        };
        let ways = if self.outline.tree.is_leaf(node) { 2 } else { 5 };
        [[-1.0, -1.0], [1.0, -1.0], [0.0, 1.0], [-1.0, 1.0], [1.0, 1.0]]
            .into_iter()
            .take(ways)
            .map(place)
            .collect()
    }
}
