//! From SVG to the tree that resvg draws, and from that to PDF with krilla.

use std::collections::BTreeSet;

use resvg::usvg;

use crate::{Error, Scene, font};

/// The system's fonts are read only for characters that ours lacks, so that other figures come out the
/// same on every machine.
pub fn parsed(scene: &Scene) -> Result<usvg::Tree, Error> {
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
