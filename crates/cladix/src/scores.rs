//! The evidence for clusters.

use std::ops::Deref;
use std::sync::Arc;

use cladix_core::{Annotation, Distances, Merges, Partition};
use cladix_quality::{
    Indices, Nest, Standing, Verdict, Weights, height_gap, silhouette_widths,
    weighted_adjusted_rand,
};
use cladix_tree::{Basis, Clusters, Cut, Tree};

use crate::note::add_new;
use crate::scored::CutsByCount;
use crate::{Cause, Error, Estimate, Note, Prepared, ScoredClusters, extraction, model, sample};

/// Silhouettes that differ by no more than this are equal.
const FLAT: f64 = 1e-12;

/// A sample is drawn within at least so many branches. A few far items within a cluster are then a
/// branch of their own, and weigh what they should; and the sample does not depend on the range.
const FEWEST_STRATA: usize = 100;

/// The items that indices were taken on, if not all.
type Rows = Option<Arc<[usize]>>;

/// The evidence for one set of clusters.
#[derive(Clone, Debug, PartialEq)]
pub struct Score {
    /// The clusters.
    pub clusters: ScoredClusters,
    /// Their indices, of which a tree without its data has none. Of very many items they are
    /// estimated from a sample.
    pub indices: Indices,
    /// How far the next merge lies above the last one kept, if undoing the last merges gives these
    /// clusters.
    pub height_gap: Option<f64>,
    /// Their outliers, and whether they can be chosen among those that they were scored with.
    pub standing: Standing,
    /// The mean silhouette without each row's own copies: see [`Verdict::distinct_silhouette`].
    pub distinct_silhouette: Option<f64>,
    /// What the choice goes by: see [`Verdict::merit`].
    pub merit: Option<f64>,
    sample: Rows,
    weights: Option<Arc<[f64]>>,
}

impl Score {
    /// The mean silhouette.
    pub fn silhouette(&self) -> Option<f64> {
        self.indices.silhouette.as_ref().map(|silhouette| silhouette.mean)
    }

    /// The number of clusters.
    pub fn count(&self) -> usize {
        self.clusters.count()
    }

    /// Whether more than outliers make this cut.
    pub fn is_candidate(&self) -> bool {
        self.standing.is_candidate
    }

    /// The adjusted Rand index with known `groups`, over the items that have one.
    pub fn agreement(&self, groups: &Partition) -> Option<f64> {
        let weights = self.weights.as_deref().into();
        weighted_adjusted_rand(&self.clusters.get().partition, groups, weights).ok()
    }

    /// The one of `scores` with the best [merit](Score::merit), and the first of equal ones. There is
    /// none if only outliers make the cuts, or if all have the same silhouette. A lone score needs no
    /// more than a silhouette.
    pub fn best_of(scores: &[Self]) -> Option<&Self> {
        match scores {
            [only] => only.silhouette().map(|_| only),
            _ if Self::are_flat(scores) => None,
            _ => Self::highest(scores, |score| score.merit),
        }
    }

    /// Whether several `scores` have a silhouette, and all the same.
    pub(crate) fn are_flat(scores: &[Self]) -> bool {
        let widths: Vec<_> = scores.iter().filter_map(|score| score.distinct_silhouette).collect();
        widths.len() > 1 && widths.iter().all(|width| (width - widths[0]).abs() <= FLAT)
    }

    /// The first of `scores` with the highest value of an `index`.
    pub(crate) fn highest(scores: &[Self], index: impl Fn(&Self) -> Option<f64>) -> Option<&Self> {
        let defined = scores.iter().rev().filter_map(|score| Some((index(score)?, score)));
        defined.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, score)| score)
    }
}

/// The evidence for several sets of clusters. It reads as a slice of [`Score`].
#[derive(Clone, Debug, PartialEq)]
pub struct Scores {
    scores: Vec<Score>,
    /// What the data's owner should know about them.
    pub notes: Vec<Note>,
}

