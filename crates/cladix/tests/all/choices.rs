//! The defaults that choose: a cut, a sample, and the order of a consensus.

use cladix::core::{Explain, Setting, Silent};
use cladix::ndarray::{Array2, Axis};
use cladix::{
    Analysis, Consensus, ConsensusSettings, Cut, CutRequest, Data, Measure, Method, Note, Profiles,
    Scores, Settings, Tree,
};

use crate::common::*;

/// Groups of these sizes, each of width 1 about its place on a line.
fn groups(places: &[(f64, usize)]) -> Array2<f64> {
    let centres: Vec<_> = places.iter().flat_map(|&(place, size)| vec![place; size]).collect();
    line(&centres) + noise(centres.len(), 1, 1)
}

/// Two groups, and thirty single items that lie ever farther out.
fn with_stragglers() -> Array2<f64> {
    let stragglers = (0..30).map(|at| (100.0 * 3f64.powi(at), 1));
    groups(&[(0.0, 200), (5.0, 200)].into_iter().chain(stragglers).collect::<Vec<_>>())
}

#[test]
fn the_best_cut_passes_over_outliers() {
    let points = groups(&[(0.0, 400), (5.0, 394), (500.0, 6)]);
    let analysis = analysis(points, Settings::default());
    let cutting = analysis.cut(&CutRequest::Best).unwrap();
    assert_eq!(cutting.clusters.partition.sizes(), [400, 394, 6]);
    assert!(matches!(
        cutting.notes[..],
        [
            Note::BestSilhouette { count: 3, .. },
            Note::Outliers { clusters: 1, items: 6 },
            Note::PassedOver { count: 2, .. }
        ]
    ));
    let cuts = CutRequest::Best.candidates(800);
    let compared = analysis.compare(&[], &[Method::Single], &cuts).unwrap();
    assert_eq!(compared[0].score.clusters.sizes(), [400, 394, 6]);
    #[cfg(feature = "figures")]
    assert!(cladix::figures::curves(&cutting.scores.unwrap(), None).passed_over.contains(&2));
}

#[test]
fn outliers_alone_make_no_cut_and_the_note_names_one_that_is_real() {
    let analysis = analysis(with_stragglers(), Settings::default());
    let trees = vec![analysis.tree().unwrap()];
    let given = Data::Trees { trees, settings: Default::default() };
    let given = Analysis::new(given.into(), Settings::default()).unwrap();
    for (analysis, method) in [(analysis, Some(Setting::Method.to("ward"))), (given, None)] {
        let cutting = analysis.cut(&CutRequest::Best).unwrap();
        assert_eq!(cutting.clusters.partition.sizes(), [430]);
        let expected: Vec<_> = method.into_iter().chain([Setting::Count.to(32)]).collect();
        assert_eq!(cutting.notes[0].remedies(), expected);
        let real = analysis.cut(&Cut::Count(32).into()).unwrap().clusters.partition;
        assert_eq!(real.sizes()[..2], [200, 200]);
    }
}

#[test]
fn a_flat_silhouette_names_no_best() {
    let cutting =
        analysis(Array2::ones((9, 2)), Settings::default()).cut(&CutRequest::Best).unwrap();
    assert_eq!((cutting.clusters.partition.count(), cutting.notes), (1, vec![Note::AllAlike]));
    assert_eq!(cutting.scores.unwrap().best(), None);
}

#[test]
fn a_least_size_that_splits_nothing_says_so() {
    let analysis = analysis(groups(&[(0.0, 10), (5.0, 10), (90.0, 2)]), Settings::default());
    let notes = |least| analysis.cut(&Cut::MinSize(least).into()).unwrap().notes;
    assert_eq!(notes(5), [Note::NothingSplits { side: 2, method: Some(Method::Ward) }]);
    assert_eq!(notes(2), []);
}

#[test]
fn a_range_of_counts_scores_as_its_cuts_do() {
    let analysis = example("USArrests", Settings::default());
    let tree = analysis.tree().unwrap();
    let cuts = CutRequest::cuts_around(40, 50);
    let by_count = Scores::of_cuts(&analysis, &tree, &cuts).unwrap();
    for (score, cut) in by_count.iter().zip(cuts) {
        let alone = Scores::of(&analysis, &tree, vec![tree.cut(cut).unwrap()]).unwrap();
        assert_eq!((&score.clusters, score.height_gap), (&alone[0].clusters, alone[0].height_gap));
        assert_close(&by_count.widths(score), &alone.widths(&alone[0]), 1e-12);
    }
    assert_eq!(by_count.len(), 48);
    let many = CutRequest::cuts_around(5003, 100_000);
    assert!(many.len() < 250 && many.contains(&Cut::Count(5003)));
}

