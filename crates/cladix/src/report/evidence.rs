//! The sections that test the clustering.

use std::borrow::Cow;

use cladix_consensus::Together;
use cladix_core::{Partition, Setting};
use cladix_render::{CondensedPlot, Dendrogram, Margin, Orientation, SilhouettePlot};
use cladix_tree::{CondensedTree, Cut};
use cladix_web::Cell;

use super::subject::Report;
use super::writer::{Unwritten, Writer, Written, as_shown, left_out};
use crate::settings::Joining;
use crate::{
    Comparisons, Consensus, ConsensusSettings, CutRequest, Data, Score, Scores, Target, figures,
};

/// The fewest items that leave a choice of cuts.
const FEWEST_FOR_COUNTS: usize = 4;
/// Items up to which all seven methods are run.
const MOST_FOR_METHODS: usize = 10_000;
/// The bootstrap's limits: on items, and on pairs × columns, of which it does a hundred times as many.
const MOST_FOR_SUPPORT: usize = 5000;
const MOST_WORK: f64 = 2e9;
/// The fewest columns that can be resampled, and that give more than a rough guide.
const FEWEST_COLUMNS: usize = 4;
const FEWEST_FOR_TRUST: usize = 10;
/// Items up to which the tree is drawn again with its support.
const MOST_TO_DRAW: usize = 1000;

pub fn counts(writer: &mut Writer) -> Written {
    if writer.items() < FEWEST_FOR_COUNTS {
        return left_out("there are too few items to choose among cuts");
    }
    let partition = &writer.clusters()?.partition;
    match writer.report.condensed {
        Some(condensed) => condensed_tree(writer, condensed)?,
        None => curves(writer, partition)?,
    }
    let Some(evidence) = writer.evidence.as_ref().filter(|scores| scores[0].silhouette().is_some())
    else {
        return Ok(());
    };
    let widths = &evidence.widths(&evidence[0]);
    writer.page.paragraph(
        "Below, each bar is one item's silhouette. Near 1 it sits well inside its cluster, near 0 it \
         lies between two, and below 0 it is closer to another.",
    );
    let labels = writer.report.prepared.labels();
    writer.chart(&SilhouettePlot { widths, clusters: partition, labels })
}

fn condensed_tree(writer: &mut Writer, condensed: &CondensedTree) -> Written {
    writer.page.paragraph(
        "The stable cut finds their number itself. From the top down, ever denser parts of the data \
         are left: a branch narrows as its items fall away, and forks where both parts are large \
         enough. The coloured branches are the clusters; a long, wide one is well supported.",
    );
    writer.chart(&CondensedPlot::new(condensed))
}

fn curves(writer: &mut Writer, partition: &Partition) -> Written {
    let scores = scores_around(writer.report, partition.count())?;
    writer.add_notes(&scores.notes);
    let curves = figures::curves_with_truth(&scores, Some(partition), writer.report.truth);
    curves.check()?;
    writer.page.paragraph(&format!(
        "Each curve scores the cuts of the tree into k clusters in its own way. Where several agree, \
         that number is a safe choice; where they differ, the data has no one clear number.{}",
        verdict_on_count(&scores, partition)
    ));
    writer.chart(&curves)
}

