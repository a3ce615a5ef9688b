//! Text as pixels, from the outlines of the built-in font.

use ab_glyph_rasterizer::{Point as Pixel, Rasterizer, point};
use ttf_parser::{GlyphId, OutlineBuilder, Rect};

use crate::{Area, Point, Text, font};

/// Ink that covers less of a pixel than this does not show in eight bits.
const FAINTEST: f32 = 1.0 / 255.0;

/// Each pixel that `text` touches, with the share of it that is covered, if its lengths are in pixels.
/// A character that the font lacks is a box.
pub fn inked_pixels(text: &Text) -> Vec<([i32; 2], f64)> {
    let face = font::face(text.bold);
    let mut pixels = Vec::new();
    let mut along = text.upright_box().min[0];
    for character in text.text.chars() {
        let glyph = face.glyph_index(character).unwrap_or(GlyphId(0));
        if let Some(bounds) = face.glyph_bounding_box(glyph) {
            let mut outline = Outline::new(text, along, bounds);
            face.outline_glyph(glyph, &mut outline);
            outline.add_pixels(&mut pixels);
        }
        along += text.size * font::advance(character, text.bold).unwrap_or(font::FOREIGN_WIDTH);
    }
    pixels
}

/// One glyph of a text, traced on a small canvas around it.
struct Outline<'a> {
    text: &'a Text,
    /// How far along the line the glyph begins.
    along: f64,
    /// The top left of the canvas.
    corner: [i32; 2],
    rasterizer: Rasterizer,
    /// Where the present contour began, and where it has got to.
    first: Pixel,
    last: Pixel,
}

impl<'a> Outline<'a> {
    fn new(text: &'a Text, along: f64, bounds: Rect) -> Self {
        let min = [bounds.x_min, bounds.y_min].map(f64::from);
        let max = [bounds.x_max, bounds.y_max].map(f64::from);
        let corners = Area { min, max }.corners().map(|corner| in_pixels(text, along, corner));
        let canvas = Area::around(corners).padded(2.0);
        let [width, height] = canvas.size().map(|side| side.ceil() as usize);
        Self {
            text,
            along,
            corner: canvas.min.map(|coordinate| coordinate.floor() as i32),
            rasterizer: Rasterizer::new(width, height),
            first: Pixel::default(),
            last: Pixel::default(),
        }
    }

    /// The place on the canvas of a point of the glyph.
    fn place(&self, x: f32, y: f32) -> Pixel {
        let at = in_pixels(self.text, self.along, [x.into(), y.into()]);
        let [x, y] = [0, 1].map(|axis| (at[axis] - f64::from(self.corner[axis])) as f32);
        point(x, y)
    }

    fn add_pixels(&self, pixels: &mut Vec<([i32; 2], f64)>) {
        let [left, top] = self.corner;
        self.rasterizer.for_each_pixel_2d(|x, y, cover| {
            if cover >= FAINTEST {
                pixels.push(([left + x as i32, top + y as i32], cover.min(1.0).into()));
            }
        });
    }
}

/// Where a point in the font's units lands, in a glyph that begins so far `along` the `text`.
fn in_pixels(text: &Text, along: f64, [right, up]: Point) -> Point {
    let unit = text.size / f64::from(font::face(text.bold).units_per_em());
    text.place([along + unit * right, font::BASELINE * text.size - unit * up])
}

impl OutlineBuilder for Outline<'_> {
    fn move_to(&mut self, x: f32, y: f32) {
        self.first = self.place(x, y);
        self.last = self.first;
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let end = self.place(x, y);
        self.rasterizer.draw_line(self.last, end);
        self.last = end;
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let end = self.place(x, y);
        self.rasterizer.draw_quad(self.last, self.place(x1, y1), end);
        self.last = end;
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let end = self.place(x, y);
        self.rasterizer.draw_cubic(self.last, self.place(x1, y1), self.place(x2, y2), end);
        self.last = end;
    }

    fn close(&mut self) {
        self.rasterizer.draw_line(self.last, self.first);
    }
}