impl Scores {
    /// Scores each of `clusters`, whatever made them, in O(n²) time: one pass over the distances if
    /// they are nested. Where that would take more than seconds, a sample is taken within each
    /// cluster, and a note says so. Unassigned items are left out, the others count as their weights
    /// say, and `tree` gives only the gaps in height.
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
        prepared.labelled(Judge::of(prepared)?.clusters(tree, clusters))
    }

    /// [`Scores::of`] for `cuts` of the tree. Cuts by count take memory for the items once, however
    /// many they are.
    ///
    /// # Errors
    /// A cut is out of range, or a distance is undefined.
    pub fn of_cuts(prepared: &Prepared, tree: &Tree, cuts: &[Cut]) -> Result<Self, Error> {
        if !cuts.iter().any(|cut| cut.may_leave_out()) {
            let mut scores = prepared.labelled(Judge::of(prepared)?.cuts(tree, cuts))?;
            add_new(&mut scores.notes, extraction::notes_on_weights(prepared, cuts));
            return Ok(scores);
        }
        let mut clusters = Vec::new();
        let mut notes = Vec::new();
        for &cut in cuts {
            let cutting = prepared.labelled(extraction::cut(prepared, tree, cut))?;
            clusters.push(cutting.clusters);
            add_new(&mut notes, cutting.notes);
        }
        let scores = Self::of(prepared, tree, clusters)?;
        Ok(Self { notes: [notes, scores.notes].concat(), ..scores })
    }

    /// The best score: see [`Score::best_of`].
    pub fn best(&self) -> Option<&Score> {
        Score::best_of(self)
    }

    /// The silhouette width of each item under one of these scores: NaN if it has none, is
    /// unassigned, or was not in the sample. Scores of several million widths in all keep none.
    pub fn widths(&self, score: &Score) -> Vec<f64> {
        let mut widths = vec![f64::NAN; score.clusters.partition.items()];
        let known = score.indices.silhouette.iter().flat_map(|silhouette| &silhouette.items);
        for (at, &width) in known.enumerate() {
            widths[score.sample.as_ref().map_or(at, |rows| rows[at])] = width;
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

impl Prepared {
    /// The adjusted Rand index of `partition` and known groups, over the items that have both a cluster
    /// and a group, each counted as its weight says. `None` if there are none.
    pub fn agreement(&self, partition: &Partition, truth: &Annotation) -> Option<f64> {
        let groups = Partition::from_optional_keys(truth.texts());
        weighted_adjusted_rand(partition, &groups, self.copies()).ok()
    }

    /// As how many copies each item counts.
    pub(crate) fn copies(&self) -> Weights<'_> {
        self.row_weights().into()
    }
}

/// The silhouette width of every item, or NaN. Very many are each measured against a sample.
pub fn widths(
    prepared: &Prepared,
    partition: &Partition,
    notes: &mut Vec<Note>,
) -> Result<Vec<f64>, Error> {
    let Judge { items, distances, sample_seed, .. } = Judge::of(prepared)?;
    cladix_core::Error::check_count("items in the clusters", items, partition.items())?;
    let none = || Ok(vec![f64::NAN; items]);
    let Some(distances) = distances.filter(|_| partition.count() > 1) else { return none() };
    let rows = sample_seed.map(|seed| sample::within_clusters(partition, seed));
    if let Some((rows, seed)) = rows.as_ref().zip(sample_seed) {
        if sample::are_too_many(rows.len(), distances, 1) {
            add_new(notes, [Note::TooManyToScore(partition.count())]);
            return none();
        }
        add_new(notes, [Note::Sampled { what: Estimate::Indices, size: rows.len(), items, seed }]);
    }
    prepared.labelled(silhouette_widths(distances, partition, prepared.copies(), rows.as_deref()))
}

/// Notes the unassigned items, if there are any.
pub fn left_out(partition: &Partition) -> Option<Note> {
    let items = Some(partition.unassigned()).filter(|&items| items > 0)?;
    Some(Note::Model(model::Note::LeftOut(items)))
}

/// What clusters are scored by.
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub items: usize,
    /// A tree that was given has none.
    pub distances: Option<&'a dyn Distances<f64>>,
    pub weights: Option<&'a [f64]>,
    /// The seed of a sample, if one is needed.
    pub sample_seed: Option<u64>,
}

impl<'a> Judge<'a> {
    fn of(prepared: &'a Prepared) -> Result<Self, Error> {
        let distances =
            (!prepared.data().is_clustered()).then(|| prepared.distances()).transpose()?;
        let needs_sample = distances.is_some_and(|distances| sample::is_needed(distances, 1));
        let sample_seed = needs_sample.then_some(prepared.settings().seed);
        Ok(Self {
            items: prepared.items(),
            distances,
            weights: prepared.row_weights(),
            sample_seed,
        })
    }

