//! The report speaks of the clusters that it is given.

use std::ops::ControlFlow;
use std::sync::Arc;

use cladix::ndarray::Array2;
use cladix::quality::silhouette;
use cladix::render::{Clustermap, Dendrogram, Figure, Margin, Style};
use cladix::{
    Analysis, Clusters, ConsensusSettings, Cut, Error, ErrorClass, Partition, Report, Settings,
    Tree,
};

use crate::common::*;

fn html(analysis: &Analysis, tree: &Tree, clusters: &Clusters) -> Result<String, Error> {
    Ok(Report::new(analysis, tree, Some(clusters), "states").page(&Style::default())?.to_html())
}

#[test]
fn a_cut_by_size_gets_its_own_silhouettes_and_no_mark_on_the_curves() {
    let analysis = example("USArrests", Settings::default());
    let tree = analysis.tree().unwrap();
    let clusters = tree.cut(Cut::MaxSize(8)).unwrap();
    let mean =
        silhouette(analysis.distances().unwrap(), &clusters.partition).unwrap().unwrap().mean;
    let page = html(&analysis, &tree, &clusters).unwrap();
    assert!(page.contains(&format!("their mean silhouette is {mean:.2}")));
    assert!(page.contains("each bar is one item") && page.contains("are on no curve"));

    let by_count = tree.cut(Cut::Count(clusters.partition.count())).unwrap();
    let scores = cladix::Scores::of(&analysis, &tree, vec![by_count.clone()]).unwrap();
    let mark =
        |clusters: &Clusters| cladix::figures::curves(&scores, Some(&clusters.partition)).chosen;
    assert_eq!((mark(&clusters), mark(&by_count)), (None, Some(scores[0].count())));
}

#[test]
fn a_request_to_stop_ends_the_report() {
    let analysis = example("USArrests", Settings::default());
    let tree = analysis.tree().unwrap();
    let stopping = analysis.with_progress(Arc::new(|_, _| ControlFlow::Break(())));
    let error = html(&stopping, &tree, &tree.cut(Cut::Count(3)).unwrap()).unwrap_err();
    assert_eq!(error.class(), ErrorClass::Stopped);
}

#[test]
fn every_section_takes_clusters_that_leave_items_unassigned() {
    let blob = |row: usize| if row == 0 { 4.0 } else { (row % 2 * 20) as f64 };
    let cells = noise(11, 5, 1) + Array2::from_shape_fn((11, 1), |(row, _)| blob(row));
    let analysis = analysis(cells, Settings::default());
    let partition = Partition::from_optional_keys((0..11).map(|row| (row > 0).then_some(row % 2)));
    let settings = ConsensusSettings { clusters: Some(partition.clone()), ..Default::default() };
    assert_eq!(analysis.consensus(&settings).unwrap().stability, [1.0, 1.0]);

    let clusters = Clusters { partition, height: None, splits_ties: false };
    let tree = analysis.tree().unwrap();
    assert_eq!(tree.node_clusters(&clusters.partition)[..3], [None, Some(0), Some(1)]);
    let page = html(&analysis, &tree, &clusters).unwrap();
    assert!(page.contains("fall into 2 clusters, but for 1") && !page.contains("Left out"));

    let shown = analysis.shown(usize::MAX).unwrap();
    let rows = Margin { clusters: Some(&clusters.partition), ..Margin::of_tree(&tree) };
    let figures: [&dyn Figure; 2] = [
        &Dendrogram { clusters: Some(&clusters), ..Dendrogram::new(&tree) },
        &Clustermap::new(&shown.cells, rows, Margin::new(&shown.columns)),
    ];
    for figure in figures {
        let svg = figure.scene(&Style::default()).unwrap().to_svg().unwrap();
        assert!(svg.contains(">Cluster<"));
    }
}
