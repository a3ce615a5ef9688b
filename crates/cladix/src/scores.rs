//! The evidence for clusters.

use std::ops::Deref;

use cladix_core::{Distances, Merges};
use cladix_quality::{Indices, height_gap, indices};
use cladix_tree::{Clusters, Cut, Tree};

use crate::sample::Sample;
use crate::{Cause, Error, Estimate, Note, Prepared};

/// The evidence for one set of clusters.
#[derive(Clone, Debug, PartialEq)]
pub struct Score {
    /// The clusters.
    pub clusters: Clusters,
    /// Their indices, of which a tree without its data has none. Of very many items they are a
    /// sample's.
    pub indices: Indices,
    /// How far the next merge lies above the last one kept, if undoing the last merges gives these
    /// clusters.
    pub height_gap: Option<f64>,
}

impl Score {
    /// The mean silhouette.
    pub fn silhouette(&self) -> Option<f64> {
        self.indices.silhouette.as_ref().map(|silhouette| silhouette.mean)
    }

    /// The number of clusters.
    pub fn count(&self) -> usize {
        self.clusters.partition.count()
    }
}

/// The evidence for several sets of clusters. It reads as a slice of [`Score`].
#[derive(Clone, Debug, PartialEq)]
pub struct Scores {
    scores: Vec<Score>,
    /// The items that the indices were taken on, if not all.
    sample: Option<Vec<usize>>,
    /// What the data's owner should know about them.
    pub notes: Vec<Note>,
}

impl Scores {
    /// Scores each of `clusters`, whatever made them, in one pass over the distances: O(n²) time and
    /// linear memory. Above 25,000 items a sample is taken, and a note says so. Unassigned items are
    /// left out, and `tree` gives only the gaps in height.
    ///
    /// # Errors
    /// The clusters are of another number of items, or a distance is undefined.
    ///
    /// ```
    /// use cladix::{Analysis, Cut, Scores, Settings, Table, ndarray::array};
    ///
    /// let table = Table::new(array![[0.0], [1.0], [9.0], [10.0], [30.0]], None, None)?;
    /// let analysis = Analysis::new(table.into(), Settings::default())?;
    /// let tree = &analysis.clustering()?.tree;
    /// let scores = Scores::of(&analysis, tree, tree.cuts(&[Cut::Count(4), Cut::MaxSize(2)])?)?;
    /// assert_eq!(scores.best().unwrap().clusters.partition.sizes(), [2, 2, 1]);
    /// assert_eq!(scores[1].indices.dunn, Some(8.0));
    /// # Ok::<(), cladix::Error>(())
    /// ```
    pub fn of(prepared: &Prepared, tree: &Tree, clusters: Vec<Clusters>) -> Result<Self, Error> {
        for clusters in &clusters {
            let found = clusters.partition.items();
            cladix_core::Error::check_count("items in the clusters", prepared.items(), found)?;
        }
        if prepared.data().is_clustered() {
            let indices = vec![Indices::default(); clusters.len()];
            return Ok(Self::with_gaps(tree, clusters, indices));
        }
        let measured = prepared.labelled(prepared.measured())?;
        let Some(Sample { rows, note }) = Sample::if_needed(prepared, Estimate::Indices) else {
            return prepared.labelled(Self::judged(tree, clusters, measured.distances, None));
        };
        let sampled = prepared.labelled(measured.select(&rows))?;
        let scores = Self::judged(tree, clusters, sampled.distances(), Some(&rows));
        Ok(Self { notes: vec![note], ..prepared.labelled(scores)? })
    }

    /// `distances` are those of the `sample`, if there is one.
    pub(crate) fn judged(
        tree: &Tree,
        clusters: Vec<Clusters>,
        distances: &dyn Distances<f64>,
        sample: Option<&[usize]>,
    ) -> Result<Self, Cause> {
        let judged = |clusters: &Clusters| match sample {
            Some(rows) => clusters.partition.select(rows),
            None => clusters.partition.clone(),
        };
        let partitions: Vec<_> = clusters.iter().map(judged).collect();
        let indices = indices(distances, &partitions)?;
        Ok(Self { sample: sample.map(Vec::from), ..Self::with_gaps(tree, clusters, indices) })
    }

    fn with_gaps(tree: &Tree, clusters: Vec<Clusters>, indices: Vec<Indices>) -> Self {
        let merges = tree.merges().ok();
        let score = |(clusters, indices): (Clusters, Indices)| {
            let height_gap = merges.as_ref().and_then(|merges| gap_above(&clusters, merges));
            Score { clusters, indices, height_gap }
        };
        let scores = clusters.into_iter().zip(indices).map(score).collect();
        Self { scores, sample: None, notes: Vec::new() }
    }

    /// The score with the best silhouette, and the first of equal ones.
    pub fn best(&self) -> Option<&Score> {
        self.highest(Score::silhouette)
    }

    /// The first score with the highest value of an `index`.
    pub(crate) fn highest(&self, index: impl Fn(&Score) -> Option<f64>) -> Option<&Score> {
        let defined = self.iter().rev().filter_map(|score| Some((index(score)?, score)));
        defined.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, score)| score)
    }

    /// The silhouette width of each item under one of these scores: NaN if it has none, is
    /// unassigned, or was not in the sample.
    pub fn widths(&self, score: &Score) -> Vec<f64> {
        let mut widths = vec![f64::NAN; score.clusters.partition.items()];
        let known = score.indices.silhouette.iter().flat_map(|silhouette| &silhouette.items);
        for (at, &width) in known.enumerate() {
            widths[self.sample.as_ref().map_or(at, |rows| rows[at])] = width;
        }
        widths
    }
}

impl Deref for Scores {
    type Target = [Score];

    fn deref(&self) -> &[Score] {
        &self.scores
    }
}

/// The gap at the cut into as many clusters belongs to `clusters` only if they are that cut's.
fn gap_above(clusters: &Clusters, merges: &Merges) -> Option<f64> {
    let count = clusters.partition.count();
    let is_straight = clusters.height.is_some()
        || Cut::Count(count).of(merges).ok()?.partition == clusters.partition;
    height_gap(merges, count).filter(|_| is_straight)
}
