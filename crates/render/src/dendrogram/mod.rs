//! The dendrogram.

mod branches;
mod outline;
mod skeleton;

use std::ops::Range;

pub(crate) use branches::Branches;
use cladix_core::{Annotation, rounded};
use cladix_tree::{Clusters, Tree};
pub use outline::Outline;
pub use skeleton::{Skeleton, Stroke};

use crate::layout::{Frame, Scale, Side, Sketch, Track, compose};
use crate::{Align, Error, Figure, Legend, Point, Scene, Style, Text};

/// The degrees clockwise from the top over which the leaves of a fan spread. Its axis has the rest.
pub const FAN: Range<f64> = 4.0..344.0;

/// The share of a fan's radius that the tree takes. The rest keeps the root's children apart.
pub const FAN_DEPTH: f64 = 0.94;

/// A tree with its labels, clusters and annotations. Drawing takes O(n log n) time, and the size of
/// the result follows the canvas rather than the tree.
#[derive(Clone, Copy, Debug)]
pub struct Dendrogram<'a> {
    /// Any tree. One without heights is drawn by its branch lengths, if it has them.
    pub tree: &'a Tree,
    /// Where the root is.
    pub orientation: Orientation,
    /// A cut of the tree, for the cut line, the colours of the branches and the cluster numbers.
    pub clusters: Option<&'a Clusters>,
    /// An annotation that colours the labels, besides getting a strip.
    pub colour_by: Option<&'a Annotation>,
    /// Annotations to show as strips along the leaves.
    pub strips: &'a [Annotation],
    /// Shows only so many clusters at the top of the tree, with their sizes.
    pub top: Option<usize>,
    /// What is written on the branches.
    pub branch_text: BranchText,
    /// Whether the leaves are labelled.
    pub labels: bool,
    /// The title of the axis, in place of "Height".
    pub axis_title: Option<&'a str>,
    /// A sentence for the foot of the figure, such as what the support values are.
    pub caption: Option<&'a str>,
}

/// Where the root of a dendrogram is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Orientation {
    /// Above the leaves.
    #[default]
    Top,
    /// Below them.
    Bottom,
    /// To their left.
    Left,
    /// To their right.
    Right,
    /// In the middle of a ring of leaves.
    Fan,
}

cladix_core::named!(Orientation {
    "top" => Self::Top,
    "bottom" => Self::Bottom,
    "left" => Self::Left,
    "right" => Self::Right,
    "fan" => Self::Fan,
} aliases { "circular" => Self::Fan });

/// What is written on the branches of a dendrogram.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BranchText {
    /// The support or the name of each inner node that has one.
    #[default]
    Support,
    /// The length of each branch.
    Length,
    /// Nothing.
    None,
}

cladix_core::named!(BranchText {
    "support" => Self::Support,
    "length" => Self::Length,
    "none" => Self::None,
} aliases { "lengths" => Self::Length });

impl<'a> Dendrogram<'a> {
    /// The whole tree with its labels and any support values, and the root at the top.
    pub fn new(tree: &'a Tree) -> Self {
        Self {
            tree,
            orientation: Orientation::default(),
            clusters: None,
            colour_by: None,
            strips: &[],
            top: None,
            branch_text: BranchText::default(),
            labels: true,
            axis_title: None,
            caption: None,
        }
    }

    fn natural_size(&self, outline: &Outline) -> Point {
        let (tree, items) = (&outline.tree, outline.tree.items());
        let written = tree.nodes().any(|node| self.text_on(outline.origin(node)).is_some());
        let length = |pitch, longest| Track::natural_length(items, pitch, longest);
        let short = (6.0 * items as f64).clamp(16.0, 30.0);
        match self.orientation {
            Orientation::Top | Orientation::Bottom => {
                let pitch = match self.branch_text {
                    BranchText::Length => 3.4,
                    _ if written => 2.1,
                    _ => 1.3,
                };
                let length = length(pitch, 160.0).max(short);
                [length, (0.35 * length).clamp(if written { 26.0 } else { 18.0 }, 34.0)]
            }
            Orientation::Left | Orientation::Right => {
                let length = length(if written { 1.6 } else { 1.3 }, 160.0).max(short / 2.0);
                [if written { 38.0 } else { (0.4 * length).clamp(26.0, 38.0) }, length]
            }
            Orientation::Fan => {
                let radius = length(if written { 2.4 } else { 1.3 }, 280.0) / sweep();
                [2.0 * radius.max(if written { 20.0 } else { 15.0 }); 2]
            }
        }
    }

