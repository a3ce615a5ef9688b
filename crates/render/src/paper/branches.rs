//! The lines of a tree.

use cladix_tree::NodeId;

use super::sketch::Sketch;
use super::track::Track;
use crate::geometry::{Skeleton, Stroke};
use crate::{Point, Shape};

/// A tree on the root's side of a track.
pub struct Branches<'a> {
    pub skeleton: &'a Skeleton<'a>,
    pub track: &'a Track<'a>,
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

    /// How far along the leaves a `node` is, and how far out.
    pub fn place(&self, node: NodeId) -> Point {
        [self.places[node.index()], self.out(self.skeleton.levels[node.index()])]
    }

    /// Draws lines no wider than `weight` font sizes, and thinner where the leaves are close.
    pub fn draw(&self, sketch: &mut Sketch, weight: f64) {
        self.draw_leaders(sketch);
        let tree = &self.skeleton.tree;
        let em = sketch.pen.em;
        let pitch = self.track.pitch;
        let grain = self.grain(sketch.pen.pixel.min(0.36));
        let is_spacious = |node| tree.size(node) as f64 * pitch > 1.5 * em;
        for (spacious, room) in [(false, pitch), (true, pitch.max(0.22 * em))] {
            let width = (0.4 * room).clamp(0.05 * em, weight * em);
            let wanted = |node| is_spacious(node) == spacious;
            for stroke in self.skeleton.strokes(&self.places, wanted, grain) {
                sketch.line(self.line(&stroke), stroke.colour, width);
            }
        }
        let only_leaf = (tree.items() == 1).then(|| NodeId::new(0));
        // Dots that are any closer would hide the tree.
        let raised = self.skeleton.raised.iter().copied().filter(|_| pitch >= 0.3 * em);
        for node in raised.chain(only_leaf) {
            let [along, out] = self.place(node);
            let centre = self.track.frame.at(along, out);
            let fill = self.skeleton.colours[node.index()];
            sketch.shapes.push(Shape::Dot { centre, radius: 0.2 * em, fill });
        }
    }

    /// The `finest` detail as a length along the leaves and in levels, if the leaves are closer than that.
    fn grain(&self, finest: f64) -> Option<Point> {
        let [leaves, root] = self.skeleton.edges;
        let levels_per_point = (root - leaves) / (self.edges[1] - self.edges[0]);
        (self.track.pitch < finest).then_some([finest, finest * levels_per_point.abs()])
    }

    /// Leads the eye from each leaf that ends early to its label, or to its cells or strips if the
    /// leaves are far enough apart.
    fn draw_leaders(&self, sketch: &mut Sketch) {
        let pen = sketch.pen;
        let items: Vec<_> = match self.track.pitch >= 0.4 * pen.em {
            true => self.skeleton.order.clone(),
            false => self.track.lettering(sketch).items().collect(),
        };
        for item in items {
            if let Some(leader) = self.skeleton.leader(item, &self.places) {
                sketch.line(self.line(&leader), leader.colour, 0.8 * pen.thin());
            }
        }
    }

    fn line(&self, stroke: &Stroke) -> Vec<Point> {
        let [from, to] = stroke.ends.map(|[along, level]| [along, self.out(level)]);
        self.track.frame.line(from, to)
    }
}
