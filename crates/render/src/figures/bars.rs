//! Labelled horizontal bars: the ranking of methods and the profiles of clusters.

use std::collections::{HashMap, HashSet};

use crate::error::check_count;
use crate::range::extent;
use crate::{Colour, Error, Style};

/// The most profiles that stand in one row.
const MOST_SIDE_BY_SIDE: usize = 4;

/// Panels of bars that grow from zero, all on one scale. The first 48 panels are drawn.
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

impl BarPanel {
    fn labels(&self) -> impl Iterator<Item = &String> {
        self.bars.iter().map(|bar| &bar.label)
    }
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

/// Candidates, such as combinations of metric and linkage, from the best by the first measure down.
///
/// ```
/// use cladix_render::{Ranking, Style};
///
/// let ranking = Ranking {
///     candidates: vec!["single".into(), "ward".into()],
///     measures: vec![("Silhouette".into(), vec![0.31, 0.58])],
///     keep_order: false,
/// };
/// assert_eq!(ranking.bars(&Style::default())?.panels[0].bars[0].label, "ward");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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
        let Some((_, merits)) = self.measures.first() else { return Err(Error::NoMeasures) };
        for (_, values) in &self.measures {
            check_count("values of a measure", self.candidates.len(), values.len())?;
        }
        let mut order: Vec<_> = (0..self.candidates.len()).collect();
        if !self.keep_order {
            let merit = |candidate: usize| merits[candidate].max(f64::NEG_INFINITY);
            order.sort_by(|&a, &b| merit(b).total_cmp(&merit(a)));
        }
        let panel = |(name, values): &(String, Vec<f64>)| BarPanel {
            title: name.clone(),
            measure: "higher is better".into(),
            bars: self.bars_of(values, &order, style.palettes.first()),
        };
        Ok(BarChart { panels: self.measures.iter().map(panel).collect(), side_by_side: true })
    }

    fn bars_of(&self, values: &[f64], order: &[usize], strong: Colour) -> Vec<Bar> {
        // Values that read the same are equally good.
        let best = format!("{:.2}", extent(values.iter().copied())[1]);
        let bar = |&candidate: &usize| {
            let value = values[candidate];
            let is_pale = !self.keep_order && format!("{value:.2}") != best;
            let colour = if is_pale { strong.towards(Colour::WHITE, 0.55) } else { strong };
            Bar { label: self.candidates[candidate].clone(), value, colour }
        };
        order.iter().map(bar).collect()
    }
}

/// What sets each cluster apart.
///
/// ```
/// use cladix_render::{Figure, ProfilePlot, Style};
///
/// let columns = vec![("weight".into(), 1.4), ("speed".into(), -0.9)];
/// let figure = ProfilePlot { clusters: vec![(12, columns)], measure: "z-score".into() };
/// let scene = figure.scene(&Style::default())?;
/// assert!(scene.texts().any(|text| text.text == "Cluster 1 (n = 12)"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ProfilePlot {
    /// For each cluster, its size and its most distinctive columns or terms with their values.
    pub clusters: Vec<(usize, Vec<(String, f64)>)>,
    /// What the values measure.
    pub measure: String,
}

impl ProfilePlot {
    /// A panel for each cluster, in its colour. Bars below zero are paler. A column stands at the same
    /// rank in every panel: by the cluster in which it is highest, and then from the highest down.
    pub fn bars(&self, style: &Style) -> BarChart {
        let colours = style.palettes.clusters.colours(self.clusters.len());
        let ranks = self.ranks();
        let mut panels = Vec::new();
        for (cluster, (size, columns)) in self.clusters.iter().enumerate() {
            let strong = colours[cluster];
            let bar = |(label, value): &(String, f64)| Bar {
                label: label.clone(),
                value: *value,
                colour: if *value < 0.0 { strong.towards(Colour::WHITE, 0.5) } else { strong },
            };
            let mut bars: Vec<_> = columns.iter().map(bar).collect();
            bars.sort_by_key(|bar| ranks[bar.label.as_str()]);
            let mut title = format!("Cluster {} (n = {size})", cluster + 1);
            title.extend(style.cluster_name(cluster).map(|name| format!(": {name}")));
            panels.push(BarPanel { title, measure: self.measure.clone(), bars });
        }
        let share_rows = panels.array_windows().all(|[a, b]| a.labels().eq(b.labels()));
        BarChart { side_by_side: share_rows && panels.len() <= MOST_SIDE_BY_SIDE, panels }
    }

    fn ranks(&self) -> HashMap<&str, usize> {
        let mut peaks: Vec<(usize, f64, &str)> = Vec::new();
        for (cluster, (_, columns)) in self.clusters.iter().enumerate() {
            let known = |value: f64| value.max(f64::NEG_INFINITY);
            peaks.extend(columns.iter().map(|(name, value)| (cluster, known(*value), &name[..])));
        }
        peaks.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut seen = HashSet::new();
        peaks.retain(|&(_, _, name)| seen.insert(name));
        peaks.sort_by_key(|&(cluster, ..)| cluster);
        peaks.into_iter().enumerate().map(|(rank, (_, _, name))| (name, rank)).collect()
    }
}
