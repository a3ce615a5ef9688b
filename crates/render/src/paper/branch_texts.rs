//! The text on the branches of a tree.
//!
//! A text must not be taken for another node's, and no line may run through it. It goes beside its node
//! where there is such a place, and otherwise on the node itself, on a patch of white.

use cladix_tree::NodeId;

use super::branches::Branches;
use super::frame::Frame;
use super::sketch::Sketch;
use crate::geometry::Crowd;
use crate::{Align, Area, Colour, Note, Point, Shape, Text, font};

/// The size of the text, in font sizes.
pub const SIZE: f64 = 0.75;
/// Branches, from the root down, past which no plot has room for more text.
pub const MOST_TEXTS: usize = 5000;
/// The places for the text of a node, from the best down, as steps along the leaves and towards them:
/// on either side of its stem, and then past its bar.
const PLACES: [Point; 5] = [[-1.0, -1.0], [1.0, -1.0], [0.0, 1.0], [-1.0, 1.0], [1.0, 1.0]];
/// The space between a text and its node, in font sizes.
const PAD: f64 = 0.18;
/// The space that it keeps from any other node that has a text.
const CLEARANCE: f64 = 0.45;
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
    let mut shown = 0;
    for (node, text) in tried {
        shown += usize::from(writer.write(sketch, *node, text));
    }
    if shown < wanted.len() {
        sketch.note(Note::BranchLabels { shown, all: wanted.len() });
    }
}

struct Writer<'a> {
    branches: &'a Branches<'a>,
    midway: bool,
    em: f64,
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
            em,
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

    /// Whether the `text` of `node` found room.
    fn write(&mut self, sketch: &mut Sketch, node: NodeId, text: &str) -> bool {
        let pen = sketch.pen;
        let text = Text { size: SIZE * pen.em, ..pen.text(text, [0.0; 2], Align::Middle) };
        let text = sketch.within(text, pen.label_room.min(20.0 * pen.em));
        let has_bar = !self.branches.skeleton.tree.is_leaf(node) && !self.midway;
        let places = if has_bar { &PLACES[..] } else { &PLACES[..2] };
        let beside: Vec<_> =
            places.iter().map(|&at| self.placed(sketch, &text, node, at)).collect();
        let is_clear = |text: &&Text| {
            self.is_free(text, node, CLEARANCE) && self.lines.has_room(text.corners())
        };
        let chosen = beside.iter().find(is_clear).cloned().or_else(|| {
            let covering = self.covering(sketch, &text, node, beside)?;
            let points = covering.corners().into();
            sketch.shapes.push(Shape::Polygon { points, fill: Colour::WHITE });
            Some(covering)
        });
        let Some(text) = chosen else { return false };
        self.texts.add(text.corners());
        sketch.write(text);
        true
    }

    /// A place for `text` that hides some lines, unless those are too dense to be followed past it.
    fn covering(
        &self,
        sketch: &Sketch,
        text: &Text,
        node: NodeId,
        beside: Vec<Text>,
    ) -> Option<Text> {
        if self.branches.track.pitch < 0.5 * self.em {
            return None;
        }
        let is_short = text.width() <= WIDEST_ON_NODE * self.em;
        let on_node = is_short.then(|| self.placed(sketch, text, node, [0.0; 2]));
        on_node.into_iter().chain(beside).find(|text| self.is_free(text, node, 0.0))
    }

    /// Whether `text` overlaps no other, and keeps a `clearance` from the anchors of all other nodes.
    fn is_free(&self, text: &Text, node: NodeId, clearance: f64) -> bool {
        self.texts.has_room(text.corners())
            && self.anchors.has_room_for(node.index(), text.corners_within(clearance * self.em))
    }

    /// How far along and out the point is that the text of `node` belongs to.
    fn anchor(&self, node: NodeId) -> Point {
        let [along, out] = self.branches.place(node);
        match self.branches.skeleton.tree.parent(node).filter(|_| self.midway) {
            Some(parent) => [along, out.midpoint(self.branches.place(parent)[1])],
            None => [along, out],
        }
    }

    /// `text`, so many steps to the `side` of the anchor of `node`, and that `way` towards the leaves.
    fn placed(&self, sketch: &Sketch, text: &Text, node: NodeId, [side, way]: Point) -> Text {
        let frame = self.branches.track.frame;
        let half_width = text.width() / 2.0;
        let half_height = text.size * font::HEIGHT / 2.0;
        let [reach_along, reach_out] =
            if frame.is_level() { [half_width, half_height] } else { [half_height, half_width] };
        let pad = PAD * self.em;
        let [along, anchor] = self.anchor(node);
        let past_node = self.branches.place(node)[1] + way * (reach_out + pad);
        let out = if self.midway { anchor.min(past_node) } else { past_node };
        let stretch = match frame {
            Frame::Ring { radius } => radius / (radius + out - reach_out).max(self.em),
            Frame::Straight { .. } => 1.0,
        };
        let along = along + side * (reach_along + 0.6 * pad) * stretch;
        let turned = frame.text(&sketch.pen, "", [along, out]);
        let angle = if frame.is_level() { 0.0 } else { turned.angle };
        Text { at: turned.at, angle, ..text.clone() }
    }
}
