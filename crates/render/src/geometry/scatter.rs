//! The colours and shapes of items in a plane.

use std::collections::BTreeMap;

use cladix_core::Partition;

use super::legend::{Legend, Marker};
use super::strip::StripMaker;
use crate::error::check_count;
use crate::range::{bins, extent};
use crate::{Colour, Error, Point, ScatterPlot, Style};

/// Points beyond which they are too small for their shapes to be told apart.
const MOST_SHAPED: usize = 10_000;
/// A cluster is tiny if the largest has so many times its items.
const TINY: usize = 100;
/// The points of each cluster and category that a sample keeps, however small a share they are.
const KEPT_OF_EACH: usize = 50;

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
    clusters: Option<&'a Partition>,
    /// Whether the colours stand for categories.
    has_categories: bool,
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
            clusters: self.clusters,
            has_categories: false,
        };
        if let Some(partition) = self.clusters {
            check_count("items in the clusters", items, partition.items())?;
            let colours = match self.colour_by {
                Some(_) => vec![Colour::BRANCH; partition.count()],
                None => style.palettes.clusters.colours(partition.count()),
            };
            for item in 0..items {
                let cluster = partition.cluster_of(item);
                geometry.colours[item] = cluster.map_or(Colour::GUIDE, |cluster| colours[cluster]);
                geometry.markers[item] = cluster.map_or(Marker::Cross, Marker::of);
            }
            if geometry.shows_shapes || self.colour_by.is_none() {
                let mut legend = Legend::of_clusters(partition, &colours, geometry.shows_shapes);
                legend.name_clusters(&style.cluster_names);
                geometry.legends.push(legend);
            }
        }
        if let Some(annotation) = self.colour_by {
            let strip = StripMaker::new(&style.palettes).strip(annotation, items)?;
            geometry.has_categories = strip.legend.bar.is_none();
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

    /// The items of ordinary clusters, after any unassigned ones; and those of tiny clusters, which
    /// are lost unless drawn on top.
    pub fn layers(&self) -> [Vec<usize>; 2] {
        let layers = self.layers_of(0..self.points.len());
        // So many do not go unseen.
        if layers[1].len() > MOST_SHAPED { [layers.concat(), Vec::new()] } else { layers }
    }

    /// At most so many items, evenly spread, but with some of every cluster and category even if that
    /// takes more. They come in [`layers`](Self::layers).
    pub fn sample(&self, most: usize) -> Vec<usize> {
        let items = self.points.len();
        let mut groups = BTreeMap::<_, Vec<usize>>::new();
        for item in 0..items {
            let category = self.has_categories.then(|| self.colours[item]);
            groups.entry((self.cluster_of(item), category)).or_default().push(item);
        }
        let of_each = (most / 2 / groups.len().max(1)).clamp(1, KEPT_OF_EACH);
        let mut kept: Vec<_> = groups.values().flat_map(|group| evenly(group, of_each)).collect();
        kept.sort_unstable();
        let others: Vec<_> = (0..items).filter(|item| kept.binary_search(item).is_err()).collect();
        if most > kept.len() {
            kept.extend(evenly(&others, most - kept.len()));
        }
        kept.sort_unstable();
        self.layers_of(kept.into_iter()).concat()
    }

    fn layers_of(&self, items: impl Iterator<Item = usize>) -> [Vec<usize>; 2] {
        let sizes = self.clusters.map_or(&[][..], Partition::sizes);
        let largest = sizes.iter().copied().max().unwrap_or(0);
        let is_ordinary =
            |&item: &usize| self.cluster_of(item).is_none_or(|of| sizes[of] * TINY >= largest);
        let (mut ordinary, tiny): (Vec<_>, Vec<_>) = items.partition(is_ordinary);
        ordinary.sort_by_key(|&item| self.cluster_of(item).is_some());
        [ordinary, tiny]
    }

    fn cluster_of(&self, item: usize) -> Option<usize> {
        self.clusters?.cluster_of(item)
    }
}

fn evenly(items: &[usize], count: usize) -> impl Iterator<Item = usize> {
    bins(0..items.len(), count).into_iter().map(|bin| items[bin.start])
}