    pub fn cuts(self, tree: &Tree, cuts: &[Cut]) -> Result<Scores, Cause> {
        let count = |cut: &Cut| if let Cut::Count(count) = *cut { Some(count) } else { None };
        let Some(counts) = cuts.iter().map(count).collect::<Option<Vec<_>>>() else {
            let basis =
                Basis { weights: self.weights, distances: self.distances, ..Basis::default() };
            let cutter = tree.cutter();
            let clusters = cuts.iter().map(|&cut| cutter.cut_with(cut, &basis));
            return self.clusters(tree, clusters.collect::<Result<_, _>>()?);
        };
        cladix_core::Error::check_count("items in the clusters", self.items, tree.items())?;
        let cutter = tree.cutter();
        let strata = self.strata(&counts);
        let nest =
            Nest::of_merges(cutter.merges(), counts.iter().copied().chain(strata).collect())?;
        let cuts = Arc::new(CutsByCount { cutter, nest: nest.weighted(self.weights.into())? });
        let has_heights = tree.height(tree.root()).is_some();
        let with_gap = |&count: &usize| {
            let gap = height_gap(cuts.cutter.merges(), count).filter(|_| has_heights);
            (ScoredClusters::by_count(count, &cuts), gap)
        };
        self.scores(std::slice::from_ref(&cuts.nest), counts.iter().map(with_gap))
    }

    /// A finer cut than any of `counts`, if a sample is to be drawn within its clusters.
    fn strata(self, counts: &[usize]) -> Option<usize> {
        let most = *counts.iter().max()?;
        (self.sample_seed.is_some() && (2..FEWEST_STRATA).contains(&most)).then_some(FEWEST_STRATA)
    }

    fn clusters(self, tree: &Tree, clusters: Vec<Clusters>) -> Result<Scores, Cause> {
        let partitions: Vec<_> = clusters.iter().map(|clusters| &clusters.partition).collect();
        for partition in &partitions {
            cladix_core::Error::check_count(
                "items in the clusters",
                self.items,
                partition.items(),
            )?;
        }
        let nests = Nest::of_partitions(self.items, &partitions)?.into_iter();
        let nests =
            nests.map(|nest| nest.weighted(self.weights.into())).collect::<Result<Vec<_>, _>>()?;
        let merges = tree.merges().ok();
        let with_gap = |clusters: Clusters| {
            let gap = merges.as_ref().and_then(|merges| gap_above(&clusters, merges));
            (clusters.into(), gap)
        };
        self.scores(&nests, clusters.into_iter().map(with_gap))
    }

    /// `with_gaps` has the clusters of each partition of the `nests` in turn, and their gap in height.
    /// Partitions beyond those get no score.
    fn scores(
        self,
        nests: &[Nest],
        mut with_gaps: impl Iterator<Item = (ScoredClusters, Option<f64>)>,
    ) -> Result<Scores, Cause> {
        let mut scores = Vec::new();
        let mut notes = Vec::new();
        let weights = self.weights.map(Arc::from);
        for nest in nests {
            add_new(&mut notes, left_out(nest.parts()));
            let (verdicts, sample) = self.verdicts(nest, &mut notes)?;
            for (verdict, standing) in verdicts.into_iter().zip(nest.standings()) {
                let Verdict { indices, distinct_silhouette, merit } = verdict;
                let Some((clusters, height_gap)) = with_gaps.next() else { break };
                let sample = sample.clone();
                let weights = weights.clone();
                scores.push(Score {
                    clusters,
                    indices,
                    height_gap,
                    standing,
                    distinct_silhouette,
                    merit,
                    sample,
                    weights,
                });
            }
        }
        Ok(Scores { scores, notes })
    }

    /// With the sample that they were taken on, if any.
    fn verdicts(self, nest: &Nest, notes: &mut Vec<Note>) -> Result<(Vec<Verdict>, Rows), Cause> {
        let parts = nest.parts();
        let none = (vec![Verdict::default(); nest.counts().len()], None);
        let Some(distances) = self.distances.filter(|_| parts.count() > 1) else { return Ok(none) };
        let Some(seed) = self.sample_seed else { return Ok((nest.judge(distances, None)?, None)) };
        let rows = sample::within_clusters(parts, seed);
        if sample::are_too_many(rows.len(), distances, 1) {
            add_new(notes, [Note::TooManyToScore(parts.count())]);
            return Ok(none);
        }
        let what = Estimate::Indices;
        add_new(notes, [Note::Sampled { what, size: rows.len(), items: self.items, seed }]);
        Ok((nest.judge(distances, Some(&rows))?, Some(rows.into())))
    }
}

/// The gap at the cut into as many clusters belongs to `clusters` only if they are that cut's.
fn gap_above(clusters: &Clusters, merges: &Merges) -> Option<f64> {
    let count = clusters.partition.count();
    let is_straight = clusters.height.is_some()
        || Cut::Count(count).of(merges).ok()?.partition == clusters.partition;
    height_gap(merges, count).filter(|_| is_straight)
}
