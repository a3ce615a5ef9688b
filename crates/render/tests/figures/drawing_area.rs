//! Scenes on plotters' own back ends, and on one that can only set pixels.

use std::collections::HashMap;
use std::convert::Infallible;

use cladix_core::ndarray::Array2;
use cladix_render::{
    Align, Area, Clustermap, Colour, Dendrogram, Image, Margin, Orientation, Point, Scene, Shape,
    Surface, Text,
};
use cladix_tree::Cut;
use plotters::prelude::{BitMapBackend, DrawingBackend, IntoDrawingArea, SVGBackend};
use plotters_backend::{BackendColor, BackendCoord, DrawingErrorKind};

use crate::support::*;

const UNTOUCHED: [u8; 3] = [1, 2, 3];

/// The scene on the part of a bitmap of this `size` that lies within a `margin`.
fn bitmap(scene: &Scene, [width, height]: [u32; 2], margin: u32) -> Image {
    let mut pixels = vec![UNTOUCHED; (width * height) as usize];
    let page = BitMapBackend::with_buffer(pixels.as_flattened_mut(), (width, height));
    scene.draw_on(&page.into_drawing_area().margin(margin, margin, margin, margin)).unwrap();
    Image { width: width as usize, pixels }
}

/// The scene at exactly so many pixels to a point.
fn enlarged(scene: &Scene, scale: f64) -> Image {
    bitmap(scene, scene.size.map(|side| (side * scale) as u32), 0)
}

fn colour_at(image: &Image, [x, y]: Point) -> Colour {
    Colour(image.pixels[y as usize * image.width + x as usize])
}

/// The middle of each pixel that has a `wanted` colour.
fn pixels_where(image: &Image, wanted: impl Fn([u8; 3]) -> bool) -> Vec<Point> {
    let found = (0..image.pixels.len()).filter(|&index| wanted(image.pixels[index]));
    found
        .map(|index| [index % image.width, index / image.width].map(|at| at as f64 + 0.5))
        .collect()
}

fn scene_of(shape: Shape) -> Scene {
    Scene { size: [100.0; 2], dpi: 72.0, shapes: vec![shape], notes: Vec::new() }
}

fn word(align: Align, angle: f64) -> Text {
    let colour = Colour::hex(0);
    Text { text: "Wjé 8ж".into(), at: [50.0; 2], align, angle, size: 10.0, bold: false, colour }
}

#[test]
fn a_scene_fills_the_middle_of_its_area_and_touches_nothing_else() {
    let tree = tree(awkward_labels(), 1.0);
    let clusters = tree.cut(Cut::Count(3)).unwrap();
    for &(_, orientation) in Orientation::NAMES {
        let figure =
            Dendrogram { orientation, clusters: Some(&clusters), ..Dendrogram::new(&tree) };
        let scene = check(&figure, &sized("800x400"));
        for (size, expected) in
            [([440, 440], [20, 120, 419, 319]), ([840, 140], [320, 20, 519, 119])]
        {
            let image = bitmap(&scene, size, 20);
            let Area { min, max } = Area::around(pixels_where(&image, |pixel| pixel != UNTOUCHED));
            let found = [min[0], min[1], max[0], max[1]].map(|edge| edge as u32);
            assert_eq!(found, expected, "{orientation}");
        }
    }
}

#[test]
fn an_empty_area_stays_empty() {
    let image = bitmap(&scene_of(Shape::Text(word(Align::Start, 30.0))), [40, 40], 20);
    assert!(image.pixels.iter().all(|&pixel| pixel == UNTOUCHED));
}

#[test]
fn each_cell_has_its_colour_at_its_labels() {
    // The first is drawn in rectangles, and the second as an image.
    for (height, width) in [(9, 4), (80, 40)] {
        let cells = Array2::from_shape_fn((height, width), |(i, j)| noise(i * width + j));
        let rows = labels(height);
        let columns: Vec<_> = (0..width).map(|column| format!("column {column}")).collect();
        let scene = draw(&Clustermap::new(&cells, Margin::new(&rows), Margin::new(&columns)));
        let image = enlarged(&scene, 1.0);
        for (row, column) in cladix_core::ndarray::indices((height, width)) {
            let at = [find(&scene, &columns[column]).at[0], find(&scene, &rows[row]).at[1]];
            assert_eq!(Some(colour_at(&image, at)), fill_at(&scene, at));
        }
    }
}

#[test]
fn an_image_finer_than_the_pixels_is_averaged() {
    let stripes = (0..400 * 400).map(|index| [if index % 2 == 0 { 0 } else { 200 }; 3]);
    let image = Image { width: 400, pixels: stripes.collect() };
    let scene = scene_of(Shape::Image { area: Area { min: [0.0; 2], max: [100.0; 2] }, image });
    assert!(enlarged(&scene, 1.0).pixels.iter().all(|&pixel| pixel == [100; 3]));
}

