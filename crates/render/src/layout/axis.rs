//! From numbers to places, and the axis that shows how.

use cladix_core::rounded;

use super::{Sketch, font};
use crate::{Align, Colour, Point, Text};

/// The length of a tick, in font sizes.
const TICK: f64 = 0.35;

/// The least and greatest of the finite `values`, or zeros if there are none.
pub fn extent(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    let finite = values.into_iter().filter(|value| value.is_finite());
    let both = finite.map(|value| [value; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
    both.unwrap_or([0.0; 2])
}

/// The limits, moved apart if they are too close to divide.
pub fn widened([low, high]: [f64; 2]) -> [f64; 2] {
    let size = low.abs().max(high.abs());
    match size {
        ..1e-300 => [0.0, 1.0],
        _ if high - low > 1e-12 * size => [low, high],
        _ => [(low - 0.1 * size).max(f64::MIN), (high + 0.1 * size).min(f64::MAX)],
    }
}

/// How far `value` is from the first limit to the second. Halving keeps the differences finite.
#[inline]
pub fn share(value: f64, [low, high]: [f64; 2]) -> f64 {
    (0.5 * value - 0.5 * low) / (0.5 * high - 0.5 * low)
}

/// The side of a plot that an axis is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
    Top,
    Bottom,
}

impl Side {
    fn is_upright(self) -> bool {
        matches!(self, Self::Left | Self::Right)
    }

    /// The point at a `place` along an axis that runs at `edge`, and some way `out` from the plot.
    fn point(self, place: f64, edge: f64, out: f64) -> Point {
        let across = if matches!(self, Self::Left | Self::Top) { edge - out } else { edge + out };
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
        let ([low, high], pad) = (self.limits, 2.0 * share * self.half_range());
        Self { limits: [(low - pad).max(f64::MIN), (high + pad).min(f64::MAX)], ..self }
    }

    /// Both scales, with one widened so that a unit is equally long on each.
    pub fn matched(scales: [Self; 2]) -> [Self; 2] {
        let density = |scale: &Self| scale.half_range() / scale.length();
        let most = density(&scales[0]).max(density(&scales[1]));
        scales.map(|scale| scale.padded((most / density(&scale) - 1.0) / 2.0))
    }

    pub fn place(&self, value: f64) -> f64 {
        let value = if self.logarithmic { value.log10() } else { value };
        self.ends[0] + (self.ends[1] - self.ends[0]) * share(value, self.limits)
    }

    /// Draws the axis line along `edge`, with its ticks and `title`.
    pub fn draw(&self, sketch: &mut Sketch, side: Side, edge: f64, title: &str) {
        let pen = sketch.pen;
        sketch.rule(self.ends.map(|end| side.point(end, edge, 0.0)));
        let reach = self.draw_ticks(sketch, side, edge, side_spacing(side));
        if !title.is_empty() {
            let at = side.point(self.ends[0].midpoint(self.ends[1]), edge, reach + pen.em);
            let angle = if side.is_upright() { -90.0 } else { 0.0 };
            let title = Text { angle, ..pen.text(title, at, Align::Middle) };
            let title = sketch.within(title, self.length() + 6.0 * pen.em);
            sketch.write(title);
        }
    }

    /// Draws a faint line at each tick of [`Scale::draw`], between two coordinates `across`.
    pub fn draw_grid(&self, sketch: &mut Sketch, side: Side, across: [f64; 2]) {
        for (place, _) in self.ticks(sketch.pen.em, side, side_spacing(side)) {
            let colour = Colour::FAINT.towards(Colour::WHITE, 0.4);
            sketch.line(across.map(|edge| side.point(place, edge, 0.0)), colour, sketch.pen.thin());
        }
    }

    /// Draws ticks at least `spacing` font sizes apart, and returns how far out their labels reach.
    pub fn draw_ticks(&self, sketch: &mut Sketch, side: Side, edge: f64, spacing: f64) -> f64 {
        let (pen, mut reach) = (sketch.pen, 0f64);
        let start = (TICK + 0.25) * pen.em;
        for (place, label) in self.ticks(pen.em, side, spacing) {
            sketch.rule([0.0, TICK * pen.em].map(|out| side.point(place, edge, out)));
            let (out, align) = match side {
                Side::Left => (start, Align::End),
                Side::Right => (start, Align::Start),
                Side::Top | Side::Bottom => (start + 0.45 * pen.em, Align::Middle),
            };
            let text = pen.small(&label, side.point(place, edge, out), align);
            reach = reach.max(if side.is_upright() { text.width() } else { pen.em });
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
    fn ticks(&self, em: f64, side: Side, spacing: f64) -> Vec<(f64, String)> {
        let extent = |label: &str| if side.is_upright() { 0.5 } else { font::width(label, false) };
        let apart = |pair: &[(f64, String)]| {
            (pair[1].0 - pair[0].0).abs()
                >= (extent(&pair[0].1).midpoint(extent(&pair[1].1)) + 0.7) * em
        };
        let most = (self.length() / (spacing * em)).clamp(3.0, 12.0) as usize;
        let tick = |(value, label): (f64, String)| (self.place(value), label.replace('-', "−"));
        let ticks = |count| self.values(count).into_iter().map(tick).collect::<Vec<_>>();
        (1..=most).rev().map(ticks).find(|ticks| ticks.windows(2).all(apart)).unwrap_or_default()
    }

    /// Round numbers that divide the range into at most `count` parts, and their labels.
    fn values(&self, count: usize) -> Vec<(f64, String)> {
        if !self.logarithmic {
            return multiples(self.limits, count, self.whole);
        }
        let (limits, decades) = (self.limits.map(|end| 10f64.powf(end)), 2.0 * self.half_range());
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

fn side_spacing(side: Side) -> f64 {
    if side.is_upright() { 2.0 } else { 2.4 }
}

/// The multiples of 1, 2 or 5 times a power of ten between the limits.
pub fn multiples([low, high]: [f64; 2], count: usize, whole: bool) -> Vec<(f64, String)> {
    let least = (high / count as f64 - low / count as f64).clamp(f64::from(u8::from(whole)), 1e308);
    let power = 10f64.powf(least.log10().floor());
    let steps = [1.0, 2.0, 5.0].map(|lead| lead * power);
    let step = steps.into_iter().find(|&step| step >= 0.999 * least).unwrap_or(10.0 * power);
    let plain = step >= 1e-4 && low.abs().max(high.abs()) < 1e7;
    let decimals = (-step.log10() - 1e-9).ceil().max(0.0) as usize;
    let label = |value: f64| match value {
        _ if plain => format!("{value:.decimals$}"),
        0.0 => "0".into(),
        _ => format!("{:e}", rounded(value, 14).parse().unwrap_or(value)),
    };
    let indices = (low / step - 1e-6).ceil() as i64..=(high / step + 1e-6).floor() as i64;
    indices.map(|index| index as f64 * step).map(|value| (value, label(value))).collect()
}
