//! Sample data, and ways to look at a scene.

use cladix_core::{Annotation, Link, Merges, Values};
use cladix_render::{Area, Colour, Figure, Orientation, Point, Scene, Shape, Style, Text};
use cladix_testkit::AWKWARD_LABELS;
use cladix_tree::Tree;

/// Labels that have broken other programs, and one too long for any figure.
pub fn awkward_labels() -> Vec<String> {
    AWKWARD_LABELS.into_iter().map(String::from).chain(["long ".repeat(40)]).collect()
}

pub fn labels(count: usize) -> Vec<String> {
    (0..count).map(|item| format!("item {item}")).collect()
}

/// A number from 0 to 1 that depends on `seed` alone and follows no pattern.
pub fn noise(seed: usize) -> f64 {
    ((seed as f64 * 12.9898 + 1.0).sin() * 43758.5453).abs().fract()
}

/// A tree whose leaves are not in the order of the items, with heights up to `scale`.
pub fn tree(labels: Vec<String>, scale: f64) -> Tree {
    let mut items: Vec<_> = (0..labels.len()).collect();
    items.sort_by(|&a, &b| noise(a).total_cmp(&noise(b)));
    let link = |pair: &[usize]| Link {
        a: pair[0],
        b: pair[1],
        height: noise(pair[0] + 99).powi(4) * scale,
    };
    let mut links: Vec<_> = items.windows(2).map(link).collect();
    links.sort_by(|a, b| a.height.total_cmp(&b.height));
    Tree::from_merges(&Merges::from_links(&links).unwrap(), Some(labels)).unwrap()
}

/// Three kinds in turn, with a gap at every seventh item.
pub fn kinds(count: usize) -> Annotation {
    let kind = |item: usize| (item % 7 != 6).then(|| format!("kind {}", item % 3));
    Annotation { name: "Kind".into(), values: Values::Categories((0..count).map(kind).collect()) }
}

pub fn weights(count: usize) -> Annotation {
    let weight = |item: usize| if item == 1 { f64::NAN } else { 50.0 * noise(item) };
    Annotation { name: "Weight".into(), values: Values::Numbers((0..count).map(weight).collect()) }
}

pub fn sized(size: &str) -> Style {
    Style {
        size: Some(size.parse().unwrap()),
        title: Some("A title ".repeat(9)),
        ..Style::default()
    }
}

/// The scene in the default style, once it has passed [`check`].
#[track_caller]
pub fn draw(figure: &dyn Figure) -> Scene {
    check(figure, &Style::default())
}

/// The scene, in which every shape must be on the canvas and no text may overlap another.
#[track_caller]
pub fn check(figure: &dyn Figure, style: &Style) -> Scene {
    let scene = figure.scene(style).unwrap();
    let canvas = Area { min: [0.0; 2], max: scene.size };
    for shape in &scene.shapes {
        let Area { min, max } = shape.bounds();
        assert!(canvas.contains(min) && canvas.contains(max), "{shape:?} leaves {canvas:?}");
        if let Shape::Line { points, .. } = shape {
            assert!(points.as_flattened().iter().all(|x| x.is_finite()), "{shape:?}");
        }
    }
    let texts: Vec<_> = scene.texts().map(|text| (text, text.corners())).collect();
    for (index, (a, box_a)) in texts.iter().enumerate() {
        for (b, box_b) in &texts[..index] {
            assert!(is_beside(box_a, box_b) || is_beside(box_b, box_a), "{a:?} overlaps {b:?}");
        }
    }
    scene
}

/// Whether all of `b` lies beyond one side of `a`.
fn is_beside(a: &[Point; 4], b: &[Point; 4]) -> bool {
    (0..4).any(|side| {
        let (p, q) = (a[side], a[(side + 1) % 4]);
        b.iter().all(|r| (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0]) <= 1e-9)
    })
}

