//! SVG to bitmaps with resvg, and to PDF with krilla.

use resvg::usvg;

use crate::layout::font;
use crate::{Error, Scene};

/// The system's fonts are read only for characters that ours lacks, so that other figures come out the
/// same on every machine.
fn parsed(scene: &Scene) -> Result<usvg::Tree, Error> {
    let mut options = usvg::Options { dpi: 72.0, ..Default::default() };
    let fonts = options.fontdb_mut();
    for file in font::files() {
        fonts.load_font_source(usvg::fontdb::Source::Binary(std::sync::Arc::new(file)));
    }
    if scene.texts().any(|text| text.text.chars().any(|c| font::advance(c, text.bold).is_none())) {
        fonts.load_system_fonts();
    }
    usvg::Tree::from_str(&scene.to_svg()?, &options).map_err(Error::encoding)
}

#[cfg(any(feature = "png", feature = "jpeg"))]
pub fn bitmap(scene: &Scene) -> Result<crate::Image, Error> {
    use cladix_core::parallel;
    use resvg::tiny_skia::{Color, Pixmap, Transform};

    /// Lines drawn at a time. It is fixed, so that the result does not depend on the threads.
    const BAND: usize = 512;

    let [width, height] = crate::style::pixels(scene.size, scene.dpi)?;
    let tree = parsed(scene)?;
    let fit = Transform::from_scale(
        width as f32 / tree.size().width(),
        height as f32 / tree.size().height(),
    );
    let mut pixels = vec![[0; 3]; width as usize * height as usize];
    let threads = parallel::threads_for(pixels.len());
    parallel::for_each(
        threads,
        pixels.chunks_mut(BAND * width as usize).enumerate(),
        |(band, pixels)| {
            let mut canvas =
                Pixmap::new(width, pixels.len() as u32 / width).expect("a band has pixels");
            canvas.fill(Color::WHITE);
            resvg::render(
                &tree,
                fit.post_translate(0.0, -((band * BAND) as f32)),
                &mut canvas.as_mut(),
            );
            for (pixel, &[red, green, blue, _]) in
                pixels.iter_mut().zip(canvas.data().as_chunks().0)
            {
                *pixel = [red, green, blue];
            }
        },
    );
    Ok(crate::Image { width: width as usize, pixels })
}

#[cfg(feature = "jpeg")]
pub fn jpeg(scene: &Scene) -> Result<Vec<u8>, Error> {
    use jpeg_encoder::{ColorType, Encoder, PixelDensity};

    let (image, mut bytes) = (bitmap(scene)?, Vec::new());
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
