//! SVG to bitmaps with resvg, and to PDF with krilla.

use std::collections::BTreeSet;

use resvg::usvg;

use crate::{Error, Scene, font};

/// The system's fonts are read only for characters that ours lacks, so that other figures come out the
/// same on every machine.
fn parsed(scene: &Scene) -> Result<usvg::Tree, Error> {
    let mut options = usvg::Options { dpi: 72.0, ..Default::default() };
    let fonts = options.fontdb_mut();
    for file in font::files() {
        fonts.load_font_source(usvg::fontdb::Source::Binary(std::sync::Arc::new(file)));
    }
    if !foreign(scene).is_empty() {
        fonts.load_system_fonts();
    }
    usvg::Tree::from_str(&scene.to_svg()?, &options).map_err(Error::encoding)
}

/// The characters that our font lacks.
fn foreign(scene: &Scene) -> BTreeSet<char> {
    let of_text = |text: &crate::Text| {
        Vec::from_iter(text.text.chars().filter(|&c| font::advance(c, text.bold).is_none()))
    };
    scene.texts().flat_map(of_text).collect()
}

impl Scene {
    /// The characters that no font on this machine has, which PNG, JPEG and PDF show as boxes.
    pub fn characters_without_font(&self) -> BTreeSet<char> {
        let mut lacking = foreign(self);
        let mut fonts = usvg::fontdb::Database::new();
        if !lacking.is_empty() {
            fonts.load_system_fonts();
        }
        for face in fonts.faces() {
            fonts.with_face_data(face.id, |file, index| {
                if let Ok(face) = ttf_parser::Face::parse(file, index) {
                    lacking.retain(|&c| face.glyph_index(c).is_none());
                }
            });
        }
        lacking
    }
}

#[cfg(any(feature = "png", feature = "jpeg"))]
pub fn bitmap(scene: &Scene) -> Result<crate::Image, Error> {
    use cladix_core::parallel;
    use resvg::tiny_skia::{Color, Pixmap, Transform};

    /// Bands are drawn side by side. Their number is fixed, so that the result does not depend on the
    /// threads, and small, because each decodes every image that it touches.
    const BANDS: usize = 2;

    let [width, height] = crate::style::pixels(scene.size, scene.dpi)?;
    let scale = [f64::from(width) / scene.size[0], f64::from(height) / scene.size[1]];
    let lines = (height as usize).div_ceil(BANDS);
    let mut pixels = vec![[0; 3]; width as usize * height as usize];
    let mut workers = vec![(); parallel::threads_for(pixels.len())];
    let bands = pixels.chunks_mut(lines * width as usize).enumerate();
    parallel::try_share(&mut workers, bands, |(), (band, pixels)| {
        let [top, bottom] = [band, band + 1].map(|edge| (edge * lines) as f64);
        let touches = |shape: &&crate::Shape| {
            let area = shape.bounds().padded(overhang(shape) + 1.0 / scale[1]);
            area.max[1] * scale[1] >= top && area.min[1] * scale[1] <= bottom
        };
        let shapes = scene.shapes.iter().filter(touches).cloned().collect();
        let tree = parsed(&Scene { shapes, notes: Vec::new(), ..*scene })?;
        let mut canvas =
            Pixmap::new(width, pixels.len() as u32 / width).expect("a band has pixels");
        canvas.fill(Color::WHITE);
        let fit = Transform::from_scale(scale[0] as f32, scale[1] as f32)
            .post_translate(0.0, -top as f32);
        resvg::render(&tree, fit, &mut canvas.as_mut());
        for (pixel, &[red, green, blue, _]) in pixels.iter_mut().zip(canvas.data().as_chunks().0) {
            *pixel = [red, green, blue];
        }
        Ok::<(), Error>(())
    })?;
    Ok(crate::Image { width: width as usize, pixels })
}

/// How far the ink of a shape may reach past its bounds.
#[cfg(any(feature = "png", feature = "jpeg"))]
fn overhang(shape: &crate::Shape) -> f64 {
    match shape {
        crate::Shape::Line { width, .. } => *width,
        crate::Shape::Text(text) => text.size,
        _ => 0.0,
    }
}

#[cfg(feature = "jpeg")]
pub fn jpeg(scene: &Scene) -> Result<Vec<u8>, Error> {
    use jpeg_encoder::{ColorType, Encoder, PixelDensity};

    let image = bitmap(scene)?;
    let mut bytes = Vec::new();
    // From quality 90 up the encoder keeps colour at full resolution, which thin lines need.
    let mut encoder = Encoder::new(&mut bytes, 92);
    encoder.set_density(PixelDensity::dpi(scene.dpi.round() as u16));
    let (width, height) = (image.width as u16, image.height() as u16);
    encoder
        .encode(image.pixels.as_flattened(), width, height, ColorType::Rgb)
        .map_err(Error::encoding)?;
    Ok(bytes)
}

#[cfg(feature = "pdf")]
pub fn pdf(scene: &Scene) -> Result<Vec<u8>, Error> {
    use krilla_svg::{SurfaceExt, SvgSettings};

    let tree = parsed(scene)?;
    let size = krilla::geom::Size::from_wh(tree.size().width(), tree.size().height());
    let size = size.ok_or(Error::encoding("the page has no size"))?;
    let mut document = krilla::Document::new();
    let mut page = document.start_page_with(krilla::page::PageSettings::new(size));
    let mut surface = page.surface();
    surface.draw_svg(&tree, size, SvgSettings::default());
    surface.finish();
    page.finish();
    document.finish().map_err(|error| Error::encoding(format!("{error:?}")))
}
