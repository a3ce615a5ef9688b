use cladix_render::{Dendrogram, Scene};

use crate::support::*;

fn awkward() -> Scene {
    draw(&Dendrogram::new(&tree(awkward_labels(), 1.0)))
}

#[test]
fn svg_holds_labels_as_text() {
    let svg = awkward().to_svg().unwrap();
    for text in ["&lt;b&gt;&amp;\"&lt;/script&gt;", "紅樓夢", "line\\nbreak", "bell\\u{7}"] {
        assert!(svg.contains(&format!(">{text}</text>")), "{text}");
    }
}

#[cfg(feature = "png")]
#[test]
fn png_is_opaque_and_its_ink_lies_where_text_was_measured() {
    use cladix_render::Shape;

    let mut scene = check(&Dendrogram::new(&tree(awkward_labels(), 1.0)), &sized("900x700"));
    scene.shapes.retain(|shape| matches!(shape, Shape::Text(_)));
    let image = decoded_png(&scene);
    assert_eq!((image.width, image.height()), (900, 700));
    let boxes: Vec<_> = scene.shapes.iter().map(Shape::bounds).collect();
    let mut inked = vec![false; boxes.len()];
    for (index, _) in image.pixels.iter().enumerate().filter(|(_, pixel)| pixel[0] < 128) {
        let point = [index % 900, index / 900].map(|at| (at as f64 + 0.5) * 0.72);
        let text = boxes.iter().position(|area| area.contains(point));
        inked[text.unwrap_or_else(|| panic!("ink at {point:?}, outside every box"))] = true;
    }
    // Whether Chinese shows depends on the system's fonts.
    assert!(scene.texts().zip(inked).all(|(text, inked)| inked || text.text == "紅樓夢"));
}

#[cfg(feature = "jpeg")]
#[test]
fn jpeg_is_a_whole_file() {
    let bytes = awkward().encode(cladix_render::Format::Jpeg).unwrap();
    assert!(bytes.starts_with(&[0xff, 0xd8]) && bytes.ends_with(&[0xff, 0xd9]));
}

#[cfg(feature = "pdf")]
#[test]
fn pdf_embeds_its_font_with_the_way_back_to_text() {
    let bytes = awkward().encode(cladix_render::Format::Pdf).unwrap();
    let text = String::from_utf8_lossy(&bytes);
    assert!(
        ["%PDF-", "DejaVuSans", "/FontFile2", "/ToUnicode"].iter().all(|part| text.contains(part))
    );
}

#[cfg(feature = "png")]
#[test]
fn a_character_that_no_font_has_is_found() {
    let scene = draw(&Dendrogram::new(&tree(vec!["Ωж".into(), "a\u{5fffd}".into()], 1.0)));
    assert_eq!(Vec::from_iter(scene.characters_without_font()), ['\u{5fffd}']);
}

#[cfg(feature = "png")]
#[test]
fn the_bands_of_a_large_picture_join_without_a_seam() {
    use cladix_render::{Area, Image, Shape};

    let [width, height] = [2100, 8100];
    let shade = |line: usize| [(line % 251) as u8, 0, 0];
    let pixels = (0..width * height).map(|pixel| shade(pixel / width)).collect();
    let size = [width as f64, height as f64];
    let area = Area { min: [0.0; 2], max: size };
    let shapes = vec![Shape::Image { area, image: Image { width, pixels } }];
    let image = decoded_png(&Scene { size, dpi: 72.0, shapes, notes: Vec::new() });
    assert_eq!((image.width, image.height()), (width, height));
    assert!((0..height).all(|line| image.pixels[line * width + 1000] == shade(line)));
}
