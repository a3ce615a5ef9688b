//! From results to the plain data that [`render`](crate::render) draws.
//!
//! ```
//! use cladix::render::{Figure, Style};
//! use cladix::{Analysis, CutRequest, Settings, Table, figures, ndarray::array};
//!
//! let table = Table::new(array![[0.0], [1.0], [9.0], [10.0], [30.0]], None, None)?;
//! let cutting = Analysis::new(table.into(), Settings::default())?.cut(&CutRequest::Best)?;
//! let curves = figures::curves(&cutting.scores.unwrap(), Some(&cutting.clusters.partition));
//! assert!(curves.scene(&Style::default())?.to_svg()?.contains("Silhouette"));
//! # Ok::<(), cladix::Error>(())
//! ```

use cladix_consensus::Together;
use cladix_core::{Annotation, Partition};
use cladix_linkage::Step;
use cladix_render::{
    Better, CellSource, Clustermap, ColourMap, Dendrogram, Index, Inversions, Margin, MergeStage,
    Namer, Ranking, ScoreCurves, Steps, Style, Tanglegram,
};
use cladix_tree::Tree;

use crate::pairing::Pairing;
use crate::{Comparison, Data, Heatmap, HeatmapSide, Prepared, Profile, Scatter, Score, View};

/// A curve for each index that any of `scores` has, with a line at the `chosen` clusters if they are
/// among those scored.
pub fn curves(scores: &[Score], chosen: Option<&Partition>) -> ScoreCurves {
    curves_with_truth(scores, chosen, None)
}

/// [`curves`], with one more for the agreement with the `truth` if that is known.
pub fn curves_with_truth(
    scores: &[Score],
    chosen: Option<&Partition>,
    truth: Option<&Annotation>,
) -> ScoreCurves {
    let index = |name: &str, better, value: &dyn Fn(&Score) -> Option<f64>| {
        let values = scores.iter().map(|score| value(score).unwrap_or(f64::NAN)).collect();
        Index { name: name.into(), values, better }
    };
    let groups = truth.map(|truth| Partition::from_optional_keys(truth.texts()));
    let agreement = |score: &Score| score.agreement(groups.as_ref()?);
    let indices = [
        index("Silhouette", Better::Higher, &Score::silhouette),
        index("Dunn", Better::Higher, &|score| score.indices.dunn),
        index("Calinski-Harabasz", Better::Higher, &|score| score.indices.calinski_harabasz),
        index("Davies-Bouldin", Better::Lower, &|score| score.indices.davies_bouldin),
        index("Height gap", Better::Higher, &|score| score.height_gap),
        index("Adjusted Rand", Better::Higher, &agreement),
    ];
    let is_chosen = |score: &&Score| {
        chosen
            .is_some_and(|ours| ours.count() == score.count() && *ours == score.clusters.partition)
    };
    // A silhouette above the best one's owes that to its outliers.
    let best_width = Score::best_of(scores).and_then(Score::silhouette).unwrap_or(f64::INFINITY);
    let is_passed_over =
        |score: &&Score| !score.is_candidate() || score.silhouette() > Some(best_width);
    ScoreCurves {
        counts: scores.iter().map(Score::count).collect(),
        indices: indices.into_iter().filter(Index::is_defined).collect(),
        chosen: scores.iter().find(is_chosen).map(Score::count),
        passed_over: scores.iter().filter(is_passed_over).map(Score::count).collect(),
    }
}

/// The methods by cophenetic correlation, each with its best cut. Metrics are ranked apart.
pub fn ranking(comparisons: &[Comparison]) -> Ranking {
    let has_several_metrics = comparisons.iter().any(|other| other.metric != comparisons[0].metric);
    let name = |Comparison { metric, method, score, .. }: &Comparison| match metric {
        Some(metric) if has_several_metrics => {
            format!("{metric}, {method} (k = {})", score.count())
        }
        _ => format!("{method} (k = {})", score.count()),
    };
    let measure = |name: &str, value: fn(&Comparison) -> Option<f64>| {
        let values = comparisons.iter().map(|comparison| value(comparison).unwrap_or(f64::NAN));
        (name.into(), values.collect())
    };
    Ranking {
        candidates: comparisons.iter().map(name).collect(),
        measures: vec![
            measure("Cophenetic correlation", |comparison| comparison.cophenetic),
            measure("Silhouette", |comparison| comparison.score.silhouette()),
        ],
        keep_order: has_several_metrics,
    }
}

/// The matrices of `steps`.
pub fn steps<'a>(steps: &'a [Step], labels: &'a [String]) -> Steps<'a> {
    let stage = |step: &'a Step| MergeStage {
        clusters: &step.clusters,
        distances: step.distances.view(),
        next: step.next,
    };
    Steps { labels, stages: steps.iter().map(stage).collect() }
}

