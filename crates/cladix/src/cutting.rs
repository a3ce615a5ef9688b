//! The fourth step: clusters from the tree.

use std::ops::RangeInclusive;

use cladix_linkage::Method;
use cladix_quality::Nest;
use cladix_tree::{Clusters, CondensedTree, Cut, Tree};

use crate::{Cause, Error, Note, Prepared, Score, Scores, extraction};

/// The most clusters that are tried unless a range is given.
const MOST_CLUSTERS: usize = 20;
/// The most points on curves that are stretched to hold a chosen count.
const MOST_AROUND: usize = 200;
/// How far a first real split is looked for, when the range has none.
const MOST_TO_SUGGEST: usize = 10_000;
/// The levels of merges that an inconsistency is taken over, as in SciPy.
const USUAL_DEPTH: usize = 2;

/// Which clusters are wanted of a tree.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum CutRequest {
    /// The best of 2 to 20 clusters, and of fewer than there are items.
    #[default]
    Best,
    /// The cut into one of these numbers of clusters that has the best silhouette, outliers aside:
    /// see [`Score::best_of`]. A tree without its data is cut at its largest gap in height instead. If
    /// only outliers make the cuts, or all score alike, the items stay in one cluster.
    BestAmong(RangeInclusive<usize>),
    /// [`CutRequest::BestAmong`] for a list of numbers, each of which a caller may also take in turn.
    Counts(Vec<usize>),
    /// This cut.
    Exactly(Cut),
}

impl From<Cut> for CutRequest {
    fn from(cut: Cut) -> Self {
        Self::Exactly(cut)
    }
}

impl CutRequest {
    /// The cut where a merge's inconsistency passes `threshold`, at SciPy's usual depth.
    pub fn inconsistency(threshold: f64) -> Self {
        Cut::Inconsistency { threshold, depth: USUAL_DEPTH }.into()
    }

    /// The request for a result that can do without clusters: the best cut, if `tree` has heights.
    pub fn usual_for(tree: &Tree) -> Option<Self> {
        tree.height(tree.root()).map(|_| Self::Best)
    }

    /// Refuses what no tree of so many `items` allows, before one is built.
    ///
    /// # Errors
    /// A count or another parameter is out of range.
    pub fn check(&self, items: usize) -> Result<(), Error> {
        let cuts = match self {
            Self::Best => Vec::new(),
            Self::BestAmong(counts) => [*counts.end(), *counts.start()].map(Cut::Count).into(),
            Self::Counts(counts) if counts.is_empty() => vec![Cut::Count(0)],
            _ => self.candidates(items),
        };
        Ok(cuts.into_iter().try_for_each(|cut| cut.check(items))?)
    }

    /// The fewest items in a cluster, if the cut leaves the rest unassigned.
    pub fn least_size(&self) -> Option<usize> {
        if let Self::Exactly(cut) = self { cut.least_size() } else { None }
    }

    /// The cuts to choose among, for a tree of so many `items`.
    pub fn candidates(&self, items: usize) -> Vec<Cut> {
        match self {
            Self::Best => usual_counts(items).map(Cut::Count).collect(),
            // One count too many is enough to be refused.
            Self::BestAmong(counts) => counts.clone().take(items + 1).map(Cut::Count).collect(),
            Self::Counts(counts) => counts.iter().copied().map(Cut::Count).collect(),
            Self::Exactly(cut) => vec![*cut],
        }
    }

    /// The cuts for curves that hold the one into `count` clusters of so many `items`: the usual
    /// ones, or more and a quarter beyond it.
    ///
    /// ```
    /// use cladix::{Cut, CutRequest};
    ///
    /// assert_eq!(CutRequest::cuts_around(5, 100), CutRequest::Best.candidates(100));
    /// assert_eq!(CutRequest::cuts_around(40, 100).last(), Some(&Cut::Count(50)));
    /// ```
    pub fn cuts_around(count: usize, items: usize) -> Vec<Cut> {
        if count <= *usual_counts(items).end() {
            return Self::Best.candidates(items);
        }
        let last = (count + count / 4).min(items - 1).max(count);
        let step = last.div_ceil(MOST_AROUND);
        let is_kept = |&other: &usize| other <= MOST_CLUSTERS || other.abs_diff(count) % step == 0;
        (2..=last).filter(is_kept).map(Cut::Count).collect()
    }
}

/// The numbers of clusters that [`CutRequest::Best`] tries.
pub fn usual_counts(items: usize) -> RangeInclusive<usize> {
    if items < 3 { 1..=items } else { 2..=MOST_CLUSTERS.min(items - 1) }
}

/// The clusters that were asked of a tree.
#[derive(Clone, Debug, PartialEq)]
pub struct Cutting {
    /// The clusters.
    pub clusters: Clusters,
    /// What a stable cut chose them from.
    pub condensed: Option<CondensedTree>,
    /// The evidence that they were chosen by, if there was a choice.
    pub scores: Option<Scores>,
    /// Why they were chosen, and whether ties decided them.
    pub notes: Vec<Note>,
}

