//! The dendrogram.

use cladix_core::rounded;

use super::Figure;
use super::axis::{Edge, Scale};
use super::branches::Branches;
use super::frame::Frame;
use super::sheet::compose;
use super::sketch::Sketch;
use super::track::{STRIP_ROOM, Track};
use crate::geometry::{DendrogramGeometry, Fan, Skeleton};
use crate::{Align, Dendrogram, Error, Orientation, Point, Scene, Style, Text};

impl Figure for Dendrogram<'_> {
    fn scene(&self, style: &Style) -> Result<Scene, Error> {
        let geometry = self.geometry(style)?;
        compose(style, natural_size(&geometry), |sketch, plot| draw(sketch, &geometry, plot))
    }
}

/// In font sizes. Text on the branches needs more room between them.
fn natural_size(geometry: &DendrogramGeometry) -> Point {
    let items = geometry.leaves.order.len();
    let has_texts = !geometry.branch_texts.is_empty();
    let length = |pitch, longest| Track::natural_length(items, pitch, longest);
    let shortest = (6.0 * items as f64).clamp(16.0, 30.0);
    match geometry.orientation {
        Orientation::Top | Orientation::Bottom => {
            let pitch = match (geometry.texts_are_midway, has_texts) {
                (true, _) => 3.4,
                (false, true) => 2.1,
                (false, false) => 1.3,
            };
            let width = length(pitch, 160.0).max(shortest);
            [width, (0.35 * width).clamp(if has_texts { 26.0 } else { 18.0 }, 34.0)]
        }
        Orientation::Left | Orientation::Right => {
            let height = length(if has_texts { 1.6 } else { 1.3 }, 160.0).max(shortest / 2.0);
            [if has_texts { 38.0 } else { (0.4 * height).clamp(26.0, 38.0) }, height]
        }
        Orientation::Fan => {
            let radius = length(if has_texts { 2.4 } else { 1.3 }, 280.0) / Fan::SWEEP;
            [2.0 * radius.max(if has_texts { 20.0 } else { 15.0 }); 2]
        }
    }
}

fn draw(sketch: &mut Sketch, geometry: &DendrogramGeometry, plot: Point) {
    let DendrogramGeometry { leaves, skeleton, .. } = geometry;
    let em = sketch.pen.em;
    let (frame, [length, depth]) = frame(geometry.orientation, plot);
    let track = Track::new(frame, leaves, length);
    let branches = Branches::new(skeleton, &track, [0.0, -depth]);
    if leaves.show_labels {
        branches.draw_leaders(sketch);
    }
    branches.draw(sketch, 0.12);
    if let Some(title) = geometry.axis_title {
        draw_axis(sketch, skeleton, title, frame, depth);
    }

    let mut out = 0.35 * em;
    if let Some(clusters) = &leaves.clusters {
        track.draw_clusters(sketch, clusters, out);
        out += STRIP_ROOM * em;
    }
    if let Some(height) = geometry.cut {
        // A cut above the root is drawn just outside the tree.
        draw_cut(sketch, &track, height, branches.out(height).max(-1.03 * depth));
    }
    for strip in &leaves.strips {
        track.draw_strip(sketch, strip, out);
        out += STRIP_ROOM * em;
    }
    track.draw_labels(sketch, out + 0.15 * em);
    branches.write(sketch, &geometry.branch_texts, geometry.texts_are_midway);
    sketch.captions.extend_from_slice(&geometry.captions);
}

/// The frame of the leaves, with their length and the depth of the tree.
fn frame(orientation: Orientation, [width, height]: Point) -> (Frame, Point) {
    let straight = |origin, out| Frame::Straight { origin, out };
    let radius = width.min(height) / 2.0;
    match orientation {
        Orientation::Top => (straight([0.0, height], [0.0, 1.0]), [width, height]),
        Orientation::Bottom => (straight([0.0; 2], [0.0, -1.0]), [width, height]),
        Orientation::Left => (straight([width, 0.0], [1.0, 0.0]), [height, width]),
        Orientation::Right => (straight([0.0; 2], [-1.0, 0.0]), [height, width]),
        Orientation::Fan => (Frame::Ring { radius }, [radius * Fan::SWEEP, Fan::DEPTH * radius]),
    }
}

fn draw_axis(sketch: &mut Sketch, skeleton: &Skeleton, title: &str, frame: Frame, depth: f64) {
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
            scale([0.0, depth]).draw(sketch, Edge::Left, 0.0, "");
            let title = pen.text(title, [-pen.em, -pen.em], Align::Start);
            sketch.label(Text { angle: -90.0, ..title });
        }
        _ if frame.is_level() => scale(ends(1)).draw(sketch, Edge::Left, -0.6 * pen.em, title),
        _ => scale(ends(0)).draw(sketch, Edge::Top, -0.6 * pen.em, title),
    }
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
