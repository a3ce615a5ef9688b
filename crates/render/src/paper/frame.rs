//! Coordinates that follow a line of leaves, straight or bent into a ring.

use std::ops::Range;

use super::sketch::Pen;
use crate::geometry::Fan;
use crate::plane::step;
use crate::{Align, Area, Colour, Point, Shape, Text};

/// The most that a straight piece of an arc turns, in degrees.
const ARC_PIECE: f64 = 0.02f64.to_degrees();

/// Turns a distance *along* the leaves and one *out* from them, away from the root, into a point.
#[derive(Clone, Copy, Debug)]
pub enum Frame {
    /// The leaves run right or down from the `origin`, and `out` is the unit step away from the root.
    Straight { origin: Point, out: Point },
    /// The leaves run clockwise around a circle whose top is at 0.
    Ring { radius: f64 },
}

impl Frame {
    /// Down the left edge of a plot, as the labels of bars run.
    pub const LEFT_EDGE: Self = Self::Straight { origin: [0.0; 2], out: [-1.0, 0.0] };

    pub fn at(&self, along: f64, out: f64) -> Point {
        match *self {
            Self::Straight { origin, out: [x, y] } => {
                step(step(origin, [y.abs(), x.abs()], along), [x, y], out)
            }
            Self::Ring { radius } => step([0.0, radius], self.outward(along), radius + out),
        }
    }

    /// The unit step away from the root.
    pub fn outward(&self, along: f64) -> Point {
        match *self {
            Self::Straight { out, .. } => out,
            Self::Ring { radius } => {
                let [right, up] = fan(radius).point(along, 1.0);
                [right, -up]
            }
        }
    }

    /// Whether the leaves run from left to right.
    pub fn is_level(&self) -> bool {
        matches!(self, Self::Straight { out: [0.0, _], .. })
    }

    /// The line between two points, which must differ in one coordinate only.
    pub fn line(&self, from: Point, to: Point) -> Vec<Point> {
        let point = |[along, out]: Point| self.at(along, out);
        match *self {
            Self::Straight { .. } => vec![point(from), point(to)],
            Self::Ring { radius } => fan(radius).divide([from, to], ARC_PIECE).map(point).collect(),
        }
    }

    /// A rectangle, or a sector of a ring.
    pub fn patch(&self, along: Range<f64>, out: Range<f64>, fill: Colour) -> Shape {
        let mut points = self.line([along.start, out.start], [along.end, out.start]);
        points.extend(self.line([along.end, out.end], [along.start, out.end]));
        match self {
            Self::Straight { .. } => Shape::Rectangle { area: Area::around(points), fill },
            Self::Ring { .. } => Shape::Polygon { points, fill },
        }
    }

    /// Text that extends from a point away from the root, and is never upside down.
    pub fn text(&self, pen: &Pen, text: &str, [along, out]: Point) -> Text {
        let [x, y] = self.outward(along);
        let angle = y.atan2(x).to_degrees();
        let upright = (-90.0..90.0).contains(&angle);
        let align = if upright { Align::Start } else { Align::End };
        let angle = if upright { angle } else { angle - 180f64.copysign(angle) };
        Text { angle, ..pen.text(text, self.at(along, out), align) }
    }
}

fn fan(radius: f64) -> Fan {
    Fan { length: radius * Fan::SWEEP }
}
