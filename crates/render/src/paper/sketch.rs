//! A drawing in progress.

use cladix_core::visible;

use crate::geometry::{Crowd, Legend, Marker, shortened_apart};
use crate::plane::step;
use crate::{Align, Area, Colour, Note, Point, Shape, Text, font};

#[rustfmt::skip]
const CROSS: [Point; 12] = [
    [0.0, -0.4], [0.6, -1.0], [1.0, -0.6], [0.4, 0.0], [1.0, 0.6], [0.6, 1.0],
    [0.0, 0.4], [-0.6, 1.0], [-1.0, 0.6], [-0.4, 0.0], [-1.0, -0.6], [-0.6, -1.0],
];

/// How to draw, in points.
#[derive(Clone, Copy, Debug)]
pub struct Pen {
    /// The font size, which all other lengths follow.
    pub em: f64,
    /// The colour of text and axes.
    pub ink: Colour,
    /// The side of a pixel in a bitmap.
    pub pixel: f64,
    /// The most that a label may take.
    pub label_room: f64,
}

impl Pen {
    /// Upright text of the ordinary size.
    pub fn text(&self, text: &str, at: Point, align: Align) -> Text {
        let text = visible(text).into();
        Text { text, at, align, angle: 0.0, size: self.em, bold: false, colour: self.ink }
    }

    /// Slightly smaller text, for ticks and legends.
    pub fn small(&self, text: &str, at: Point, align: Align) -> Text {
        Text { size: 0.9 * self.em, ..self.text(text, at, align) }
    }

    /// Bold text.
    pub fn heading(&self, text: &str, at: Point, align: Align) -> Text {
        Text { bold: true, ..self.text(text, at, align) }
    }

    /// The width of an axis.
    pub fn thin(&self) -> f64 {
        0.065 * self.em
    }
}

/// Shapes around an origin, and what is to go beside and below them.
#[derive(Debug)]
pub struct Sketch {
    pub pen: Pen,
    pub shapes: Vec<Shape>,
    pub legends: Vec<Legend>,
    /// How to read the figure.
    pub captions: Vec<String>,
    /// What was left out to fit.
    pub notes: Vec<Note>,
}

impl Sketch {
    pub fn new(pen: Pen) -> Self {
        Self { pen, shapes: vec![], legends: vec![], captions: vec![], notes: vec![] }
    }

    pub fn line(&mut self, points: impl Into<Vec<Point>>, colour: Colour, width: f64) {
        self.shapes.push(Shape::Line { points: points.into(), colour, width });
    }

    /// A thin line in the colour of the text.
    pub fn rule(&mut self, points: impl Into<Vec<Point>>) {
        self.line(points, self.pen.ink, self.pen.thin());
    }

    /// A thin dashed line along a `path`, which takes the distance from its start.
    pub fn dashes(&mut self, length: f64, path: impl Fn(f64) -> Point) {
        let count = (length / (0.7 * self.pen.em)).ceil().max(1.0);
        let period = length / (count - 0.45);
        for start in (0..count as usize).map(|dash| dash as f64 * period) {
            self.rule([path(start), path(start + 0.55 * period)]);
        }
    }

    /// The rectangle between two opposite `corners`.
    pub fn block(&mut self, corners: [Point; 2], fill: Colour) {
        self.shapes.push(Shape::Rectangle { area: Area::around(corners), fill });
    }

    /// A marker with about the area of a circle of this `radius`.
    pub fn mark(&mut self, marker: Marker, centre: Point, radius: f64, fill: Colour) {
        let corners: &[Point] = match marker {
            Marker::Circle => return self.shapes.push(Shape::Dot { centre, radius, fill }),
            Marker::TriangleUp => &[[0.0, -1.3], [1.25, 0.9], [-1.25, 0.9]],
            Marker::Square => &[[-0.9, -0.9], [0.9, -0.9], [0.9, 0.9], [-0.9, 0.9]],
            Marker::Diamond => &[[0.0, -1.25], [1.25, 0.0], [0.0, 1.25], [-1.25, 0.0]],
            Marker::TriangleDown => &[[0.0, 1.3], [1.25, -0.9], [-1.25, -0.9]],
            Marker::Cross => &CROSS,
        };
        let points = corners.iter().map(|&corner| step(centre, corner, radius)).collect();
        self.shapes.push(Shape::Polygon { points, fill });
    }

