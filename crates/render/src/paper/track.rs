//! A side of a figure at its length: the slots, which its labels and strips follow.

use std::ops::Range;

use super::frame::Frame;
use super::lettering::Lettering;
use super::sketch::Sketch;
use crate::geometry::{Side, bins};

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
        let labelled = Lettering::least_length(items) <= 0.95 * longest;
        if labelled { (items as f64 * pitch).min(longest) } else { 0.55 * longest }
    }

    pub fn new(frame: Frame, side: &'a Side<'a>, length: f64) -> Self {
        let pitch = length / side.order.len() as f64;
        Self { frame, side, length, pitch, breaks: Vec::new(), gap: 0.0 }
    }

    /// With a gap between slices or clusters, of the given width if they can all have it.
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

    /// The labels that have room.
    pub fn lettering(&self, sketch: &Sketch) -> Lettering<'a> {
        Lettering::of(self.side, self.pitch / sketch.pen.em, sketch.pen.em)
    }

    /// Draws the labels from `out` onwards, if they are to be shown. A note says so if not all fit.
    pub fn draw_labels(&self, sketch: &mut Sketch, out: f64) {
        self.lettering(sketch).draw(sketch, self, out, sketch.pen.label_room);
    }
}
