//! The text on the branches of a tree.
//!
//! A text must not be taken for another node's, and no line may run through it. It goes beside its node
//! where there is such a place, and otherwise on the node itself, on a patch of white.

use cladix_tree::{Layout, NodeId};

use super::branches::Branches;
use super::frame::Frame;
use super::sketch::{Pen, Sketch};
use crate::geometry::Crowd;
use crate::{Align, Area, Colour, Note, Point, Shape, Text, font};

/// The size of the text, in font sizes.
pub const SIZE: f64 = 0.75;
/// Branches, from the root down, past which no plot has room for more text.
pub const MOST_TEXTS: usize = 5000;
/// The places on either side of a node's stem, as steps along the leaves and towards them.
const BY_STEM: [Point; 2] = [[-1.0, -1.0], [1.0, -1.0]];
/// Those past its bar.
const PAST_BAR: [Point; 3] = [[0.0, 1.0], [-1.0, 1.0], [1.0, 1.0]];
/// The space between a text and its node, in font sizes.
const PAD: f64 = 0.18;
/// The space that it keeps from any other node that has a text.
const CLEARANCE: f64 = 0.35;
/// The widest text that may lie on its node.
const WIDEST_ON_NODE: f64 = 4.0;

/// Writes the `wanted` text on each branch, in turn. It goes by the node, or else `midway` along the
/// branch. A note says so if any has no room.
pub fn write(sketch: &mut Sketch, branches: &Branches, wanted: &[(NodeId, String)], midway: bool) {
    if wanted.is_empty() {
        return;
    }
    let tried = &wanted[..wanted.len().min(MOST_TEXTS)];
    let mut writer = Writer::new(sketch, branches, tried, midway);
    let pen = sketch.pen;
    let mut waiting = Vec::new();
    for (node, text) in tried {
        let text = Text { size: SIZE * pen.em, ..pen.text(text, [0.0; 2], Align::Middle) };
        let text = sketch.within(text, pen.label_room.min(20.0 * pen.em));
        if !writer.write_clear(sketch, *node, &text) {
            waiting.push((*node, text));
        }
    }
    // Lines that are any denser could not be followed past a patch.
    if branches.track.pitch >= 0.5 * pen.em {
        waiting.retain(|(node, text)| !writer.write_on_patch(sketch, *node, text));
    }
    let shown = tried.len() - waiting.len();
    if shown < wanted.len() {
        sketch.note(Note::BranchLabels { shown, all: wanted.len() });
    }
}

struct Writer<'a> {
    branches: &'a Branches<'a>,
    midway: bool,
    pen: Pen,
    layout: Layout,
    texts: Crowd,
    lines: Crowd,
    /// The points that the texts belong to.
    anchors: Crowd,
}

impl<'a> Writer<'a> {
    fn new(
        sketch: &Sketch,
        branches: &'a Branches<'a>,
        wanted: &[(NodeId, String)],
        midway: bool,
    ) -> Self {
        let em = sketch.pen.em;
        let mut writer = Self {
            branches,
            midway,
            pen: sketch.pen,
            layout: branches.skeleton.tree.layout(),
            texts: Crowd::new(em),
            lines: sketch.lines_in(sketch.bounds()),
            anchors: Crowd::new(em),
        };
        for shape in &sketch.shapes {
            if let Shape::Text(text) = shape {
                writer.texts.add(text.corners());
            }
        }
        for &(node, _) in wanted {
            let [along, out] = writer.anchor(node);
            let dot = Area::around([branches.track.frame.at(along, out)]).padded(0.01 * em);
            writer.anchors.add_owned(node.index(), dot.corners());
        }
        writer
    }

    /// Whether the `text` of `node` found a place that no line runs through.
    fn write_clear(&mut self, sketch: &mut Sketch, node: NodeId, text: &Text) -> bool {
        let is_clear = |text: &Text| {
            self.is_free(text, node, CLEARANCE) && self.lines.has_room(text.corners())
        };
        let Some(text) = self.choices(text, node).into_iter().find(is_clear) else { return false };
        self.texts.add(text.corners());
        sketch.write(text);
        true
    }

