//! A scene on a plotters drawing area, whatever its back end.

use std::convert::Infallible;

use plotters::coord::CoordTranslate;
use plotters::drawing::{DrawingArea, DrawingAreaErrorKind};
use plotters::element::{Drawable, PointCollection};
use plotters::style::Color;
use plotters_backend::text_anchor::{Pos, VPos};
use plotters_backend::{
    BackendColor, BackendCoord, BackendTextStyle, DrawingBackend, FontFamily, FontStyle,
    FontTransform,
};

use super::glyphs::inked_pixels;
use super::paint::{
    Fit, Painted, Painter, anchor, draw_as_rectangles, nearest_quarter_turn, rgb, weight,
};
use crate::{Align, Scene, Text, font};

/// Plotters gives the size of text as this many times the font size.
const PLOTTERS_SIZE: f64 = 1.24;

impl Scene {
    /// Draws the scene in the middle of `area`, as large as fits, in time that follows its shapes and
    /// the pixels of the area. It is not presented, so more can be drawn over or beside it.
    ///
    /// Any back end will do, and plotters needs none of its font features. One that has text of its
    /// own, such as SVG, gets level and upright text as text. Slanted text, and all text on the others,
    /// is drawn in pixels from the built-in font. Plotters' coordinates are whole numbers, so fine
    /// detail needs a large area.
    ///
    /// ```
    /// use cladix_render::{Dendrogram, Figure, Style, Tree};
    /// use plotters::prelude::*;
    ///
    /// let tree = Tree::from_newick("((crow:1,raven:1):2,duck:3);")?;
    /// let scene = Dendrogram::new(&tree).scene(&Style::default())?;
    ///
    /// let mut svg = String::new();
    /// {
    ///     let page = SVGBackend::with_string(&mut svg, (1200, 600)).into_drawing_area();
    ///     let (left, _right) = page.split_horizontally(600);
    ///     scene.draw_on(&left)?;
    ///     page.present()?;
    /// }
    /// assert!(svg.contains("raven"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Those of the back end.
    pub fn draw_on<B: DrawingBackend, C: CoordTranslate>(
        &self,
        area: &DrawingArea<B, C>,
    ) -> Result<(), DrawingAreaErrorKind<B::ErrorType>> {
        area.strip_coord_spec().draw(&Element(self))
    }
}

/// An area lends its back end only to an element.
struct Element<'a>(&'a Scene);

impl<'a> PointCollection<'a, BackendCoord> for &'a Element<'_> {
    type Point = BackendCoord;
    type IntoIter = [BackendCoord; 1];

    fn point_iter(self) -> Self::IntoIter {
        [(0, 0)]
    }
}

impl<B: DrawingBackend> Drawable<B> for Element<'_> {
    fn draw<I: Iterator<Item = BackendCoord>>(
        &self,
        mut corners: I,
        backend: &mut B,
        (width, height): (u32, u32),
    ) -> Painted<B> {
        let Self(scene) = self;
        let (left, top) = corners.next().expect("the element has one point");
        if width == 0 || height == 0 {
            return Ok(());
        }
        let room = [width, height].map(f64::from);
        let scale = (room[0] / scene.size[0]).min(room[1] / scene.size[1]);
        let [right, down] =
            [0, 1].map(|axis| ((room[axis] - scale * scene.size[axis]) / 2.0) as i32);
        let fit = Fit { corner: (left + right, top + down), scale };
        Painter { fit, text: write, image: draw_as_rectangles }.paint(scene, backend)
    }
}

fn write<B: DrawingBackend>(backend: &mut B, text: &Text, fit: Fit) -> Painted<B> {
    let at = fit.at(text.at);
    let scaled = Text { at: [0.0; 2], size: text.size * fit.scale, ..text.clone() };
    if text.angle % 90.0 == 0.0 {
        return backend.draw_text(&text.text, &Lettering(scaled), at);
    }
    let (width, height) = backend.get_size();
    for ((x, y), colour) in coloured_pixels(&scaled, at) {
        if (0..width as i32).contains(&x) && (0..height as i32).contains(&y) {
            backend.draw_pixel((x, y), colour)?;
        }
    }
    Ok(())
}

/// The pixels of `text` whose coordinates count from `origin`.
fn coloured_pixels(
    text: &Text,
    origin: BackendCoord,
) -> impl Iterator<Item = (BackendCoord, BackendColor)> {
    inked_pixels(text).into_iter().map(move |([x, y], cover)| {
        ((origin.0 + x, origin.1 + y), rgb(text.colour).mix(cover).to_backend_color())
    })
}

/// The style of some text in the back end's units, which can also draw it for one that has no fonts.
struct Lettering(Text);

impl BackendTextStyle for Lettering {
    type FontError = Infallible;

    fn color(&self) -> BackendColor {
        rgb(self.0.colour).to_backend_color()
    }

    fn size(&self) -> f64 {
        PLOTTERS_SIZE * self.0.size
    }

    fn transform(&self) -> FontTransform {
        nearest_quarter_turn(self.0.angle)
    }

    fn style(&self) -> FontStyle {
        weight(&self.0)
    }

    fn anchor(&self) -> Pos {
        Pos::new(anchor(&self.0), VPos::Center)
    }

    fn family(&self) -> FontFamily<'_> {
        FontFamily::Name(font::FAMILY)
    }

    fn layout_box(&self, text: &str) -> Result<(BackendCoord, BackendCoord), Infallible> {
        let sides = [font::width(text, self.0.bold), font::HEIGHT];
        let [width, height] = sides.map(|side| (side * self.0.size).round() as i32);
        Ok(((0, 0), (width, height)))
    }

    /// Draws level text below and to the right of `corner`. The back end aligns and turns it.
    fn draw<E, F: FnMut(i32, i32, BackendColor) -> Result<(), E>>(
        &self,
        text: &str,
        corner: BackendCoord,
        mut draw_pixel: F,
    ) -> Result<Result<(), E>, Infallible> {
        let at = [0.0, self.0.size * font::HEIGHT / 2.0];
        let level = Text { text: text.into(), at, align: Align::Start, angle: 0.0, ..self.0 };
        Ok(coloured_pixels(&level, corner)
            .try_for_each(|((x, y), colour)| draw_pixel(x, y, colour)))
    }
}