#[test]
fn a_sample_keeps_the_small_clusters_and_gives_no_extreme() {
    let sizes = [100_000, 49_997, 3];
    let places = [0.0, 4.0, 400.0];
    let points = groups(&Vec::from_iter(places.into_iter().zip(sizes)));
    let analysis =
        analysis(points, Settings { method: Some(Method::Single), ..Settings::default() });
    let scores = Scores::of_cuts(&analysis, &analysis.tree().unwrap(), &[Cut::Count(3)]).unwrap();
    let score = &scores[0];
    assert!(matches!(scores.notes[..], [Note::Sampled { size: 11_000..=12_500, .. }]));
    assert!(scores.widths(score)[149_997..].iter().all(|&width| width > 0.99));
    assert_eq!(score.indices.dunn, None);

    // An item at x in a group of width 1 is at x² − x + ½ from it, and at 4.5 − x from the next.
    let widths = (0..1000).map(|at| (f64::from(at) + 0.5) / 1000.0);
    let expected = widths.map(|x| 1.0 - (x * x - x + 0.5) / (4.5 - x)).sum::<f64>() / 1000.0;
    assert_close(score.silhouette().as_slice(), &[expected], 2e-3);
    let profiles = Profiles::of(&analysis, &score.clusters.partition, 1).unwrap();
    let homes = profiles.iter().map(|profile| score.clusters.partition.clusters()[profile.medoid]);
    assert!(homes.eq(0..3) && profiles.notes.len() == 1);

    let tree = &analysis.clustering().unwrap().tree;
    let too_many = Scores::of_cuts(&analysis, tree, &[Cut::Count(120_000)]).unwrap();
    assert_eq!(
        (too_many[0].silhouette(), too_many.notes),
        (None, vec![Note::TooManyToScore(120_000)])
    );
}

#[test]
fn an_unresolved_consensus_is_ordered_as_the_full_tree_whatever_the_rows_order() {
    let cells = noise(40, 60, 1);
    for rows in [Vec::from_iter(0..40), Vec::from_iter((0..40).map(|row| row * 7 % 40))] {
        let analysis = analysis(cells.select(Axis(0), &rows), Settings::default());
        let consensus = analysis.consensus(&ConsensusSettings::default()).unwrap();
        assert_eq!(consensus.tree.layout().order, analysis.tree().unwrap().layout().order);
        assert_eq!(
            consensus.notes[0].remedies(),
            [Setting::Support.into(), Setting::Together.into()]
        );

        let part = |numbers| Consensus::part(&analysis, &Default::default(), numbers).unwrap().0;
        let joined = Consensus::of_parts(vec![part(0..30), part(30..100)], 0.5, &Silent).unwrap();
        assert_eq!(joined.tree.to_newick(), consensus.tree.to_newick());
    }
}

#[test]
fn unresolved_branches_of_given_trees_stand_by_those_that_they_lie_near() {
    // No clade is in all three, but in each tree the capitals lie close, as do the small letters.
    let newick = "(((((a,b),c),A),B),C); (((((B,C),A),b),c),a); ((a,(b,c)),(B,(A,C)));";
    let names = "(a,A,b,B,c,C);";
    let trees =
        Tree::all_from_newick(&format!("[&R] {names} {newick}")).map(Result::unwrap).collect();
    let strict = Consensus::of_trees(trees, Some(true), 1.0, &Silent).unwrap().tree;
    let order: String = strict.layout().order.iter().map(|&item| &*strict.labels()[item]).collect();
    let changes = order.as_bytes().windows(2).filter(|two| (two[0] < b'a') != (two[1] < b'a'));
    assert_eq!((strict.inner_nodes().len(), changes.count()), (1, 1), "{order}");
}

#[test]
fn each_profile_has_the_other_clusters_columns_too() {
    let analysis = example(
        "mtcars",
        Settings { metric: Some(Measure::SEuclidean.into()), ..Settings::default() },
    );
    let partition = analysis.cut(&Cut::Count(3).into()).unwrap().clusters.partition;
    let all = Profiles::of(&analysis, &partition, 11).unwrap();
    let leading = Profiles::of(&analysis, &partition, 2).unwrap();
    let shown = leading[0].contrasts.len() + leading[0].others.len();
    for (leading, all) in leading.iter().zip(all.iter()) {
        assert_eq!(leading.contrasts, all.contrasts[..2]);
        assert!(leading.others.iter().all(|other| all.contrasts[2..].contains(other)));
        assert!(shown > 2 && leading.others.len() == shown - 2);
    }
}

#[test]
fn a_few_far_items_within_a_cluster_weigh_what_they_should_in_a_sample() {
    let points = groups(&[(0.0, 75_000), (9.0, 74_995), (150.0, 5)]);
    let squares = |rows: std::ops::Range<usize>| {
        let values = points.column(0).slice_move(cladix::ndarray::s![rows]);
        values.var(0.0) * values.len() as f64
    };
    let within = squares(0..75_000) + squares(75_000..150_000);
    let expected = (squares(0..150_000) - within) * 149_998.0 / within;

    let settings = Settings { method: Some(Method::Ward), ..Settings::default() };
    let analysis = analysis(points.clone(), settings);
    let scores = Scores::of_cuts(&analysis, &analysis.tree().unwrap(), &[Cut::Count(2)]).unwrap();
    assert_eq!((scores.len(), scores[0].clusters.sizes()), (1, vec![75_000, 75_000]));
    let found = scores[0].indices.calinski_harabasz.unwrap();
    assert!((found / expected - 1.0).abs() < 0.01, "{found} for {expected}");
}
