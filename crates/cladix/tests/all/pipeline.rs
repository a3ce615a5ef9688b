//! The steps as values: each is computed once, holds its own notes, and takes clusters as they are.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use cladix::core::Stage;
use cladix::io::Listing;
use cladix::ndarray::array;
use cladix::quality::silhouette;
use cladix::{
    Analysis, Arrangement, Cause, Clusters, ConsensusSettings, Cut, CutRequest, Data, Dataset,
    Heatmap, HeatmapSettings, Input, Measure, Method, Missing, Note, Partition, Profiles, Scaling,
    Scores, Settings, Table, Target, Tree, Vary, listings,
};

use crate::common::*;

fn csv(listing: &Listing) -> String {
    let mut bytes = Vec::new();
    listing.write_csv(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn the_tree_is_built_once_for_all_the_steps() {
    let reports = Arc::new(AtomicUsize::new(0));
    let counted = reports.clone();
    let count = move |stage, _| {
        counted.fetch_add(usize::from(stage == Stage::Linkage), Relaxed);
        ControlFlow::Continue(())
    };
    let analysis = analysis(noise(20, 5, 1), Settings::default()).with_progress(Arc::new(count));
    assert_eq!(reports.load(Relaxed), 0);
    analysis.tree().unwrap();
    let for_one_tree = reports.load(Relaxed);
    assert!(for_one_tree > 0);

    analysis.tree().unwrap();
    analysis.steps().unwrap();
    analysis.cut(&CutRequest::Best).unwrap();
    analysis
        .consensus(&ConsensusSettings { target: Target::Support, ..Default::default() })
        .unwrap();
    assert_eq!(reports.load(Relaxed), for_one_tree);
}

#[test]
fn each_step_holds_its_own_notes_and_keeps_them() {
    let cells = array![[0.0, 5.0], [1.0, 5.0], [2.0, 5.0], [3.0, 5.0]];
    let settings = Settings {
        scale: Scaling::Range,
        metric: Some(Measure::Hamming.into()),
        method: Some(Method::Ward),
        ..Settings::default()
    };
    let analysis = analysis(cells, settings);
    for _ in 0..2 {
        assert_eq!(analysis.cut(&Cut::Count(2).into()).unwrap().notes, [Note::SplitsTies]);
        assert!(matches!(analysis.clustering().unwrap().notes[..], [Note::NotEuclidean { .. }]));
        let [constant] = analysis.notes() else { panic!("{:?}", analysis.notes()) };
        assert_eq!(constant.to_string(), "constant, and so adding nothing: column \"2\"");
    }
}

#[test]
fn a_file_is_read_as_its_metric_wants() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "name,size,colour\na,0,red\nb,0,blue\nc,4,red\n").unwrap();
    let gower = Settings { metric: Some(Measure::Gower.into()), ..Settings::default() };
    let suited = Analysis::read(file.path(), &Input::default(), gower.clone()).unwrap();
    assert_eq!(suited.matrix().unwrap().as_slice(), [0.5, 0.5, 1.0]);
    assert_eq!(suited.notes(), []);

    let plain = Dataset::read(file.path(), &Input::default()).unwrap();
    let notes = [Note::TextNotCompared(vec!["colour".into()])];
    assert_eq!(Analysis::new(plain, gower).unwrap().notes(), notes);
}

#[test]
fn the_fitted_preparation_treats_new_rows_alike() {
    let settings =
        Settings { scale: Scaling::Z, missing: Some(Missing::Mean), ..Settings::default() };
    let analysis = analysis(line(&[10.0, 20.0, 30.0]), settings);
    let mut new_rows = Table::new(line(&[0.0, f64::NAN]), None, None).unwrap();
    analysis.preparation().unwrap().apply(&mut new_rows).unwrap();
    assert_eq!(new_rows.cells().dense().unwrap(), line(&[-2.0, 0.0]));
}

#[test]
fn dropping_columns_keeps_track_of_the_categories() {
    let cells = array![[f64::NAN, 0.0, 0.0], [1.0, 1.0, 1.0], [2.0, 2.0, 4.0]];
    let data = Data::Table { table: Table::new(cells, None, None).unwrap(), categories: vec![1] };
    let metric = Some(Measure::Gower.into());
    let settings = Settings { metric, missing: Some(Missing::DropColumns), ..Settings::default() };
    let distances = Analysis::new(data.into(), settings).unwrap().matrix().unwrap();
    assert_eq!(distances.as_slice(), [0.625, 1.0, 0.875]);
}

