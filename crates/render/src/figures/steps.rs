//! A clustering merge by merge, for teaching.

use cladix_core::ndarray::ArrayView2;

use crate::Error;
use crate::error::check_count;

/// The most items whose matrices can be read on one sheet.
const MOST_ITEMS: usize = 30;

/// The distance matrix before each merge, with the pair that merges marked, for 2 to 30 items.
///
/// ```
/// use cladix_core::{ndarray::array, numbered};
/// use cladix_render::{Figure, MergeStage, Steps, Style};
///
/// let distances = array![[0.0, 4.0], [4.0, 0.0]];
/// let clusters = [vec![0], vec![1]];
/// let stage = MergeStage { clusters: &clusters, distances: distances.view(), next: Some((0, 1)) };
/// let scene = Steps { labels: &numbered(2), stages: vec![stage] }.scene(&Style::default())?;
/// assert!(scene.texts().any(|text| text.text == "Step 1: merge at 4"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Steps<'a> {
    /// The label of each item.
    pub labels: &'a [String],
    /// The clusters before the first merge and after each.
    pub stages: Vec<MergeStage<'a>>,
}

/// The clusters at one moment.
#[derive(Clone, Copy, Debug)]
pub struct MergeStage<'a> {
    /// The items of each cluster.
    pub clusters: &'a [Vec<usize>],
    /// The square matrix of their distances.
    pub distances: ArrayView2<'a, f64>,
    /// The places of the two clusters that merge next, unless there is only one.
    pub next: Option<(usize, usize)>,
}

impl Steps<'_> {
    pub(crate) fn check(&self) -> Result<(), Error> {
        let items = self.labels.len();
        if !(2..=MOST_ITEMS).contains(&items) {
            return Err(Error::StepItems { items, most: MOST_ITEMS });
        }
        let has_labels =
            |cluster: &Vec<usize>| cluster.iter().max().is_some_and(|&last| last < items);
        for (stage, MergeStage { clusters, distances, next }) in self.stages.iter().enumerate() {
            check_count("rows of distances", clusters.len(), distances.nrows())?;
            check_count("columns of distances", clusters.len(), distances.ncols())?;
            let can_merge = next.is_none_or(|(a, b)| a != b && a.max(b) < clusters.len());
            if !can_merge || !clusters.iter().all(has_labels) {
                return Err(Error::BadStage { stage });
            }
        }
        Ok(())
    }
}
