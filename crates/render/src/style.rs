//! The options that every figure takes.

use std::str::FromStr;

use crate::{Colour, Error, Palettes, Point};

pub(crate) const POINTS_PER_INCH: f64 = 72.0;
/// In points.
pub(crate) const FONT_SIZES: [f64; 2] = [3.0, 72.0];
/// In pixels to the inch.
const RESOLUTIONS: [f64; 2] = [20.0, 2400.0];
/// In inches. PDF readers accept no longer side.
const SIDES: [f64; 2] = [1.0, 200.0];
/// Few programs open a larger bitmap.
const MOST_PIXELS: f64 = 250e6;

/// The title, size, text and colours of a figure.
///
/// ```
/// use cladix_render::Style;
///
/// let mut style = Style { size: Some("7x5in".parse()?), dpi: Some(300.0), ..Style::default() };
/// style.palettes.clusters = "navy,orange".parse()?;
/// style.check()?;
/// assert_eq!(style.canvas(), Some([504.0, 360.0]));
/// # Ok::<(), cladix_render::Error>(())
/// ```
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
    /// A name for each cluster, which legends give after its number. An empty one is left out.
    pub cluster_names: Vec<String>,
    /// Whether the foot of the figure says how to read it and what was left out.
    pub footnote: bool,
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
            cluster_names: Vec::new(),
            footnote: true,
        }
    }
}

impl Style {
    /// Finds what is out of range, without any data. Every figure starts with this.
    pub fn check(&self) -> Result<(), Error> {
        let is_within = |value: f64, [least, most]: [f64; 2]| (least..=most).contains(&value);
        if !is_within(self.font_size, FONT_SIZES) {
            return Err(Error::FontSize { allowed: FONT_SIZES });
        }
        let dpi = self.resolution();
        if !is_within(dpi, RESOLUTIONS) {
            return Err(Error::Resolution { allowed: RESOLUTIONS });
        }
        let Some(canvas) = self.canvas() else { return Ok(()) };
        let inches = canvas.map(|side| side / POINTS_PER_INCH);
        if !inches.iter().all(|&side| is_within(side, SIDES)) {
            return Err(Error::CanvasSize { inches, dpi, allowed: SIDES });
        }
        pixels(canvas, dpi).map(drop)
    }

    /// The name of a `cluster`, if it has one.
    pub fn cluster_name(&self, cluster: usize) -> Option<&str> {
        self.cluster_names.get(cluster).map(String::as_str).filter(|name| !name.is_empty())
    }

    /// The pixels to the inch that bitmaps will have.
    pub fn resolution(&self) -> f64 {
        let in_pixels = self.size.is_some_and(|size| size.unit == LengthUnit::Pixels);
        self.dpi.unwrap_or(if in_pixels { 100.0 } else { 200.0 })
    }

    /// The size in points, if one was given.
    pub fn canvas(&self) -> Option<Point> {
        let size = self.size?;
        let per_inch = match size.unit {
            LengthUnit::Pixels => self.resolution(),
            LengthUnit::Points => POINTS_PER_INCH,
            LengthUnit::Millimetres => 25.4,
            LengthUnit::Centimetres => 2.54,
            LengthUnit::Inches => 1.0,
        };
        Some([size.width, size.height].map(|side| side * POINTS_PER_INCH / per_inch))
    }
}

/// The width and height of the bitmap of a `canvas` in points.
pub(crate) fn pixels(canvas: Point, dpi: f64) -> Result<[u32; 2], Error> {
    let [width, height] = canvas.map(|side| (side * dpi / POINTS_PER_INCH).round().max(1.0));
    if width * height > MOST_PIXELS || width.max(height) > u16::MAX.into() {
        return Err(Error::TooManyPixels { width, height });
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
    pub unit: LengthUnit,
}

/// A unit of length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum LengthUnit {
    Pixels,
    Points,
    Millimetres,
    Centimetres,
    Inches,
}

cladix_core::named!(LengthUnit {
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
            Some(Self {
                width: width.trim().parse().ok()?,
                height: height.trim().parse().ok()?,
                unit: text[numbers.len()..].parse().ok()?,
            })
        };
        read().ok_or_else(|| Error::Size(text.into()))
    }
}
