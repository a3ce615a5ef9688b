//! The one routine that paints a scene, on any plotters back end.

use std::ops::Range;

use plotters::element::{Circle, Drawable, PathElement, PointCollection, Polygon, Rectangle};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{Color, FontDesc, FontStyle, FontTransform, RGBColor, TextStyle};
use plotters_backend::{BackendCoord, DrawingBackend, DrawingErrorKind};

use crate::range::bins;
use crate::{Align, Colour, Image, Point, Scene, Shape, Text, font};

pub type Painted<B> = Result<(), DrawingErrorKind<<B as DrawingBackend>::ErrorType>>;

/// A plotters back end of your own that can turn text freely or stretch an image, which plotters has
/// no calls for. [`Scene::paint`] uses both. Any other back end is served by [`Scene::draw_on`].
pub trait Surface: DrawingBackend {
    /// Draws `text` turned clockwise by some `degrees`. The default takes the nearest quarter turn.
    fn draw_turned(
        &mut self,
        text: &str,
        style: &TextStyle,
        at: BackendCoord,
        degrees: f64,
    ) -> Painted<Self> {
        self.draw_text(text, &style.transform(nearest_quarter_turn(degrees)), at)
    }

    /// Stretches `image` between two `corners`. The default draws it as rectangles.
    fn draw_image(&mut self, image: &Image, corners: [BackendCoord; 2]) -> Painted<Self> {
        draw_as_rectangles(self, image, corners)
    }
}

impl Scene {
    /// Paints the scene on `surface`, with so many of its units to a point, and presents it.
    ///
    /// # Errors
    /// Those of the back end.
    pub fn paint<S: Surface>(&self, surface: &mut S, scale: f64) -> Painted<S> {
        let fit = Fit { corner: (0, 0), scale };
        surface.ensure_prepared()?;
        Painter { fit, text: write_on_surface, image: S::draw_image }.paint(self, surface)?;
        surface.present()
    }
}

/// Where a scene lies on a back end.
#[derive(Clone, Copy)]
pub struct Fit {
    /// Its top left.
    pub corner: BackendCoord,
    /// The back end's units to a point.
    pub scale: f64,
}

impl Fit {
    pub fn at(self, point: Point) -> BackendCoord {
        let [x, y] = point.map(|coordinate| (coordinate * self.scale).round() as i32);
        (self.corner.0.saturating_add(x), self.corner.1.saturating_add(y))
    }

    fn all(self, points: &[Point]) -> Vec<BackendCoord> {
        points.iter().map(|&point| self.at(point)).collect()
    }

    fn length(self, points: f64) -> u32 {
        (points * self.scale).round().max(1.0) as u32
    }
}

/// Paints shapes through plotters, and leaves text and images to what suits the back end.
pub struct Painter<B: DrawingBackend> {
    pub fit: Fit,
    pub text: fn(&mut B, &Text, Fit) -> Painted<B>,
    pub image: fn(&mut B, &Image, [BackendCoord; 2]) -> Painted<B>,
}

impl<B: DrawingBackend> Painter<B> {
    pub fn paint(&self, scene: &Scene, backend: &mut B) -> Painted<B> {
        let canvas = [self.fit.corner, self.fit.at(scene.size)];
        draw(backend, &Rectangle::new(canvas, rgb(Colour::WHITE).filled()))?;
        for shape in &scene.shapes {
            self.paint_shape(shape, backend)?;
        }
        Ok(())
    }

