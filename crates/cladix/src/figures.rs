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

use cladix_core::{Annotation, Partition};
use cladix_linkage::Step;
use cladix_render::{Better, Clustermap, Index, Margin, MergeStage, Ranking, ScoreCurves, Steps};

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
    let cluster = |profile: &Profile| (profile.size, profile.bars(prepared));
    let has_contrasts = profiles.iter().any(|profile| !profile.contrasts.is_empty());
    let has_shares =
        profiles.iter().flat_map(|profile| &profile.marks).any(|mark| mark.category.is_some());
    let what = match prepared.data() {
        _ if has_shares && !has_contrasts => "Share",
        _ if has_shares => "Mean or share",
        Data::Terms { .. } => "Mean frequency",
        _ => "Mean value",
    };
    cladix_render::ProfilePlot {
        clusters: profiles.iter().map(cluster).collect(),
        measure: format!("{what} (z-score)"),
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
