//! Constraints, sparse lists and the further methods, through every step.

use cladix::building::{Across, AnyMethod, Building, Connect, Error, Note as BuildingNote};
use cladix::core::Setting;
use cladix::linkage::density::Hdbscan;
use cladix::linkage::{
    Constrained, Diana, Flexible, Graph, Job, Linker, Matrix, Silent, Workspace,
};
use cladix::{
    Analysis, Cause, Comparisons, ConsensusSettings, Cut, Data, Distances, Engine, ErrorClass,
    Merges, Method, Note, OwnLinker, Settings, Table, Target, Vary, io,
};

use crate::common::{
    Random, analysis, assert_close, assert_same_tree, euclidean, heights, line, noise, read,
};

fn settings(method: impl Into<AnyMethod>, connect: Option<Connect>) -> Settings {
    let building = Building { method: Some(method.into()), connect, ..Building::default() };
    Settings { building, ..Settings::default() }
}

fn merges(analysis: &Analysis) -> Merges {
    analysis.tree().unwrap().merges().unwrap()
}

fn pairs(labels: &[[&str; 2]]) -> Option<Connect> {
    Some(Connect::Pairs(labels.iter().map(|pair| pair.map(String::from)).collect()))
}

fn refusal(settings: Settings) -> cladix::Error {
    Analysis::new(Table::new(noise(6, 2, 1), None, None).unwrap().into(), settings).unwrap_err()
}

#[test]
fn each_further_method_is_its_linker() {
    let points = noise(40, 3, 1);
    let linkers: [(_, &dyn Linker<f64>); 3] = [
        (AnyMethod::Diana, &Diana::default()),
        (AnyMethod::Flexible, &Flexible::new(-0.25).unwrap()),
        (AnyMethod::Hdbscan, &Hdbscan::new(5)),
    ];
    for (method, linker) in linkers {
        let analysis = analysis(points.clone(), settings(method, None));
        let expected = linker.link(&euclidean(&points)).unwrap();
        assert_close(&heights(&merges(&analysis)), &heights(&expected), 1e-12);
        assert_eq!(analysis.record().entries["method"], method.to_string());
        let ranked = Comparisons::of_any(&analysis, &[], &[method], &[Cut::Count(2)]).unwrap();
        let heights = analysis.tree().unwrap();
        let correlation = cladix::tree::correlation::<f64, f64>(
            &heights.cophenetic().unwrap(),
            &euclidean(&points),
        );
        assert_close(&[ranked[0].cophenetic.unwrap()], &[correlation.unwrap().unwrap()], 1e-9);
    }
}

#[test]
fn a_tree_connected_in_order_is_drawn_in_it() {
    for method in [Method::Ward, Method::Complete, Method::Centroid] {
        let tree =
            analysis(noise(60, 2, 1), settings(method, Some(Connect::Order))).tree().unwrap();
        assert_eq!(tree.layout().order, Vec::from_iter(0..60));
    }
}

#[test]
fn an_edge_runs_where_either_end_lists_the_other() {
    let points = noise(70, 2, 2);
    let matrix = euclidean(&points);
    let mut edges = Vec::new();
    for item in 0..70 {
        let mut others = Vec::from_iter(0..70);
        others.sort_by(|&a, &b| matrix.pair(item, a).total_cmp(&matrix.pair(item, b)));
        edges.extend(others[1..=2].iter().map(|&other| [item, other]));
    }
    let graph = Graph::new(70, edges).unwrap();
    let job = Job::from(&matrix).with_graph(&graph);
    let expected =
        Constrained::new(Method::Ward).link_with(job, &mut Workspace::default(), &Silent);
    let found = analysis(points, settings(Method::Ward, Some(Connect::Nearest(2))));
    assert_same_tree(&merges(&found), &expected.unwrap(), 1e-9);
    let note = Note::Building(BuildingNote::Unconnected { parts: graph.parts() });
    assert_eq!(found.clustering().unwrap().notes, [note]);
}

#[test]
fn pairs_go_by_label_and_unknown_ones_are_noted() {
    let connect = pairs(&[["1", "3"], ["2", "3"], ["2", "9"]]);
    let found = analysis(line(&[0.0, 1.0, 9.0]), settings(Method::Single, connect));
    assert_eq!(heights(&merges(&found)), [8.0, 1.0]);
    let note = BuildingNote::UnknownNeighbours { pairs: 1, labels: vec!["9".into()] };
    assert_eq!(found.notes(), [Note::Building(note)]);
    let from_zero = refusal(settings(Method::Ward, pairs(&[["0", "1"], ["1", "2"]])));
    assert_eq!(from_zero.cause(), &Cause::Building(Error::CountsFromZero));
    assert_eq!(refusal(settings(Method::Ward, pairs(&[["a", "b"]]))).class(), ErrorClass::Data);
}

