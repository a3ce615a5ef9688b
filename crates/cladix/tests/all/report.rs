//! The report speaks of the clusters that it is given.

use std::ops::ControlFlow;
use std::sync::Arc;

use cladix::quality::silhouette;
use cladix::render::Style;
use cladix::{Analysis, Clusters, Cut, Error, ErrorClass, Report, Settings, Tree};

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
