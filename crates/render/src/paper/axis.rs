//! From numbers to places, and the axis that shows how.

use cladix_core::rounded;

use super::sketch::Sketch;
use crate::range::{multiples, share, widened};
use crate::{Align, Colour, Point, Text, font};

/// The length of a tick, in font sizes.
const TICK: f64 = 0.35;
/// About how many lines a title may fill before it is shortened.
const TITLE_LINES: f64 = 3.0;

/// Draws both axes of a `plot` whose top left corner is the origin, perhaps over a `grid`.
pub fn draw_axes(
    sketch: &mut Sketch,
    scales: &[Scale; 2],
    titles: [&str; 2],
    plot: Point,
    grid: bool,
) {
    let [x, y] = scales;
    let [width, height] = plot;
    if grid {
        x.draw_grid(sketch, Edge::Bottom, [0.0, height]);
        y.draw_grid(sketch, Edge::Left, [0.0, width]);
    }
    x.draw(sketch, Edge::Bottom, height, titles[0]);
    y.draw(sketch, Edge::Left, 0.0, titles[1]);
}

/// The edge of a plot that an axis is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    Left,
    Right,
    Top,
    Bottom,
}

impl Edge {
    fn is_upright(self) -> bool {
        matches!(self, Self::Left | Self::Right)
    }

    /// The least distance between ticks, in font sizes.
    fn tick_spacing(self) -> f64 {
        if self.is_upright() { 2.0 } else { 2.4 }
    }

    /// The point at a `place` along an axis whose line is at the coordinate `line`, and some way `out` from the plot.
    fn point(self, place: f64, line: f64, out: f64) -> Point {
        let across = if matches!(self, Self::Left | Self::Top) { line - out } else { line + out };
        if self.is_upright() { [across, place] } else { [place, across] }
    }
}

/// Numbers between two limits, laid out between two coordinates.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    /// As logarithms, on a logarithmic scale.
    limits: [f64; 2],
    ends: [f64; 2],
    logarithmic: bool,
    /// Whether ticks must be whole numbers.
    pub whole: bool,
}

impl Scale {
    pub fn new(limits: [f64; 2], ends: [f64; 2]) -> Self {
        Self { limits: widened(limits), ends, logarithmic: false, whole: false }
    }

    /// The limits must be positive.
    pub fn logarithmic(limits: [f64; 2], ends: [f64; 2]) -> Self {
        Self { logarithmic: true, ..Self::new(limits.map(f64::log10), ends) }
    }

    /// With a `share` of the range added beyond each limit.
    pub fn padded(self, share: f64) -> Self {
        let [low, high] = self.limits;
        let pad = 2.0 * share * self.half_range();
        Self { limits: [(low - pad).max(f64::MIN), (high + pad).min(f64::MAX)], ..self }
    }

    /// Both scales, with one widened so that a unit is equally long on each.
    pub fn matched(scales: [Self; 2]) -> [Self; 2] {
        let density = |scale: &Self| scale.half_range() / scale.length();
        let most = density(&scales[0]).max(density(&scales[1]));
        scales.map(|scale| scale.padded((most / density(&scale) - 1.0) / 2.0))
    }

    /// The coordinate of `value`.
    pub fn place(&self, value: f64) -> f64 {
        let value = if self.logarithmic { value.log10() } else { value };
        self.ends[0] + (self.ends[1] - self.ends[0]) * share(value, self.limits)
    }

    /// Draws the axis at the coordinate `line`, with its ticks and `title`.
    pub fn draw(&self, sketch: &mut Sketch, edge: Edge, line: f64, title: &str) {
        let pen = sketch.pen;
        sketch.rule(self.ends.map(|end| edge.point(end, line, 0.0)));
        let reach = self.draw_ticks(sketch, edge, line, edge.tick_spacing());
        self.draw_title(sketch, edge, line, reach + pen.em, title);
    }

