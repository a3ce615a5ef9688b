//! Items in a plane.

use super::Figure;
use super::axis::{Scale, draw_axes};
use super::sheet::compose;
use super::sketch::Sketch;
use crate::geometry::{LabelRules, Marker, ScatterGeometry};
use crate::{
    Align, Area, Colour, Error, Image, Note, Point, ScatterPlot, Scene, Shape, Style, Text, font,
};

/// Points up to which labels are tried.
const MOST_LABELS: usize = 200;
/// Points of tiny clusters up to which they are drawn large, with a white rim.
const MOST_ENLARGED: usize = 500;

impl Figure for ScatterPlot<'_> {
    fn scene(&self, style: &Style) -> Result<Scene, Error> {
        let geometry = self.geometry(style)?;
        let size = natural_size(self, &geometry);
        compose(style, size, |sketch, plot| draw(sketch, self, &geometry, plot))
    }
}

/// A plot as wide and high as the points spread, within reason.
fn natural_size(figure: &ScatterPlot, geometry: &ScatterGeometry) -> Point {
    let [across, down] = geometry.spread();
    let ratio = down / across;
    let ratio = if figure.same_scale && !ratio.is_nan() { ratio.clamp(0.55, 1.0) } else { 0.75 };
    let is_crowded = figure.labels.is_some() && (30..=MOST_LABELS).contains(&figure.points.len());
    let width = if is_crowded { 56.0 } else { 40.0 };
    [width, width * ratio]
}

fn draw(sketch: &mut Sketch, figure: &ScatterPlot, geometry: &ScatterGeometry, plot: Point) {
    let ScatterGeometry { points, colours, .. } = geometry;
    let ends = [[0.0, plot[0]], [plot[1], 0.0]];
    let scales = [0, 1].map(|axis| Scale::new(geometry.limits[axis], ends[axis]).padded(0.07));
    let scales = if figure.same_scale { Scale::matched(scales) } else { scales };
    let place = |point: &Point| [0, 1].map(|axis| scales[axis].place(point[axis]));
    let places: Vec<_> = points.iter().map(place).collect();
    let radius = (1.3 / (points.len() as f64).powf(0.25)).clamp(0.06, 0.33) * sketch.pen.em;
    let area = Area { min: [0.0; 2], max: plot };
    let [mut marked, tiny] = geometry.layers();
    if !geometry.shows_shapes {
        let pixel = sketch.pen.pixel.max(plot[0].max(plot[1]) / 3000.0);
        let dots = marked.drain(..).map(|item| (places[item], colours[item]));
        sketch.shapes.push(Shape::Image { area, image: stamped(dots, radius, plot, pixel) });
    }
    draw_axes(sketch, &scales, figure.axes, plot, geometry.shows_shapes);
    draw_marks(sketch, geometry, &places, [marked, tiny], radius);
    if let Some(labels) = figure.labels.filter(|_| points.len() <= MOST_LABELS) {
        draw_labels(sketch, labels, &places, 1.3 * radius, area);
    }
    sketch.legends.clone_from(&geometry.legends);
}

/// Draws the `ordinary` points with this `radius`, and those of `tiny` clusters over them.
fn draw_marks(
    sketch: &mut Sketch,
    geometry: &ScatterGeometry,
    places: &[Point],
    [ordinary, tiny]: [Vec<usize>; 2],
    radius: f64,
) {
    let ScatterGeometry { colours, markers, .. } = geometry;
    let mark = |sketch: &mut Sketch, item: usize, radius, colour| {
        let marker = if geometry.shows_shapes { markers[item] } else { Marker::Circle };
        sketch.mark(marker, places[item], radius, colour);
    };
    for item in ordinary {
        mark(sketch, item, radius, colours[item]);
    }
    let em = sketch.pen.em;
    let are_enlarged = tiny.len() <= MOST_ENLARGED;
    for &item in tiny.iter().filter(|_| are_enlarged) {
        mark(sketch, item, 0.46 * em, Colour::WHITE);
    }
    for item in tiny {
        mark(sketch, item, if are_enlarged { 0.33 * em } else { radius }, colours[item]);
    }
}

fn draw_labels(sketch: &mut Sketch, labels: &[String], places: &[Point], radius: f64, area: Area) {
    let pen = sketch.pen;
    let size = 0.8 * pen.em;
    let text = |label: &String| Text { size, ..pen.text(label, [0.0; 2], Align::Middle) };
    let texts: Vec<_> =
        sketch.all_within(labels, 0.4 * area.size()[0] / size).iter().map(text).collect();
    let widths: Vec<_> = texts.iter().map(Text::width).collect();
    let rules = LabelRules::all_around(pen.em, size * font::HEIGHT, radius, area);
    let placed = rules.place(places, &widths);
    for label in &placed {
        if let Some(leader) = label.leader {
            sketch.line(leader, Colour::hex(0x999999), 0.7 * pen.thin());
        }
        sketch.write(Text { at: label.area.centre(), ..texts[label.item].clone() });
    }
    if placed.len() < labels.len() {
        sketch.note(Note::PointLabels { shown: placed.len(), all: labels.len() });
    }
}

/// The points as discs on a white image with pixels of this size.
fn stamped(
    dots: impl Iterator<Item = (Point, Colour)>,
    radius: f64,
    plot: Point,
    pixel: f64,
) -> Image {
    let sides = plot.map(|side| (side / pixel).ceil() as usize);
    let [width, height] = sides;
    let mut pixels = vec![Colour::WHITE.0; width * height];
    let disc = disc((radius / pixel).max(0.5));
    for (place, colour) in dots {
        let [x, y] = [0, 1].map(|axis| (place[axis] / plot[axis] * sides[axis] as f64) as usize);
        for &[right, down] in &disc {
            let column = x.saturating_add_signed(right).min(width - 1);
            let row = y.saturating_add_signed(down).min(height - 1);
            pixels[row * width + column] = colour.0;
        }
    }
    Image { width, pixels }
}

/// The steps from a pixel to all those within this `radius`.
fn disc(radius: f64) -> Vec<[isize; 2]> {
    let steps = || -(radius as isize)..=radius as isize;
    let square = steps().flat_map(|x| steps().map(move |y| [x, y]));
    square.filter(|&[x, y]| (x as f64).hypot(y as f64) <= radius).collect()
}