impl Cutting {
    /// Cuts `tree`, whose items are those of `prepared`. A given cut takes linear time, but for the
    /// dynamic one, and a choice costs what [`Scores::of`] does.
    ///
    /// # Errors
    /// The request is out of range, or needs heights or data that the tree lacks.
    ///
    /// ```
    /// use cladix::{Clustering, CutRequest, Cutting, Prepared, Settings, Table, ndarray::array};
    ///
    /// let table = Table::new(array![[0.0], [1.0], [50.0], [51.0], [90.0], [92.0]], None, None)?;
    /// let prepared = Prepared::new(table.into(), Settings::default())?;
    /// let tree = Clustering::of(&prepared)?.tree;
    /// let cutting = Cutting::of(&prepared, &tree, &CutRequest::Best)?;
    /// assert_eq!(cutting.clusters.partition.clusters(), [0, 0, 1, 1, 2, 2]);
    /// assert!(cutting.notes[0].to_string().starts_with("k = 3 has the best silhouette"));
    /// # Ok::<(), cladix::Error>(())
    /// ```
    pub fn of(prepared: &Prepared, tree: &Tree, request: &CutRequest) -> Result<Self, Error> {
        request.check(tree.items())?;
        let mut cutting = match request.candidates(tree.items())[..] {
            [only] if tree.items() > 2 || matches!(request, CutRequest::Exactly(_)) => {
                prepared.labelled(extraction::cut(prepared, tree, only))?
            }
            ref candidates => Self::best(prepared, tree, candidates)?,
        };
        if cutting.clusters.splits_ties {
            cutting.notes.push(Note::SplitsTies);
        }
        if request.least_size().is_none() && extraction::hdbscan(prepared).is_some() {
            cutting.notes.push(Note::Extraction(extraction::Note::HdbscanCutPlainly));
        }
        if matches!(request, CutRequest::Exactly(Cut::MinSize(_)))
            && prepared.row_weights().is_none()
            && cutting.clusters.partition.count() == 1
            && let Some(side) = smaller_side_of_root(tree)
        {
            cutting.notes.push(Note::NothingSplits { side, method: evener_method(prepared) });
        }
        Ok(cutting)
    }

    /// How firmly each item belongs to its cluster, if the cut is the stable one: see
    /// [`CondensedTree::strengths`].
    pub fn strengths(&self) -> Option<&[f64]> {
        self.condensed.as_ref().map(|condensed| &condensed.strengths[..])
    }

    fn best(prepared: &Prepared, tree: &Tree, candidates: &[Cut]) -> Result<Self, Error> {
        let scores = Scores::of_cuts(prepared, tree, candidates)?;
        let (chosen, reasons) = Self::choice(prepared, tree, &scores)?;
        let clusters = match chosen {
            Some(score) => score.clusters.get().into_owned(),
            None => tree.cut(Cut::Count(1))?,
        };
        let notes = scores.notes.iter().cloned().chain(reasons).collect();
        Ok(Self { clusters, condensed: None, scores: Some(scores), notes })
    }

    /// The one of the `scores` of `tree` that [`CutRequest::BestAmong`] takes, if any, and why.
    ///
    /// # Errors
    /// The tree has neither data nor heights.
    pub fn choice<'a>(
        prepared: &Prepared,
        tree: &Tree,
        scores: &'a [Score],
    ) -> Result<(Option<&'a Score>, Vec<Note>), Error> {
        if let Some(best) = Score::best_of(scores).filter(|best| best.merit.is_some()) {
            return Ok((Some(best), reasons_for(best, scores)));
        }
        if tree.items() < 3 {
            return Ok((None, vec![Note::TooFewToCut]));
        }
        if scores.iter().all(|score| score.height_gap.is_none()) {
            return Err(Cause::NothingToCutBy.into());
        }
        let real_gap =
            |score: &Score| score.height_gap.filter(|_| score.standing.real_clusters > 1);
        Ok(match Score::highest(scores, real_gap) {
            _ if Score::are_flat(scores) => (None, vec![Note::AllAlike]),
            Some(widest) => {
                let has_data = !prepared.data().is_clustered();
                (Some(widest), vec![Note::LargestGap { count: widest.count(), has_data }])
            }
            None => (None, vec![only_outliers(prepared, tree, scores)?]),
        })
    }
}

fn reasons_for(best: &Score, scores: &[Score]) -> Vec<Note> {
    let mut notes = Vec::new();
    notes.extend(best.merit.map(|width| Note::BestSilhouette { count: best.count(), width }));
    if let Some(width) = best.silhouette().filter(|&width| Some(width) > best.distinct_silhouette) {
        notes.push(Note::Extraction(extraction::Note::OwnCopiesAside(width)));
    }
    if best.standing.outliers > 0 {
        let clusters = best.count() - best.standing.real_clusters;
        notes.push(Note::Outliers { clusters, items: best.standing.outliers });
    }
    if let Some(highest) = Score::highest(scores, |score| score.distinct_silhouette)
        && let Some(width) = highest.distinct_silhouette.filter(|_| !highest.is_candidate())
    {
        notes.push(Note::PassedOver { count: highest.count(), width });
    }
    notes
}

fn only_outliers(prepared: &Prepared, tree: &Tree, scores: &[Score]) -> Result<Note, Error> {
    let first = scores.iter().map(Score::count).min().unwrap_or(1);
    let last = scores.iter().map(Score::count).max().unwrap_or(1);
    let beyond = (last + 1..=tree.items().min(MOST_TO_SUGGEST)).collect();
    let nest = Nest::of_merges(tree.cutter().merges(), beyond)?;
    let mut standings = nest.counts().iter().zip(nest.standings());
    let real = standings.find(|(_, standing)| standing.is_candidate && standing.outliers > 0);
    let first_real = real.map(|(&count, _)| count);
    Ok(Note::OnlyOutliers { counts: first..=last, first_real, method: evener_method(prepared) })
}

/// The items that the last merge adds.
fn smaller_side_of_root(tree: &Tree) -> Option<usize> {
    let halves = tree.cut(Cut::Count(2)).ok()?.partition;
    halves.sizes().iter().copied().min()
}

/// The method that least splits off outliers, if the tree was built here by another.
fn evener_method(prepared: &Prepared) -> Option<Method> {
    let method = prepared.settings().method?;
    (!matches!(method, Method::Ward | Method::WardD)).then_some(Method::Ward)
}
