//! A drawing in progress.

use cladix_core::visible;

use super::font;
use crate::scene::step;
use crate::{Align, Area, Colour, Legend, Point, Shape, Text};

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
        let (text, size, colour) = (visible(text).into(), self.em, self.ink);
        Text { text, at, align, angle: 0.0, size, bold: false, colour }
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
    pub notes: Vec<String>,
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
        self.note("Long labels are shortened.".into());
        Text { text: short, ..text }
    }

    pub fn note(&mut self, note: String) {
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

    /// Takes over `other`, with its origin `at` a point of this sketch.
    pub fn place(&mut self, mut other: Self, at: Point) {
        other.shapes.iter_mut().for_each(|shape| shape.shift(at));
        self.shapes.append(&mut other.shapes);
        self.captions.append(&mut other.captions);
        other.legends.iter().for_each(|legend| self.explain(legend));
        other.notes.into_iter().for_each(|note| self.note(note));
    }

    /// Sets `panels` in rows of so many `columns`, with their origins in line.
    pub fn grid(&mut self, panels: Vec<Self>, columns: usize) {
        let bounds: Vec<_> = panels.iter().map(Self::bounds).collect();
        let origins = |axis: usize, line_of: &dyn Fn(usize) -> usize| {
            let lines = (0..bounds.len()).map(line_of).max().map_or(0, |last| last + 1);
            let mut end = 0.0;
            let origin = |line: usize| {
                let members = bounds.iter().enumerate().filter(|&(at, _)| line_of(at) == line);
                let all = Area::around(members.flat_map(|(_, area)| [area.min, area.max]));
                let origin = if line == 0 { 0.0 } else { end - all.min[axis] };
                end = origin + all.max[axis] + 1.8 * self.pen.em;
                origin
            };
            (0..lines).map(origin).collect::<Vec<_>>()
        };
        let (xs, ys) = (origins(0, &|at| at % columns), origins(1, &|at| at / columns));
        for (at, panel) in panels.into_iter().enumerate() {
            self.place(panel, [xs[at % columns], ys[at / columns]]);
        }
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
