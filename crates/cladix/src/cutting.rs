//! The fourth step: clusters from the tree.

use std::ops::RangeInclusive;

use cladix_tree::{Clusters, Cut, Tree};

use crate::{Cause, Error, Note, Prepared, Scores};

/// The most clusters that are tried unless a range is given.
const MOST_CLUSTERS: usize = 20;
/// The levels of merges that an inconsistency is taken over, as in SciPy.
const USUAL_DEPTH: usize = 2;

/// Which clusters are wanted of a tree.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum CutRequest {
    /// The best of 2 to 20 clusters, and of fewer than there are items.
    #[default]
    Best,
    /// The cut into one of these numbers of clusters that has the best silhouette. A tree without its
    /// data is cut at its largest gap in height instead.
    BestAmong(RangeInclusive<usize>),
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

    /// The cuts to choose among, for a tree of so many `items`.
    pub fn candidates(&self, items: usize) -> Vec<Cut> {
        match self {
            Self::Best => usual_counts(items).map(Cut::Count).collect(),
            // One count too many is enough to be refused.
            Self::BestAmong(counts) => counts.clone().take(items + 1).map(Cut::Count).collect(),
            Self::Exactly(cut) => vec![*cut],
        }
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
    /// The evidence that they were chosen by, if there was a choice.
    pub scores: Option<Scores>,
    /// Why they were chosen, and whether ties decided them.
    pub notes: Vec<Note>,
}

impl Cutting {
    /// Cuts `tree`, whose items are those of `prepared`. A given cut takes linear time, and a choice
    /// costs what [`Scores::of`] does.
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
        if let CutRequest::BestAmong(counts) = request
            && *counts.end() > tree.items()
        {
            let error = cladix_tree::Error::BadCount { count: *counts.end(), items: tree.items() };
            return Err(error.into());
        }
        let mut cutting = match request.candidates(tree.items())[..] {
            [only] if tree.items() > 2 || matches!(request, CutRequest::Exactly(_)) => {
                Self { clusters: tree.cut(only)?, scores: None, notes: Vec::new() }
            }
            ref candidates => Self::best(prepared, tree, candidates)?,
        };
        if cutting.clusters.splits_ties {
            cutting.notes.push(Note::SplitsTies);
        }
        Ok(cutting)
    }

    fn best(prepared: &Prepared, tree: &Tree, candidates: &[Cut]) -> Result<Self, Error> {
        let scores = Scores::of(prepared, tree, tree.cuts(candidates)?)?;
        let by_silhouette = scores.best().and_then(|best| Some((best, best.silhouette()?)));
        let (clusters, reason) = if let Some((best, width)) = by_silhouette {
            (best.clusters.clone(), Note::BestSilhouette { count: best.count(), width })
        } else if tree.items() < 3 {
            (tree.cut(Cut::Count(1))?, Note::TooFewToCut)
        } else {
            let widest = scores.highest(|score| score.height_gap).ok_or(Cause::NothingToCutBy)?;
            let has_data = !prepared.data().is_clustered();
            (widest.clusters.clone(), Note::LargestGap { count: widest.count(), has_data })
        };
        let notes = scores.notes.iter().cloned().chain([reason]).collect();
        Ok(Self { clusters, scores: Some(scores), notes })
    }
}