/// The distinctive columns, categories and words of each cluster.
pub fn profiles(prepared: &Prepared, profiles: &[Profile]) -> cladix_render::ProfilePlot {
    let has_contrasts = profiles.iter().any(|profile| !profile.contrasts.is_empty());
    let has_marks = profiles.iter().any(|profile| !profile.marks.is_empty());
    // The z-score of a rare word is huge in a small cluster, and would flatten all other bars.
    let has_test_values = has_marks && !has_contrasts;
    let bars = |profile: &Profile| match has_test_values {
        true => profile.marks.iter().map(|mark| (mark.short_title(), mark.test_value)).collect(),
        false => profile.bars(prepared),
    };
    let measure = match prepared.data() {
        _ if has_test_values => "Test value",
        _ if has_marks => "Mean or share (z-score)",
        Data::Terms { .. } => "Mean frequency (z-score)",
        _ => "Mean value (z-score)",
    };
    cladix_render::ProfilePlot {
        clusters: profiles.iter().map(|profile| (profile.size, bars(profile))).collect(),
        measure: measure.into(),
    }
}

/// The points under these [`titles`](Scatter::axis_titles), without labels or clusters.
pub fn scatter<'a>(
    scatter: &'a Scatter,
    titles: &'a [String; 2],
) -> cladix_render::ScatterPlot<'a> {
    let titles = titles.each_ref().map(String::as_str);
    cladix_render::ScatterPlot {
        // Two columns may be in different units.
        same_scale: scatter.view != View::Columns || scatter.is_map,
        ..cladix_render::ScatterPlot::new(&scatter.ordination.points, titles)
    }
}

/// `style` with the names of the `clusters`, if they have any: see [`Prepared::cluster_names`].
pub fn named(style: &Style, prepared: &Prepared, clusters: Option<&Partition>) -> Style {
    let names = clusters.and_then(|partition| prepared.cluster_names(partition));
    Style { cluster_names: names.unwrap_or_default(), ..style.clone() }
}

impl Namer for Prepared {
    fn names(&self, groups: &Partition) -> Vec<String> {
        self.cluster_names(groups).unwrap_or_default()
    }
}

/// A `tree` of the items of `prepared`, whose folded branches get names if the labels are texts. If
/// only neighbours could merge, inversions are many, and are raised.
pub fn dendrogram<'a>(prepared: &'a Prepared, tree: &'a Tree) -> Dendrogram<'a> {
    let is_constrained = prepared.record().entries.contains_key("connect");
    Dendrogram {
        namer: Some(prepared),
        inversions: if is_constrained { Inversions::Raise } else { Inversions::Keep },
        ..Dendrogram::new(tree)
    }
}

/// Both trees, with their clusters if they were cut.
pub fn tanglegram(pairing: &Pairing) -> Tanglegram<'_> {
    Tanglegram { clusters: pairing.clusters.as_ref(), ..Tanglegram::new(&pairing.trees) }
}

/// How often each pair of items is together, as the cells of a heatmap.
#[derive(Clone, Debug)]
pub struct Shares<'a> {
    together: &'a Together,
    colour_map: ColourMap,
}

impl<'a> Shares<'a> {
    /// The cells of `together`.
    pub fn new(together: &'a Together) -> Self {
        Self { together, colour_map: "Blues".parse().expect("a known map") }
    }

    /// The heatmap from 0 to 1, with the same `items` on both sides.
    pub fn clustermap<'b>(&'b self, items: Margin<'b>) -> Clustermap<'b> {
        Clustermap {
            value_title: "Share together",
            colour_map: Some(&self.colour_map),
            limits: [Some(0.0), Some(1.0)],
            ..Clustermap::new(self, items, items)
        }
    }
}

impl CellSource for Shares<'_> {
    fn size(&self) -> [usize; 2] {
        [self.together.labels().len(); 2]
    }

    fn cell(&self, row: usize, column: usize) -> f64 {
        self.together.share(row, column)
    }
}

/// The cells between the trees, clusters and strips of both sides.
pub fn clustermap(heatmap: &Heatmap) -> Clustermap<'_> {
    let Heatmap { cells, rows, columns, .. } = heatmap;
    Clustermap {
        value_title: cells.title,
        caption: heatmap.caption.as_deref(),
        ..Clustermap::new(&cells.cells, margin(rows), margin(columns))
    }
}

fn margin(side: &HeatmapSide) -> Margin<'_> {
    Margin {
        tree: side.tree.as_ref(),
        clusters: side.clusters.as_ref(),
        strips: &side.strips,
        whole_strips: &side.whole_strips,
        split_by: side.split_by.as_ref(),
        ..Margin::new(side.drawn_labels())
    }
}
