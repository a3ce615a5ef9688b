//! The strips of clusters and annotations along a track, and their names.

use std::ops::Range;

use super::frame::Frame;
use super::sketch::Sketch;
use super::track::Track;
use crate::geometry::{ClusterStrip, Fan, Strip};
use crate::{Align, Colour, Text, font};

/// The thickness of a strip, in font sizes.
const STRIP: f64 = 1.15;
/// The same, with the space after it.
const STRIP_ROOM: f64 = STRIP + 0.2;

/// One strip.
enum Band<'a> {
    Clusters(&'a ClusterStrip),
    Annotation(&'a Strip<'a>),
}

impl Band<'_> {
    fn name(&self) -> &str {
        match self {
            Self::Clusters(clusters) => &clusters.legend.title,
            Self::Annotation(strip) => strip.name,
        }
    }
}

impl Track<'_> {
    /// Draws the clusters and then the annotations from `out` away from the root, and returns where
    /// they end.
    pub fn draw_strips_outward(&self, sketch: &mut Sketch, out: f64) -> f64 {
        let bands: Vec<_> =
            self.cluster_band().into_iter().chain(self.annotation_bands()).collect();
        let step = STRIP_ROOM * sketch.pen.em;
        self.draw_bands(sketch, &bands, |band| out + band as f64 * step);
        out + bands.len() as f64 * step
    }

    /// Draws the annotations and then the clusters from `out` towards the root, and returns where they
    /// end.
    pub fn draw_strips_inward(&self, sketch: &mut Sketch, out: f64) -> f64 {
        let bands: Vec<_> = self.annotation_bands().chain(self.cluster_band()).collect();
        let step = STRIP_ROOM * sketch.pen.em;
        self.draw_bands(sketch, &bands, |band| out - (band + 1) as f64 * step);
        out - bands.len() as f64 * step
    }

    /// Names the slices that have room, from `out` towards the root: along them if all names fit that
    /// way, and otherwise across. The legend of their strip has every name.
    pub fn draw_slice_names(&self, sketch: &mut Sketch, out: f64) {
        let pen = sketch.pen;
        let slices = &self.side.slices;
        let size = 0.9 * pen.em;
        let names =
            sketch.all_within(slices.iter().map(|slice| &slice.name), pen.label_room / size);
        let rooms: Vec<_> = slices.iter().map(|slice| self.stretch(slice.slots.clone())).collect();
        let fits = |(name, room): (&String, &Range<f64>)| {
            font::width(name, false) * size <= room.end - room.start
        };
        // A number on its side is easily misread.
        let are_short = names.iter().all(|name| font::width(name, false) < 2.0);
        let all_fit = names.iter().zip(&rooms).all(fits);
        let run_along = all_fit && (self.frame.is_level() || !are_short);
        let upright = if self.frame.is_level() { 0.0 } else { -90.0 };
        for (name, room) in names.iter().zip(rooms) {
            let along = room.start.midpoint(room.end);
            let text = if run_along {
                let at = self.frame.at(along, out - 0.6 * size);
                Text { angle: upright, size, ..pen.text(name, at, Align::Middle) }
            } else {
                let outward = self.frame.text(&pen, name, [along, out]);
                let align = if outward.align == Align::Start { Align::End } else { Align::Start };
                Text { align, size: size.min((room.end - room.start) / 1.2), ..outward }
            };
            if text.size >= 0.5 * pen.em {
                sketch.write(text);
            }
        }
    }

    fn cluster_band(&self) -> Option<Band<'_>> {
        self.side.clusters.as_ref().map(Band::Clusters)
    }

    fn annotation_bands(&self) -> impl Iterator<Item = Band<'_>> {
        self.side.strips.iter().map(Band::Annotation)
    }

    fn draw_bands(&self, sketch: &mut Sketch, bands: &[Band], start: impl Fn(usize) -> f64) {
        for (index, band) in bands.iter().enumerate() {
            match band {
                Band::Clusters(clusters) => self.draw_clusters(sketch, clusters, start(index)),
                Band::Annotation(strip) => {
                    self.draw_colours(sketch, |item| strip.colours[item], start(index));
                    sketch.explain(&strip.legend);
                }
            }
        }
        let em = sketch.pen.em;
        let middles = (0..bands.len()).map(|index| start(index) + STRIP * em / 2.0);
        let names: Vec<_> = bands.iter().map(Band::name).collect();
        match self.frame {
            Frame::Straight { .. } => self.name_at_the_end(sketch, &names, middles),
            Frame::Ring { radius } => name_in_the_gap(sketch, &names, middles, radius),
        }
    }

    fn name_at_the_end(
        &self,
        sketch: &mut Sketch,
        names: &[&str],
        middles: impl Iterator<Item = f64>,
    ) {
        let pen = sketch.pen;
        let names = sketch.all_within(names, pen.label_room / pen.em);
        for (name, out) in names.iter().zip(middles) {
            let at = self.frame.at(self.length + 0.4 * pen.em, out);
            let name = Text { bold: true, ..pen.small(name, at, Align::Start) };
            sketch.write(match self.frame.is_level() {
                true => name,
                false => Text { angle: -90.0, align: Align::End, ..name },
            });
        }
    }

    /// Draws `clusters` from `out` onwards with their numbers, and a legend if any has no room for its
    /// number, or there is more to say.
    fn draw_clusters(&self, sketch: &mut Sketch, clusters: &ClusterStrip, out: f64) {
        self.draw_colours(sketch, |item| clusters.colour_or_grey(item), out);
        let mut numbered = vec![false; clusters.colours.len()];
        for (cluster, slots) in self.side.runs() {
            if let Some(cluster) = cluster
                && let Some(number) = self.number(sketch, cluster + 1, slots, out)
            {
                sketch.write(Text { colour: clusters.colours[cluster].contrasting(), ..number });
                numbered[cluster] = true;
            }
        }
        if numbered.contains(&false) || clusters.needs_legend() {
            sketch.explain(&clusters.legend);
        }
    }

    /// A `number` on some `slots` of the strip at `out`, if it has room in a legible size.
    fn number(
        &self,
        sketch: &Sketch,
        number: usize,
        slots: Range<usize>,
        out: f64,
    ) -> Option<Text> {
        let em = sketch.pen.em;
        let room = self.stretch(slots);
        let at = self.frame.at(room.start.midpoint(room.end), out + STRIP * em / 2.0);
        let text = sketch.pen.heading(&number.to_string(), at, Align::Middle);
        let width = font::width(&text.text, true);
        let [along, across] = match self.frame {
            _ if self.frame.is_level() => [width + 0.1, 1.0],
            Frame::Straight { .. } => [font::HEIGHT + 0.02, width],
            Frame::Ring { .. } => [width.hypot(font::HEIGHT), width],
        };
        let size = (0.85 * em).min((room.end - room.start) / along).min(1.1 * em / across);
        (size >= 0.55 * em).then_some(Text { size, ..text })
    }

    fn draw_colours(&self, sketch: &mut Sketch, colour: impl Fn(usize) -> Colour, out: f64) {
        let pen = sketch.pen;
        let across = out..out + STRIP * pen.em;
        for block in self.blocks() {
            for patch in self.side.patches(&self.bins(block, pen.pixel), &colour) {
                let along = self.stretch(patch.slots);
                sketch.shapes.push(self.frame.patch(along, across.clone(), patch.colour));
            }
        }
    }
}

/// Names the rings of a fan where they are open, or in a caption if any name is too long for that.
fn name_in_the_gap(
    sketch: &mut Sketch,
    names: &[&str],
    middles: impl Iterator<Item = f64>,
    radius: f64,
) {
    let pen = sketch.pen;
    let text = |(name, out): (&&str, f64)| {
        let name = pen.heading(name, [0.0, -out], Align::End);
        Text { size: 0.75 * pen.em, ..name }
    };
    let texts: Vec<_> = names.iter().zip(middles).map(text).collect();
    if texts.iter().all(|text| text.width() + 0.3 * pen.em <= Fan::gap_at(radius)) {
        for text in texts {
            sketch.write(text);
        }
    } else {
        sketch.captions.push(format!("Rings, from the inside out: {}.", names.join(", ")));
    }
}
