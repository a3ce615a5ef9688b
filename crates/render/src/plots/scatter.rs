//! Items in a plane.

use cladix_core::{Annotation, Partition};

use super::draw_axes;
use crate::error::check_count;
use crate::layout::{Crowd, Scale, Sketch, compose, extent, font};
use crate::scene::step;
use crate::{
    Align, Area, Colour, Error, Figure, Image, Legend, Marker, Point, Scene, Shape, Style, Text,
};

/// Points up to which labels are tried.
const MOST_LABELS: usize = 200;
/// Points up to which each is a shape of its own, and not part of an image.
const MOST_MARKERS: usize = 10_000;

/// Items as points, coloured by cluster, with the labels that have room.
#[derive(Clone, Copy, Debug)]
pub struct Scatter<'a> {
    /// The x and y of each item.
    pub points: &'a [[f64; 2]],
    /// The titles of the axes, such as `PC1 (62%)`.
    pub axes: [&'a str; 2],
    /// The label of each item. They are tried for up to 200 items.
    pub labels: Option<&'a [String]>,
    /// Clusters, which give the points their shapes and colours.
    pub clusters: Option<&'a Partition>,
    /// An annotation that gives the colours instead.
    pub colour_by: Option<&'a Annotation>,
    /// Whether a unit is equally long on both axes, so that distances on the page are true.
    pub same_scale: bool,
}

impl<'a> Scatter<'a> {
    /// Points without labels or clusters.
    pub fn new(points: &'a [[f64; 2]], axes: [&'a str; 2]) -> Self {
        Self { points, axes, labels: None, clusters: None, colour_by: None, same_scale: true }
    }

    /// The colour of each point, and the legends.
    ///
    /// # Errors
    /// A point is not finite, or the labels, clusters or annotation are of other items.
    pub fn colours(&self, style: &Style) -> Result<(Vec<Colour>, Vec<Legend>), Error> {
        let (items, palette) = (self.points.len(), &style.palettes.clusters);
        let finite = self.points.as_flattened().iter().all(|value| value.is_finite());
        Error::require(finite, "the points of a scatter plot must be finite")?;
        check_count("labels", items, self.labels.map_or(items, <[_]>::len))?;
        let (mut colours, mut legends) = (vec![palette.colours(1)[0]; items], Vec::new());
        if let Some(partition) = self.clusters {
            check_count("items in the clusters", items, partition.clusters().len())?;
            let own = match self.colour_by {
                Some(_) => vec![Colour::BRANCH; partition.count()],
                None => palette.colours(partition.count()),
            };
            colours = partition.clusters().iter().map(|&cluster| own[cluster]).collect();
            legends.push(Legend::of_clusters(partition, &own, items <= MOST_MARKERS));
        }
        if let Some(annotation) = self.colour_by {
            let key = style.palettes.keys(0).of(annotation, items)?;
            legends.retain(|_| items <= MOST_MARKERS);
            legends.push(key.legend);
            colours = key.colours;
        }
        Ok((colours, legends))
    }

    /// The shape of an `item`.
    pub fn marker(&self, item: usize) -> Marker {
        Marker::of(self.clusters.map_or(0, |partition| partition.clusters()[item]))
    }

    fn draw(&self, sketch: &mut Sketch, colours: &[Colour], plot: Point) {
        let (pen, items) = (sketch.pen, self.points.len());
        let scales = [(0, [0.0, plot[0]]), (1, [plot[1], 0.0])].map(|(axis, ends)| {
            Scale::new(extent(self.points.iter().map(|point| point[axis])), ends).padded(0.07)
        });
        let scales = if self.same_scale { Scale::matched(scales) } else { scales };
        let place = |point: &Point| [0, 1].map(|axis| scales[axis].place(point[axis]));
        let places: Vec<_> = self.points.iter().map(place).collect();
        let radius = (1.3 / (items as f64).powf(0.25)).clamp(0.06, 0.33) * pen.em;
        let area = Area { min: [0.0; 2], max: plot };
        if items > MOST_MARKERS {
            let pixel = pen.pixel.max(plot[0].max(plot[1]) / 3000.0);
            sketch
                .shapes
                .push(Shape::Image { area, image: stamped(&places, colours, radius, plot, pixel) });
        }
        draw_axes(sketch, &scales, self.axes, plot, items <= MOST_MARKERS);
        if items <= MOST_MARKERS {
            let marker = |item: usize| self.marker(item).shape(places[item], radius, colours[item]);
            sketch.shapes.extend((0..items).map(marker));
        }
        if let Some(labels) = self.labels.filter(|_| items <= MOST_LABELS) {
            draw_labels(sketch, labels, &places, 1.3 * radius, area);
        }
    }

    /// A plot as wide and high as the points spread, within reason.
    fn natural_size(&self) -> Point {
        let spread = [0, 1].map(|axis| extent(self.points.iter().map(|point| point[axis])));
        let ratio = (spread[1][1] - spread[1][0]) / (spread[0][1] - spread[0][0]);
        let ratio = if self.same_scale && !ratio.is_nan() { ratio.clamp(0.55, 1.0) } else { 0.75 };
        let crowded = self.labels.is_some() && (30..=MOST_LABELS).contains(&self.points.len());
        let width = if crowded { 56.0 } else { 40.0 };
        [width, width * ratio]
    }
}

