//! A row of equal slots, one to an item, and the labels and strips that follow it.

use std::ops::Range;

use super::{Frame, Sketch, font};
use crate::{Align, Colour, Key, Text};

/// The slot that a label of the ordinary size needs, in font sizes.
const LINE: f64 = 1.2;
/// How far labels shrink before they are thinned.
const SMALLEST: f64 = 0.65;
/// The thickness of a strip, and the space after it, in font sizes.
const STRIP: [f64; 2] = [1.15, 0.2];

/// Slots for the items in `order`, along a frame.
#[derive(Clone, Debug)]
pub struct Track<'a> {
    pub frame: Frame,
    pub order: &'a [usize],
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

    pub fn new(frame: Frame, order: &'a [usize], length: f64) -> Self {
        let pitch = length / order.len() as f64;
        Self { frame, order, length, pitch, breaks: Vec::new(), gap: 0.0 }
    }

    /// With a gap between `groups`, of the given width if they can all have it.
    pub fn split(self, groups: &[usize], gap: f64) -> Self {
        let breaks: Vec<_> =
            self.runs(|item| groups[item]).skip(1).map(|run| run.1.start).collect();
        let gap = gap.min(0.04 * self.length / breaks.len().max(1) as f64);
        if gap < 0.5 {
            return self;
        }
        let pitch = (self.length - gap * breaks.len() as f64) / self.order.len() as f64;
        Self { pitch, breaks, gap, ..self }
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
        starts.zip(self.breaks.iter().copied().chain([self.order.len()])).map(|(a, b)| a..b)
    }

    /// The slots of a `block` in equal bins that are no narrower than `least`.
    pub fn bins(&self, block: Range<usize>, least: f64) -> Vec<Range<usize>> {
        let count = (block.len() as f64 * self.pitch / least) as usize;
        bins(block, count)
    }

    /// Each stretch of slots whose items have one `value`.
    pub fn runs<V: PartialEq>(
        &self,
        value: impl Fn(usize) -> V + Copy,
    ) -> impl Iterator<Item = (V, Range<usize>)> {
        let mut end = 0;
        self.order.chunk_by(move |&a, &b| value(a) == value(b)).map(move |items| {
            end += items.len();
            (value(items[0]), end - items.len()..end)
        })
    }

    /// Draws the `labels` of the items from `out` onwards, in the `colours` of the items. If they do
    /// not all fit, a note says so, calling them `what`.
    pub fn draw_labels(
        &self,
        sketch: &mut Sketch,
        (labels, what): (&[String], &str),
        colours: Option<&[Colour]>,
        out: f64,
    ) {
        let pen = sketch.pen;
        let fitted = (self.pitch / LINE).min(pen.em);
        let size = if fitted >= SMALLEST * pen.em { fitted } else { 0.8 * pen.em };
        let every = (size * LINE / self.pitch - 1e-9).ceil().max(1.0) as usize;
        let every = if every > 1 { (1.25 * every as f64).round() as usize } else { 1 };
        if every > 1 {
            sketch.note(format!("One {what} in {every} is shown."));
        }
        let fits_level = |label: &String| {
            (font::width(&cladix_core::visible(label), false) + 0.6) * size <= self.pitch
        };
        let level = self.frame.is_level() && every == 1 && labels.iter().all(fits_level);
        for slot in (every / 2..self.order.len().saturating_sub(every / 2)).step_by(every) {
            let (item, along) = (self.order[slot], self.centre(slot));
            let text = match level {
                true => {
                    pen.text(&labels[item], self.frame.at(along, out + 0.6 * size), Align::Middle)
                }
                false => self.frame.text(&pen, &labels[item], [along, out], false),
            };
            let colour = colours.map_or(pen.ink, |colours| colours[item].legible());
            sketch.label(Text { size, colour, ..text });
        }
    }

    /// How far out so many strips reach, in font sizes.
    pub fn depth(strips: usize) -> f64 {
        strips as f64 * (STRIP[0] + STRIP[1])
    }

    /// Draws an annotation as a strip from `out` onwards, with its name and legend.
    pub fn draw_key(&self, sketch: &mut Sketch, key: &Key, out: f64) {
        self.draw_strip(sketch, &key.name, |item| key.colours[item], out);
        sketch.explain(&key.legend);
    }

    /// Draws a strip of the items' `clusters` with their numbers. Returns whether every cluster had
    /// room for its number.
    pub fn draw_clusters(
        &self,
        sketch: &mut Sketch,
        clusters: impl Fn(usize) -> Option<usize> + Copy,
        colours: &[Colour],
        out: f64,
    ) -> bool {
        let (pen, mut numbered) = (sketch.pen, vec![false; colours.len()]);
        let colour = |item| clusters(item).map_or(Colour::FAINT, |cluster| colours[cluster]);
        self.draw_strip(sketch, "Cluster", colour, out);
        for (cluster, slots) in self.runs(clusters) {
            let (Some(cluster), room) = (cluster, self.stretch(slots)) else { continue };
            let at = self.frame.at(room.start.midpoint(room.end), out + STRIP[0] * pen.em / 2.0);
            let number = pen.heading(&(cluster + 1).to_string(), at, Align::Middle);
            let [width, height] = [font::width(&number.text, true), font::HEIGHT];
            let [along, across] = match self.frame {
                _ if self.frame.is_level() => [width + 0.1, 1.0],
                Frame::Straight { .. } => [height + 0.02, width],
                Frame::Ring { .. } => [width.hypot(height), width],
            };
            let size =
                (0.85 * pen.em).min((room.end - room.start) / along).min(1.1 * pen.em / across);
            if size >= 0.55 * pen.em {
                sketch.write(Text { size, colour: colours[cluster].contrasting(), ..number });
                numbered[cluster] = true;
            }
        }
        !numbered.contains(&false)
    }

    /// Where slots are narrower than a pixel, the item in the middle of each pixel gives its colour.
    fn draw_strip(
        &self,
        sketch: &mut Sketch,
        name: &str,
        colour: impl Fn(usize) -> Colour,
        out: f64,
    ) {
        let pen = sketch.pen;
        let across = out..out + STRIP[0] * pen.em;
        for block in self.blocks() {
            let bins = self.bins(block, pen.pixel);
            let colour = |bin: &Range<usize>| colour(self.order[bin.start + bin.len() / 2]);
            for run in bins.chunk_by(|a, b| colour(a) == colour(b)) {
                let along = self.stretch(run[0].start..run[run.len() - 1].end);
                sketch.shapes.push(self.frame.patch(along, across.clone(), colour(&run[0])));
            }
        }
        if let Frame::Straight { .. } = self.frame {
            let at = self.frame.at(self.length + 0.4 * pen.em, across.start.midpoint(across.end));
            let level = self.frame.is_level();
            let (angle, align) = if level { (0.0, Align::Start) } else { (-90.0, Align::End) };
            sketch.label(Text { angle, bold: true, ..pen.small(name, at, align) });
        }
    }
}

/// A `range` in about `count` parts of nearly equal length: at least one, and none of them empty.
pub fn bins(range: Range<usize>, count: usize) -> Vec<Range<usize>> {
    let count = count.max(1).min(range.len());
    let edge = |bin: usize| range.start + (bin * range.len() + count / 2) / count;
    (0..count).map(|bin| edge(bin)..edge(bin + 1)).collect()
}
