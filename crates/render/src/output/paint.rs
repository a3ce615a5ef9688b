//! The one routine that paints a scene, on any plotters back end.

use plotters::element::{Circle, Drawable, PathElement, PointCollection, Polygon, Rectangle};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{Color, FontDesc, FontStyle, FontTransform, RGBColor, TextStyle};
use plotters_backend::{BackendCoord, DrawingBackend, DrawingErrorKind};

use crate::layout::font;
use crate::{Align, Colour, Image, Point, Scene, Shape, Text};

type Painted<B> = Result<(), DrawingErrorKind<<B as DrawingBackend>::ErrorType>>;

/// A plotters back end, with the two things that scenes need and plotters lacks. Both have defaults,
/// so an empty `impl` serves.
pub trait Surface: DrawingBackend {
    /// Draws `text` turned clockwise by some `degrees`. The default takes the nearest quarter turn.
    fn draw_turned(
        &mut self,
        text: &str,
        style: &TextStyle,
        at: BackendCoord,
        degrees: f64,
    ) -> Painted<Self> {
        use FontTransform::{None, Rotate90, Rotate180, Rotate270};
        let quarter = ((degrees / 90.0).round() as i32).rem_euclid(4) as usize;
        let turn = [None, Rotate90, Rotate180, Rotate270][quarter].clone();
        self.draw_text(text, &style.transform(turn), at)
    }

    /// Stretches `image` between two `corners`. The default draws a rectangle for each pixel.
    fn draw_image(&mut self, image: &Image, [from, to]: [BackendCoord; 2]) -> Painted<Self> {
        let between = |from: i32, to: i32, part: usize, of: usize| {
            from + (i64::from(to - from) * part as i64 / of as i64) as i32
        };
        let corner = |x, y| {
            (between(from.0, to.0, x, image.width), between(from.1, to.1, y, image.height()))
        };
        image.pixels.iter().enumerate().try_for_each(|(index, &pixel)| {
            let (x, y) = (index % image.width, index / image.width);
            self.draw_rect(corner(x, y), corner(x + 1, y + 1), &rgb(Colour(pixel)).filled(), true)
        })
    }
}

impl Scene {
    /// Paints the scene on `surface`, with so many of its units to a point.
    pub fn paint<S: Surface>(&self, surface: &mut S, scale: f64) -> Painted<S> {
        let at = |[x, y]: Point| ((x * scale).round() as i32, (y * scale).round() as i32);
        let all = |points: &[Point]| points.iter().copied().map(at).collect::<Vec<_>>();
        let length = |points: f64| (points * scale).round().max(1.0) as u32;
        surface.ensure_prepared()?;
        draw(surface, &Rectangle::new([(0, 0), at(self.size)], rgb(Colour::WHITE).filled()))?;
        for shape in &self.shapes {
            match shape {
                Shape::Line { points, colour, width } => draw(
                    surface,
                    &PathElement::new(all(points), rgb(*colour).stroke_width(length(*width))),
                ),
                Shape::Rectangle { area, fill } => draw(
                    surface,
                    &Rectangle::new([at(area.min), at(area.max)], rgb(*fill).filled()),
                ),
                Shape::Polygon { points, fill } => {
                    draw(surface, &Polygon::new(all(points), rgb(*fill)))
                }
                Shape::Dot { centre, radius, fill } => {
                    draw(surface, &Circle::new(at(*centre), length(*radius), rgb(*fill).filled()))
                }
                Shape::Image { area, image } => {
                    surface.draw_image(image, [at(area.min), at(area.max)])
                }
                Shape::Text(text) => {
                    let baseline = at(text.place([0.0, font::BASELINE * text.size]));
                    surface.draw_turned(&text.text, &text_style(text, scale), baseline, text.angle)
                }
            }?;
        }
        surface.present()
    }
}

fn draw<'a, S: Surface, E: Drawable<S>>(surface: &mut S, element: &'a E) -> Painted<S>
where
    &'a E: PointCollection<'a, BackendCoord, Point = &'a BackendCoord>,
{
    let size = surface.get_size();
    element.draw(element.point_iter().into_iter().copied(), surface, size)
}

fn text_style(text: &Text, scale: f64) -> TextStyle<'static> {
    let weight = if text.bold { FontStyle::Bold } else { FontStyle::Normal };
    let anchor = match text.align {
        Align::Start => HPos::Left,
        Align::Middle => HPos::Center,
        Align::End => HPos::Right,
    };
    let font = FontDesc::new(font::FAMILY.into(), text.size * scale, weight);
    font.color(&rgb(text.colour)).pos(Pos::new(anchor, VPos::Bottom))
}

fn rgb(Colour([red, green, blue]): Colour) -> RGBColor {
    RGBColor(red, green, blue)
}