#[test]
fn clusters_are_scored_as_they_are_whatever_cut_them() {
    let analysis = example("USArrests", Settings::default());
    let tree = analysis.tree().unwrap();
    let by_size = tree.cut(Cut::MaxSize(8)).unwrap();
    let by_count = tree.cut(Cut::Count(by_size.partition.count())).unwrap();
    assert_ne!(by_size.partition, by_count.partition);

    let scores = Scores::of(&analysis, &tree, vec![by_size, by_count]).unwrap();
    for score in scores.iter() {
        let expected = silhouette(analysis.distances().unwrap(), &score.clusters.partition);
        assert_close(&scores.widths(score), &expected.unwrap().unwrap().items, 1e-12);
    }
    assert!(scores[0].height_gap.is_none() && scores[1].height_gap.is_some());
}

#[test]
fn an_unassigned_item_changes_no_score_and_no_profile() {
    let results = |places: &[f64], partition: Partition| {
        let labels = places.iter().map(f64::to_string).collect();
        let table = Table::new(line(places), Some(labels), None).unwrap();
        let analysis = Analysis::new(table.into(), Settings::default()).unwrap();
        let profiles = Profiles::of(&analysis, &partition, 1).unwrap();
        let clusters = Clusters { partition, height: None, splits_ties: false };
        let scores = Scores::of(&analysis, &analysis.tree().unwrap(), vec![clusters]).unwrap();
        (
            scores[0].silhouette(),
            scores[0].indices.dunn,
            csv(&listings::profiles(&analysis, &profiles)),
        )
    };
    let with_noise = Partition::from_optional_keys([Some(0), Some(0), None, Some(1), Some(1)]);
    assert_eq!(
        results(&[0.0, 1.0, 64.0, 8.0, 10.0], with_noise),
        results(&[0.0, 1.0, 8.0, 10.0], Partition::from_numbers([0, 0, 1, 1]))
    );
}

#[test]
fn a_tree_without_its_data_is_cut_at_its_largest_gap() {
    let best = |newick: &str| {
        let trees = vec![Tree::from_newick(newick).unwrap()];
        let data = Data::Trees { trees, settings: Default::default() };
        Analysis::new(data.into(), Settings::default()).unwrap().cut(&CutRequest::Best)
    };
    let cutting = best("(((a:1,b:1):7,c:8):1,d:9);").unwrap();
    assert_eq!(cutting.notes, [Note::LargestGap { count: 3, has_data: false }]);
    assert_eq!(cutting.clusters.partition.clusters(), [0, 0, 1, 2]);
    assert_eq!(best("(((a,b),c),d);").unwrap_err().cause(), &Cause::NothingToCutBy);
}

#[test]
fn bands_go_up_in_hundreds() {
    let bands = |columns| Vary::bands(&analysis(noise(3, columns, 1), Settings::default()));
    let expected = cladix::consensus::Scheme::Bands(vec![100, 200, 300]);
    assert_eq!(bands(350).unwrap(), Vary::Columns(expected));
    assert_fails(bands(199), &["at least 200 terms", "there are 199"]);
}

#[test]
fn a_heatmap_takes_each_sides_order_from_where_it_is_told() {
    let analysis = analysis(array![[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]], Settings::default());
    let heatmap = |column_cut| {
        let settings = HeatmapSettings {
            rows: Arrangement::ByTree(Tree::from_newick("(2:2,(3:1,1:1):1);").unwrap()),
            row_cut: Some(Cut::Count(2).into()),
            columns: Arrangement::AsGiven,
            column_cut,
            ..HeatmapSettings::default()
        };
        Heatmap::of(&analysis, analysis.shown(usize::MAX).unwrap(), settings)
    };
    let found = heatmap(None).unwrap();
    let mut written = Vec::new();
    found.write_csv(&mut written).unwrap();
    assert_eq!(written, b",1,2\n2,3,4\n3,5,6\n1,1,2\n");
    assert_eq!(found.rows.clusters.unwrap().clusters(), [0, 1, 0]);
    assert_eq!(heatmap(Some(Cut::Count(2))).unwrap_err().cause(), &Cause::CutWithoutTree);
}