/// Sets each label at the nearest free place around its point, with a line to it if that is far.
fn draw_labels(sketch: &mut Sketch, labels: &[String], places: &[Point], radius: f64, area: Area) {
    const WAYS: [Point; 8] = [
        [1., 0.],
        [-1., 0.],
        [0., -1.],
        [0., 1.],
        [0.7, -0.7],
        [-0.7, 0.7],
        [0.7, 0.7],
        [-0.7, -0.7],
    ];
    let pen = sketch.pen;
    let (size, mut crowd, mut leaders) = (0.8 * pen.em, Crowd::new(pen.em), Crowd::new(pen.em));
    places.iter().for_each(|&place| crowd.add(Area::around([place]).padded(radius).corners()));
    let mut waiting: Vec<_> = labels.iter().zip(places).collect();
    for gap in [0.15, 1.2, 2.0, 2.8, 3.6, 4.8].map(|gap| radius + gap * pen.em) {
        let far = gap > radius + pen.em;
        waiting.retain(|&(label, &place)| {
            let text = Text { size, ..pen.text(label, place, Align::Middle) };
            let text = sketch.within(text, 0.4 * area.size()[0]);
            let half = [text.width() / 2.0, size * font::HEIGHT / 2.0];
            let choice = |way: Point| {
                let line = [1.45 * radius, gap - 0.1 * pen.em].map(|reach| step(place, way, reach));
                let at = [0, 1].map(|axis| {
                    line[1][axis]
                        + way[axis] * 0.1 * pen.em
                        + (1.5 * way[axis]).clamp(-1.0, 1.0) * half[axis]
                });
                (Text { at, ..text.clone() }, line)
            };
            let fits = |(text, [from, to]): &(Text, [Point; 2])| {
                let (corners, leader) = (text.corners(), [*from, *to, *to, *from]);
                corners.iter().all(|&corner| area.contains(corner))
                    && crowd.has_room(corners)
                    && leaders.has_room(corners)
                    && (!far || crowd.has_room(leader) && leaders.has_room(leader))
            };
            let Some((text, line)) = WAYS.into_iter().map(choice).find(fits) else { return true };
            if far {
                leaders.add_line(&line);
                sketch.line(line, Colour::hex(0x999999), 0.7 * pen.thin());
            }
            crowd.add(Area::around(text.corners()).padded(0.1 * pen.em).corners());
            sketch.write(text);
            false
        });
    }
    if !waiting.is_empty() {
        sketch.note(format!(
            "{} of {} labels have room.",
            labels.len() - waiting.len(),
            labels.len()
        ));
    }
}

/// The points as discs on a white image with pixels of this size.
fn stamped(places: &[Point], colours: &[Colour], radius: f64, plot: Point, pixel: f64) -> Image {
    let [width, height] = plot.map(|side| (side / pixel).ceil() as usize);
    let mut pixels = vec![Colour::WHITE.0; width * height];
    let reach = (radius / pixel).max(0.5);
    let offsets = || -(reach as isize)..=reach as isize;
    let disc: Vec<_> = offsets()
        .flat_map(|x| offsets().map(move |y| (x, y)))
        .filter(|&(x, y)| (x as f64).hypot(y as f64) <= reach)
        .collect();
    for (place, colour) in places.iter().zip(colours) {
        let at = |axis: usize, side: usize, offset| {
            ((place[axis] / plot[axis] * side as f64) as usize)
                .saturating_add_signed(offset)
                .min(side - 1)
        };
        disc.iter()
            .for_each(|&(x, y)| pixels[at(1, height, y) * width + at(0, width, x)] = colour.0);
    }
    Image { width, pixels }
}

impl Figure for Scatter<'_> {
    fn scene(&self, style: &Style) -> Result<Scene, Error> {
        let (colours, legends) = self.colours(style)?;
        compose(style, self.natural_size(), |sketch, plot| {
            self.draw(sketch, &colours, plot);
            sketch.legends.clone_from(&legends);
        })
    }
}
