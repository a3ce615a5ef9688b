//! The order, colours and means of a silhouette plot.

use std::ops::Range;

use super::side::{ClusterStrip, Side};
use crate::error::check_count;
use crate::{Error, SilhouettePlot, Style};

/// What a [`SilhouettePlot`] shows.
#[derive(Clone, Debug, PartialEq)]
pub struct SilhouetteGeometry<'a> {
    /// The items that have a width, from the top down. Its legend gives each cluster's mean.
    pub bars: Side<'a>,
    /// The width of each item.
    pub widths: &'a [f64],
    /// The mean of all the bars.
    pub mean: f64,
}

impl<'a> SilhouettePlot<'a> {
    /// Sorts and colours the items, in O(n log n) time.
    ///
    /// # Errors
    /// No item has a width, the lengths disagree, or a width is out of range.
    pub fn geometry(&self, style: &Style) -> Result<SilhouetteGeometry<'a>, Error> {
        let order = self.order()?;
        let mean = mean(self.widths, &order);
        let mut bars = Side::of_labels(self.labels, order);
        bars.clusters = Some(self.cluster_strip(style));
        Ok(SilhouetteGeometry { bars, widths: self.widths, mean })
    }

    fn order(&self) -> Result<Vec<usize>, Error> {
        let widths = self.widths;
        let clusters = self.clusters.clusters();
        check_count("items in the clusters", widths.len(), clusters.len())?;
        check_count("labels", widths.len(), self.labels.len())?;
        let mut order: Vec<_> = (0..widths.len()).filter(|&item| !widths[item].is_nan()).collect();
        let too_wide = order.iter().copied().find(|&item| widths[item].abs() > 1.0);
        if order.is_empty() || too_wide.is_some() {
            return Err(Error::BadWidth { item: too_wide });
        }
        order.sort_by(|&a, &b| clusters[a].cmp(&clusters[b]).then(widths[b].total_cmp(&widths[a])));
        Ok(order)
    }

    fn cluster_strip(&self, style: &Style) -> ClusterStrip {
        let colours = style.palettes.clusters.colours(self.clusters.count());
        let mut strip = ClusterStrip::new(self.clusters, colours);
        let swatches = strip.legend.swatches.iter_mut().zip(&strip.colours);
        for ((swatch, &colour), members) in swatches.zip(self.clusters.members()) {
            let mean = mean(self.widths, &members);
            // The last swatch of a long legend only counts the rest.
            if swatch.colour == colour && !mean.is_nan() {
                swatch.label += &format!(", mean {mean:.2}");
            }
        }
        strip.named(style)
    }
}

impl SilhouetteGeometry<'_> {
    /// The title of the axis.
    pub const AXIS_TITLE: &'static str = "Silhouette width";

    /// The clusters of the bars.
    pub fn clusters(&self) -> &ClusterStrip {
        self.bars.clusters.as_ref().expect("silhouettes are of clusters")
    }

    /// The mean width of the bars in some `slots`.
    pub fn mean_of(&self, slots: Range<usize>) -> f64 {
        mean(self.widths, &self.bars.order[slots])
    }
}

fn mean(widths: &[f64], items: &[usize]) -> f64 {
    let known = items.iter().map(|&item| widths[item]).filter(|width| !width.is_nan());
    known.clone().sum::<f64>() / known.count() as f64
}
