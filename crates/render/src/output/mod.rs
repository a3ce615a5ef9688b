//! From a scene to a file or a drawing area. Every format of file is made from the same SVG.

mod area;
#[cfg(any(feature = "png", feature = "jpeg"))]
mod bitmap;
#[cfg(any(feature = "png", feature = "jpeg", feature = "pdf"))]
mod convert;
mod glyphs;
mod paint;
mod svg;

use std::io::Write;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
pub use paint::Surface;

use crate::{Error, Image, Scene};

/// A file format for a figure. All but SVG need the feature of their name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Vectors, with text as text.
    Svg,
    /// A bitmap.
    Png,
    /// A lossy bitmap.
    Jpeg,
    /// Vectors, with text as text and the font embedded.
    Pdf,
}

cladix_core::named!(Format {
    "svg" => Self::Svg,
    "png" => Self::Png,
    "jpg" => Self::Jpeg,
    "pdf" => Self::Pdf,
} aliases { "jpeg" => Self::Jpeg });

impl Format {
    /// The format that the extension of `path` names.
    pub fn of(path: impl AsRef<Path>) -> Result<Self, Error> {
        let extension = path.as_ref().extension().unwrap_or_default().to_string_lossy();
        extension.parse().map_err(Error::Extension)
    }
}

impl Scene {
    /// The figure as an SVG document.
    pub fn to_svg(&self) -> Result<String, Error> {
        svg::document(self)
    }

    /// The bytes of a file in `format`. A bitmap takes time in proportion to its pixels, and a JPEG
    /// three bytes of memory for each.
    ///
    /// # Errors
    /// The format's feature is off, or a bitmap would be too large or not fit in memory.
    pub fn encode(&self, format: Format) -> Result<Vec<u8>, Error> {
        match format {
            Format::Svg => self.to_svg().map(String::into_bytes),
            #[cfg(feature = "png")]
            Format::Png => bitmap::png(self),
            #[cfg(feature = "jpeg")]
            Format::Jpeg => bitmap::jpeg(self),
            #[cfg(feature = "pdf")]
            Format::Pdf => convert::pdf(self),
            #[allow(unreachable_patterns, reason = "it is reached when a feature is off")]
            _ => Err(Error::NoFeature { extension: format.to_string() }),
        }
    }

    /// Writes the figure to `path`, in the format of its extension.
    ///
    /// # Errors
    /// The file cannot be written. Or the figure cannot be [encoded](Self::encode), and then the
    /// error holds an [`Error`].
    pub fn save(&self, path: impl AsRef<Path>) -> std::io::Result<()> {
        let bytes = Format::of(&path).and_then(|format| self.encode(format));
        std::fs::write(path, bytes.map_err(std::io::Error::other)?)
    }
}

impl Image {
    /// The image as a PNG file in a `data:` address.
    pub fn to_data_uri(&self) -> Result<String, Error> {
        let bytes = png([self.width, self.height()], None, |out| {
            out.write_all(self.pixels.as_flattened()).map_err(Error::encoding)
        })?;
        let mut address = "data:image/png;base64,".to_owned();
        BASE64_STANDARD.encode_string(bytes, &mut address);
        Ok(address)
    }
}

/// The PNG file of the red, green and blue that `fill` writes, line by line.
fn png(
    [width, height]: [usize; 2],
    dpi: Option<f64>,
    fill: impl FnOnce(&mut dyn Write) -> Result<(), Error>,
) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    encoder.set_filter(png::Filter::Up);
    let per_metre = dpi.map(|dpi| (dpi / 0.0254).round() as u32);
    encoder.set_pixel_dims(per_metre.map(|n| png::PixelDimensions {
        xppu: n,
        yppu: n,
        unit: png::Unit::Meter,
    }));
    let mut writer = encoder.write_header().map_err(Error::encoding)?;
    let mut lines = writer.stream_writer_with_size(1 << 16).map_err(Error::encoding)?;
    fill(&mut lines)?;
    lines.finish().map_err(Error::encoding)?;
    writer.finish().map_err(Error::encoding)?;
    Ok(bytes)
}
