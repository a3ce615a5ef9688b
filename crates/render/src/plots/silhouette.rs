//! The silhouette plot of Rousseeuw (1987).

use cladix_core::Partition;

use crate::error::check_count;
use crate::layout::{Frame, Scale, Side, Sketch, Track, compose, extent};
use crate::{Align, Colour, Error, Figure, Legend, Point, Scene, Shape, Style};

/// How well each item fits its cluster, as a bar, cluster by cluster from the best down.
#[derive(Clone, Copy, Debug)]
pub struct SilhouettePlot<'a> {
    /// The silhouette width of each item, from −1 to 1, or NaN for one that is left out.
    pub widths: &'a [f64],
    /// The clusters.
    pub clusters: &'a Partition,
    /// The label of each item, shown if all have room.
    pub labels: &'a [String],
}

impl SilhouettePlot<'_> {
    /// The items from the top down.
    ///
    /// # Errors
    /// There are no items, the lengths disagree, or a width is out of range.
    pub fn order(&self) -> Result<Vec<usize>, Error> {
        let (items, clusters) = (self.widths.len(), self.clusters.clusters());
        check_count("items in the clusters", items, clusters.len())?;
        check_count("labels", items, self.labels.len())?;
        let mut order: Vec<_> = (0..items).filter(|&item| !self.widths[item].is_nan()).collect();
        let sound = !order.is_empty() && order.iter().all(|&item| self.widths[item].abs() <= 1.0);
        Error::require(sound, "a silhouette plot needs widths, all from -1 to 1")?;

        order.sort_by(|&a, &b| {
            clusters[a].cmp(&clusters[b]).then(self.widths[b].total_cmp(&self.widths[a]))
        });
        Ok(order)
    }

    /// The mean width of some `items`.
    pub fn mean(&self, items: &[usize]) -> f64 {
        let widths = items.iter().map(|&item| self.widths[item]).filter(|width| !width.is_nan());
        widths.clone().sum::<f64>() / widths.count() as f64
    }

    /// The number, size and mean width of each cluster.
    pub fn legend(&self, colours: &[Colour]) -> Legend {
        let mut legend = Legend::of_clusters(self.clusters, colours, false);
        for ((swatch, members), &colour) in
            legend.swatches.iter_mut().zip(self.clusters.members()).zip(colours)
        {
            let mean = self.mean(&members);
            if swatch.colour == colour && !mean.is_nan() {
                swatch.label += &format!(", mean {mean:.2}");
            }
        }
        legend
    }

    fn draw(
        &self,
        sketch: &mut Sketch,
        order: &[usize],
        colours: &[Colour],
        [width, height]: Point,
    ) {
        let (pen, clusters) = (sketch.pen, self.clusters.clusters());
        let frame = Frame::Straight { origin: [0.0; 2], out: [-1.0, 0.0] };
        let track = Track::new(frame, order, height).split(clusters, 0.6 * pen.em);
        let lowest = extent(self.widths.iter().copied())[0].min(0.0);
        let scale = Scale::new([(10.0 * lowest).floor() / 10.0, 1.0], [0.0, width]);
        scale.draw_grid(sketch, Side::Bottom, [0.0, height]);
        scale.draw(sketch, Side::Bottom, height + 0.3 * pen.em, "Silhouette width");
        let (zero, labelled) = (scale.place(0.0), track.pitch >= 0.8 * pen.em);
        for (cluster, slots) in track.runs(|item| clusters[item]) {
            let (whole, fill) = (track.stretch(slots.clone()), colours[cluster]);
            let mut points = vec![[zero, whole.end], [zero, whole.start]];
            for bin in track.bins(slots, pen.pixel) {
                let (x, y) = (scale.place(self.mean(&order[bin.clone()])), track.stretch(bin));
                if labelled {
                    sketch.block(
                        [[zero, y.start + 0.1 * track.pitch], [x, y.end - 0.1 * track.pitch]],
                        fill,
                    );
                }
                points.extend([[x, y.start], [x, y.end]]);
            }
            if !labelled {
                sketch.shapes.push(Shape::Polygon { points, fill });
            }
        }
        if labelled {
            track.draw_labels(sketch, (self.labels, "label"), None, 0.5 * pen.em);
        }
        let mean = self.mean(order);
        sketch.dashes(height, |down| [scale.place(mean), down]);
        sketch.write(pen.small(
            &format!("mean {mean:.2}"),
            [scale.place(mean), -0.8 * pen.em],
            Align::Middle,
        ));
        sketch.explain(&self.legend(colours));
    }
}

impl Figure for SilhouettePlot<'_> {
    fn scene(&self, style: &Style) -> Result<Scene, Error> {
        let order = self.order()?;
        let colours = style.palettes.clusters.colours(self.clusters.count());
        let height = if order.len() <= 70 { (1.15 * order.len() as f64).max(8.0) } else { 36.0 };
        compose(style, [28.0, height], |sketch, plot| self.draw(sketch, &order, &colours, plot))
    }
}