    /// Whether it found one where it hides some lines.
    fn write_on_patch(&mut self, sketch: &mut Sketch, node: NodeId, text: &Text) -> bool {
        let mut choices = self.choices(text, node);
        if text.width() <= WIDEST_ON_NODE * self.pen.em {
            choices.push(self.turned(text, self.anchor(node)));
        }
        // On the side of the leaves it cannot be taken for the parent's.
        let Some(text) = choices.into_iter().rfind(|text| self.is_free(text, node, 0.0)) else {
            return false;
        };
        self.texts.add(text.corners());
        sketch.shapes.push(Shape::Polygon { points: text.corners().into(), fill: Colour::WHITE });
        sketch.write(text);
        true
    }

    /// The `text` of `node` in each of its places, from the best down.
    fn choices(&self, text: &Text, node: NodeId) -> Vec<Text> {
        let has_bar = !self.branches.skeleton.tree.is_leaf(node) && !self.midway;
        let along = self.anchor(node)[0];
        let at = |&steps: &Point| self.placed(text, node, along, steps);
        let mut choices: Vec<_> = BY_STEM.iter().map(at).collect();
        if has_bar {
            choices.extend(PAST_BAR.iter().map(at));
            choices.extend(self.fork(node).map(|fork| self.placed(text, node, fork, [0.0, 1.0])));
        }
        choices
    }

    /// The place nearest to `node` at which the leaves of one child give way to those of the next.
    fn fork(&self, node: NodeId) -> Option<f64> {
        let track = self.branches.track;
        let children = self.branches.skeleton.tree.children(node).skip(1);
        let forks =
            children.map(|child| track.centre(self.layout.span(child).start) - track.pitch / 2.0);
        let along = self.anchor(node)[0];
        forks.min_by(|a, b| (a - along).abs().total_cmp(&(b - along).abs()))
    }

    /// Whether `text` overlaps no other, and keeps a `clearance` from the anchors of all other nodes.
    fn is_free(&self, text: &Text, node: NodeId, clearance: f64) -> bool {
        self.texts.has_room(text.corners())
            && self.anchors.has_room_for(node.index(), text.corners_within(clearance * self.pen.em))
    }

    /// How far along and out the point is that the text of `node` belongs to.
    fn anchor(&self, node: NodeId) -> Point {
        let [along, out] = self.branches.place(node);
        match self.branches.skeleton.tree.parent(node).filter(|_| self.midway) {
            Some(parent) => [along, out.midpoint(self.branches.place(parent)[1])],
            None => [along, out],
        }
    }

    /// `text`, so many steps to the `side` of a place `along` the leaves, and that `way` from `node`
    /// towards them.
    fn placed(&self, text: &Text, node: NodeId, along: f64, [side, way]: Point) -> Text {
        let frame = self.branches.track.frame;
        let half_width = text.width() / 2.0;
        let half_height = text.size * font::HEIGHT / 2.0;
        let [reach_along, reach_out] =
            if frame.is_level() { [half_width, half_height] } else { [half_height, half_width] };
        let pad = PAD * self.pen.em;
        let past_node = self.branches.place(node)[1] + way * (reach_out + pad);
        let out = if self.midway { past_node.min(self.anchor(node)[1]) } else { past_node };
        let stretch = match frame {
            Frame::Ring { radius } => radius / (radius + out - reach_out).max(self.pen.em),
            Frame::Straight { .. } => 1.0,
        };
        self.turned(text, [along + side * (reach_along + 0.6 * pad) * stretch, out])
    }

    /// `text` with its middle at a `place` along and out, and in a fan along the radius.
    fn turned(&self, text: &Text, place: Point) -> Text {
        let frame = self.branches.track.frame;
        let outward = frame.text(&self.pen, "", place);
        let angle = if frame.is_level() { 0.0 } else { outward.angle };
        Text { at: outward.at, angle, ..text.clone() }
    }
}
