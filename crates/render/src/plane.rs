//! Points and rectangles.

/// An x and a y. In a [`Scene`](crate::Scene) they are points (1/72 inch) to the right of and below
/// the top left corner.
pub type Point = [f64; 2];

/// The point so many `times` a `direction` away `from` another.
pub(crate) fn step(from: Point, direction: Point, times: f64) -> Point {
    [from[0] + direction[0] * times, from[1] + direction[1] * times]
}

/// An upright rectangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    /// The top left corner.
    pub min: Point,
    /// The bottom right corner.
    pub max: Point,
}

impl Area {
    /// The smallest that holds all `points`.
    pub fn around(points: impl IntoIterator<Item = Point>) -> Self {
        let empty = Self { min: [f64::INFINITY; 2], max: [f64::NEG_INFINITY; 2] };
        points.into_iter().fold(empty, |Self { min, max }, [x, y]| Self {
            min: [min[0].min(x), min[1].min(y)],
            max: [max[0].max(x), max[1].max(y)],
        })
    }

    pub(crate) fn covering<'a>(areas: impl IntoIterator<Item = &'a Self>) -> Self {
        Self::around(areas.into_iter().flat_map(|area| [area.min, area.max]))
    }

    /// The width and height.
    pub fn size(&self) -> Point {
        step(self.max, self.min, -1.0)
    }

    /// The middle.
    pub fn centre(&self) -> Point {
        [0, 1].map(|axis| self.min[axis].midpoint(self.max[axis]))
    }

    /// Whether `point` is inside or on the edge.
    pub fn contains(&self, point: Point) -> bool {
        (0..2).all(|axis| (self.min[axis]..=self.max[axis]).contains(&point[axis]))
    }

    pub(crate) fn touches(&self, other: Self) -> bool {
        (0..2).all(|axis| self.min[axis] <= other.max[axis] && other.min[axis] <= self.max[axis])
    }

    pub(crate) fn padded(self, by: f64) -> Self {
        self.grown([by; 2])
    }

    /// With so much added on the left and right, and so much above and below.
    pub(crate) fn grown(self, by: Point) -> Self {
        Self { min: step(self.min, by, -1.0), max: step(self.max, by, 1.0) }
    }

    pub(crate) fn corners(&self) -> [Point; 4] {
        [self.min, [self.max[0], self.min[1]], self.max, [self.min[0], self.max[1]]]
    }
}