    fn paint_shape(&self, shape: &Shape, backend: &mut B) -> Painted<B> {
        let fit = self.fit;
        match shape {
            Shape::Line { points, colour, width } => {
                let stroke = rgb(*colour).stroke_width(fit.length(*width));
                draw(backend, &PathElement::new(fit.all(points), stroke))
            }
            Shape::Rectangle { area, fill } => {
                let corners = [fit.at(area.min), fit.at(area.max)];
                draw(backend, &Rectangle::new(corners, rgb(*fill).filled()))
            }
            Shape::Polygon { points, fill } => {
                draw(backend, &Polygon::new(fit.all(points), rgb(*fill)))
            }
            Shape::Dot { centre, radius, fill } => {
                let radius = fit.length(*radius);
                draw(backend, &Circle::new(fit.at(*centre), radius, rgb(*fill).filled()))
            }
            Shape::Image { area, image } => {
                (self.image)(backend, image, [fit.at(area.min), fit.at(area.max)])
            }
            Shape::Text(text) => (self.text)(backend, text, fit),
        }
    }
}

fn draw<'a, B: DrawingBackend, E: Drawable<B>>(backend: &mut B, element: &'a E) -> Painted<B>
where
    &'a E: PointCollection<'a, BackendCoord, Point = &'a BackendCoord>,
{
    let size = backend.get_size();
    element.draw(element.point_iter().into_iter().copied(), backend, size)
}

fn write_on_surface<S: Surface>(surface: &mut S, text: &Text, fit: Fit) -> Painted<S> {
    let font = FontDesc::new(font::FAMILY.into(), text.size * fit.scale, weight(text));
    let style = font.color(&rgb(text.colour)).pos(Pos::new(anchor(text), VPos::Bottom));
    let baseline = fit.at(text.place([0.0, font::BASELINE * text.size]));
    surface.draw_turned(&text.text, &style, baseline, text.angle)
}

/// Draws a rectangle for each run of one colour. Pixels finer than the back end's units are averaged.
pub fn draw_as_rectangles<B: DrawingBackend>(
    backend: &mut B,
    image: &Image,
    [(left, top), (right, bottom)]: [BackendCoord; 2],
) -> Painted<B> {
    let columns = bins(0..image.width, left.abs_diff(right) as usize);
    let rows = bins(0..image.height(), top.abs_diff(bottom) as usize);
    let between = |from: i32, to: i32, part: usize, parts: usize| {
        from + (i64::from(to - from) * part as i64 / parts as i64) as i32
    };
    let corner = |column, row| {
        (between(left, right, column, columns.len()), between(top, bottom, row, rows.len()))
    };
    for (row, down) in rows.iter().enumerate() {
        let colours: Vec<_> = columns.iter().map(|across| mean(image, down, across)).collect();
        let mut start = 0;
        for run in colours.chunk_by(Colour::eq) {
            let end = start + run.len();
            let fill = rgb(run[0]).filled();
            backend.draw_rect(corner(start, row), corner(end, row + 1), &fill, true)?;
            start = end;
        }
    }
    Ok(())
}

fn mean(image: &Image, down: &Range<usize>, across: &Range<usize>) -> Colour {
    let mut sums = [0; 3];
    for row in down.clone() {
        for pixel in &image.pixels[row * image.width..][across.clone()] {
            sums = [0, 1, 2].map(|channel| sums[channel] + usize::from(pixel[channel]));
        }
    }
    let count = down.len() * across.len();
    Colour(sums.map(|sum| ((sum + count / 2) / count) as u8))
}

pub fn nearest_quarter_turn(degrees: f64) -> FontTransform {
    match ((degrees / 90.0).round() as i32).rem_euclid(4) {
        0 => FontTransform::None,
        1 => FontTransform::Rotate90,
        2 => FontTransform::Rotate180,
        _ => FontTransform::Rotate270,
    }
}

pub fn weight(text: &Text) -> FontStyle {
    if text.bold { FontStyle::Bold } else { FontStyle::Normal }
}

pub fn anchor(text: &Text) -> HPos {
    match text.align {
        Align::Start => HPos::Left,
        Align::Middle => HPos::Center,
        Align::End => HPos::Right,
    }
}

pub fn rgb(Colour([red, green, blue]): Colour) -> RGBColor {
    RGBColor(red, green, blue)
}
