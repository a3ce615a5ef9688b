//! The colours and marks of curves.

use std::collections::HashSet;

use super::legend::{Legend, Marker, Swatch};
use crate::{Axis, Colour, Error, Index, LinePlot, Point, ScoreCurves, Style};

/// Points that are joined by a line.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve<'a> {
    /// What it shows.
    pub name: &'a str,
    /// Its x and y, in order.
    pub points: Vec<Point>,
    /// Its colour.
    pub colour: Colour,
    /// The shape of its points.
    pub marker: Marker,
}

/// What a [`LinePlot`] shows.
#[derive(Clone, Debug, PartialEq)]
pub struct LineGeometry<'a> {
    /// The horizontal and the vertical axis.
    pub axes: [Axis; 2],
    /// The curves.
    pub curves: Vec<Curve<'a>>,
    /// Their names, if they have any.
    pub legend: Option<Legend>,
}

impl LinePlot {
    /// Gives each series its colour and marker.
    pub fn geometry(&self, style: &Style) -> LineGeometry<'_> {
        let colours = style.palettes.clusters.colours(self.series.len());
        let mut curves = Vec::new();
        for (index, series) in self.series.iter().enumerate() {
            curves.push(Curve {
                name: &series.name,
                points: series.points.clone(),
                colour: colours[index],
                marker: Marker::of(index),
            });
        }
        let swatch = |curve: &Curve| Swatch {
            label: curve.name.into(),
            colour: curve.colour,
            marker: Some(curve.marker),
        };
        let has_names = curves.iter().any(|curve| !curve.name.is_empty());
        let legend = has_names.then(|| Legend::of("", curves.iter().map(swatch)));
        LineGeometry { axes: [self.x.clone(), self.y.clone()], curves, legend }
    }
}

/// What [`ScoreCurves`] show.
#[derive(Clone, Debug, PartialEq)]
pub struct ScoreGeometry<'a> {
    /// The horizontal and the vertical axis of every panel.
    pub axes: [Axis; 2],
    /// A panel for each index.
    pub panels: Vec<ScorePanel<'a>>,
    /// The number of clusters that a dashed line marks.
    pub chosen: Option<usize>,
    /// How to read the marks.
    pub caption: String,
}

/// One index against the number of clusters.
#[derive(Clone, Debug, PartialEq)]
pub struct ScorePanel<'a> {
    /// Its values, under its name.
    pub curve: Curve<'a>,
    /// Which way is good, in words.
    pub hint: String,
    /// The point that gets a ring.
    pub best: Option<Point>,
}

impl ScoreCurves {
    /// Makes a curve of each index, and finds its best point.
    ///
    /// # Errors
    /// There is no index, or one has too few or too many values.
    pub fn geometry(&self, style: &Style) -> Result<ScoreGeometry<'_>, Error> {
        self.check()?;
        let panel = |index| self.panel(index, style.palettes.first());
        let panels: Vec<_> = self.indices.iter().map(panel).collect();
        Ok(ScoreGeometry {
            axes: [Axis::linear("Clusters (k)"), Axis::default()],
            caption: self.caption(panels.iter().any(|panel| panel.best.is_some())),
            panels,
            chosen: self.chosen,
        })
    }

    fn panel<'a>(&self, index: &'a Index, colour: Colour) -> ScorePanel<'a> {
        let pairs = self.counts.iter().zip(&index.values);
        let points: Vec<_> = pairs.map(|(&count, &value)| [count as f64, value]).collect();
        let passed_over: HashSet<_> = self.passed_over.iter().collect();
        let best = index.best_of(|place| !passed_over.contains(&self.counts[place]));
        let is_same = index.is_flat() && index.values.iter().filter(|x| x.is_finite()).count() > 1;
        ScorePanel {
            best: best.map(|best| points[best]),
            curve: Curve { name: &index.name, points, colour, marker: Marker::of(0) },
            hint: if is_same { "the same throughout".into() } else { index.better.to_string() },
        }
    }

    fn caption(&self, has_rings: bool) -> String {
        let rings = match (has_rings, self.passed_over.is_empty()) {
            (true, true) => "A ring marks the best value of each index.",
            (true, false) => {
                "A ring marks the best value of each index, among the cuts that split off more than outliers."
            }
            (false, true) => "No index favours a cut.",
            (false, false) => "No index favours a cut that splits off more than outliers.",
        };
        match self.chosen {
            Some(count) => format!("{rings} The dashed line is at k = {count}."),
            None => rings.into(),
        }
    }
}
