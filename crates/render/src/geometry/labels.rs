//! Which labels have room, and where: along a line of slots, or among points in a plane.

use std::iter::repeat_n;

use super::crowd::Crowd;
use crate::plane::step;
use crate::{Area, Point};

/// Right, left, above and below, and then the diagonals.
const WAYS: [Point; 8] = [
    [1.0, 0.0],
    [-1.0, 0.0],
    [0.0, -1.0],
    [0.0, 1.0],
    [0.7, -0.7],
    [-0.7, 0.7],
    [0.7, 0.7],
    [-0.7, -0.7],
];

/// One in so many labels has room, if each takes a `line` and their slots are `pitch` apart.
pub fn label_stride(line: f64, pitch: f64) -> usize {
    (line / pitch - 1e-9).ceil().max(1.0) as usize
}

/// The places nearest to the `wanted` ones, which ascend, that are a `line` apart and lie within a
/// `length`, if that is enough for all. Linear time.
///
/// ```
/// let places = cladix_render::geometry::spread(&[0.0, 10.0, 10.0, 30.0], 2.0, 100.0);
/// assert_eq!(places, [1.0, 9.0, 11.0, 30.0]);
/// ```
pub fn spread(wanted: &[f64], line: f64, length: f64) -> Vec<f64> {
    // Less a line for each label before, the places need only ascend: pool those that do not.
    let mut pools: Vec<(f64, usize)> = Vec::new();
    for (index, place) in wanted.iter().enumerate() {
        let mut sum = place - index as f64 * line;
        let mut count = 1;
        while let Some((earlier_sum, earlier_count)) =
            pools.pop_if(|(earlier, size)| *earlier / *size as f64 > sum / count as f64)
        {
            sum += earlier_sum;
            count += earlier_count;
        }
        pools.push((sum, count));
    }
    let latest_start = length - (wanted.len() as f64 - 0.5) * line;
    let start = |sum: f64, count: usize| (sum / count as f64).min(latest_start).max(0.5 * line);
    let starts = pools.into_iter().flat_map(|(sum, count)| repeat_n(start(sum, count), count));
    starts.enumerate().map(|(index, start)| start + index as f64 * line).collect()
}

/// Where the labels of points may go. All lengths are in one unit, such as points or font sizes.
///
/// Every label is tried near its point before any is tried farther out, and takes the first place
/// that is free.
///
/// ```
/// use cladix_render::geometry::LabelRules;
///
/// let points = [[0.0, 0.0], [2.0, 0.0], [0.0, 5.0]];
/// let placed = LabelRules::to_the_right(1.0).place(&points, &[4.0; 3]);
/// // The first label would cover the second point.
/// assert!(placed.iter().map(|label| label.item).eq([1, 2]));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct LabelRules {
    /// The font size.
    em: f64,
    /// The height of a label.
    height: f64,
    /// Half the width and height of the room that a point keeps free.
    marker: Point,
    /// The room that a label keeps free beside it, and above and below.
    clearance: Point,
    /// The places to try, from the nearest out.
    rounds: Vec<Round>,
    /// What labels must stay inside.
    within: Option<Area>,
}

/// The places at one distance from a point.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Round {
    gap: f64,
    ways: &'static [Point],
    has_leader: bool,
}

/// A label that has found room.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlacedLabel {
    /// Whose it is.
    pub item: usize,
    /// The box that it fills.
    pub area: Area,
    /// A line from its point, if that is far.
    pub leader: Option<[Point; 2]>,
}

impl LabelRules {
    /// On any side of markers of this `radius`, or farther out at the end of a line, but always
    /// `within` the plot. This suits a plot of fixed size, whose font has the size `em`.
    pub fn all_around(em: f64, height: f64, radius: f64, within: Area) -> Self {
        // So near, a diagonal label would touch its own marker.
        let near = Round { gap: radius + 0.15 * em, ways: &WAYS[..4], has_leader: false };
        let far = |gap: f64| Round { gap: radius + gap * em, ways: &WAYS, has_leader: true };
        Self {
            em,
            height,
            marker: [radius; 2],
            clearance: [0.1 * em; 2],
            rounds: [near].into_iter().chain([1.2, 2.0, 2.8, 3.6, 4.8].map(far)).collect(),
            within: Some(within),
        }
    }

    /// Only just right of each point. This suits a plot that is zoomed while its text keeps the size
    /// `em`, since that only moves such labels apart.
    pub fn to_the_right(em: f64) -> Self {
        let gap = 0.25 * em;
        let height = 0.9 * em;
        Self {
            em,
            height,
            marker: [gap, height / 2.0],
            clearance: [2.0 * gap, 0.0],
            rounds: vec![Round { gap, ways: &WAYS[..1], has_leader: false }],
            within: None,
        }
    }

    /// The labels of these `widths` that cover no other label, leader or point, in the order in
    /// which they found room. This takes linear time, unless many `points` lie close together.
    pub fn place(&self, points: &[Point], widths: &[f64]) -> Vec<PlacedLabel> {
        let mut taken = Taken::new(self.em);
        for (item, &point) in points.iter().enumerate() {
            taken.markers.add_owned(item, Area::around([point]).grown(self.marker).corners());
        }
        let mut placed = Vec::new();
        let mut waiting: Vec<_> = (0..points.len().min(widths.len())).collect();
        for round in &self.rounds {
            for item in std::mem::take(&mut waiting) {
                let choice = |&way| self.choice(item, points[item], widths[item], round, way);
                let mut choices = round.ways.iter().map(choice);
                match choices.find(|label| self.is_within(label) && taken.has_room(label)) {
                    Some(label) => {
                        taken.add(&label, self.clearance);
                        placed.push(label);
                    }
                    None => waiting.push(item),
                }
            }
        }
        placed
    }

    fn choice(
        &self,
        item: usize,
        point: Point,
        width: f64,
        round: &Round,
        way: Point,
    ) -> PlacedLabel {
        let size = [width, self.height];
        let anchor = step(point, way, round.gap);
        // The label touches the anchor with the side or corner that faces its point.
        let behind = way.map(|along| (1.0 - (1.5 * along).clamp(-1.0, 1.0)) / 2.0);
        let min = [0, 1].map(|axis| anchor[axis] - behind[axis] * size[axis]);
        let reaches = [1.45 * self.marker[0], round.gap - 0.1 * self.em];
        PlacedLabel {
            item,
            area: Area { min, max: step(min, size, 1.0) },
            leader: round.has_leader.then(|| reaches.map(|reach| step(point, way, reach))),
        }
    }

    fn is_within(&self, label: &PlacedLabel) -> bool {
        let Area { min, max } = label.area;
        self.within.is_none_or(|plot| plot.contains(min) && plot.contains(max))
    }
}

/// The places that a label and its leader must keep clear of.
struct Taken {
    markers: Crowd,
    labels: Crowd,
}

impl Taken {
    fn new(em: f64) -> Self {
        Self { markers: Crowd::new(em), labels: Crowd::new(em) }
    }

    fn has_room(&self, label: &PlacedLabel) -> bool {
        let is_free =
            |quad| self.markers.has_room_for(label.item, quad) && self.labels.has_room(quad);
        is_free(label.area.corners())
            && label.leader.is_none_or(|[from, to]| is_free([from, to, to, from]))
    }

    fn add(&mut self, label: &PlacedLabel, clearance: Point) {
        self.labels.add(label.area.grown(clearance).corners());
        if let Some(leader) = &label.leader {
            self.labels.add_line(leader);
        }
    }
}
