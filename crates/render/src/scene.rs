//! A figure as plain shapes and text.

use crate::plane::step;
use crate::{Area, Colour, Note, Point, font};

/// A figure that has been laid out, ready to [save](Scene::save), [encode](Scene::encode) or
/// [draw](Scene::draw_on). Its shapes may be changed before that.
///
/// ```
/// use cladix_render::{Colour, Dendrogram, Figure, Shape, Style, Tree};
///
/// let tree = Tree::from_newick("((crow:1,raven:1):2,duck:3);")?;
/// let mut scene = Dendrogram::new(&tree).scene(&Style::default())?;
/// for shape in &mut scene.shapes {
///     if let Shape::Text(label) = shape
///         && label.text == "duck"
///     {
///         label.colour = Colour::hex(0xff0000);
///     }
/// }
/// assert!(scene.to_svg()?.contains("#ff0000"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    /// The width and height of the white canvas, in points.
    pub size: Point,
    /// Pixels to the inch in bitmaps.
    pub dpi: f64,
    /// What is on the canvas, from the back to the front.
    pub shapes: Vec<Shape>,
    /// What was thinned, shortened or averaged to fit. The figure says so too, if it has a footnote.
    pub notes: Vec<Note>,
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
                for point in points {
                    shift(point);
                }
            }
            Self::Rectangle { area, .. } | Self::Image { area, .. } => {
                shift(&mut area.min);
                shift(&mut area.max);
            }
            Self::Dot { centre: at, .. } | Self::Text(Text { at, .. }) => shift(at),
        }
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
        self.corners_within(0.0)
    }

    /// The same for a box with a `margin` around the line.
    pub(crate) fn corners_within(&self, margin: f64) -> [Point; 4] {
        let mut upright = self.upright_box().padded(margin);
        upright.min[0] -= font::overhang(&self.text, self.bold) * self.size;
        upright.corners().map(|corner| self.place(corner))
    }

    /// The box that holds the line before any turn, measured from its point.
    pub(crate) fn upright_box(&self) -> Area {
        let width = self.width();
        let half_height = self.size * font::HEIGHT / 2.0;
        let start = match self.align {
            Align::Start => 0.0,
            Align::Middle => -width / 2.0,
            Align::End => -width,
        };
        Area { min: [start, -half_height], max: [start + width, half_height] }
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