/// The scores of the usual cuts, and of enough more to hold that into `count` clusters.
fn scores_around(report: Report<'_>, count: usize) -> Result<Cow<'_, Scores>, Unwritten> {
    let cuts = CutRequest::cuts_around(count, report.tree.items());
    let are_those = |scores: &Scores| {
        scores.iter().map(|score| Cut::Count(score.count())).eq(cuts.iter().copied())
    };
    Ok(match report.scores {
        Some(scores) if are_those(scores) => Cow::Borrowed(scores),
        _ => Cow::Owned(Scores::of_cuts(report.prepared, report.tree, &cuts)?),
    })
}

fn verdict_on_count(scores: &Scores, partition: &Partition) -> String {
    let Some(best) = scores.best() else { return String::new() };
    let count = partition.count();
    let is_rival = |score: &Score| score.count() == count && score.clusters.partition != *partition;
    let ours = if best.clusters.partition == *partition {
        ", the cut in this report".into()
    } else if scores.iter().any(is_rival) {
        format!("; the {count} clusters of this report come from another rule, and are on no curve")
    } else {
        format!("; this report uses k = {count}")
    };
    let is_beaten = scores.iter().any(|score| score.silhouette() > best.silhouette());
    let has_copies = best.silhouette() > best.distinct_silhouette;
    let aside = match (is_beaten, has_copies) {
        (true, true) => "Outliers and each row's own copies aside, the",
        (true, false) => "Outliers aside, the",
        (false, _) => "The",
    };
    format!(" {aside} silhouette is best at k = {}{ours}.", best.count())
}

pub fn methods(writer: &mut Writer) -> Written {
    writer.needs_data(MOST_FOR_METHODS, "trying every method")?;
    let prepared = writer.report.prepared;
    let cuts = CutRequest::Best.candidates(writer.items());
    let comparisons = Comparisons::of_usual_and_used(prepared, &cuts)?;
    writer.add_notes(&comparisons.notes);
    let best = &comparisons[0];
    if best.cophenetic.is_none() {
        return left_out("the distances are too few or all equal");
    }
    let verdict = match prepared.settings().joining() {
        used if used == Joining::Method(best.method) => {
            format!("{used} linkage, which this report uses")
        }
        used => format!("{} linkage; this report uses {used}", best.method),
    };
    writer.page.paragraph(&format!(
        "The cophenetic correlation says how faithfully a tree keeps the distances between items. It is \
         highest for {verdict}. The silhouette is that of each method's best cut, into k clusters."
    ));
    writer.chart(&figures::ranking(&comparisons))
}

pub fn support(writer: &mut Writer) -> Written {
    writer.needs_data(MOST_FOR_SUPPORT, "the bootstrap")?;
    let Report { prepared, tree, .. } = writer.report;
    let clusters = writer.clusters()?;
    let (columns, what) = columns_to_resample(writer)?;
    let settings = ConsensusSettings {
        target: Target::Support,
        clusters: Some(clusters.partition.clone()),
        cut: writer.report.request.cloned(),
        ..ConsensusSettings::default()
    };
    let consensus = Consensus::of(prepared, &settings, Some(tree))?;
    writer.add_notes(&consensus.notes);
    let caution = match columns {
        FEWEST_FOR_TRUST.. => String::new(),
        _ => format!(" With only {columns} {what} this is a rough guide."),
    };
    writer.page.paragraph(&format!(
        "The clustering was repeated 100 times, each on a random resample of the {what}. A cluster's \
         stability is how closely it came back, on average: 1 is exactly, every time.{caution}"
    ));
    writer.cluster_table(&clusters.partition, ["Stability", "Verdict"], |cluster| {
        let stability = consensus.stability[cluster];
        [
            Cell::Number(format!("{stability:.2}")),
            Cell::Text(verdict_on_stability(stability).into()),
        ]
    });
    if writer.items() > MOST_TO_DRAW {
        return Ok(());
    }
    if let Some(together) = &consensus.together {
        shares(writer, together, &clusters.partition)?;
    }
    writer.page.paragraph(
        "The number on a branch is the percentage of the repeats in which exactly the items below it \
         formed a group.",
    );
    writer.chart(&Dendrogram {
        clusters: Some(clusters),
        orientation: Orientation::Left,
        ..figures::dendrogram(prepared, &consensus.tree)
    })
}

fn shares(writer: &mut Writer, together: &Together, partition: &Partition) -> Written {
    let Report { prepared, strips, .. } = writer.report;
    let tree = Consensus::tree_of_shares(together, Some(partition), &**prepared.progress())?;
    writer.page.paragraph(
        "Each cell below is the share of the repeats in which two items fell into one cluster. A dark \
         square is a group that holds together, and a pale row an item that moves between groups.",
    );
    let items = Margin { clusters: Some(partition), strips, ..Margin::of_tree(&tree) };
    writer.chart(&figures::Shares::new(together).clustermap(items))
}

/// Their number and what they are called, unless they are too few or too many.
fn columns_to_resample(writer: &Writer) -> Result<(usize, &'static str), Unwritten> {
    let data = writer.report.prepared.data();
    let what = match data {
        Data::Words { .. } => "words",
        Data::Terms { .. } => "terms",
        Data::Table { .. } => "columns",
        _ => return left_out("this test resamples columns, and a table of distances has none"),
    };
    let columns = writer.report.prepared.width_to_draw();
    if columns < FEWEST_COLUMNS {
        return left_out(format!(
            "this test resamples the {what}, and needs at least {FEWEST_COLUMNS}"
        ));
    }
    if (writer.items() as f64).powi(2) / 2.0 * columns as f64 > MOST_WORK {
        let remedy = writer.names().remedy(Setting::Step.to("consensus"));
        return left_out(format!(
            "for so many items and columns it would take minutes; run {remedy}"
        ));
    }
    Ok((columns, what))
}

/// The bands are Hennig's (2008).
fn verdict_on_stability(stability: f64) -> &'static str {
    match as_shown(stability) {
        0.85.. => "very stable",
        0.75.. => "stable",
        0.6.. => "doubtful",
        _ => "not stable",
    }
}
