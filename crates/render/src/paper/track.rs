//! A side of a figure at its length: the slots, and the labels and strips that follow them.

use std::ops::Range;

use cladix_core::visible;

use super::frame::Frame;
use super::sketch::Sketch;
use crate::geometry::{ClusterStrip, Side, Strip, bins, label_stride};
use crate::{Align, Colour, Note, Text, font};

/// The slot that a label of the ordinary size needs, in font sizes.
const LINE: f64 = 1.2;
/// How far labels shrink before they are thinned.
const SMALLEST: f64 = 0.65;
/// The thickness of a strip, in font sizes.
const STRIP: f64 = 1.15;
/// The same, with the space after it.
pub const STRIP_ROOM: f64 = STRIP + 0.2;

/// The slots of a side, along a frame.
#[derive(Clone, Debug)]
pub struct Track<'a> {
    pub frame: Frame,
    pub side: &'a Side<'a>,
    pub length: f64,
    /// The width of a slot.
    pub pitch: f64,
    /// The slots that have a gap before them, ascending.
    breaks: Vec<usize>,
    gap: f64,
}

impl<'a> Track<'a> {
    /// The length, in font sizes, that gives so many `items` their `pitch`. Slots narrow to stay
    /// within `longest`, and once labels must be thinned anyway the track is shorter.
    pub fn natural_length(items: usize, pitch: f64, longest: f64) -> f64 {
        let labelled = items as f64 * LINE * SMALLEST <= 0.95 * longest;
        if labelled { (items as f64 * pitch).min(longest) } else { 0.55 * longest }
    }

    pub fn new(frame: Frame, side: &'a Side<'a>, length: f64) -> Self {
        let pitch = length / side.order.len() as f64;
        Self { frame, side, length, pitch, breaks: Vec::new(), gap: 0.0 }
    }

    /// With a gap between clusters, of the given width if they can all have it.
    pub fn split(self, gap: f64) -> Self {
        let breaks: Vec<_> = self.side.breaks().collect();
        let gap = gap.min(0.04 * self.length / breaks.len().max(1) as f64);
        if gap < 0.5 {
            return self;
        }
        let pitch = (self.length - gap * breaks.len() as f64) / self.slots() as f64;
        Self { pitch, breaks, gap, ..self }
    }

    pub fn slots(&self) -> usize {
        self.side.order.len()
    }

    pub fn centre(&self, slot: usize) -> f64 {
        let gaps = self.breaks.partition_point(|&first| first <= slot);
        (slot as f64 + 0.5) * self.pitch + gaps as f64 * self.gap
    }

    /// From the start of the first of some `slots` to the end of the last.
    pub fn stretch(&self, slots: Range<usize>) -> Range<f64> {
        self.centre(slots.start) - self.pitch / 2.0..self.centre(slots.end - 1) + self.pitch / 2.0
    }

    /// The slots between one gap and the next.
    pub fn blocks(&self) -> impl Iterator<Item = Range<usize>> {
        let starts = [0].into_iter().chain(self.breaks.iter().copied());
        let ends = self.breaks.iter().copied().chain([self.slots()]);
        starts.zip(ends).map(|(start, end)| start..end)
    }

    /// The slots of a `block` in equal bins that are no narrower than `least`.
    pub fn bins(&self, block: Range<usize>, least: f64) -> Vec<Range<usize>> {
        let count = (block.len() as f64 * self.pitch / least) as usize;
        bins(block, count)
    }

    /// Draws the labels from `out` onwards, if they are to be shown. A note says so if not all fit.
    pub fn draw_labels(&self, sketch: &mut Sketch, out: f64) {
        let Side { labels, order, show_labels, subject, .. } = self.side;
        if !show_labels {
            return;
        }
        let pen = sketch.pen;
        let fitted = (self.pitch / LINE).min(pen.em);
        let size = if fitted >= SMALLEST * pen.em { fitted } else { 0.8 * pen.em };
        let mut every = label_stride(size * LINE, self.pitch);
        if every > 1 {
            // Some air shows that the labels are not those of neighbours.
            every = (1.25 * every as f64).round() as usize;
            sketch.note(Note::LabelsThinned { of: *subject, every });
        }
        let fits_slot =
            |label: &String| (font::width(&visible(label), false) + 0.6) * size <= self.pitch;
        let are_level = self.frame.is_level() && every == 1 && labels.iter().all(fits_slot);
        for slot in (every / 2..self.slots().saturating_sub(every / 2)).step_by(every) {
            let item = order[slot];
            let along = self.centre(slot);
            let text = if are_level {
                pen.text(&labels[item], self.frame.at(along, out + 0.6 * size), Align::Middle)
            } else {
                self.frame.text(&pen, &labels[item], [along, out])
            };
            let colour = self.side.label_colour(item).unwrap_or(pen.ink);
            sketch.label(Text { size, colour, ..text });
        }
    }

    /// Draws an annotation from `out` onwards, with its name and legend.
    pub fn draw_strip(&self, sketch: &mut Sketch, strip: &Strip, out: f64) {
        self.draw_colours(sketch, strip.name, |item| strip.colours[item], out);
        sketch.explain(&strip.legend);
    }

    /// Draws `clusters` from `out` onwards with their numbers, and a legend if any has no room for its
    /// number.
    pub fn draw_clusters(&self, sketch: &mut Sketch, clusters: &ClusterStrip, out: f64) {
        let colour = |item| clusters.colour(item).unwrap_or(Colour::FAINT);
        self.draw_colours(sketch, ClusterStrip::NAME, colour, out);
        let mut numbered = vec![false; clusters.colours.len()];
        for (cluster, slots) in self.side.runs() {
            if let Some(cluster) = cluster
                && let Some(number) = self.number(sketch, cluster + 1, slots, out)
            {
                sketch.write(Text { colour: clusters.colours[cluster].contrasting(), ..number });
                numbered[cluster] = true;
            }
        }
        if numbered.contains(&false) {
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

    fn draw_colours(
        &self,
        sketch: &mut Sketch,
        name: &str,
        colour: impl Fn(usize) -> Colour,
        out: f64,
    ) {
        let pen = sketch.pen;
        let across = out..out + STRIP * pen.em;
        for block in self.blocks() {
            for patch in self.side.patches(&self.bins(block, pen.pixel), &colour) {
                let along = self.stretch(patch.slots);
                sketch.shapes.push(self.frame.patch(along, across.clone(), patch.colour));
            }
        }
        if let Frame::Straight { .. } = self.frame {
            let at = self.frame.at(self.length + 0.4 * pen.em, across.start.midpoint(across.end));
            let name = Text { bold: true, ..pen.small(name, at, Align::Start) };
            let is_level = self.frame.is_level();
            sketch.label(if is_level {
                name
            } else {
                Text { angle: -90.0, align: Align::End, ..name }
            });
        }
    }
}
