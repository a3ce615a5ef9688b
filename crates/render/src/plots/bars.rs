//! Labelled horizontal bars: the ranking of methods and the profiles of clusters.

use crate::error::check_count;
use crate::layout::{Frame, Scale, Side, Sketch, Track, compose, extent};
use crate::{Align, Colour, Error, Figure, Point, Scene, Style};

/// Panels beyond which a chart leaves the rest out.
const MOST_PANELS: usize = 48;

/// Panels of bars that grow from zero, all on one scale.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BarChart {
    /// The panels, in reading order.
    pub panels: Vec<BarPanel>,
    /// Whether the panels stand in one row and share the labels of the first.
    pub side_by_side: bool,
}

/// One panel of a [`BarChart`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BarPanel {
    /// Written above it.
    pub title: String,
    /// What the length of a bar measures.
    pub measure: String,
    /// From the top down.
    pub bars: Vec<Bar>,
}

/// One bar.
#[derive(Clone, Debug, PartialEq)]
pub struct Bar {
    /// Written to its left.
    pub label: String,
    /// Its length, or NaN if it is undefined.
    pub value: f64,
    /// Its colour.
    pub colour: Colour,
}

impl Bar {
    /// The value, as it is written beside the bar.
    pub fn text(&self) -> String {
        match self.value.abs() {
            size if !size.is_finite() => "undefined".into(),
            ..1000.0 => format!("{:.2}", self.value).replace('-', "−"),
            _ => cladix_core::rounded(self.value, 3).replace('-', "−"),
        }
    }
}

impl BarChart {
    /// The values at the ends of the scale.
    pub fn limits(&self) -> [f64; 2] {
        extent(self.panels.iter().flat_map(|panel| &panel.bars).map(|bar| bar.value).chain([0.0]))
    }

    /// The panels that are drawn, and a note if those are not all.
    ///
    /// # Errors
    /// There are none.
    pub fn shown(&self) -> Result<(&[BarPanel], Option<String>), Error> {
        let count = self.panels.len();
        Error::require(count > 0, "there is nothing to plot")?;
        let note = (count > MOST_PANELS)
            .then(|| format!("The first {MOST_PANELS} of {count} panels are shown."));
        Ok((&self.panels[..count.min(MOST_PANELS)], note))
    }

    fn draw_panel(&self, sketch: &mut Sketch, index: usize, width: f64, pitch: f64) {
        let (pen, panel) = (sketch.pen, &self.panels[index]);
        let height = pitch * panel.bars.len().max(1) as f64;
        let scale = Scale::new(self.limits(), [0.0, width]);
        scale.draw_grid(sketch, Side::Bottom, [0.0, height]);
        scale.draw(sketch, Side::Bottom, height + 0.2 * pen.em, &panel.measure);
        sketch.label(pen.heading(&panel.title, [0.0, -pen.em], Align::Start));
        let zero = scale.place(0.0);
        for (slot, bar) in panel.bars.iter().enumerate() {
            let y = (slot as f64 + 0.5) * pitch;
            let end = if bar.value.is_finite() { scale.place(bar.value) } else { zero };
            sketch.block([[zero, y - 0.36 * pitch], [end, y + 0.36 * pitch]], bar.colour);
            if pitch >= 1.1 * pen.em {
                sketch.write(pen.small(
                    &bar.text(),
                    [end.max(zero) + 0.35 * pen.em, y],
                    Align::Start,
                ));
            }
        }
        sketch.rule([[zero, 0.0], [zero, height + 0.2 * pen.em]]);
        if !panel.bars.is_empty() && (index == 0 || !self.side_by_side) {
            let labels: Vec<_> = panel.bars.iter().map(|bar| bar.label.clone()).collect();
            let order: Vec<_> = (0..labels.len()).collect();
            let track =
                Track::new(Frame::Straight { origin: [0.0; 2], out: [-1.0, 0.0] }, &order, height);
            track.draw_labels(sketch, (&labels, "label"), None, 0.5 * pen.em);
        }
    }
}

