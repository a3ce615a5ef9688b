//! Cutting the tree, and the evidence for each number of clusters.

use std::ops::RangeInclusive;

use cladix_core::{Annotation, Distances, Partition};
use cladix_quality::{Indices, adjusted_rand, height_gap, indices};
use cladix_tree::{Clusters, Cut, Tree};

use crate::source::Source;
use crate::{Analysis, Error};

/// Below this mean silhouette there is no substantial structure (Kaufman and Rousseeuw 1990).
const WEAK: f64 = 0.25;
const MOST_CLUSTERS: usize = 20;

/// The evidence for one number of clusters.
#[derive(Clone, Debug, PartialEq)]
pub struct Score {
    /// The cut.
    pub clusters: Clusters,
    /// Its indices, of which a tree without its data has none. Of very many items they are a sample's.
    pub indices: Indices,
    /// How far the next merge lies above the last one kept.
    pub height_gap: Option<f64>,
}

impl Score {
    /// The mean silhouette.
    pub fn silhouette(&self) -> Option<f64> {
        self.indices.silhouette.as_ref().map(|silhouette| silhouette.mean)
    }

    /// The score with the best silhouette, and the first of equal ones.
    pub fn best(scores: &[Self]) -> Option<&Self> {
        let defined = scores.iter().rev().filter_map(|score| Some((score.silhouette()?, score)));
        defined.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, score)| score)
    }
}

impl Analysis {
    /// The numbers of clusters that are tried unless others are given: 2 to 20, and fewer than the items.
    pub fn usual_counts(&self) -> RangeInclusive<usize> {
        let items = self.labels().len();
        if items < 3 { 1..=items } else { 2..=MOST_CLUSTERS.min(items - 1) }
    }

    /// Cuts `tree`, and notes if ties decided the result.
    pub fn cut(&self, tree: &Tree, cut: Cut) -> Result<Clusters, Error> {
        let clusters = tree.cut(cut)?;
        if clusters.splits_ties {
            self.note(
                "the cut splits merges of equal height, so other clusters would be as right".into(),
            );
        }
        Ok(clusters)
    }

    /// The cut into one of these `counts` with the best silhouette. A tree without its data is cut at
    /// its largest gap instead.
    pub fn best_cut(&self, tree: &Tree, counts: RangeInclusive<usize>) -> Result<Clusters, Error> {
        if counts.start() == counts.end() && tree.items() > 2 {
            return self.cut(tree, Cut::Count(*counts.end()));
        }
        let scores = self.scores(tree, counts)?;
        let widest = scores
            .iter()
            .rev()
            .filter_map(|score| Some((score.height_gap?, score)))
            .max_by(|a, b| a.0.total_cmp(&b.0));
        let count = |score: &Score| score.clusters.partition.count();
        let (count, note) = match (
            Score::best(&scores).and_then(|best| Some((count(best), best.silhouette()?))),
            widest,
        ) {
            (Some((k, width)), _) if width < WEAK => (
                k,
                format!("no cut is well supported: the best silhouette is {width:.3}, at k = {k}"),
            ),
            (Some((k, width)), _) => (k, format!("k = {k} has the best silhouette, {width:.3}")),
            (None, _) if tree.items() < 3 => (1, "there are too few items to choose a cut".into()),
            (None, Some((_, score))) => (
                count(score),
                format!(
                    "k = {} has the largest gap in height; {}",
                    count(score),
                    if self.distances().is_ok() {
                        "no cut has a silhouette"
                    } else {
                        "a silhouette needs the data"
                    }
                ),
            ),
            (None, None) => {
                return Err(Error::Settings(
                    "this tree has no heights to choose a cut by; give -k N".into(),
                ));
            }
        };
        self.note(note);
        self.cut(tree, Cut::Count(count))
    }

    /// The evidence for each of `counts`, from one pass over the distances.
    pub fn scores(&self, tree: &Tree, counts: RangeInclusive<usize>) -> Result<Vec<Score>, Error> {
        if *counts.end() > tree.items() {
            tree.cut(Cut::Count(*counts.end()))?;
        }
        self.score_cuts(tree, &counts.map(Cut::Count).collect::<Vec<_>>())
    }

    /// The evidence for each of `cuts`, from one pass over the distances.
    pub fn score_cuts(&self, tree: &Tree, cuts: &[Cut]) -> Result<Vec<Score>, Error> {
        let Ok(all) = self.distances() else { return self.score_with(tree, cuts, None, None) };
        let rows = self.sample("the indices");
        let sampled = self.explained(
            rows.as_ref().map(|rows| Source::select(self.source(), all, rows)).transpose(),
        )?;
        self.score_with(
            tree,
            cuts,
            Some(sampled.as_ref().map_or(all, Source::distances)),
            rows.as_deref(),
        )
    }

    /// `distances` are those of the `sample`, if there is one.
    pub(crate) fn score_with(
        &self,
        tree: &Tree,
        cuts: &[Cut],
        distances: Option<&dyn Distances<f64>>,
        sample: Option<&[usize]>,
    ) -> Result<Vec<Score>, Error> {
        let (clusters, merges) = (tree.cuts(cuts)?, tree.merges().ok());
        let judged = |clusters: &Clusters| {
            sample
                .map_or_else(|| clusters.partition.clone(), |rows| clusters.partition.select(rows))
        };
        let indices = match distances {
            Some(distances) => self
                .explained(indices(distances, &clusters.iter().map(judged).collect::<Vec<_>>()))?,
            None => vec![Indices::default(); cuts.len()],
        };
        let score = |(clusters, indices): (Clusters, Indices)| {
            let height_gap =
                merges.as_ref().and_then(|merges| height_gap(merges, clusters.partition.count()));
            Score { clusters, indices, height_gap }
        };
        Ok(clusters.into_iter().zip(indices).map(score).collect())
    }

    /// The adjusted Rand index of `partition` and known groups, over the items that have one.
    pub fn agreement(&self, partition: &Partition, truth: &Annotation) -> Option<f64> {
        let (items, groups) = truth.groups();
        adjusted_rand(&partition.select(&items), &groups).ok().filter(|_| !items.is_empty())
    }
}
