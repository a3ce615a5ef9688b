//! A plotters back end that writes compact SVG.
//!
//! Plotters' own cannot turn text freely, writes a rectangle for each pixel of an image, and shifts
//! text in a way that breaks right-to-left scripts.

use std::fmt::{self, Write};

use plotters::style::TextStyle;
use plotters_backend::text_anchor::HPos;
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
    FontStyle,
};

use super::paint::Surface;
use crate::{Colour, Error, Image, Scene, font};

/// Plotters' coordinates are whole numbers, so the drawing has this many to a point.
const UNITS: f64 = 20.0;

pub fn document(scene: &Scene) -> Result<String, Error> {
    let [width, height] = scene.size;
    let size = ((width * UNITS).round() as u32, (height * UNITS).round() as u32);
    let text = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
         width=\"{width:.2}pt\" height=\"{height:.2}pt\" viewBox=\"0 0 {} {}\" xml:space=\"preserve\" \
         font-family=\"'{}', Verdana, sans-serif\" stroke-linecap=\"square\" stroke-linejoin=\"round\">",
        size.0,
        size.1,
        font::FAMILY
    );
    let mut svg = Svg { text, size, open_path: None };
    scene.paint(&mut svg, UNITS).map_err(Error::encoding)?;
    Ok(svg.text)
}

struct Svg {
    text: String,
    size: (u32, u32),
    /// The colour and width of the last element, while more lines can join it.
    open_path: Option<(Colour, u32)>,
}

type Written = Result<(), DrawingErrorKind<Error>>;

impl Svg {
    fn push(&mut self, text: fmt::Arguments) {
        self.text.write_fmt(text).expect("a string takes any text");
    }

    fn element(&mut self, start: fmt::Arguments) -> Written {
        let before = if self.open_path.take().is_some() { "\"/>" } else { "" };
        self.push(format_args!("{before}\n{start}"));
        Ok(())
    }

    fn trace(&mut self, points: impl IntoIterator<Item = BackendCoord>) {
        let mut last: Option<BackendCoord> = None;
        for (x, y) in points {
            match last.replace((x, y)).map(|last| (x - last.0, y - last.1)) {
                None => self.push(format_args!("M{x} {y}")),
                Some((across, 0)) => self.push(format_args!("h{across}")),
                Some((0, down)) => self.push(format_args!("v{down}")),
                Some((across, down)) => self.push(format_args!("l{across} {down}")),
            }
        }
    }
}

fn colour(BackendColor { rgb, .. }: BackendColor) -> Colour {
    Colour(rgb.into())
}

impl DrawingBackend for Svg {
    type ErrorType = Error;

    fn get_size(&self) -> (u32, u32) {
        self.size
    }

    fn ensure_prepared(&mut self) -> Written {
        Ok(())
    }

    fn present(&mut self) -> Written {
        self.element(format_args!("</svg>\n"))
    }

    fn draw_pixel(&mut self, (x, y): BackendCoord, fill: BackendColor) -> Written {
        self.draw_rect((x, y), (x + 1, y + 1), &fill, true)
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        (x, y): BackendCoord,
        to: BackendCoord,
        style: &S,
        _: bool,
    ) -> Written {
        let (width, height) = (to.0 - x, to.1 - y);
        let fill = colour(style.color());
        // Crisp edges leave no seams between neighbouring cells.
        self.element(format_args!(
            "<path d=\"M{x} {y}h{width}v{height}H{x}z\" fill=\"{fill}\" shape-rendering=\"crispEdges\"/>"
        ))
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        path: I,
        style: &S,
    ) -> Written {
        let stroke = colour(style.color());
        let width = style.stroke_width();
        if self.open_path != Some((stroke, width)) {
            self.element(format_args!(
                "<path fill=\"none\" stroke=\"{stroke}\" stroke-width=\"{width}\" d=\""
            ))?;
            self.open_path = Some((stroke, width));
        }
        self.trace(path);
        Ok(())
    }

    fn draw_circle<S: BackendStyle>(
        &mut self,
        (x, y): BackendCoord,
        radius: u32,
        style: &S,
        _: bool,
    ) -> Written {
        let fill = colour(style.color());
        self.element(format_args!("<circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\" fill=\"{fill}\"/>"))
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        corners: I,
        style: &S,
    ) -> Written {
        self.element(format_args!("<path fill=\"{}\" d=\"", colour(style.color())))?;
        self.trace(corners);
        self.text.push_str("z\"/>");
        Ok(())
    }
}

impl Surface for Svg {
    fn draw_turned(
        &mut self,
        text: &str,
        style: &TextStyle,
        (x, y): BackendCoord,
        degrees: f64,
    ) -> Written {
        // Rounding up would make a long text wider than it was measured.
        let size = (style.size() + 1e-6).floor();
        let fill = colour(style.color);
        self.element(format_args!(
            "<text x=\"{x}\" y=\"{y}\" font-size=\"{size:.0}\" fill=\"{fill}\""
        ))?;
        self.text.push_str(match style.anchor().h_pos {
            HPos::Left => "",
            HPos::Center => " text-anchor=\"middle\"",
            HPos::Right => " text-anchor=\"end\"",
        });
        if matches!(style.style(), FontStyle::Bold) {
            self.text.push_str(" font-weight=\"bold\"");
        }
        if degrees != 0.0 {
            self.push(format_args!(" transform=\"rotate({degrees:.2} {x} {y})\""));
        }
        let text = cladix_core::visible(text)
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;");
        // XML has no way to write these two.
        self.push(format_args!(">{}</text>", text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")));
        Ok(())
    }

    fn draw_image(&mut self, image: &Image, [(x, y), to]: [BackendCoord; 2]) -> Written {
        let (width, height) = (to.0 - x, to.1 - y);
        let data = image.to_data_uri().map_err(DrawingErrorKind::DrawingError)?;
        // Browsers read the style, and other programs the attribute.
        self.element(format_args!(
            "<image x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" preserveAspectRatio=\"none\" \
             image-rendering=\"optimizeSpeed\" style=\"image-rendering:pixelated\" xlink:href=\"{data}\"/>"
        ))
    }
}