#[track_caller]
pub fn find<'a>(scene: &'a Scene, wanted: &str) -> &'a Text {
    scene.texts().find(|text| text.text == wanted).unwrap_or_else(|| panic!("no text {wanted:?}"))
}

/// The colour of the uppermost rectangle or image at `point`.
pub fn fill_at(scene: &Scene, point: Point) -> Option<Colour> {
    scene.shapes.iter().rev().find_map(|shape| match shape {
        Shape::Rectangle { area, fill } if area.contains(point) => Some(*fill),
        Shape::Image { area, image } if area.contains(point) => {
            let at = |axis: usize, side: usize| {
                ((point[axis] - area.min[axis]) / area.size()[axis] * side as f64) as usize
            };
            Some(Colour(image.pixels[at(1, image.height()) * image.width + at(0, image.width)]))
        }
        _ => None,
    })
}

/// The colour that a legend gives to `label`.
#[track_caller]
pub fn swatch(scene: &Scene, label: &str) -> Colour {
    let [x, y] = find(scene, label).at;
    fill_at(scene, [x - 8.0, y]).unwrap()
}

/// The colour of the strip called `name`, level with a `label`. Leaves run along `axis`.
#[track_caller]
pub fn strip_at(scene: &Scene, name: &str, label: &Text, axis: usize) -> Colour {
    let mut point = find(scene, name).at;
    point[axis] = label.at[axis];
    fill_at(scene, point).unwrap()
}

/// The ends and colour of every line.
pub fn lines(scene: &Scene) -> impl Iterator<Item = ([Point; 2], Colour)> {
    scene.shapes.iter().filter_map(|shape| match shape {
        Shape::Line { points, colour, .. } => {
            Some(([points[0], points[points.len() - 1]], *colour))
        }
        _ => None,
    })
}

pub fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

/// The scene's PNG file as another library reads it. It must be opaque.
#[cfg(feature = "png")]
pub fn decoded_png(scene: &Scene) -> cladix_render::Image {
    let bytes = scene.encode(cladix_render::Format::Png).unwrap();
    let mut reader = png::Decoder::new(std::io::Cursor::new(bytes)).read_info().unwrap();
    let mut channels = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut channels).unwrap();
    assert_eq!(info.color_type, png::ColorType::Rgb);
    cladix_render::Image { width: info.width as usize, pixels: channels.as_chunks().0.to_vec() }
}

/// The lightness and the two other coordinates of a colour in CIELUV.
pub fn luv(Colour(channels): Colour) -> [f64; 3] {
    let [red, green, blue] = channels.map(|channel| f64::from(channel) / 255.0);
    let xyz = hsluv::Xyz::from(hsluv::Rgb { red, green, blue });
    hsluv::Luv::from(xyz).luv().into()
}

pub fn luv_distance(a: Colour, b: Colour) -> f64 {
    luv(a).into_iter().zip(luv(b)).map(|(a, b)| a - b).fold(0.0, f64::hypot)
}

pub fn orientations() -> impl Iterator<Item = Orientation> {
    Orientation::NAMES.iter().map(|&(_, orientation)| orientation)
}

/// Whether a line runs through `text`, other than under a patch of white.
pub fn is_struck(scene: &Scene, text: &Text) -> bool {
    let corners = text.corners();
    let is_patch =
        |shape: &Shape| *shape == Shape::Polygon { points: corners.into(), fill: Colour::WHITE };
    let is_crossed = |ends: &[Point]| {
        let line = [ends[0], ends[1], ends[1], ends[0]];
        let is_left = |[x, y]: &Point| {
            (ends[1][0] - ends[0][0]) * (y - ends[0][1])
                > (ends[1][1] - ends[0][1]) * (x - ends[0][0])
        };
        !is_beside(&corners, &line) && corners.iter().any(is_left) && !corners.iter().all(is_left)
    };
    scene.shapes.iter().rev().take_while(|shape| !is_patch(shape)).any(|shape| match shape {
        Shape::Line { points, .. } => points.windows(2).any(is_crossed),
        _ => false,
    })
}