    fn draw(&self, outline: &Outline, sketch: &mut Sketch, [width, height]: Point) {
        let (em, radius) = (sketch.pen.em, width.min(height) / 2.0);
        let straight = |origin, out| Frame::Straight { origin, out };
        let (frame, length, depth) = match self.orientation {
            Orientation::Top => (straight([0.0, height], [0.0, 1.0]), width, height),
            Orientation::Bottom => (straight([0.0; 2], [0.0, -1.0]), width, height),
            Orientation::Left => (straight([width, 0.0], [1.0, 0.0]), height, width),
            Orientation::Right => (straight([0.0; 2], [-1.0, 0.0]), height, width),
            Orientation::Fan => (Frame::Ring { radius }, radius * sweep(), FAN_DEPTH * radius),
        };
        let track = Track::new(frame, &outline.skeleton.order, length);
        let branches = Branches::new(outline, &track, [0.0, -depth]);
        if self.labels {
            branches.draw_leaders(sketch);
        }
        branches.draw(sketch, 0.12);
        self.draw_axis(&outline.skeleton, sketch, frame, depth);

        let mut out = 0.35 * em;
        if let Some(clusters) = self.clusters {
            if !track.draw_clusters(sketch, |leaf| outline.clusters[leaf], &outline.colours, out) {
                sketch.explain(&Legend::of_clusters(&clusters.partition, &outline.colours, false));
            }
            out += Track::depth(1) * em;
            if let Some(height) = clusters.height {
                self.draw_cut(sketch, &track, height, branches.out(height), depth);
            }
        }
        for key in &outline.keys {
            track.draw_key(sketch, key, out);
            out += Track::depth(1) * em;
        }
        if self.labels {
            let colours = self.colour_by.map(|_| &outline.keys[0].colours[..]);
            track.draw_labels(sketch, (outline.tree.labels(), "label"), colours, out + 0.15 * em);
        }
        branches.write(sketch, self.branch_text == BranchText::Length, |node| {
            self.text_on(outline.origin(node))
        });
        sketch.captions.extend(self.captions(outline));
    }

    fn draw_axis(&self, skeleton: &Skeleton, sketch: &mut Sketch, frame: Frame, depth: f64) {
        let Some(title) = skeleton.measure.map(|own| self.axis_title.unwrap_or(own)) else {
            return;
        };
        let pen = sketch.pen;
        let scale = |mut ends: [f64; 2]| {
            let [leaves, root] = skeleton.edges;
            if leaves > root {
                ends.reverse();
            }
            Scale::new([leaves.min(root), leaves.max(root)], ends)
        };
        let ends = |axis: usize| [0.0, -depth].map(|out| frame.at(0.0, out)[axis]);
        match frame {
            Frame::Ring { .. } => {
                scale([0.0, depth]).draw(sketch, Side::Left, 0.0, "");
                let title = pen.text(title, [-pen.em, -pen.em], Align::Start);
                sketch.label(Text { angle: -90.0, ..title });
            }
            _ if frame.is_level() => scale(ends(1)).draw(sketch, Side::Left, -0.6 * pen.em, title),
            _ => scale(ends(0)).draw(sketch, Side::Top, -0.6 * pen.em, title),
        }
    }

    /// A cut above the root is drawn just outside the tree.
    fn draw_cut(&self, sketch: &mut Sketch, track: &Track, height: f64, out: f64, depth: f64) {
        let (pen, frame) = (sketch.pen, track.frame);
        let (out, label) = (out.max(-1.03 * depth), format!("cut at {}", rounded(height, 3)));
        if let Frame::Ring { radius } = frame {
            let shrink = (radius + out) / radius;
            sketch.dashes(track.length * shrink, |run| frame.at(run / shrink, out));
            return sketch.captions.push(format!("The dashed line is the {label}."));
        }
        sketch.dashes(track.length, |along| frame.at(along, out));
        let label = pen.small(&label, [0.0; 2], Align::Start);
        sketch.write(if frame.is_level() {
            Text { at: frame.at(track.length + 0.4 * pen.em, out.min(-0.3 * pen.em)), ..label }
        } else {
            let at = frame.at(track.length + 0.9 * pen.em, out.min(-label.width() / 2.0));
            Text { at, align: Align::Middle, ..label }
        });
    }
}

/// The spread of a fan in radians.
fn sweep() -> f64 {
    (FAN.end - FAN.start).to_radians()
}

impl Figure for Dendrogram<'_> {
    fn scene(&self, style: &Style) -> Result<Scene, Error> {
        let outline = self.outline(style)?;
        compose(style, self.natural_size(&outline), |sketch, plot| {
            self.draw(&outline, sketch, plot)
        })
    }
}
