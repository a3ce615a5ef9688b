//! The sections that show what the clusters are like.

use cladix_core::some_of;
use cladix_render::{Clustermap, Margin, Pairs};
use cladix_web::Cell;

use super::subject::Report;
use super::writer::{Writer, Written};
use crate::scatter::usual_view;
use crate::shown::strips_with_categories;
use crate::{Data, ErrorClass, HeatmapCells, Profiles, Scatter, View, figures};

/// The columns or terms that describe each cluster.
const CONTRASTS: usize = 8;
/// Items up to which principal coordinates, and the heatmap of distances, are worked out.
const MOST_FOR_PAIRS: usize = 5000;
/// The most rows and columns of a clustermap.
const MOST_ROWS: usize = 50_000;
const MOST_COLUMNS: usize = 500;

pub fn profiles(writer: &mut Writer) -> Written {
    let prepared = writer.report.prepared;
    let partition = &writer.clusters()?.partition;
    let profiles = Profiles::of(prepared, partition, CONTRASTS)?;
    writer.add_notes(&profiles.notes);
    let labels = prepared.labels();
    let members = partition.members();
    writer.cluster_table(partition, ["Most typical", "Members"], |cluster| {
        let some_members = some_of(members[cluster].iter().map(|&item| &labels[item]));
        [labels[profiles[cluster].medoid].clone(), some_members].map(Cell::Text)
    });
    if partition.count() == 1 || profiles.iter().all(|profile| profile.bars(prepared).is_empty()) {
        return Ok(());
    }
    let what = match prepared.data() {
        _ if profiles.iter().any(|profile| !profile.marks.is_empty()) => "features",
        Data::Terms { .. } => "terms",
        _ => "columns",
    };
    let has_contrasts = profiles.iter().any(|profile| !profile.contrasts.is_empty());
    let unit = if has_contrasts { "deviations (z-scores)" } else { "errors (test values)" };
    writer.page.paragraph(&format!(
        "The bars are the {what} in which each cluster differs most from all the items, in standard \
         {unit}. A bar to the right is above average, and one to the left below."
    ));
    writer.chart(&figures::profiles(prepared, &profiles))
}

pub fn scatter(writer: &mut Writer) -> Written {
    let Report { prepared, clusters, .. } = writer.report;
    let most = if usual_view(prepared) == View::Pcoa { MOST_FOR_PAIRS } else { usize::MAX };
    writer.needs_data(most, "the map")?;
    let scatter = Scatter::of(prepared, None)?;
    let kept = 100.0 * scatter.ordination.shares.iter().sum::<f64>();
    let method = if scatter.view == View::Pca { "components" } else { "coordinates" };
    let fidelity = match kept {
        50.0.. => format!(" The two axes keep about {kept:.0}% of the variation."),
        ..50.0 => format!(
            " The two axes keep about {kept:.0}% of the variation, so clusters that overlap here may still be apart."
        ),
        _ => String::new(),
    };
    writer.page.paragraph(&match scatter.view {
        View::Columns => "Each point is an item.".into(),
        _ => format!(
            "Each point is an item, placed so that similar items lie close together (principal {method}).{fidelity}"
        ),
    });
    let titles = scatter.axis_titles();
    writer.chart(&cladix_render::ScatterPlot {
        labels: Some(prepared.labels()),
        clusters: clusters.map(|clusters| &clusters.partition),
        ..figures::scatter(&scatter, &titles)
    })
}

pub fn heatmap(writer: &mut Writer) -> Written {
    let Report { prepared, tree, clusters, strips, .. } = writer.report;
    let clusters = clusters.map(|clusters| &clusters.partition);
    let (strips, _) = &strips_with_categories(prepared, strips);
    let rows = Margin { clusters, strips, ..Margin::of_tree(tree) };
    let has_numbers = prepared.data().columns().len() > prepared.data().categories().len();
    if has_numbers { cells(writer, rows) } else { distances(writer, rows) }
}

fn distances(writer: &mut Writer, items: Margin) -> Written {
    writer.needs_data(MOST_FOR_PAIRS, "drawing every distance")?;
    let distances = writer.report.prepared.distances()?;
    writer.page.paragraph(
        "Each cell is the distance between two items, in the order of the tree. A cluster shows as \
         a dark square on the diagonal.",
    );
    writer.chart(&Clustermap::of_distances(&Pairs(distances), items))
}

fn cells(writer: &mut Writer, rows: Margin) -> Written {
    writer.needs_data(MOST_ROWS, "drawing every row")?;
    let prepared = writer.report.prepared;
    let shown = HeatmapCells::of(prepared, MOST_COLUMNS)?;
    // Columns that cannot be clustered are still worth showing.
    let column_tree = match shown.column_tree(prepared, None, None) {
        Err(error) if error.class() == ErrorClass::Stopped => return Err(error.into()),
        tree => tree.ok(),
    };
    let order = if column_tree.is_some() { ", and similar columns are side by side" } else { "" };
    let choice = String::from_iter(shown.left_out.iter().map(|part| format!(" {part}")));
    writer.page.paragraph(&format!(
        "Each row is an item and each cell one of its values. The rows follow the tree{order}.{choice}"
    ));
    let columns = Margin { tree: column_tree.as_ref(), ..Margin::new(&shown.columns) };
    writer.chart(&Clustermap {
        value_title: shown.title,
        ..Clustermap::new(&shown.cells, rows, columns)
    })
}
