//! Coordinates that follow a line of leaves, straight or bent into a ring.

use std::ops::Range;

use super::Pen;
use crate::scene::step;
use crate::{Align, Area, Colour, FAN, Point, Shape, Text};

/// Turns a distance *along* the leaves and one *out* from them, away from the root, into a point.
#[derive(Clone, Copy, Debug)]
pub enum Frame {
    /// The leaves run right or down from the `origin`, and `out` is the unit step away from the root.
    Straight { origin: Point, out: Point },
    /// The leaves run clockwise around a circle whose top is at 0.
    Ring { radius: f64 },
}

impl Frame {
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
                let (sin, cos) = (FAN.start.to_radians() + along / radius).sin_cos();
                [sin, -cos]
            }
        }
    }

    /// Whether the leaves run from left to right.
    pub fn is_level(&self) -> bool {
        matches!(self, Self::Straight { out: [0.0, _], .. })
    }

    /// The line between two points, which must differ in one coordinate only.
    pub fn line(&self, from: Point, to: Point) -> Vec<Point> {
        let pieces = match self {
            Self::Straight { .. } => 1.0,
            Self::Ring { radius } => ((to[0] - from[0]).abs() / radius / 0.02).ceil().max(1.0),
        };
        let point = |piece: usize| {
            let [along, out] = step(from, step(to, from, -1.0), piece as f64 / pieces);
            self.at(along, out)
        };
        (0..=pieces as usize).map(point).collect()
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

    /// Text that extends from a point away from the root, or `inwards`, and is never upside down.
    pub fn text(&self, pen: &Pen, text: &str, [along, out]: Point, inwards: bool) -> Text {
        let [x, y] = self.outward(along);
        let angle = y.atan2(x).to_degrees();
        let upright = (-90.0..90.0).contains(&angle);
        let align = if upright == inwards { Align::End } else { Align::Start };
        let angle = if upright { angle } else { angle - 180f64.copysign(angle) };
        Text { angle, ..pen.text(text, self.at(along, out), align) }
    }
}
