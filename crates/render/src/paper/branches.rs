//! The lines of a tree, and the text on them.

use cladix_tree::NodeId;

use super::frame::Frame;
use super::sketch::Sketch;
use super::track::Track;
use crate::geometry::{Crowd, Skeleton};
use crate::{Align, Colour, Note, Point, Shape, Text, font};

/// Branches, from the root down, past which no plot has room for more text.
const MOST_TEXTS: usize = 5000;
/// The places for the text of a node, from the best down, as steps along the leaves and towards them:
/// on either side of its stem, and then past its bar.
const PLACES: [Point; 5] = [[-1.0, -1.0], [1.0, -1.0], [0.0, 1.0], [-1.0, 1.0], [1.0, 1.0]];

/// A tree on the root's side of a track.
pub struct Branches<'a> {
    skeleton: &'a Skeleton<'a>,
    track: &'a Track<'a>,
    places: Vec<f64>,
    /// How far out the leaves' edge is, and the root's.
    edges: [f64; 2],
}

impl<'a> Branches<'a> {
    pub fn new(skeleton: &'a Skeleton<'a>, track: &'a Track<'a>, edges: [f64; 2]) -> Self {
        let places = skeleton.places(|slot| track.centre(slot));
        Self { skeleton, track, places, edges }
    }

    /// How far out a `level` is.
    pub fn out(&self, level: f64) -> f64 {
        self.edges[0] + (self.edges[1] - self.edges[0]) * self.skeleton.rise(level)
    }

    fn out_of(&self, node: NodeId) -> f64 {
        self.out(self.skeleton.levels[node.index()])
    }

    /// Draws lines no wider than `weight` font sizes, and thinner where the leaves are close.
    pub fn draw(&self, sketch: &mut Sketch, weight: f64) {
        let tree = &self.skeleton.tree;
        let em = sketch.pen.em;
        let pitch = self.track.pitch;
        let grain = self.grain(sketch.pen.pixel.min(0.36));
        let is_spacious = |node| tree.size(node) as f64 * pitch > 1.5 * em;
        for (spacious, room) in [(false, pitch), (true, pitch.max(0.22 * em))] {
            let width = (0.4 * room).clamp(0.05 * em, weight * em);
            let wanted = |node| is_spacious(node) == spacious;
            for stroke in self.skeleton.strokes(&self.places, wanted, grain) {
                let [from, to] = stroke.ends.map(|[along, level]| [along, self.out(level)]);
                sketch.line(self.track.frame.line(from, to), stroke.colour, width);
            }
        }
        if tree.items() == 1 {
            let centre = self.track.frame.at(self.places[0], self.edges[0]);
            let fill = self.skeleton.colours[tree.root().index()];
            sketch.shapes.push(Shape::Dot { centre, radius: 0.2 * em, fill });
        }
    }

    /// The `finest` detail as a length along the leaves and in levels, if the leaves are closer than that.
    fn grain(&self, finest: f64) -> Option<Point> {
        let [leaves, root] = self.skeleton.edges;
        let levels_per_point = (root - leaves) / (self.edges[1] - self.edges[0]);
        (self.track.pitch < finest).then_some([finest, finest * levels_per_point.abs()])
    }

    /// Leads the eye from each leaf that ends early to its label.
    pub fn draw_leaders(&self, sketch: &mut Sketch) {
        let pen = sketch.pen;
        if self.track.pitch <= 0.5 * pen.em {
            return;
        }
        for item in 0..self.skeleton.tree.items() {
            let ends = [self.out(self.skeleton.levels[item]), self.edges[0]];
            if ends[1] - ends[0] > 0.5 * pen.em {
                let points = ends.map(|out| self.track.frame.at(self.places[item], out));
                sketch.line(points, Colour::FAINT, pen.thin());
            }
        }
    }

    /// Writes the `wanted` text on each branch, in turn, where it overlaps no other text and if
    /// possible crosses no line. It goes by the node, or else `midway` along the branch.
    pub fn write(&self, sketch: &mut Sketch, wanted: &[(NodeId, String)], midway: bool) {
        if wanted.is_empty() {
            return;
        }
        let mut texts = Crowd::new(sketch.pen.em);
        let mut lines = Crowd::new(sketch.pen.em);
        for shape in &sketch.shapes {
            match shape {
                Shape::Text(text) => texts.add(text.corners()),
                Shape::Line { points, .. } => lines.add_line(points),
                _ => {}
            }
        }
        let may_cross_lines = self.track.pitch >= 0.5 * sketch.pen.em;
        let mut shown = 0;
        for (node, text) in wanted.iter().take(MOST_TEXTS) {
            let choices = self.choices(sketch, *node, text, midway);
            let mut free = choices.iter().filter(|text| texts.has_room(text.corners()));
            let clear = free.clone().find(|text| lines.has_room(text.corners()));
            if let Some(text) = clear.or_else(|| free.next().filter(|_| may_cross_lines)) {
                texts.add(text.corners());
                sketch.write(text.clone());
                shown += 1;
            }
        }
        if shown < wanted.len() {
            sketch.note(Note::BranchLabels { shown, all: wanted.len() });
        }
    }

    /// The `text` of `node` in each of its places.
    fn choices(&self, sketch: &mut Sketch, node: NodeId, text: &str, midway: bool) -> Vec<Text> {
        let frame = self.track.frame;
        let pen = sketch.pen;
        let text = Text { size: 0.75 * pen.em, ..pen.text(text, [0.0; 2], Align::Middle) };
        let text = sketch.within(text, pen.label_room.min(20.0 * pen.em));
        let half_width = text.width() / 2.0;
        let half_height = text.size * font::HEIGHT / 2.0;
        let [reach_along, reach_out] =
            if frame.is_level() { [half_width, half_height] } else { [half_height, half_width] };
        let pad = 0.18 * pen.em;
        let node_out = self.out_of(node);
        let parent = self.skeleton.tree.parent(node).filter(|_| midway);
        let half_branch = parent.map_or(0.0, |parent| (node_out - self.out_of(parent)) / 2.0);
        let placed = |&[side, way]: &Point| {
            let out = node_out + way * (reach_out + pad).max(-way * half_branch);
            let stretch = match frame {
                Frame::Ring { radius } => radius / (radius + out).max(pen.em),
                Frame::Straight { .. } => 1.0,
            };
            let along = self.places[node.index()] + side * (reach_along + 0.6 * pad) * stretch;
            let turned = frame.text(&pen, "", [along, out]);
            let angle = if frame.is_level() { 0.0 } else { turned.angle };
            Text { at: turned.at, angle, ..text.clone() }
        };
        let has_bar = !self.skeleton.tree.is_leaf(node);
        let places = if has_bar { &PLACES[..] } else { &PLACES[..2] };
        places.iter().map(placed).collect()
    }
}
