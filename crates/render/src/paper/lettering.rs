//! The labels along a track. They shrink before they are thinned or shortened.

use cladix_core::visible;

use super::sketch::Sketch;
use super::track::Track;
use crate::geometry::{Side, label_stride, spread};
use crate::{Align, Colour, Note, Text, font};

/// The slot that a label of the ordinary size needs, in font sizes.
const LINE: f64 = 1.2;
/// How far labels shrink before they are thinned.
const SMALLEST: f64 = 0.5;
/// The points below which they shrink less far.
const LEGIBLE: f64 = 4.5;
/// The room that thinned labels take beyond their line, which shows that they are not neighbours.
const AIR: f64 = 1.25;
/// The length past which labels shrink, in font sizes.
const LONG: f64 = 30.0;
/// How far they then shrink before they take more room.
const SMALLEST_WHEN_LONG: f64 = 0.65;
/// The room past which they are shortened: some 200 characters.
const LONGEST: f64 = 66.0;
/// The length of the line from a marked slot to its label.
const LINK: f64 = 2.0;

/// Which labels of a side are drawn, and how large. Lengths are in font sizes.
pub struct Lettering<'a> {
    side: &'a Side<'a>,
    slots: Vec<usize>,
    size: f64,
    /// The size of a label that is too long.
    least_size: f64,
    /// One in so many labels has room.
    every: usize,
}

impl<'a> Lettering<'a> {
    /// The least length that has room for so many labels.
    pub fn least_length(labels: usize) -> f64 {
        labels as f64 * LINE * SMALLEST
    }

    /// For slots that are a `pitch` apart, in a font of so many `points`.
    pub fn of(side: &'a Side<'a>, pitch: f64, points: f64) -> Self {
        let legible = (LEGIBLE / points).min(1.0);
        let smallest = legible.clamp(SMALLEST, SMALLEST_WHEN_LONG);
        let all = side.order.len();
        let wanted = side.marked.as_ref().map_or(all, Vec::len);
        let pitch = pitch * all as f64 / wanted as f64;
        let (every, line) = match label_stride(smallest * LINE, pitch) {
            1 => (1, LINE),
            _ => (label_stride(smallest * LINE * AIR, pitch), LINE * AIR),
        };
        let chosen = (every / 2..wanted.saturating_sub(every / 2)).step_by(every);
        let slot = |at: usize| side.marked.as_ref().map_or(at, |marked| marked[at]);
        let slots = chosen.filter(|_| side.show_labels).map(slot).collect();
        let size = (every as f64 * pitch / line).min(1.0);
        Self { side, slots, size, least_size: size.min(legible.max(SMALLEST_WHEN_LONG)), every }
    }

    /// Whether every label that is wanted has room.
    pub fn is_complete(&self) -> bool {
        self.every == 1
    }

    /// The items that get a label.
    pub fn items(&self) -> impl Iterator<Item = usize> {
        self.slots.iter().map(|&slot| self.side.order[slot])
    }

    /// How far out the labels reach on a canvas that grows.
    pub fn reach(&self) -> f64 {
        let widest = self.widths().fold(0.0, f64::max);
        (widest * self.size).min((widest * self.least_size).clamp(LONG, LONGEST))
    }

    /// Draws the labels from `out` onwards, in at most so many points of `room`.
    pub fn draw(&self, sketch: &mut Sketch, track: &Track, mut out: f64, room: f64) {
        if self.side.show_labels && !self.is_complete() {
            sketch.note(Note::LabelsThinned { of: self.side.subject, every: self.every });
        }
        let pen = sketch.pen;
        // A label that just fits must not be lost to rounding.
        let room = (room / pen.em).min(self.reach() + 1e-9);
        let labels = self.items().map(|item| &self.side.labels[item]);
        let labels = sketch.all_within(labels, room / self.least_size);
        let common_size = self.common_size(room);
        let mut places: Vec<_> = self.slots.iter().map(|&slot| track.centre(slot)).collect();
        if self.side.marked.is_some() {
            let apart = spread(&places, LINE * common_size * pen.em, track.length);
            draw_links(sketch, track, [&places, &apart], out);
            places = apart;
            out += (LINK + 0.2) * pen.em;
        }
        let fits_slot = |width: f64| (width + 0.6) * common_size * pen.em <= track.pitch;
        let are_level = track.frame.is_level()
            && self.side.marked.is_none()
            && self.is_complete()
            && self.widths().all(fits_slot);
        for ((item, label), along) in self.items().zip(&labels).zip(places) {
            let size = common_size.min(room / font::width(label, false)) * pen.em;
            let text = if are_level {
                pen.text(label, track.frame.at(along, out + 0.6 * size), Align::Middle)
            } else {
                track.frame.text(&pen, label, [along, out])
            };
            let colour = self.side.label_colour(item).unwrap_or(pen.ink);
            sketch.write(Text { size, colour, ..text });
        }
    }

    /// The size at which three labels in four fit the `room`, so that only outliers differ in size.
    fn common_size(&self, room: f64) -> f64 {
        let mut widths: Vec<_> = self.widths().collect();
        widths.sort_by(f64::total_cmp);
        let quartile = widths.get(widths.len().saturating_sub(1) * 3 / 4).copied().unwrap_or(0.0);
        (room / quartile).max(self.least_size).min(self.size)
    }

    fn widths(&self) -> impl Iterator<Item = f64> {
        self.items().map(|item| font::width(&visible(&self.side.labels[item]), false))
    }
}

/// Joins the places of `slots` to those of their `labels`.
fn draw_links(sketch: &mut Sketch, track: &Track, [slots, labels]: [&[f64]; 2], out: f64) {
    let pen = sketch.pen;
    for (&slot, &label) in slots.iter().zip(labels) {
        let bends = [(slot, -0.15), (slot, 0.15), (label, 0.8), (label, 1.0)];
        let points = bends.map(|(along, share)| track.frame.at(along, out + share * LINK * pen.em));
        sketch.line(points, pen.ink.towards(Colour::WHITE, 0.3), pen.thin());
    }
}
