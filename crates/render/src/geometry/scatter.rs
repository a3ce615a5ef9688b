//! The colours and shapes of items in a plane.

use super::legend::{Legend, Marker};
use super::strip::StripMaker;
use crate::error::check_count;
use crate::range::extent;
use crate::{Colour, Error, Point, ScatterPlot, Style};

/// Points beyond which they are too small for their shapes to be told apart.
const MOST_SHAPED: usize = 10_000;

/// What a [`ScatterPlot`] shows. Its labels are set by [`LabelRules`](super::LabelRules), once it
/// has a size.
#[derive(Clone, Debug, PartialEq)]
pub struct ScatterGeometry<'a> {
    /// The x and y of each item, all finite.
    pub points: &'a [Point],
    /// The least and greatest x, and the same for y.
    pub limits: [[f64; 2]; 2],
    /// The colour of each item.
    pub colours: Vec<Colour>,
    /// The shape of each item.
    pub markers: Vec<Marker>,
    /// Whether the points are few enough for those shapes to be seen.
    pub shows_shapes: bool,
    /// What the colours and shapes mean.
    pub legends: Vec<Legend>,
}

impl<'a> ScatterPlot<'a> {
    /// Colours the points, in linear time.
    ///
    /// # Errors
    /// A point is not finite, or the labels, clusters or annotation are of other items.
    pub fn geometry(&self, style: &Style) -> Result<ScatterGeometry<'a>, Error> {
        let items = self.points.len();
        let is_finite = |[x, y]: &Point| x.is_finite() && y.is_finite();
        if let Some(item) = self.points.iter().position(|point| !is_finite(point)) {
            return Err(Error::BadPoint { item });
        }
        check_count("labels", items, self.labels.map_or(items, <[_]>::len))?;
        let mut geometry = ScatterGeometry {
            points: self.points,
            limits: [0, 1].map(|axis| extent(self.points.iter().map(|point| point[axis]))),
            colours: vec![style.palettes.first(); items],
            markers: vec![Marker::of(0); items],
            shows_shapes: items <= MOST_SHAPED,
            legends: Vec::new(),
        };
        if let Some(partition) = self.clusters {
            check_count("items in the clusters", items, partition.items())?;
            let colours = match self.colour_by {
                Some(_) => vec![Colour::BRANCH; partition.count()],
                None => style.palettes.clusters.colours(partition.count()),
            };
            for item in 0..items {
                let cluster = partition.cluster_of(item);
                geometry.colours[item] = cluster.map_or(Colour::FAINT, |cluster| colours[cluster]);
                geometry.markers[item] = cluster.map_or(Marker::Circle, Marker::of);
            }
            if geometry.shows_shapes || self.colour_by.is_none() {
                let legend = Legend::of_clusters(partition, &colours, geometry.shows_shapes);
                geometry.legends.push(legend);
            }
        }
        if let Some(annotation) = self.colour_by {
            let strip = StripMaker::new(&style.palettes, 0).strip(annotation, items)?;
            geometry.colours = strip.colours;
            geometry.legends.push(strip.legend);
        }
        Ok(geometry)
    }
}

impl ScatterGeometry<'_> {
    /// How far the points spread in x and in y.
    pub fn spread(&self) -> Point {
        self.limits.map(|[least, greatest]| greatest - least)
    }
}
