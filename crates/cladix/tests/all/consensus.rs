//! Support is a count of sets, and ties or noise never pose as it.

use std::collections::{BTreeMap, BTreeSet};

use cladix::consensus::{Draw, Part, Replicates, Resampled, Sampler, Scheme, Tally};
use cladix::core::{Silent, numbered};
use cladix::linkage::linkage;
use cladix::ndarray::{Array2, Axis, array};
use cladix::tree::Order;
use cladix::{
    Analysis, Consensus, ConsensusSettings, Measure, Method, Partition, Settings, Target, Tree,
    Vary,
};

use crate::common::*;

type Set = BTreeSet<String>;

/// Each clade, or each split by its side without leaf "1", with its support.
fn sets(tree: &Tree, rooted: bool) -> BTreeMap<Set, Option<f64>> {
    let all: Set = tree.labels().iter().cloned().collect();
    let nodes = tree.inner_nodes().map(|node| {
        let set: Set = tree.leaves(node).map(|item| tree.labels()[item].clone()).collect();
        (if !rooted && set.contains("1") { &all - &set } else { set }, tree.node(node).support)
    });
    nodes.filter(|(set, _)| set.len() > 1 && set.len() + usize::from(!rooted) < all.len()).collect()
}

fn run(cells: Array2<f64>, vary: Vary, target: Target) -> Consensus {
    analysis(cells, Settings::default())
        .consensus(&ConsensusSettings { vary, target, ..ConsensusSettings::default() })
        .unwrap()
}

fn bootstrap() -> Vary {
    ConsensusSettings::default().vary
}

#[test]
fn ties_and_noise_get_no_high_support() {
    for vary in [bootstrap(), Vary::Order, Vary::Columns(Scheme::Subsample(0.8))] {
        let triplets = noise(8, 250, 1).select(Axis(0), &[0, 0, 0, 1, 2, 3, 4, 5]);
        let found = sets(&run(triplets, vary, Target::Consensus(0.0)).tree, true);
        let three: Set = numbered(3).into_iter().collect();
        assert_eq!(found[&three], Some(100.0));
        assert!(found.iter().all(|(set, support)| set.len() != 2
            || !set.is_subset(&three)
            || support.unwrap() < 50.0));
    }
    let found = sets(&run(noise(30, 1000, 2), bootstrap(), Target::Support).tree, true);
    assert!(found.iter().all(|(set, support)| set.len() < 5 || support.unwrap() < 70.0));
    let few = run(noise(20, 4, 3), Vary::Columns(Scheme::Subsample(0.9)), Target::Support);
    assert!(
        few.measure == "subsample agreement"
            && sets(&few.tree, true).values().any(|&support| support < Some(100.0))
    );
}

#[test]
fn shortcuts_give_what_clustering_each_draw_plainly_gives() {
    let cells = noise(25, 240, 4);
    for (measure, scheme) in [
        (Measure::Euclidean, Scheme::Subsample(0.8)),
        (Measure::Cityblock, Scheme::Subsample(0.9)),
        (Measure::Correlation, Scheme::Bootstrap(1.0)),
        (Measure::SEuclidean, Scheme::Bootstrap(0.5)),
        (Measure::EderDelta, Scheme::Bootstrap(1.0)),
        (Measure::EderDelta, Scheme::Bands(vec![50, 100, 240])),
    ] {
        let cluster = |draw: &Draw| {
            let drawn = cells.select(Axis(0), &draw.rows).select(Axis(1), &draw.columns);
            Ok(linkage(&measure.over(drawn.view()).unwrap(), Method::Average).unwrap())
        };
        let plain = Resampled {
            labels: &numbered(25),
            columns: 240,
            scheme: scheme.clone(),
            iterations: 20,
            seed: 1,
            cluster,
        };
        let settings = ConsensusSettings {
            vary: Vary::Columns(scheme),
            iterations: Some(20),
            target: Target::Consensus(0.0),
            ..ConsensusSettings::default()
        };
        let ours = analysis(
            cells.clone(),
            Settings { metric: Some(measure.into()), ..Settings::default() },
        )
        .consensus(&settings)
        .unwrap();
        let expected = Tally::of(&plain).unwrap().consensus(0.0).unwrap();
        let ours = ours.tree.ordered(Order::Like(&expected.layout().order)).unwrap();
        assert_same_tree(&ours.merges().unwrap(), &expected.merges().unwrap(), 1e-10);
        assert_eq!(plain.replicate(7).unwrap().items, Sampler::new(1, 7).distinct(25, 25));
    }
}

