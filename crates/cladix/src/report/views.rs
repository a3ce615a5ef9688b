//! The sections that show what the clusters are like.

use cladix_core::{Partition, some_of};
use cladix_render::{Clustermap, Margin, Pairs, Scatter};
use cladix_web::Cell;

use super::{MOST_LISTED, Report, Writer, Written};
use crate::{Data, Profile, View};

/// The columns or terms that describe each cluster.
const CONTRASTS: usize = 8;
/// Items up to which principal coordinates, and the heatmap of distances, are worked out.
const MOST_FOR_PAIRS: usize = 5000;
/// The most rows and columns of a clustermap.
const MOST_ROWS: usize = 50_000;
const MOST_COLUMNS: usize = 500;

impl Writer<'_> {
    pub(super) fn cluster_cell(&self, partition: &Partition, cluster: usize) -> Cell {
        Cell::Coloured(
            (cluster + 1).to_string(),
            self.style.palettes.clusters.colours(partition.count())[cluster],
        )
    }

    /// Adds a table with a row for each of the first clusters.
    pub(super) fn cluster_table(
        &mut self,
        header: &[&str],
        rows: &[Vec<Cell>],
        partition: &Partition,
    ) {
        self.page.table(header, rows);
        if rows.len() < partition.count() {
            self.page.note(&format!(
                "These are the first {} of {} clusters.",
                rows.len(),
                partition.count()
            ));
        }
    }
}

pub fn profiles(writer: &mut Writer) -> Written {
    let (analysis, partition) = (writer.report.analysis, &writer.clusters()?.partition);
    let (profiles, members) = (analysis.profiles(partition, CONTRASTS)?, partition.members());
    let labels = analysis.labels();
    let row = |(cluster, profile): (usize, &Profile)| {
        vec![
            writer.cluster_cell(partition, cluster),
            Cell::Number(profile.size.to_string()),
            Cell::Text(labels[profile.medoid].clone()),
            Cell::Text(some_of(members[cluster].iter().map(|&item| &labels[item]))),
        ]
    };
    let rows: Vec<_> = profiles.iter().enumerate().take(MOST_LISTED).map(row).collect();
    writer.cluster_table(&["Cluster", "Items", "Most typical", "Members"], &rows, partition);
    if partition.count() == 1 || profiles.iter().all(|profile| profile.contrasts.is_empty()) {
        return Ok(());
    }
    let what =
        if matches!(analysis.dataset().data, Data::Terms { .. }) { "terms" } else { "columns" };
    writer.page.paragraph(&format!(
        "The bars are the {what} in which each cluster differs most from all the items, in standard \
         deviations (z-scores). A bar to the right is above average, and one to the left below."
    ));
    writer.chart(&analysis.profile_figure(&profiles))
}

pub fn scatter(writer: &mut Writer) -> Written {
    let Report { analysis, clusters, .. } = writer.report;
    let most = if analysis.usual_view() == View::Pcoa { MOST_FOR_PAIRS } else { usize::MAX };
    writer.needs_data(most, "the map")?;
    let scatter = analysis.scatter(None)?;
    let kept = 100.0 * scatter.ordination.shares.iter().sum::<f64>();
    let method = if scatter.view == View::Pca { "components" } else { "coordinates" };
    let caution =
        if kept < 50.0 { ", so clusters that overlap here may still be apart" } else { "" };
    writer.page.paragraph(&match scatter.view {
        View::Columns => "Each point is an item. Hover over one for its name.".into(),
        _ => format!(
            "Each point is an item, placed so that similar items lie close together (principal {method}). \
             The two axes keep about {kept:.0}% of the variation{caution}. Hover over a point for its name."
        ),
    });
    let (titles, clusters) = (scatter.axis_titles(), clusters.map(|clusters| &clusters.partition));
    writer.chart(&Scatter { labels: Some(analysis.labels()), clusters, ..scatter.figure(&titles) })
}

pub fn heatmap(writer: &mut Writer) -> Written {
    let Report { analysis, tree, clusters, strips, .. } = writer.report;
    let rows =
        Margin { clusters: clusters.map(|own| &own.partition), strips, ..Margin::of_tree(tree) };
    let Some(table) = analysis.table() else {
        writer.needs_data(MOST_FOR_PAIRS, "drawing every distance")?;
        writer.page.paragraph(
            "Each cell is the distance between two items, in the order of the tree. A cluster shows as \
             a dark square on the diagonal.",
        );
        return writer.chart(&Clustermap::of_distances(&Pairs(analysis.distances()?), rows));
    };
    writer.needs_data(MOST_ROWS, "drawing every row")?;
    let shown = analysis.shown(MOST_COLUMNS)?;
    let (count, all) = (shown.columns.len(), table.columns().len());
    let columns = analysis.column_tree(&shown, None, None).ok();
    let chosen = match count {
        MOST_COLUMNS if count < all => {
            format!(" These are the {count} most variable of the {all} columns.")
        }
        _ => String::new(),
    };
    let order = if columns.is_some() { ", and similar columns are side by side" } else { "" };
    writer.page.paragraph(&format!(
        "Each row is an item and each cell one of its values. The rows follow the tree{order}.{chosen} \
         Drag to zoom, and hover for a value."
    ));
    let columns = Margin { tree: columns.as_ref(), ..Margin::new(&shown.columns) };
    writer.chart(&Clustermap {
        value_title: shown.title,
        ..Clustermap::new(&shown.cells, rows, columns)
    })
}
