//! From results to the plain data that [`render`](crate::render) draws.

use cladix_linkage::Step;
use cladix_render::{Better, Index, Ranking, ScoreCurves, Stage, Steps};

use crate::{Analysis, Comparison, Consensus, Data, Profile, Scatter, Score, View};

/// A curve for each index that any of `scores` has, with a line at the `chosen` number of clusters.
pub fn curves(scores: &[Score], chosen: Option<usize>) -> ScoreCurves {
    let index = |name: &str, better, value: fn(&Score) -> Option<f64>| {
        let values = scores.iter().map(|score| value(score).unwrap_or(f64::NAN)).collect();
        Index { name: name.into(), values, better }
    };
    let indices = [
        index("Silhouette", Better::Higher, Score::silhouette),
        index("Dunn", Better::Higher, |score| score.indices.dunn),
        index("Calinski-Harabasz", Better::Higher, |score| score.indices.calinski_harabasz),
        index("Davies-Bouldin", Better::Lower, |score| score.indices.davies_bouldin),
        index("Height gap", Better::Higher, |score| score.height_gap),
    ];
    ScoreCurves {
        counts: scores.iter().map(|score| score.clusters.partition.count()).collect(),
        indices: indices.into_iter().filter(|index| index.best().is_some()).collect(),
        chosen,
    }
}

/// The methods by cophenetic correlation, each with its best cut. Metrics are ranked apart.
pub fn ranking(comparisons: &[Comparison]) -> Ranking {
    let several = comparisons.iter().any(|other| other.metric != comparisons[0].metric);
    let name = |Comparison { metric, method, score, .. }: &Comparison| {
        let metric =
            metric.filter(|_| several).map_or(String::new(), |metric| format!("{metric}, "));
        format!("{metric}{method} (k = {})", score.clusters.partition.count())
    };
    let measure = |name: &str, value: fn(&Comparison) -> Option<f64>| {
        (name.into(), comparisons.iter().map(|own| value(own).unwrap_or(f64::NAN)).collect())
    };
    Ranking {
        candidates: comparisons.iter().map(name).collect(),
        measures: vec![
            measure("Cophenetic correlation", |own| own.cophenetic),
            measure("Silhouette", |own| own.score.silhouette()),
        ],
        keep_order: several,
    }
}

/// The matrices of `steps`.
pub fn steps<'a>(steps: &'a [Step], labels: &'a [String]) -> Steps<'a> {
    let stage = |step: &'a Step| Stage {
        clusters: &step.clusters,
        distances: step.distances.view(),
        next: step.next,
    };
    Steps { labels, stages: steps.iter().map(stage).collect() }
}

impl Analysis {
    /// The title of a dendrogram's axis, such as "Height (euclidean, ward)", if the settings are known.
    pub fn height_title(&self) -> Option<String> {
        let mut record = self.record();
        let known: Vec<_> =
            ["metric", "method"].into_iter().filter_map(|name| record.remove(name)).collect();
        (!known.is_empty()).then(|| format!("Height ({})", known.join(", ")))
    }

    /// The silhouette width of each item under `score`: NaN if it has none, or was not in the sample.
    pub fn silhouette_widths(&self, score: &Score) -> Vec<f64> {
        let mut widths = vec![f64::NAN; self.labels().len()];
        let items = self.sample("the indices").unwrap_or_else(|| (0..widths.len()).collect());
        let known = score.indices.silhouette.iter().flat_map(|silhouette| &silhouette.items);
        items.into_iter().zip(known).for_each(|(item, &width)| widths[item] = width);
        widths
    }

    /// The distinctive columns of each cluster, from the highest down.
    pub fn profile_figure(&self, profiles: &[Profile]) -> cladix_render::Profile {
        let names = self.table().map_or(&[][..], |table| table.columns());
        let cluster = |profile: &Profile| {
            let mut bars: Vec<_> =
                profile.contrasts.iter().map(|own| (names[own.column].clone(), own.z)).collect();
            bars.sort_by(|a, b| b.1.total_cmp(&a.1));
            (profile.size, bars)
        };
        let what =
            if matches!(self.dataset().data, Data::Terms { .. }) { "frequency" } else { "value" };
        cladix_render::Profile {
            clusters: profiles.iter().map(cluster).collect(),
            measure: format!("Mean {what} (z-score)"),
        }
    }
}

impl Scatter {
    /// The share of the variance on an `axis`, such as "54.1%", or "about 54%" if it is estimated.
    pub fn share_text(&self, axis: usize) -> String {
        let percent = 100.0 * self.ordination.shares[axis];
        match self.ordination.estimated {
            true => format!("about {}%", cladix_core::rounded(percent, 2)),
            false => format!("{percent:.1}%"),
        }
    }

    /// The names of the axes, with the share of the variance on each.
    pub fn axis_titles(&self) -> [String; 2] {
        [0, 1].map(|axis| match (&self.axes[axis], self.view) {
            (name, View::Columns) => name.clone(),
            (name, _) => format!("{name} ({} of the variance)", self.share_text(axis)),
        })
    }

    /// The points under these `titles`, without labels or clusters.
    pub fn figure<'a>(&'a self, titles: &'a [String; 2]) -> cladix_render::Scatter<'a> {
        let plain = cladix_render::Scatter::new(
            &self.ordination.points,
            titles.each_ref().map(String::as_str),
        );
        // Two columns may be in different units.
        cladix_render::Scatter { same_scale: self.view != View::Columns, ..plain }
    }
}

impl Consensus {
    /// A sentence that says what the numbers on the branches are.
    pub fn caption(&self) -> String {
        format!("Numbers on branches: {}, in percent.", self.measure)
    }
}