/// Without ties the order of the rows decides nothing, so every replicate is the tree itself.
#[test]
fn shuffled_replicates_keep_their_weights_and_neighbours() {
    let mut text = String::from("x,y,w\n");
    for (row, cells) in noise(30, 2, 3).rows().into_iter().enumerate() {
        text += &format!("{},{},{}\n", cells[0], cells[1], 1 + row * row % 17);
    }
    let cases = [
        settings(Method::Ward, None),
        settings(Method::Ward, Some(Connect::Order)),
        settings(Method::Average, Some(Connect::Nearest(6))),
        settings(AnyMethod::Diana, None),
    ];
    for settings in cases {
        let weighted = Settings { row_weights: Some("w".into()), ..settings.clone() };
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, &text).unwrap();
        let found = Analysis::read(file.path(), &cladix::Input::default(), weighted).unwrap();
        assert_ne!(
            heights(&merges(&found)),
            heights(&merges(&analysis(noise(30, 2, 3), settings)))
        );
        let run = ConsensusSettings {
            vary: Vary::Order,
            iterations: Some(5),
            target: Target::Support,
            ..ConsensusSettings::default()
        };
        let tree = found.consensus(&run).unwrap().tree;
        let mut below_root = tree.inner_nodes().filter(|&node| node != tree.root());
        assert!(below_root.all(|node| tree.node(node).support == Some(100.0)));
    }
}

#[test]
fn a_long_list_of_pairs_is_kept_as_one_and_gives_the_tree_of_its_matrix() {
    let mut random = Random::new(1);
    let mut text = String::from("from,to,identity\n");
    for item in 0..1100 {
        for step in [1, 7, 100] {
            text +=
                &format!("g{item},g{},{}\n", (item + step) % 1100, 80.0 + 20.0 * random.uniform());
        }
    }
    let options = io::Options {
        kind: Some(io::Kind::Similarities),
        absent: Some(75.0),
        ..Default::default()
    };
    for method in [Method::Single, Method::Average, Method::Weighted] {
        let by = |engine| {
            let dataset = read(&text, options.clone()).unwrap();
            assert!(matches!(&dataset.data, Data::Pairs { pairs, .. } if pairs.absent() == 25.0));
            Analysis::new(dataset, Settings { engine, ..settings(method, None) }).unwrap()
        };
        assert_close(
            &heights(&merges(&by(Engine::Auto))),
            &heights(&merges(&by(Engine::Matrix))),
            1e-11,
        );
    }
    // Items that differ in their likeness to themselves leave the absent pairs no one distance.
    let uneven = read(text + "g1,g1,120\ng2,g2,110\n", options).unwrap();
    assert!(matches!(uneven.data, Data::Distances { .. }));
}

#[test]
fn what_a_method_would_ignore_is_refused() {
    let in_order = || Some(Connect::Order);
    let own = Some(OwnLinker::new("own", Matrix(Method::Ward)));
    let cases = [
        (
            settings(AnyMethod::Diana, in_order()),
            Error::NotWith(AnyMethod::Diana, Setting::Connect),
        ),
        (
            Settings { engine: Engine::Points, ..settings(AnyMethod::Flexible, None) },
            Error::NotWith(AnyMethod::Flexible, Setting::Engine),
        ),
        (
            Settings { engine: Engine::Matrix, ..settings(Method::Ward, in_order()) },
            Error::HasOwnEngine(Setting::Connect, Setting::Engine),
        ),
        (
            Settings { method: Some(Method::Ward), ..settings(AnyMethod::Diana, None) },
            Error::TwoMethods,
        ),
        (settings(Method::Ward, Some(Connect::Nearest(0))), Error::BadNeighbourCount),
        (
            Settings {
                linker: own,
                building: Building { connect: in_order(), ..Building::default() },
                ..Settings::default()
            },
            Error::BesideOwnLinker(Setting::Connect),
        ),
    ];
    for (settings, expected) in cases {
        let error = refusal(settings);
        assert_eq!(
            (error.class(), error.cause()),
            (ErrorClass::Settings, &Cause::Building(expected))
        );
    }
    let by_edges = Building { across: Across::Edges, connect: in_order(), ..Building::default() };
    assert_eq!(by_edges.with_first_of(&[Method::Ward.into()]), Err(Error::NoUseForEdges));
}
