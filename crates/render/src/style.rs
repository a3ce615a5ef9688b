//! The options that every figure takes.

use std::str::FromStr;

use crate::{Colour, Error, Palettes, Point};

pub(crate) const POINTS_PER_INCH: f64 = 72.0;
/// The longest side of a page that PDF readers accept, in inches.
const LONGEST_SIDE: f64 = 200.0;
/// A bitmap this large takes about a gigabyte to draw.
const MOST_PIXELS: f64 = 250e6;

/// The title, size, text and colours of a figure.
#[derive(Clone, Debug, PartialEq)]
pub struct Style {
    /// Shown above the figure.
    pub title: Option<String>,
    /// The size of the canvas. Without one the figure takes what its labels need.
    pub size: Option<Size>,
    /// Pixels to the inch in bitmaps. The default is 200, or 100 when the size is in pixels.
    pub dpi: Option<f64>,
    /// The size of ordinary text, in points.
    pub font_size: f64,
    /// The colour of text and axes.
    pub text_colour: Colour,
    /// The colours of clusters and annotations.
    pub palettes: Palettes,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            title: None,
            size: None,
            dpi: None,
            font_size: 9.0,
            text_colour: Colour::INK,
            palettes: Palettes::default(),
        }
    }
}

impl Style {
    /// Finds what is out of range, without any data. Every figure starts with this.
    pub fn check(&self) -> Result<(), Error> {
        let (font, dpi) = (self.font_size, self.resolution());
        Error::require((3.0..=72.0).contains(&font), "the font size must be from 3 to 72 points")?;
        Error::require(
            (20.0..=2400.0).contains(&dpi),
            "the resolution must be from 20 to 2400 dpi",
        )?;
        let Some(canvas) = self.canvas() else { return Ok(()) };
        let inches = canvas.map(|side| side / POINTS_PER_INCH);
        if !inches.iter().all(|side| (1.0..=LONGEST_SIDE).contains(side)) {
            let [width, height] = inches.map(|side| cladix_core::rounded(side, 3));
            return Err(Error::Setting(format!(
                "the size is {width} by {height} inches at {dpi} dpi; each side must be from 1 to \
                 {LONGEST_SIDE} inches"
            )));
        }
        pixels(canvas, dpi).map(drop)
    }

    /// The pixels to the inch that bitmaps will have.
    pub fn resolution(&self) -> f64 {
        let in_pixels = self.size.is_some_and(|size| size.unit == Unit::Pixels);
        self.dpi.unwrap_or(if in_pixels { 100.0 } else { 200.0 })
    }

    /// The size in points, if one was given.
    pub fn canvas(&self) -> Option<Point> {
        let size = self.size?;
        let per_inch = match size.unit {
            Unit::Pixels => self.resolution(),
            Unit::Points => POINTS_PER_INCH,
            Unit::Millimetres => 25.4,
            Unit::Centimetres => 2.54,
            Unit::Inches => 1.0,
        };
        Some([size.width, size.height].map(|side| side * POINTS_PER_INCH / per_inch))
    }
}

/// The width and height of the bitmap of a `canvas` in points.
pub(crate) fn pixels(canvas: Point, dpi: f64) -> Result<[u32; 2], Error> {
    let [width, height] = canvas.map(|side| (side * dpi / POINTS_PER_INCH).round().max(1.0));
    if width * height > MOST_PIXELS || width.max(height) > u16::MAX.into() {
        return Err(Error::Setting(format!(
            "a picture of {width} by {height} pixels is too large; lower the size or the resolution"
        )));
    }
    Ok([width as u32, height as u32])
}

/// The size of a canvas, which parses from text such as `1200x800`, `180x120mm` or `7x5in`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    /// Across.
    pub width: f64,
    /// Down.
    pub height: f64,
    /// What both are measured in.
    pub unit: Unit,
}

/// A unit of length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Unit {
    Pixels,
    Points,
    Millimetres,
    Centimetres,
    Inches,
}

cladix_core::named!(Unit {
    "px" => Self::Pixels,
    "pt" => Self::Points,
    "mm" => Self::Millimetres,
    "cm" => Self::Centimetres,
    "in" => Self::Inches,
} aliases { "" => Self::Pixels });

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let numbers = text.trim_end().trim_end_matches(char::is_alphabetic);
        let read = || {
            let (width, height) = numbers.split_once(['x', 'X', '×'])?;
            let (width, height) = (width.trim().parse().ok()?, height.trim().parse().ok()?);
            Some(Self { width, height, unit: text[numbers.len()..].parse().ok()? })
        };
        read().ok_or_else(|| Error::Size(text.into()))
    }
}
