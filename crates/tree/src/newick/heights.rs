//! Whether the lengths of a tree that was read put all its leaves at one depth.

use super::parsed::{Digits, Parsed};

/// However many digits are written, arithmetic in single precision is off by up to this share.
const ARITHMETIC: f64 = 1e-5;

/// How far the leaves are below some place.
#[derive(Clone, Copy, Default)]
struct Depth {
    farthest: f64,
    /// The depth that all could have had before rounding is at least this,
    at_least: f64,
    /// and at most this.
    at_most: f64,
}

impl Depth {
    fn with(self, other: Self) -> Self {
        Self {
            farthest: self.farthest.max(other.farthest),
            at_least: self.at_least.max(other.at_least),
            at_most: self.at_most.min(other.at_most),
        }
    }

    fn raised(self, length: f64, rounding: f64) -> Self {
        Self {
            farthest: self.farthest + length,
            at_least: self.at_least + length - rounding,
            at_most: self.at_most + length + rounding,
        }
    }
}

/// The height of each node, if all branches have lengths and all leaves are equally deep.
pub fn heights(nodes: &[Parsed], digits: Digits) -> Option<Vec<f64>> {
    // The depth as seen from the top of each branch.
    let mut stack: Vec<Option<Depth>> = Vec::new();
    let mut heights = Vec::with_capacity(nodes.len());
    let mut misfit = 0f64;
    let mut highest = 0f64;
    for node in nodes {
        let children = stack.drain(stack.len() - node.children..);
        let depth = children.reduce(|a, b| Some(a?.with(b?))).unwrap_or(Some(Depth::default()))?;
        misfit = misfit.max(depth.at_least.max(0.0) - depth.at_most);
        highest = highest.max(depth.farthest);
        heights.push(depth.farthest.max(0.0));
        stack.push(node.length.map(|length| depth.raised(length, digits.rounding(length))));
    }
    (highest.is_finite() && misfit <= ARITHMETIC * highest).then_some(heights)
}