#[test]
fn text_fills_its_measured_box_at_any_angle() {
    const SCALE: f64 = 4.0;
    for angle in [0.0, -90.0, 90.0, 180.0, 33.0, -71.0] {
        for align in [Align::Start, Align::Middle, Align::End] {
            let text = word(align, angle);
            let image = enlarged(&scene_of(Shape::Text(text.clone())), SCALE);
            let (sin, cos) = angle.to_radians().sin_cos();
            let along_and_below = |pixel: Point| {
                let [x, y] = [0, 1].map(|axis| pixel[axis] / SCALE - text.at[axis]);
                [x * cos + y * sin, y * cos - x * sin]
            };
            let dark = pixels_where(&image, |[red, ..]| red < 128);
            let ink = Area::around(dark.into_iter().map(along_and_below));
            let level = Text { at: [0.0; 2], angle: 0.0, ..text.clone() };
            let measured = Area::around(level.corners());
            let gaps = [distance(ink.min, measured.min), distance(ink.max, measured.max)];
            assert!(gaps.iter().all(|&gap| gap < 2.0), "{ink:?} for {measured:?} at {angle}");
        }
    }
}

#[cfg(feature = "png")]
#[test]
fn letters_look_as_resvg_draws_them() {
    for (angle, bold) in [(0.0, false), (-90.0, true), (33.0, false)] {
        let text = Text { bold, ..word(Align::Start, angle) };
        let scene = Scene { dpi: 8.0 * 72.0, ..scene_of(Shape::Text(text)) };
        let is_dark = |[red, ..]: [u8; 3]| red < 128;
        let theirs = decoded_png(&scene);
        let ours = enlarged(&scene, 8.0);
        let expected = pixels_where(&theirs, is_dark);
        let shared = expected.iter().filter(|&&at| is_dark(colour_at(&ours, at).0)).count();
        let most = expected.len().max(pixels_where(&ours, is_dark).len());
        assert!(shared as f64 > 0.8 * most as f64, "{shared} of {most} at {angle}");
    }
}

#[test]
fn a_back_end_with_fonts_gets_text_as_text_in_its_size() {
    let scene = draw(&Dendrogram::new(&tree(awkward_labels(), 1.0)));
    let [width, height] = scene.size.map(|side| 2 * side as u32);
    let mut svg = String::new();
    scene.draw_on(&SVGBackend::with_string(&mut svg, (width, height)).into_drawing_area()).unwrap();
    assert_eq!(svg.matches("<text").count(), scene.texts().count());
    let element = svg.split("<text").find(|element| element.contains("Jane Eyre")).unwrap();
    let size = element.split_once("font-size=\"").unwrap().1.split_once('"').unwrap().0;
    assert!((size.parse::<f64>().unwrap() - 2.0 * find(&scene, "Jane Eyre").size).abs() < 1e-9);
    assert!(svg.contains("&lt;b&gt;&amp;") && !svg.contains("</script>"));
}

#[test]
fn an_area_with_a_chart_s_coordinates_will_do() {
    let scene =
        scene_of(Shape::Dot { centre: [50.0; 2], radius: 9.0, fill: Colour::hex(0xff0000) });
    let mut pixels = vec![UNTOUCHED; 100 * 100];
    {
        let page = BitMapBackend::with_buffer(pixels.as_flattened_mut(), (100, 100));
        let page = page.into_drawing_area();
        let mut builder = plotters::chart::ChartBuilder::on(&page);
        let chart = builder.build_cartesian_2d(5.0..6.0, -1.0..0.0).unwrap();
        scene.draw_on(chart.plotting_area()).unwrap();
    }
    assert_eq!(colour_at(&Image { width: 100, pixels }, [50.0; 2]), Colour::hex(0xff0000));
}

/// A user's back end, which sets pixels and records turned text.
#[derive(Default)]
struct Recorder {
    pixels: HashMap<BackendCoord, (u8, u8, u8)>,
    texts: Vec<(String, f64)>,
    is_presented: bool,
}

type Drawn = Result<(), DrawingErrorKind<Infallible>>;

impl DrawingBackend for &mut Recorder {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        (100, 100)
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        self.is_presented = true;
        Ok(())
    }

    fn draw_pixel(&mut self, at: BackendCoord, colour: BackendColor) -> Drawn {
        self.pixels.insert(at, colour.rgb);
        Ok(())
    }
}

impl Surface for &mut Recorder {
    fn draw_turned(
        &mut self,
        text: &str,
        _: &plotters::style::TextStyle,
        _: BackendCoord,
        degrees: f64,
    ) -> Drawn {
        self.texts.push((text.into(), degrees));
        Ok(())
    }
}

#[test]
fn a_back_end_needs_only_pixels_and_a_surface_may_take_over_the_text() {
    let scene = scene_of(Shape::Text(word(Align::Middle, 33.0)));
    let has_ink = |recorder: &Recorder| recorder.pixels.values().any(|&rgb| rgb == (0, 0, 0));

    let mut plain = Recorder::default();
    scene.draw_on(&(&mut plain).into_drawing_area()).unwrap();
    assert!(has_ink(&plain) && plain.texts.is_empty() && !plain.is_presented);

    let mut surface = Recorder::default();
    scene.paint(&mut &mut surface, 1.0).unwrap();
    assert!(!has_ink(&surface) && surface.is_presented);
    assert_eq!(surface.texts, [("Wjé 8ж".to_owned(), 33.0)]);
}
