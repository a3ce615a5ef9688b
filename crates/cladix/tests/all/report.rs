//! The report speaks of the clusters that it is given.

use std::ops::ControlFlow;
use std::sync::Arc;

use cladix::ndarray::Array2;
use cladix::quality::silhouette;
use cladix::render::{Clustermap, Dendrogram, Figure, Margin, Style};
use cladix::text::Terms;
use cladix::{
    Analysis, Clusters, ConsensusSettings, Cut, Data, Error, ErrorClass, Input, Measure, Partition,
    Report, Settings, Tree,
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
fn the_curves_reach_past_the_chosen_count() {
    let analysis = example("USArrests", Settings::default());
    let tree = analysis.tree().unwrap();
    let page = html(&analysis, &tree, &tree.cut(Cut::Count(40)).unwrap()).unwrap();
    assert!(page.contains("The dashed line is at k = 40.") && page.contains("k = 45\\u003cbr>"));
}

#[test]
fn the_settings_name_the_text_options_the_cut_and_the_seed() {
    let terms = Terms {
        most_frequent: Some(4),
        cull: 0.25,
        stop_words: vec!["the".into()],
        ..Terms::default()
    };
    let texts = ["the cat sat on a mat", "a cat ate a rat", "the dog sat on a log", "a dog ate"];
    let table = terms.of_texts(&["a", "b", "c", "d"], &texts).unwrap().table;
    let settings = Settings { seed: 77, ..Settings::default() };
    let analysis = Analysis::new(Data::Terms { table, terms }.into(), settings).unwrap();
    let tree = analysis.tree().unwrap();
    let clusters = tree.cut(Cut::MaxSize(2)).unwrap();
    let request = Cut::MaxSize(2).into();
    let report = Report::new(&analysis, &tree, Some(&clusters), "texts");
    let page =
        Report { request: Some(&request), ..report }.page(&Style::default()).unwrap().to_html();
    for fact in [
        "<dd>the 4 most frequent of those in at least 25% of the documents</dd>",
        "<dt>Stop words</dt><dd>1 word (the)</dd>",
        "<dt>Cut</dt><dd>into clusters of at most 2 items</dd>",
        "<dt>Seed</dt><dd>77 ",
    ] {
        assert!(page.contains(fact), "{fact}");
    }
}

#[test]
fn the_categories_that_gower_clusters_are_strips_of_the_tree_and_the_heatmap() {
    let with_numbers = "name,coat,mass\na,red,1\nb,red,2\nc,grey,7\nd,grey,9\ne,grey,4\n";
    let without = "name,coat,eye\na,red,x\nb,red,y\nc,grey,x\nd,grey,z\ne,grey,z\n";
    for csv in [with_numbers, without] {
        let input = Input::default().suited_to(&[Measure::Gower.into()]);
        let settings = Settings { metric: Some(Measure::Gower.into()), ..Settings::default() };
        let analysis = Analysis::new(read(csv, input.options).unwrap(), settings).unwrap();
        let tree = analysis.tree().unwrap();
        let page = html(&analysis, &tree, &tree.cut(Cut::Count(2)).unwrap()).unwrap();
        for heading in [">The tree</h2>", ">The data itself</h2>"] {
            let section = page.split_once(heading).unwrap().1.split_once("<h2").unwrap().0;
            assert!(section.contains(r#""strips":[{"name":"coat""#), "{heading} of {csv}");
        }
    }
}

#[test]
fn a_cut_that_only_splits_off_an_outlier_is_not_praised() {
    let mut cells = noise(300, 2, 1);
    cells[[0, 0]] = 1000.0;
    let analysis = analysis(cells, Settings::default());
    let tree = analysis.tree().unwrap();
    let page = html(&analysis, &tree, &tree.cut(Cut::Count(2)).unwrap()).unwrap();
    assert!(page.contains("The cut only splits off outliers") && page.contains("each bar is one"));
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
    assert!(
        page.contains("10 fall into 2 clusters. The cut leaves 1 unassigned")
            && !page.contains("Left out")
    );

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
