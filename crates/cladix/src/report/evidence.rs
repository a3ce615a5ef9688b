//! The sections that test the clustering.

use cladix_render::{Dendrogram, Orientation, SilhouettePlot};
use cladix_tree::Cut;
use cladix_web::Cell;

use super::{LeftOut, MOST_LISTED, Report, Writer, Written, as_shown};
use crate::{ConsensusSettings, Data, Score, Target, figures};

/// Items up to which all seven methods are run.
const MOST_FOR_METHODS: usize = 10_000;
/// The bootstrap's limits: on items, and on pairs × columns, of which it does a hundred times as many.
const MOST_FOR_SUPPORT: usize = 5000;
const MOST_WORK: f64 = 2e9;
/// Items up to which the tree is drawn again with its support.
const MOST_TO_DRAW: usize = 1000;

pub fn counts(writer: &mut Writer) -> Written {
    let Report { analysis, tree, .. } = writer.report;
    if writer.items() < 4 {
        return Err(LeftOut("there are too few items to choose among cuts".into()));
    }
    let clusters = &writer.clusters()?.partition;
    let scores = analysis.scores(tree, analysis.usual_counts())?;
    let curves = figures::curves(&scores, Some(clusters.count()));
    curves.check()?;
    let favoured = Score::best(&scores).map(|best| best.clusters.partition.count());
    let verdict = match (favoured, clusters.count()) {
        (Some(best), own) if best == own => {
            format!(" The silhouette is best at k = {best}, the cut in this report.")
        }
        (Some(best), own) => {
            format!(" The silhouette is best at k = {best}; this report uses k = {own}.")
        }
        (None, _) => String::new(),
    };
    writer.page.paragraph(&format!(
        "Each curve scores the cuts of the tree into k clusters in its own way. Where several agree, \
         that number is a safe choice; where they differ, the data has no one clear number.{verdict}"
    ));
    writer.chart(&curves)?;
    let Some(score) = writer.score.as_ref().filter(|score| score.silhouette().is_some()) else {
        return Ok(());
    };
    let widths = &analysis.silhouette_widths(score);
    writer.page.paragraph(
        "Below, each bar is one item's silhouette. Near 1 it sits well inside its cluster, near 0 it \
         lies between two, and below 0 it is closer to another.",
    );
    writer.chart(&SilhouettePlot { widths, clusters, labels: analysis.labels() })
}

pub fn methods(writer: &mut Writer) -> Written {
    writer.needs_data(MOST_FOR_METHODS, "trying every method")?;
    let analysis = writer.report.analysis;
    let comparisons =
        analysis.compare(&[], &[], &Vec::from_iter(analysis.usual_counts().map(Cut::Count)))?;
    let (best, own) = (&comparisons[0], analysis.method());
    best.cophenetic.ok_or(LeftOut("the distances are too few or all equal".into()))?;
    let verdict = match best.method {
        method if method == own => format!("{own} linkage, which this report uses"),
        method => format!("{method} linkage; this report uses {own}"),
    };
    writer.page.paragraph(&format!(
        "The cophenetic correlation says how faithfully a tree keeps the distances between items. It is \
         highest for {verdict}. The silhouette is that of each method's best cut, into k clusters. \
         A method can also score well by splitting off just a few outliers."
    ));
    writer.chart(&figures::ranking(&comparisons))
}

pub fn support(writer: &mut Writer) -> Written {
    writer.needs_data(MOST_FOR_SUPPORT, "the bootstrap")?;
    let (analysis, clusters) = (writer.report.analysis, writer.clusters()?);
    let (columns, what) = match (&analysis.dataset().data, analysis.table()) {
        (Data::Words { lists, .. }, _) => (lists[0].len(), "words"),
        (Data::Terms { table, .. }, _) => (table.columns().len(), "terms"),
        (_, Some(table)) => (table.columns().len(), "columns"),
        _ => {
            return Err(LeftOut(
                "this test resamples columns, and a table of distances has none".into(),
            ));
        }
    };
    if columns < 4 {
        return Err(LeftOut(format!("this test resamples the {what}, and needs at least 4")));
    }
    if (writer.items() as f64).powi(2) / 2.0 * columns as f64 > MOST_WORK {
        return Err(LeftOut(
            "for so many items and columns it would take minutes; run `cladix consensus`".into(),
        ));
    }
    let (partition, target) = (&clusters.partition, Target::Support);
    let settings =
        ConsensusSettings { target, clusters: Some(partition.clone()), ..Default::default() };
    let consensus = analysis.consensus(&settings)?;
    let caution = if columns < 10 {
        format!(" With only {columns} {what} this is a rough guide.")
    } else {
        String::new()
    };
    writer.page.paragraph(&format!(
        "The clustering was repeated 100 times, each on a random resample of the {what}. A cluster's \
         stability is how closely it came back, on average: 1 is exactly, every time.{caution}"
    ));
    let row = |(cluster, &stability): (usize, &f64)| {
        // The bands are Hennig's (2008).
        let verdict = match as_shown(stability) {
            0.85.. => "very stable",
            0.75.. => "stable",
            0.6.. => "doubtful",
            _ => "not stable",
        };
        let numbers =
            [partition.sizes()[cluster].to_string(), format!("{stability:.2}")].map(Cell::Number);
        [writer.cluster_cell(partition, cluster)]
            .into_iter()
            .chain(numbers)
            .chain([Cell::Text(verdict.into())])
            .collect()
    };
    let rows: Vec<_> = consensus.stability.iter().enumerate().take(MOST_LISTED).map(row).collect();
    writer.cluster_table(&["Cluster", "Items", "Stability", "Verdict"], &rows, partition);
    if writer.items() > MOST_TO_DRAW {
        return Ok(());
    }
    writer.page.paragraph(
        "The number on a branch is the percentage of the repeats in which exactly the items below it \
         formed a group. Zoom in to see more of the numbers.",
    );
    let figure = Dendrogram {
        clusters: Some(clusters),
        orientation: Orientation::Left,
        ..Dendrogram::new(&consensus.tree)
    };
    writer.chart(&figure)
}
