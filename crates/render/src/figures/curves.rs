//! Curves.

use crate::Error;
use crate::error::check_count;
use crate::range::extent;

/// Curves on one pair of axes, with a legend if they have names.
///
/// ```
/// use cladix_render::{Axis, Figure, LinePlot, Series, Style};
///
/// let plot = LinePlot {
///     x: Axis::logarithmic("Items"),
///     y: Axis::logarithmic("Seconds"),
///     series: vec![Series { name: "ward".into(), points: vec![[1e3, 0.01], [1e5, 2.0]] }],
/// };
/// assert!(plot.scene(&Style::default())?.texts().any(|text| text.text == "10000"));
/// # Ok::<(), cladix_render::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LinePlot {
    /// The horizontal axis.
    pub x: Axis,
    /// The vertical axis.
    pub y: Axis,
    /// The curves.
    pub series: Vec<Series>,
}

/// An axis of a [`LinePlot`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Axis {
    /// What it measures.
    pub title: String,
    /// Whether equal ratios are equally long.
    pub logarithmic: bool,
}

impl Axis {
    /// An ordinary axis.
    pub fn linear(title: impl Into<String>) -> Self {
        Self { title: title.into(), logarithmic: false }
    }

    /// A logarithmic axis.
    pub fn logarithmic(title: impl Into<String>) -> Self {
        Self { title: title.into(), logarithmic: true }
    }

    pub(crate) fn shows(&self, value: f64) -> bool {
        value.is_finite() && (value > 0.0 || !self.logarithmic)
    }
}

/// One curve of a [`LinePlot`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Series {
    /// Its name in the legend.
    pub name: String,
    /// Its x and y, in order. A point that the axes cannot show leaves a gap.
    pub points: Vec<[f64; 2]>,
}

/// Indices of quality against the number of clusters, one panel to an index.
///
/// ```
/// use cladix_render::{Better, Figure, Index, ScoreCurves, Style};
///
/// let values = vec![0.41, 0.58, 0.37];
/// let index = Index { name: "Silhouette".into(), values, better: Better::Higher };
/// assert_eq!(index.best(), Some(1));
/// let figure = ScoreCurves { counts: vec![2, 3, 4], indices: vec![index], ..Default::default() };
/// assert!(figure.scene(&Style::default())?.texts().any(|text| text.text == "Silhouette"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ScoreCurves {
    /// The numbers of clusters.
    pub counts: Vec<usize>,
    /// The indices.
    pub indices: Vec<Index>,
    /// The number of clusters to mark in every panel.
    pub chosen: Option<usize>,
    /// The numbers of clusters that only split off outliers, and so are never ringed as the best.
    pub passed_over: Vec<usize>,
}

impl ScoreCurves {
    /// Finds whether there is no index, or one with too few or too many values.
    pub fn check(&self) -> Result<(), Error> {
        if self.indices.is_empty() {
            return Err(Error::NoIndices);
        }
        for index in &self.indices {
            check_count("scores", self.counts.len(), index.values.len())?;
        }
        Ok(())
    }
}

/// One panel of [`ScoreCurves`].
#[derive(Clone, Debug, PartialEq)]
pub struct Index {
    /// What it is called.
    pub name: String,
    /// Its value for each number of clusters, or NaN.
    pub values: Vec<f64>,
    /// Which way is good.
    pub better: Better,
}

/// Which values of an [`Index`] are good.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Better {
    /// High ones.
    Higher,
    /// Low ones.
    Lower,
}

cladix_core::named!(Better { "higher is better" => Self::Higher, "lower is better" => Self::Lower });

impl Index {
    /// The place of the best finite value, and the first on a tie. An index that is flat has none.
    pub fn best(&self) -> Option<usize> {
        self.best_of(|_| true)
    }

    /// Whether any value is finite.
    pub fn is_defined(&self) -> bool {
        self.values.iter().any(|value| value.is_finite())
    }

    /// Whether the finite values differ by no more than rounding.
    pub fn is_flat(&self) -> bool {
        let [least, greatest] = extent(self.values.iter().copied());
        greatest - least <= 1e-12 * least.abs().max(greatest.abs())
    }

    /// The same among the places that are `eligible`.
    pub(crate) fn best_of(&self, eligible: impl Fn(usize) -> bool) -> Option<usize> {
        let signed = |place: usize| match self.better {
            Better::Higher => -self.values[place],
            Better::Lower => self.values[place],
        };
        let places =
            (0..self.values.len()).filter(|&at| self.values[at].is_finite() && eligible(at));
        places.min_by(|&a, &b| signed(a).total_cmp(&signed(b))).filter(|_| !self.is_flat())
    }
}
