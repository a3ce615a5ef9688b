//! The engines, as the pipeline drives them.

use cladix::core::Bytes;
use cladix::core::sprs::CsMat;
use cladix::linkage::{Points, replay};
use cladix::ndarray::{Array2, array};
use cladix::quality::silhouette;
use cladix::tree::Saved;
use cladix::{
    Analysis, Cells, Clustering, Cut, Engine, Measure, Merges, Method, Missing, Note, Scaling,
    Settings, Table, Tree,
};
use cladix_testkit::{decaying, sparse_bits};

use crate::common::*;

#[test]
fn shipped_tables_have_their_trees() {
    let birds = example("birds", Settings { method: Some(Method::Single), ..Settings::default() })
        .tree()
        .unwrap()
        .merges()
        .unwrap();
    let expected = array![
        [1.0, 2.0, 0.05040794, 2.0],
        [0.0, 6.0, 0.15013015, 3.0],
        [3.0, 4.0, 0.20024984, 2.0],
        [5.0, 7.0, 0.50262991, 4.0],
        [8.0, 9.0, 0.80175370, 6.0]
    ];
    assert_same_tree(&birds, &Merges::from_matrix(expected.view()).unwrap(), 1e-7);
    let cars = Settings { method: Some(Method::Ward), scale: Scaling::Z, ..Settings::default() };
    let roots =
        [("USArrests", Settings::default()), ("mtcars", cars), ("eurodist", Settings::default())]
            .map(|(name, settings)| {
                example(name, settings).tree().unwrap().merges().unwrap().last().unwrap().height
            });
    assert_close(&roots, &[152.3139994, 17.6812146352, 2374.2631579], 1e-9);
    let ten = [
        0.4135316702,
        0.4247225664,
        0.5307938702,
        0.6411201539,
        0.7295657553,
        1.0380267405,
        1.8771190143,
        3.4883951803,
        4.0637213905,
    ];
    let tree = example("ten_points", Settings::default()).tree().unwrap();
    assert_close(&heights(&tree.merges().unwrap()), &ten, 1e-7);
}

#[test]
fn a_hundred_thousand_equal_rows_are_clustered_cut_and_saved() {
    for method in methods().filter(|&method| Points::supports(Measure::Euclidean, method)) {
        let merges = analysis(
            Array2::ones((100_000, 2)),
            Settings { method: Some(method), ..Settings::default() },
        )
        .tree()
        .unwrap()
        .merges()
        .unwrap();
        assert!(merges.items() == 100_000 && merges.heights().all(|height| height == 0.0));
    }
    let (tree, mut json) =
        (analysis(Array2::ones((100_000, 2)), Settings::default()).tree().unwrap(), Vec::new());
    Saved::write(&tree, &Default::default(), &mut json).unwrap();
    for back in [
        Saved::read(str::from_utf8(&json).unwrap()).unwrap().tree,
        Tree::from_newick(&tree.to_newick()).unwrap(),
    ] {
        assert_eq!(back.cut(Cut::Count(7)).unwrap().partition.count(), 7);
    }
}

#[test]
fn indices_are_exact_while_that_takes_seconds() {
    let points =
        noise(26_000, 1, 5) + Array2::from_shape_fn((26_000, 1), |(row, _)| (row % 3 * 4) as f64);
    let analysis = analysis(points, Settings { method: Some(Method::Ward), ..Settings::default() });
    let tree = analysis.tree().unwrap();
    let scores =
        cladix::Scores::of(&analysis, &tree, tree.cuts(&[Cut::Count(3)]).unwrap()).unwrap();
    let score = &scores[0];
    assert_eq!(scores.widths(score).iter().filter(|width| !width.is_nan()).count(), 26_000);
    assert!(scores.notes.is_empty() && score.indices.dunn.is_some());
    let exact =
        silhouette(analysis.distances().unwrap(), &score.clusters.partition).unwrap().unwrap().mean;
    assert_close(score.silhouette().as_slice(), &[exact], 1e-12);
    let profiles = cladix::Profiles::of(&analysis, &score.clusters.partition, 1).unwrap();
    assert_eq!(profiles.iter().map(|profile| profile.medoid % 3).collect::<Vec<_>>(), [0, 1, 2]);
}

#[test]
fn an_impossible_engine_is_refused() {
    let settings =
        Settings { engine: Engine::Points, method: Some(Method::WardD), ..Settings::default() };
    assert_fails(
        analysis(noise(9, 2, 6), settings).tree(),
        &["cannot run", "These need no matrix"],
    );
}

#[test]
fn sparse_rows_and_rows_with_gaps_need_no_matrix() {
    let sparse = Cells::from(CsMat::csr_from_dense(sparse_bits(300, 400, 1).view(), 0.0));
    let mut with_gaps = decaying(300, 12, 2);
    with_gaps.diag_mut().fill(f64::NAN);
    let jobs = [
        (sparse.clone(), Measure::Jaccard, None),
        (sparse, Measure::Correlation, None),
        (with_gaps.clone().into(), Measure::Gower, None),
        (with_gaps.into(), Measure::Correlation, Some(Missing::Pairwise)),
    ];
    for (cells, measure, missing) in jobs {
        for method in [Method::Complete, Method::Average, Method::Weighted] {
            let settings = Settings {
                metric: Some(measure.into()),
                method: Some(method),
                missing,
                engine: Engine::Points,
                max_memory: Bytes(20_000),
                ..Settings::default()
            };
            let table = Table::new(cells.clone(), None, None).unwrap();
            let analysis = Analysis::new(table.into(), settings).unwrap();
            let merges = Clustering::merges(&analysis).unwrap().0;
            let verdict = replay(analysis.distances().unwrap(), method, &merges, 1e-9);
            assert_eq!(verdict, Ok(()), "{measure} {method}");
        }
    }
}

#[test]
fn cells_in_single_precision_stay_so_and_give_the_results_of_their_doubles() {
    let narrow = decaying(200, 6, 3).mapv(|cell| cell as f32);
    let of = |cells: Cells, settings: &Settings| {
        Analysis::new(Table::new(cells, None, None).unwrap().into(), settings.clone())
    };
    for scale in [Scaling::None, Scaling::Z] {
        let settings = Settings { scale, ..Settings::default() };
        let kept = of(Cells::narrow(narrow.clone()), &settings).unwrap();
        let widened = of(narrow.mapv(f64::from).into(), &settings).unwrap();
        assert_eq!(
            matches!(kept.table().unwrap().cells(), Cells::Narrow(_)),
            scale == Scaling::None
        );
        assert_eq!(Clustering::merges(&kept), Clustering::merges(&widened));
        assert_eq!(kept.shown(3).unwrap().cells, widened.shown(3).unwrap().cells);
    }
    let mut with_gap = narrow;
    with_gap[[4, 1]] = f32::NAN;
    assert_fails(of(Cells::narrow(with_gap), &Settings::default()), &["row 5", "missing"]);
}

#[test]
fn a_long_wait_is_foretold_with_a_faster_method() {
    let plane = analysis(noise(3_000_000, 2, 7), Settings::default());
    let note = Clustering::long_wait(&plane).unwrap();
    assert!(
        matches!(note, Note::LongWait(_))
            && note.to_string().contains("`method = ward` would take")
    );
    assert_eq!(Clustering::long_wait(&analysis(noise(6000, 2, 7), Settings::default())), None);
}
