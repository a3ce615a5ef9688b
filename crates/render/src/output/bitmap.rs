//! Bitmaps, drawn with resvg in bands, so that the memory for drawing does not grow with the picture.

use std::ops::Range;

use cladix_core::memory::Bytes;
use cladix_core::parallel;
use resvg::tiny_skia::{Color, Pixmap, Transform};

use super::convert::parsed;
use crate::{Area, Error, Image, Scene, Shape};

/// The bands that are drawn side by side. Their number is fixed, so that the result does not depend on
/// the threads.
const BANDS_AT_ONCE: usize = 2;
/// The most pixels in a band.
const BAND_PIXELS: usize = 8 << 20;
/// A band's canvas and its colours, and an image that covers it, on its way through SVG.
const BYTES_PER_PIXEL: usize = 16;

#[cfg(feature = "png")]
pub fn png(scene: &Scene) -> Result<Vec<u8>, Error> {
    let bitmap = Bitmap::of(scene)?;
    super::png([bitmap.width, bitmap.height], Some(scene.dpi), |out| {
        bitmap.draw(|pixels| out.write_all(pixels.as_flattened()).map_err(Error::encoding))
    })
}

#[cfg(feature = "jpeg")]
pub fn jpeg(scene: &Scene) -> Result<Vec<u8>, Error> {
    use jpeg_encoder::{ColorType, Encoder, PixelDensity};

    let bitmap = Bitmap::of(scene)?;
    // The encoder takes the picture whole.
    let mut channels =
        cladix_core::memory::zeros::<u8>(3 * (bitmap.width * bitmap.height) as u128)?;
    channels.clear();
    bitmap.draw(|pixels| {
        channels.extend_from_slice(pixels.as_flattened());
        Ok(())
    })?;
    let mut bytes = Vec::new();
    // From quality 90 up the encoder keeps colour at full resolution, which thin lines need.
    let mut encoder = Encoder::new(&mut bytes, 92);
    encoder.set_density(PixelDensity::dpi(scene.dpi.round() as u16));
    encoder
        .encode(&channels, bitmap.width as u16, bitmap.height as u16, ColorType::Rgb)
        .map_err(Error::encoding)?;
    Ok(bytes)
}

struct Bitmap<'a> {
    scene: &'a Scene,
    width: usize,
    height: usize,
    /// Pixels to a point, across and down.
    scale: [f64; 2],
}

impl<'a> Bitmap<'a> {
    fn of(scene: &'a Scene) -> Result<Self, Error> {
        let [width, height] = crate::style::pixels(scene.size, scene.dpi)?;
        let scale = [f64::from(width) / scene.size[0], f64::from(height) / scene.size[1]];
        Ok(Self { scene, width: width as usize, height: height as usize, scale })
    }

    /// Hands each band to `take`, from the top down.
    fn draw(&self, mut take: impl FnMut(&[[u8; 3]]) -> Result<(), Error>) -> Result<(), Error> {
        let lines = self.height.div_ceil(BANDS_AT_ONCE).min(BAND_PIXELS / self.width);
        let at_once = BANDS_AT_ONCE * lines * self.width;
        Bytes::of::<[u8; BYTES_PER_PIXEL]>(at_once as u128).check_available()?;
        let threads = parallel::threads_for(at_once).min(BANDS_AT_ONCE);
        let tops: Vec<_> = (0..self.height).step_by(lines).collect();
        for tops in tops.chunks(BANDS_AT_ONCE) {
            let band = |&top: &usize| self.band(top..self.height.min(top + lines));
            for pixels in parallel::map(threads, tops.iter(), band) {
                take(&pixels?)?;
            }
        }
        Ok(())
    }

    fn band(&self, lines: Range<usize>) -> Result<Vec<[u8; 3]>, Error> {
        let [across, down] = self.scale;
        let area = Area {
            min: [0.0, (lines.start as f64 - 1.0) / down],
            max: [self.scene.size[0], (lines.end as f64 + 1.0) / down],
        };
        let shapes = self.scene.shapes.iter().filter_map(|shape| part_in(area, shape)).collect();
        let tree = parsed(&Scene { shapes, notes: Vec::new(), ..*self.scene })?;
        let mut canvas =
            Pixmap::new(self.width as u32, lines.len() as u32).expect("a band has pixels");
        canvas.fill(Color::WHITE);
        let fit = Transform::from_scale(across as f32, down as f32)
            .post_translate(0.0, -(lines.start as f32));
        resvg::render(&tree, fit, &mut canvas.as_mut());
        let pixels = canvas.data().as_chunks().0;
        Ok(pixels.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect())
    }
}

/// As much of `shape` as a `band` needs.
fn part_in(band: Area, shape: &Shape) -> Option<Shape> {
    // Ink may reach so far past the bounds.
    let overhang = match shape {
        Shape::Line { width, .. } => *width,
        Shape::Text(text) => text.size,
        _ => 0.0,
    };
    shape.bounds().padded(overhang).touches(band).then(|| match shape {
        Shape::Image { area, image } if image.pixels.len() > BAND_PIXELS => {
            cropped(*area, image, band)
        }
        _ => shape.clone(),
    })
}

/// The lines of an `image` over an `area` that come into a `band`.
fn cropped(area: Area, image: &Image, band: Area) -> Shape {
    let line_height = area.size()[1] / image.height() as f64;
    let line_at = |y: f64| (((y - area.min[1]) / line_height) as usize).min(image.height() - 1);
    let first = line_at(band.min[1]);
    let end = line_at(band.max[1]) + 1;
    let [top, bottom] = [first, end].map(|line| area.min[1] + line as f64 * line_height);
    let pixels = image.pixels[first * image.width..end * image.width].to_vec();
    Shape::Image {
        area: Area { min: [area.min[0], top], max: [area.max[0], bottom] },
        image: Image { width: image.width, pixels },
    }
}