    pub fn write(&mut self, text: Text) {
        self.shapes.push(Shape::Text(text));
    }

    /// Writes a user's text, which may be of any length.
    pub fn label(&mut self, text: Text) {
        let text = self.within(text, self.pen.label_room);
        self.write(text);
    }

    /// `text`, shortened if it is wider than `room`.
    pub fn within(&mut self, text: Text, room: f64) -> Text {
        let Some(short) = font::shortened(&text.text, room / text.size, text.bold) else {
            return text;
        };
        self.note(Note::LabelsShortened);
        Text { text: short, ..text }
    }

    /// A user's `labels`, shortened to so many font sizes in ways that keep them apart.
    pub fn all_within(
        &mut self,
        labels: impl IntoIterator<Item = impl AsRef<str>>,
        room: f64,
    ) -> Vec<String> {
        let whole: Vec<String> =
            labels.into_iter().map(|label| visible(label.as_ref()).into()).collect();
        let short = shortened_apart(&Vec::from_iter(whole.iter().map(String::as_str)), room);
        if short != whole {
            self.note(Note::LabelsShortened);
        }
        short.into_iter().map(String::from).collect()
    }

    /// The lines so far that come into an `area`, for keeping text clear of them.
    pub fn lines_in(&self, area: Area) -> Crowd {
        let mut lines = Crowd::new(self.pen.em);
        for shape in &self.shapes {
            let Shape::Line { points, .. } = shape else { continue };
            for ends in points.array_windows::<2>() {
                if Area::around(*ends).touches(area) {
                    lines.add_line(ends);
                }
            }
        }
        lines
    }

    pub fn note(&mut self, note: Note) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    pub fn explain(&mut self, legend: &Legend) {
        if !self.legends.contains(legend) {
            self.legends.push(legend.clone());
        }
    }

    /// The area that the shapes cover, which is the origin if there are none.
    pub fn bounds(&self) -> Area {
        let corners = self.shapes.iter().map(Shape::bounds).flat_map(|area| [area.min, area.max]);
        Area::around(corners.chain(self.shapes.is_empty().then_some([0.0; 2])))
    }

    pub fn shift(&mut self, by: Point) {
        for shape in &mut self.shapes {
            shape.shift(by);
        }
    }

    /// Takes over `other`, with its origin `at` a point of this sketch.
    pub fn place(&mut self, mut other: Self, at: Point) {
        other.shift(at);
        self.shapes.append(&mut other.shapes);
        self.captions.append(&mut other.captions);
        for legend in &other.legends {
            self.explain(legend);
        }
        for note in other.notes {
            self.note(note);
        }
    }

    /// Has `draw` make so many `panels`, and sets them in rows of so many `columns` with their
    /// origins in line.
    pub fn grid(&mut self, panels: usize, columns: usize, draw: impl Fn(&mut Self, usize)) {
        let mut drawn = Vec::new();
        for index in 0..panels {
            let mut panel = Self::new(self.pen);
            draw(&mut panel, index);
            drawn.push(panel);
        }
        let bounds: Vec<_> = drawn.iter().map(Self::bounds).collect();
        let of_column = |first: usize| Area::covering(bounds[first..].iter().step_by(columns));
        let xs = self.origins((0..columns.min(panels)).map(of_column), 0);
        let ys = self.origins(bounds.chunks(columns).map(Area::covering), 1);
        for (index, panel) in drawn.into_iter().enumerate() {
            self.place(panel, [xs[index % columns], ys[index / columns]]);
        }
    }

    /// Where the origins of `areas` go on an `axis`, for each to follow the one before after a gap.
    fn origins(&self, areas: impl Iterator<Item = Area>, axis: usize) -> Vec<f64> {
        let mut origins = Vec::new();
        let mut next_start = None;
        for area in areas {
            let origin = next_start.map_or(0.0, |start| start - area.min[axis]);
            next_start = Some(origin + area.max[axis] + 1.8 * self.pen.em);
            origins.push(origin);
        }
        origins
    }

    /// Writes `text` in as many lines as `room` demands, downwards from its place.
    pub fn paragraph(&mut self, text: Text, room: f64) {
        let lines = font::wrapped(&text.text, room / text.size, text.bold);
        for (number, line) in lines.into_iter().enumerate() {
            let at = step(text.at, [0.0, 1.3 * text.size], number as f64);
            self.write(Text { text: line.into(), at, ..text });
        }
    }
}