    /// Writes a `title` from `out` onwards, in several lines if it is much longer than the axis.
    fn draw_title(&self, sketch: &mut Sketch, edge: Edge, line: f64, out: f64, title: &str) {
        let pen = sketch.pen;
        let room = self.length() + 4.0 * pen.em;
        let title = sketch.within(pen.text(title, [0.0; 2], Align::Middle), TITLE_LINES * room);
        let mut parts = font::wrapped(&title.text, room / pen.em, false);
        if matches!(edge, Edge::Left | Edge::Top) {
            parts.reverse();
        }
        let middle = self.ends[0].midpoint(self.ends[1]);
        let angle = if edge.is_upright() { -90.0 } else { 0.0 };
        for (number, part) in parts.into_iter().enumerate() {
            let at = edge.point(middle, line, out + 1.25 * pen.em * number as f64);
            sketch.write(Text { angle, ..pen.text(part, at, Align::Middle) });
        }
    }

    /// Draws a faint line at each tick of [`Scale::draw`], between two coordinates `across`.
    pub fn draw_grid(&self, sketch: &mut Sketch, edge: Edge, across: [f64; 2]) {
        for (place, _) in self.ticks(sketch.pen.em, edge, edge.tick_spacing()) {
            let colour = Colour::FAINT.towards(Colour::WHITE, 0.4);
            sketch.line(across.map(|line| edge.point(place, line, 0.0)), colour, sketch.pen.thin());
        }
    }

    /// Draws ticks at least `spacing` font sizes apart, and returns how far out their labels reach.
    pub fn draw_ticks(&self, sketch: &mut Sketch, edge: Edge, line: f64, spacing: f64) -> f64 {
        let pen = sketch.pen;
        let mut reach = 0f64;
        let start = (TICK + 0.25) * pen.em;
        for (place, label) in self.ticks(pen.em, edge, spacing) {
            sketch.rule([0.0, TICK * pen.em].map(|out| edge.point(place, line, out)));
            let (out, align) = match edge {
                Edge::Left => (start, Align::End),
                Edge::Right => (start, Align::Start),
                Edge::Top | Edge::Bottom => (start + 0.45 * pen.em, Align::Middle),
            };
            let text = pen.small(&label, edge.point(place, line, out), align);
            reach = reach.max(if edge.is_upright() { text.width() } else { pen.em });
            sketch.write(text);
        }
        start + reach
    }

    fn length(&self) -> f64 {
        (self.ends[1] - self.ends[0]).abs()
    }

    fn half_range(&self) -> f64 {
        0.5 * self.limits[1] - 0.5 * self.limits[0]
    }

    /// The places and labels of as many round numbers as have room.
    fn ticks(&self, em: f64, edge: Edge, spacing: f64) -> Vec<(f64, String)> {
        let extent = |label: &str| if edge.is_upright() { 0.5 } else { font::width(label, false) };
        let apart = |[(place, label), (next, next_label)]: &[(f64, String); 2]| {
            (next - place).abs() >= (extent(label).midpoint(extent(next_label)) + 0.7) * em
        };
        let most = (self.length() / (spacing * em)).clamp(3.0, 12.0) as usize;
        let tick = |(value, label): (f64, String)| (self.place(value), label.replace('-', "−"));
        let ticks = |count| self.values(count).into_iter().map(tick).collect::<Vec<_>>();
        (1..=most)
            .rev()
            .map(ticks)
            .find(|ticks| ticks.array_windows().all(apart))
            .unwrap_or_default()
    }

    /// Round numbers that divide the range into at most `count` parts, and their labels.
    fn values(&self, count: usize) -> Vec<(f64, String)> {
        if !self.logarithmic {
            return multiples(self.limits, count, self.whole);
        }
        let limits = self.limits.map(|end| 10f64.powf(end));
        let decades = 2.0 * self.half_range();
        let leads: &[f64] = match decades {
            ..1.0 => return multiples(limits, count, self.whole),
            _ if 3.0 * decades <= count as f64 => &[1.0, 2.0, 5.0],
            _ => &[1.0],
        };
        let powers = (self.limits[0].floor() as i32..=self.limits[1] as i32)
            .step_by((decades / count as f64).ceil() as usize);
        let values =
            powers.flat_map(|power| leads.iter().map(move |lead| lead * 10f64.powi(power)));
        let shown = values.filter(|value| (limits[0]..=limits[1]).contains(value));
        shown.map(|value| (value, rounded(value, 1))).collect()
    }
}
