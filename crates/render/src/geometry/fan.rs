//! A tree bent into a ring.

use std::ops::Range;

use cladix_tree::NodeId;

use super::skeleton::Skeleton;
use crate::Point;

/// Where the parts of a circular dendrogram lie. The root is near the origin, the leaves are at
/// radius 1, and y points up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fan {
    /// The length of the line of leaves, in whatever unit places along it are given.
    pub length: f64,
}

impl Fan {
    /// The degrees clockwise from the top over which the leaves spread. The axis has the rest.
    pub const BEARINGS: Range<f64> = 4.0..344.0;

    /// The most of the radius that a tree takes. The rest keeps the root's children apart.
    pub const DEPTH: f64 = 0.9;

    /// The most of it, if the branches have text.
    const DEPTH_WITH_TEXT: f64 = 0.8;

    /// The angle that the leaves spread over, in radians.
    pub const SWEEP: f64 = (Self::BEARINGS.end - Self::BEARINGS.start).to_radians();

    /// The degrees clockwise from the top of a `place` along the leaves.
    pub fn bearing(&self, place: f64) -> f64 {
        let Range { start, end } = Self::BEARINGS;
        start + (end - start) * place / self.length
    }

    /// The point at a `place` along the leaves and some `radius`.
    pub fn point(&self, place: f64, radius: f64) -> Point {
        let (sin, cos) = self.bearing(place).to_radians().sin_cos();
        [radius * sin, radius * cos]
    }

    /// The room between the axis, which runs up from the origin, and the last leaf to its left, at
    /// some `radius`.
    pub fn gap_at(radius: f64) -> f64 {
        radius * (360.0 - Self::BEARINGS.end).to_radians().tan()
    }

    /// The share of the radius for a tree that has text at these `nodes`. Its hub is so wide that
    /// the leaves below each of them spread over as much as one slot does at the rim.
    pub(super) fn depth(skeleton: &Skeleton, nodes: impl Iterator<Item = NodeId>) -> f64 {
        let deepest = |node: NodeId| {
            let leaves = skeleton.tree.size(node).max(2) as f64;
            let depth = (1.0 - 1.0 / leaves) / skeleton.rise(skeleton.levels[node.index()]).abs();
            depth.min(Self::DEPTH_WITH_TEXT)
        };
        nodes.map(deepest).fold(Self::DEPTH, f64::min)
    }

    /// Points on the line between two `ends`, each a place and a radius, that are no more than so
    /// many `degrees` apart. They too are places and radii.
    pub fn divide(&self, [from, to]: [Point; 2], degrees: f64) -> impl Iterator<Item = Point> {
        let turn = (self.bearing(to[0]) - self.bearing(from[0])).abs();
        let pieces = (turn / degrees).ceil().max(1.0);
        (0..=pieces as usize).map(move |piece| {
            [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * piece as f64 / pieces)
        })
    }
}