impl Figure for BarChart {
    fn scene(&self, style: &Style) -> Result<Scene, Error> {
        let (panels, note) = self.shown()?;
        let shown = panels.len();
        let columns = match shown {
            _ if self.side_by_side => shown,
            4 => 2,
            _ => shown.min(if shown > 9 { 4 } else { 3 }),
        };
        let bars = self.panels.iter().map(|panel| panel.bars.len()).fold(1, usize::max);
        let rows = shown.div_ceil(columns) as f64;
        let natural: Point =
            [16.0 * columns as f64, rows * Track::natural_length(bars, 1.5, 200.0)];
        compose(style, natural, |sketch, [width, height]| {
            let panel = |index| {
                let mut panel = Sketch::new(sketch.pen);
                self.draw_panel(
                    &mut panel,
                    index,
                    width / columns as f64,
                    height / rows / bars as f64,
                );
                panel
            };
            sketch.grid((0..shown).map(panel).collect(), columns);
            sketch.notes.extend(note.clone());
        })
    }
}

/// Candidates, such as combinations of metric and linkage, from the best by the first measure down.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ranking {
    /// The name of each candidate.
    pub candidates: Vec<String>,
    /// The name of each measure, and its value for each candidate. Higher is better.
    pub measures: Vec<(String, Vec<f64>)>,
    /// Whether the candidates are ranked within groups that cannot be compared. They then stay in order,
    /// and none stands out.
    pub keep_order: bool,
}

impl Ranking {
    /// A panel for each measure, in which the best bar stands out unless the order is kept.
    ///
    /// # Errors
    /// There is no measure, or one has too few or too many values.
    pub fn bars(&self, style: &Style) -> Result<BarChart, Error> {
        Error::require(!self.measures.is_empty(), "a ranking needs a measure")?;
        for (_, values) in &self.measures {
            check_count("values of a measure", self.candidates.len(), values.len())?;
        }
        let mut order: Vec<_> = (0..self.candidates.len()).collect();
        let merit = |candidate: usize| self.measures[0].1[candidate].max(f64::NEG_INFINITY);
        if !self.keep_order {
            order.sort_by(|&a, &b| merit(b).total_cmp(&merit(a)));
        }
        let strong = style.palettes.clusters.colours(1)[0];
        let panel = |(name, values): &(String, Vec<f64>)| {
            // Values that read the same are equally good.
            let best = format!("{:.2}", extent(values.iter().copied())[1]);
            let is_pale = |value: f64| !self.keep_order && format!("{value:.2}") != best;
            let bar = |&candidate: &usize| Bar {
                label: self.candidates[candidate].clone(),
                value: values[candidate],
                colour: strong
                    .towards(Colour::WHITE, if is_pale(values[candidate]) { 0.55 } else { 0.0 }),
            };
            BarPanel {
                title: name.clone(),
                measure: "higher is better".into(),
                bars: order.iter().map(bar).collect(),
            }
        };
        Ok(BarChart { panels: self.measures.iter().map(panel).collect(), side_by_side: true })
    }
}

impl Figure for Ranking {
    fn scene(&self, style: &Style) -> Result<Scene, Error> {
        self.bars(style)?.scene(style)
    }
}

/// What sets each cluster apart.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Profile {
    /// For each cluster, its size and its most distinctive columns or terms with their values.
    pub clusters: Vec<(usize, Vec<(String, f64)>)>,
    /// What the values measure.
    pub measure: String,
}

impl Profile {
    /// A panel for each cluster, in its colour. Bars below zero are paler.
    pub fn bars(&self, style: &Style) -> BarChart {
        let colours = style.palettes.clusters.colours(self.clusters.len());
        let panel = |(cluster, (size, columns)): (usize, &(usize, Vec<_>))| {
            let bar = |(label, value): &(String, f64)| Bar {
                label: label.clone(),
                value: *value,
                colour: colours[cluster]
                    .towards(Colour::WHITE, if *value < 0.0 { 0.5 } else { 0.0 }),
            };
            BarPanel {
                title: format!("Cluster {} (n = {size})", cluster + 1),
                measure: self.measure.clone(),
                bars: columns.iter().map(bar).collect(),
            }
        };
        BarChart {
            panels: self.clusters.iter().enumerate().map(panel).collect(),
            side_by_side: false,
        }
    }
}

impl Figure for Profile {
    fn scene(&self, style: &Style) -> Result<Scene, Error> {
        self.bars(style).scene(style)
    }
}
