//! The dendrogram.

use cladix_core::rounded;

use super::axis::{Edge, Scale};
use super::branches::Branches;
use super::frame::Frame;
use super::lettering::Lettering;
use super::sheet::compose;
use super::sketch::Sketch;
use super::track::Track;
use super::{Figure, branch_texts};
use crate::geometry::{DendrogramGeometry, Fan, Skeleton};
use crate::{Align, Dendrogram, Error, Orientation, Point, Scene, Shape, Style, Text, font};

impl Figure for Dendrogram<'_> {
    fn scene(&self, style: &Style) -> Result<Scene, Error> {
        let geometry = self.geometry(style)?;
        style.check()?;
        let natural = natural_size(&geometry, style.font_size);
        compose(style, natural, |sketch, plot| draw(sketch, &geometry, plot))
    }
}

/// In font sizes of so many `points`. Text on the branches needs more room between them, and the tree is never shorter
/// than its labels.
fn natural_size(geometry: &DendrogramGeometry, points: f64) -> Point {
    let items = geometry.leaves.order.len();
    let has_texts = !geometry.branch_texts.is_empty();
    let length = |pitch, longest| Track::natural_length(items, pitch, longest);
    let labels =
        |length: f64| Lettering::of(&geometry.leaves, length / items as f64, points).reach();
    let shortest = (6.0 * items as f64).clamp(16.0, 30.0);
    match geometry.orientation {
        Orientation::Top | Orientation::Bottom => {
            let pitch = match (geometry.texts_are_midway, has_texts) {
                (true, _) => 3.4,
                (false, true) => (text_width(geometry) + 0.8).clamp(2.1, 3.4),
                (false, false) => 1.3,
            };
            let width = length(pitch, 160.0).max(shortest);
            let depth = (0.35 * width).clamp(if has_texts { 26.0 } else { 18.0 }, 34.0);
            [width, depth.max(labels(width))]
        }
        Orientation::Left | Orientation::Right => {
            let height = length(if has_texts { 1.6 } else { 1.3 }, 160.0).max(shortest / 2.0);
            let depth = if has_texts { 38.0 } else { (0.4 * height).clamp(26.0, 38.0) };
            [depth.max(labels(height)), height]
        }
        Orientation::Fan => {
            let radius = length(if has_texts { 2.4 } else { 1.3 }, 280.0) / Fan::SWEEP;
            let radius = radius.max(if has_texts { 20.0 } else { 15.0 });
            [2.0 * radius.max(labels(radius * Fan::SWEEP)); 2]
        }
    }
}

/// The width of the widest text on a branch, in font sizes.
fn text_width(geometry: &DendrogramGeometry) -> f64 {
    let tried = geometry.branch_texts.iter().take(branch_texts::MOST_TEXTS);
    branch_texts::SIZE * tried.map(|(_, text)| font::width(text, false)).fold(0.0, f64::max)
}

fn draw(sketch: &mut Sketch, geometry: &DendrogramGeometry, plot: Point) {
    let DendrogramGeometry { leaves, skeleton, .. } = geometry;
    let pen = sketch.pen;
    let (frame, [length, depth]) = frame(geometry, plot);
    let track = Track::new(frame, leaves, length);
    let branches = Branches::new(skeleton, &track, [0.0, -depth]);
    branches.draw(sketch, 0.12);
    let out = track.draw_strips_outward(sketch, 0.4 * pen.em);
    if let Some(height) = geometry.cut {
        // A cut above the root is drawn just outside the tree.
        draw_cut(sketch, &track, height, branches.out(height).max(-1.03 * depth));
    }
    if let Some(title) = geometry.axis_title {
        draw_axis(sketch, skeleton, title, frame, [out, depth]);
    }
    // A fan has labels on both sides of the canvas.
    let sides = if geometry.orientation == Orientation::Fan { 2.0 } else { 1.0 };
    track.lettering(sketch).draw(sketch, &track, out + 0.15 * pen.em, pen.label_room / sides);
    branch_texts::write(sketch, &branches, &geometry.branch_texts, geometry.texts_are_midway);
    sketch.captions.extend_from_slice(&geometry.captions);
}

/// The frame of the leaves, with their length and the depth of the tree.
fn frame(geometry: &DendrogramGeometry, [width, height]: Point) -> (Frame, Point) {
    let straight = |origin, out| Frame::Straight { origin, out };
    let radius = width.min(height) / 2.0;
    match geometry.orientation {
        Orientation::Top => (straight([0.0, height], [0.0, 1.0]), [width, height]),
        Orientation::Bottom => (straight([0.0; 2], [0.0, -1.0]), [width, height]),
        Orientation::Left => (straight([width, 0.0], [1.0, 0.0]), [height, width]),
        Orientation::Right => (straight([0.0; 2], [-1.0, 0.0]), [height, width]),
        Orientation::Fan => {
            (Frame::Ring { radius }, [radius * Fan::SWEEP, geometry.fan_depth * radius])
        }
    }
}

/// The tree has this `depth`, and its strips reach so far `out`.
pub fn draw_axis(
    sketch: &mut Sketch,
    skeleton: &Skeleton,
    title: &str,
    frame: Frame,
    [out, depth]: Point,
) {
    let pen = sketch.pen;
    let [leaves, root] = skeleton.edges;
    let scale = |[at_leaves, at_root]: [f64; 2]| {
        if leaves > root {
            Scale::new([root, leaves], [at_root, at_leaves])
        } else {
            Scale::new([leaves, root], [at_leaves, at_root])
        }
    };
    let ends = |axis: usize| [0.0, -depth].map(|out| frame.at(0.0, out)[axis]);
    match frame {
        Frame::Ring { .. } => {
            draw_radial_axis(sketch, scale([0.0, depth]));
            let title = pen.text(title, [-pen.em, -out - 0.5 * pen.em], Align::Start);
            sketch.label(Text { angle: -90.0, ..title });
        }
        _ if frame.is_level() => scale(ends(1)).draw(sketch, Edge::Left, -0.6 * pen.em, title),
        _ => scale(ends(0)).draw(sketch, Edge::Top, -0.6 * pen.em, title),
    }
}

/// The gap in a fan narrows towards the hub, so a number that would lie on a branch is left out.
fn draw_radial_axis(sketch: &mut Sketch, scale: Scale) {
    let mut axis = Sketch::new(sketch.pen);
    scale.draw(&mut axis, Edge::Left, 0.0, "");
    let lines = sketch.lines_in(axis.bounds());
    axis.shapes.retain(|shape| match shape {
        Shape::Text(number) => lines.has_room(number.corners()),
        _ => true,
    });
    sketch.place(axis, [0.0; 2]);
}

fn draw_cut(sketch: &mut Sketch, track: &Track, height: f64, out: f64) {
    let pen = sketch.pen;
    let frame = track.frame;
    let label = format!("cut at {}", rounded(height, 3));
    if let Frame::Ring { radius } = frame {
        let shrink = (radius + out) / radius;
        sketch.dashes(track.length * shrink, |run| frame.at(run / shrink, out));
        sketch.captions.push(format!("The dashed line is the {label}."));
        return;
    }
    sketch.dashes(track.length, |along| frame.at(along, out));
    let mut label = pen.small(&label, [0.0; 2], Align::Start);
    if frame.is_level() {
        label.at = frame.at(track.length + 0.4 * pen.em, out.min(-0.3 * pen.em));
    } else {
        label.at = frame.at(track.length + 0.9 * pen.em, out.min(-label.width() / 2.0));
        label.align = Align::Middle;
    }
    sketch.write(label);
}
