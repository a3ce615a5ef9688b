//! A figure as plain shapes and text.

use crate::Colour;
use crate::layout::font;

/// Points (1/72 inch) to the right of and below the top left corner.
pub type Point = [f64; 2];

/// A figure that has been laid out, ready to [encode](Scene::encode) or [paint](Scene::paint).
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    /// The width and height of the white canvas, in points.
    pub size: Point,
    /// Pixels to the inch in bitmaps.
    pub dpi: f64,
    /// What is on the canvas, from the back to the front.
    pub shapes: Vec<Shape>,
    /// What was thinned, shortened or averaged to fit. The figure says so too, at its foot.
    pub notes: Vec<String>,
}

impl Scene {
    /// Every piece of text.
    pub fn texts(&self) -> impl Iterator<Item = &Text> {
        self.shapes.iter().filter_map(|shape| match shape {
            Shape::Text(text) => Some(text),
            _ => None,
        })
    }
}

/// One thing on the canvas. Lengths are in points.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Shape {
    /// A line of some `width` through `points`.
    Line { points: Vec<Point>, colour: Colour, width: f64 },
    /// A filled rectangle.
    Rectangle { area: Area, fill: Colour },
    /// A filled polygon.
    Polygon { points: Vec<Point>, fill: Colour },
    /// A filled circle.
    Dot { centre: Point, radius: f64, fill: Colour },
    /// An `image` stretched over an `area`, without smoothing.
    Image { area: Area, image: Image },
    /// One line of text.
    Text(Text),
}

impl Shape {
    /// The smallest upright rectangle that holds the shape.
    pub fn bounds(&self) -> Area {
        match self {
            Self::Line { points, .. } | Self::Polygon { points, .. } => {
                Area::around(points.iter().copied())
            }
            Self::Rectangle { area, .. } | Self::Image { area, .. } => *area,
            Self::Dot { centre, radius, .. } => Area::around([*centre]).padded(*radius),
            Self::Text(text) => Area::around(text.corners()),
        }
    }

    pub(crate) fn shift(&mut self, by: Point) {
        let shift = |point: &mut Point| *point = step(*point, by, 1.0);
        match self {
            Self::Line { points, .. } | Self::Polygon { points, .. } => {
                points.iter_mut().for_each(shift)
            }
            Self::Rectangle { area, .. } | Self::Image { area, .. } => {
                shift(&mut area.min);
                shift(&mut area.max);
            }
            Self::Dot { centre: at, .. } | Self::Text(Text { at, .. }) => shift(at),
        }
    }
}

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

    /// The width and height.
    pub fn size(&self) -> Point {
        step(self.max, self.min, -1.0)
    }

    /// Whether `point` is inside or on the edge.
    pub fn contains(&self, point: Point) -> bool {
        (0..2).all(|axis| (self.min[axis]..=self.max[axis]).contains(&point[axis]))
    }

    pub(crate) fn padded(self, by: f64) -> Self {
        Self { min: self.min.map(|side| side - by), max: self.max.map(|side| side + by) }
    }

    pub(crate) fn corners(&self) -> [Point; 4] {
        [self.min, [self.max[0], self.min[1]], self.max, [self.min[0], self.max[1]]]
    }
}

/// A grid of colours.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    /// Pixels across.
    pub width: usize,
    /// The red, green and blue of each pixel, row by row.
    pub pixels: Vec<[u8; 3]>,
}

impl Image {
    /// Pixels down.
    pub fn height(&self) -> usize {
        self.pixels.len() / self.width.max(1)
    }
}

/// One line of text in DejaVu Sans.
#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    /// What it says.
    pub text: String,
    /// A point half way between the top and the bottom of the line.
    pub at: Point,
    /// Which part of the line is at that point.
    pub align: Align,
    /// Degrees clockwise about that point.
    pub angle: f64,
    /// The font size in points.
    pub size: f64,
    /// Whether it is bold.
    pub bold: bool,
    /// Its colour.
    pub colour: Colour,
}

impl Text {
    /// The length of the line in points.
    pub fn width(&self) -> f64 {
        font::width(&self.text, self.bold) * self.size
    }

    /// The corners of the box that holds the line, in order around it.
    pub fn corners(&self) -> [Point; 4] {
        let (width, half) = (self.width(), self.size * font::HEIGHT / 2.0);
        let start = match self.align {
            Align::Start => 0.0,
            Align::Middle => -width / 2.0,
            Align::End => -width,
        };
        let upright = Area { min: [start, -half], max: [start + width, half] };
        upright.corners().map(|corner| self.place(corner))
    }

    /// Where a point lands that is given along and below the line.
    pub(crate) fn place(&self, [along, below]: Point) -> Point {
        let (sin, cos) = self.angle.to_radians().sin_cos();
        step(step(self.at, [cos, sin], along), [-sin, cos], below)
    }
}

/// A part of a line of text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// Its left end, before any turn.
    Start,
    /// Its middle.
    Middle,
    /// Its right end, before any turn.
    End,
}

/// The shape of a point in a plot, which tells groups apart without colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Marker {
    Circle,
    TriangleUp,
    Square,
    Diamond,
    TriangleDown,
}

cladix_core::named!(Marker {
    "circle" => Self::Circle,
    "triangle-up" => Self::TriangleUp,
    "square" => Self::Square,
    "diamond" => Self::Diamond,
    "triangle-down" => Self::TriangleDown,
});

impl Marker {
    /// The marker of a group. They repeat after five.
    pub fn of(group: usize) -> Self {
        Self::NAMES[group % Self::NAMES.len()].1
    }

    /// The marker with about the area of a circle of this `radius`.
    pub(crate) fn shape(self, centre: Point, radius: f64, fill: Colour) -> Shape {
        let corners: &[Point] = match self {
            Self::Circle => return Shape::Dot { centre, radius, fill },
            Self::TriangleUp => &[[0.0, -1.3], [1.25, 0.9], [-1.25, 0.9]],
            Self::Square => &[[-0.9, -0.9], [0.9, -0.9], [0.9, 0.9], [-0.9, 0.9]],
            Self::Diamond => &[[0.0, -1.25], [1.25, 0.0], [0.0, 1.25], [-1.25, 0.0]],
            Self::TriangleDown => &[[0.0, 1.3], [1.25, -0.9], [-1.25, -0.9]],
        };
        let points = corners.iter().map(|&corner| step(centre, corner, radius)).collect();
        Shape::Polygon { points, fill }
    }
}