#[test]
fn threads_and_parts_change_no_byte() {
    let (analysis, settings) =
        (analysis(noise(20, 9, 5), Settings::default()), ConsensusSettings::default());
    let whole = on_threads(1, || analysis.consensus(&settings).unwrap().tree.to_newick());
    assert_eq!(on_threads(3, || analysis.consensus(&settings).unwrap().tree.to_newick()), whole);
    let part = |analysis: &Analysis, numbers| {
        let mut json = Vec::new();
        Consensus::part(analysis, &settings, numbers).unwrap().0.write(&mut json).unwrap();
        Part::read(str::from_utf8(&json).unwrap()).unwrap().unwrap()
    };
    let join = |parts: [Part; 2]| Consensus::of_parts(parts.into(), 0.5, &Silent);
    assert_eq!(
        join([part(&analysis, 37..100), part(&analysis, 0..37)]).unwrap().tree.to_newick(),
        whole
    );
    assert_fails(join([part(&analysis, 0..5), part(&analysis, 4..9)]), &["overlap", "replicate 4"]);
    let other_seed =
        crate::common::analysis(noise(20, 9, 5), Settings { seed: 2, ..Settings::default() });
    assert_fails(join([part(&analysis, 0..5), part(&other_seed, 5..9)]), &["differ in their seed"]);
    assert_fails(
        join([
            part(&analysis, 0..5),
            part(&crate::common::analysis(noise(20, 9, 6), Settings::default()), 5..9),
        ]),
        &["differ in their data"],
    );
}

#[test]
fn an_undefined_draw_is_made_again_and_counted() {
    let cells = array![[1.0, 0.0, 0.0, 0.0], [1.0, 2.0, 0.0, 1.0], [0.0, 1.0, 3.0, 1.0]];
    let analysis =
        analysis(cells, Settings { metric: Some(Measure::Cosine.into()), ..Settings::default() });
    assert!(
        analysis.consensus(&ConsensusSettings::default()).unwrap().summary.contains("drawn again")
    );
}

#[test]
fn clear_clusters_are_stable_and_significant() {
    let cells = noise(12, 30, 6) + Array2::from_shape_fn((12, 1), |(row, _)| (row / 6 * 5) as f64);
    let (analysis, first): (_, Set) =
        (analysis(cells, Settings::default()), numbered(6).into_iter().collect());
    let stability = |size: usize| {
        let clusters = Some(Partition::from_numbers((0..12).map(|item| usize::from(item >= size))));
        analysis
            .consensus(&ConsensusSettings { clusters, ..ConsensusSettings::default() })
            .unwrap()
            .stability
    };
    assert_close(&[stability(6), stability(3)].concat(), &[1.0, 1.0, 0.5, 6.0 / 9.0], 1e-12);
    let unbiased = sets(
        &analysis
            .consensus(&ConsensusSettings {
                target: Target::Unbiased,
                ..ConsensusSettings::default()
            })
            .unwrap()
            .tree,
        true,
    );
    assert!(
        unbiased[&first] == Some(100.0) && unbiased.values().any(|&support| support < Some(90.0))
    );
}

#[test]
fn settings_out_of_range_are_refused() {
    let with = |columns, vary, iterations| {
        analysis(noise(5, columns, 7), Settings::default()).consensus(&ConsensusSettings {
            vary,
            iterations,
            ..ConsensusSettings::default()
        })
    };
    assert_fails(with(3, bootstrap(), None), &["4 columns", "`vary = order`"]);
    assert_fails(with(9, Vary::Columns(Scheme::Subsample(1.5)), None), &["fraction"]);
    assert_fails(with(9, bootstrap(), Some(0)), &["at least one"]);
    let roads = example("eurodist", Settings::default());
    assert_fails(roads.consensus(&ConsensusSettings::default()), &["no columns to resample"]);
    let vary = Vary::Settings(Vec::new(), vec![Method::Single.into(), Method::Complete.into()]);
    assert!(
        roads
            .consensus(&ConsensusSettings { vary, ..ConsensusSettings::default() })
            .unwrap()
            .summary
            .contains("from 2 rooted")
    );
}
