use cladix_core::memory::{Buffer, Bytes};
use cladix_core::{Condensed, pair_count};
use cladix_linkage::{Method, Points, Workspace};
use cladix_tree::{Cut, Tree, correlation};

use crate::engine::Job;
use crate::source::Source;
use crate::{Analysis, Dissimilarity, Error, Score};

/// Distances of fewer cycles than this are computed about as fast as they are read back.
const WORTH_STORING: usize = 4;

/// How one metric and method did.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    /// The metric, unless the distances were given.
    pub metric: Option<Dissimilarity>,
    /// The method.
    pub method: Method,
    /// How faithful the tree is to the distances.
    pub cophenetic: Option<f64>,
    /// Its best cut.
    pub score: Score,
}

impl Analysis {
    /// Builds a tree for each metric and method, and judges it by the best of `cuts`, which must not
    /// be empty. No metrics means the analysis's own, and no methods SciPy's seven.
    ///
    /// The methods are ranked by cophenetic correlation within each metric. The metrics keep their
    /// order, because scores on different distances are not comparable.
    pub fn compare(
        &self,
        metrics: &[Dissimilarity],
        methods: &[Method],
        cuts: &[Cut],
    ) -> Result<Vec<Comparison>, Error> {
        let usual: Vec<_> = Method::NAMES
            .iter()
            .map(|&(_, method)| method)
            .filter(|&method| method != Method::WardD)
            .collect();
        let methods = if methods.is_empty() { &usual } else { methods };
        let metrics: Vec<_> = if metrics.is_empty() {
            vec![self.settings().metric]
        } else {
            metrics.iter().copied().map(Some).collect()
        };
        let (sample, mut workspace) =
            (self.sample("the correlations and silhouettes"), Workspace::default());
        let mut comparisons = Vec::new();
        for metric in metrics {
            let own = metric
                .filter(|_| metric != self.settings().metric)
                .map(|metric| self.source_for(metric))
                .transpose()?;
            let source = own.as_ref().or(self.source());
            let computed =
                source.map_or_else(|| self.distances(), |source| Ok(source.distances()))?;
            let size = Bytes::of::<f64>(pair_count(computed.items()));
            let too_large = source.is_some() && size > self.settings().max_memory;
            // A method that needs a matrix makes one of its own beside the one that is kept.
            let fits = source.is_some()
                && computed.cost() > WORTH_STORING
                && Bytes(2 * size.0) <= self.settings().max_memory;
            let rows = self.whole_rows(metric);
            let stored = self.explained(
                fits.then(|| Condensed::of_with(computed, Buffer::default(), self.progress()))
                    .transpose(),
            )?;
            let all = stored.as_ref().map_or(computed, |stored| stored);
            let sampled = self.explained(
                sample.as_ref().map(|rows| Source::select(source, all, rows)).transpose(),
            )?;
            let judged = sampled.as_ref().map_or(all, Source::distances);
            let start = comparisons.len();
            for &method in methods {
                let by_points =
                    rows.is_some_and(|(rows, measure)| Points::are_faster(rows, measure, method));
                let job = Job { distances: if by_points { computed } else { all }, rows, method };
                if too_large && !job.has_path_without_matrix() && methods == usual {
                    self.note(format!(
                        "{method} linkage is left out, since it needs a matrix above --max-memory"
                    ));
                    continue;
                }
                let merges = self.explained(self.link(job, &mut workspace, self.progress()))?;
                let tree = Tree::from_merges(&merges, Some(vec![String::new(); merges.items()]))?;
                let heights = tree.cophenetic()?;
                let heights = sample.as_ref().map(|rows| heights.select(rows)).unwrap_or(heights);
                let scores = self.score_with(&tree, cuts, Some(judged), sample.as_deref())?;
                let score = Score::best(&scores)
                    .or(scores.first())
                    .ok_or_else(|| Error::Settings("there is no cut to judge".into()))?
                    .clone();
                comparisons.push(Comparison {
                    metric,
                    method,
                    cophenetic: self.explained(correlation::<f64, f64>(&heights, judged))?,
                    score,
                });
            }
            comparisons[start..].sort_by(|a, b| {
                b.cophenetic.unwrap_or(-2.0).total_cmp(&a.cophenetic.unwrap_or(-2.0))
            });
        }
        Ok(comparisons)
    }
}
