//! Two trees, pairs that stay together, and what the report shows of the newer cuts.

use cladix::core::{Explain, Silent};
use cladix::extraction::{Dynamic, Stable};
use cladix::ndarray::Array2;
use cladix::pairing::{self, Pairing, PairingSettings, Untangle};
use cladix::render::Style;
use cladix::{
    Analysis, Consensus, ConsensusSettings, Cut, CutRequest, Data, LeafOrder, Method, Note, Report,
    Settings, Table, Tree,
};
use cladix_testkit::peers::{entries, stored};

use crate::common::*;

fn given(newick: &str) -> Analysis {
    let trees = vec![Tree::from_newick(newick).unwrap()];
    Analysis::new(Data::Trees { trees, settings: Default::default() }.into(), Settings::default())
        .unwrap()
}

fn cut_by(cut: Cut) -> PairingSettings {
    PairingSettings { cut: Some(cut.into()), ..PairingSettings::default() }
}

#[test]
fn clades_and_clusters_compare_as_in_dendextend_and_ape() {
    let results = stored("compare_r");
    for (name, case) in entries(&results["dendrograms"]).chain(entries(&results["phylogenies"])) {
        let inputs = [0, 1].map(|side| given(case["trees"][side].as_str().unwrap()));
        let pairing = Pairing::of(inputs.each_ref(), &cut_by(Cut::Count(4))).unwrap();
        assert_eq!(pairing.robinson_foulds, case["robinson_foulds"], "{name}");
        if let Some(theirs) = case["fowlkes_mallows"].as_f64() {
            assert_close(&[pairing.fowlkes_mallows.unwrap()], &[theirs], 1e-12);
        }
    }
}

#[test]
fn notes_say_what_is_left_out_and_what_is_undefined() {
    let inputs = [given("((a:1,b:1):1,(c:1,x:1):1);"), given("(c,(y,z),(a,b));")];
    let pairing = Pairing::of(inputs.each_ref(), &PairingSettings::default()).unwrap();
    let expected = [
        pairing::Note::OnlyIn { tree: 0, labels: vec!["x".into()] },
        pairing::Note::OnlyIn { tree: 1, labels: vec!["y".into(), "z".into()] },
        pairing::Note::NoHeights { tree: 1, has_lengths: false },
        pairing::Note::Unrooted,
    ];
    assert_eq!(pairing.notes, expected.map(Note::Pairing));
    assert_eq!((pairing.cophenetic, pairing.bakers_gamma), (None, None));

    let trees = ["(a,b);", "(A,b);"].map(|newick| Tree::from_newick(newick).unwrap());
    let error = Pairing::of_trees(trees.each_ref(), Untangle::Both, &Silent).unwrap_err();
    assert!(error.explain(Default::default()).contains("1 item in common"));
}

#[test]
fn unassigned_items_count_in_no_index() {
    let inputs =
        [given("(((a:1,b:1):7,(c:1,d:1):7):1,e:9);"), given("(((a:1,b:1):1,e:2):6,(c:1,d:1):7);")];
    let pairing = Pairing::of(inputs.each_ref(), &cut_by(Cut::Stable(Stable::new(2)))).unwrap();
    assert_eq!((pairing.adjusted_rand, pairing.fowlkes_mallows), (Some(1.0), Some(1.0)));
    assert!(pairing.notes.contains(&Note::Pairing(pairing::Note::Unassigned { items: 1 })));

    let none = Pairing::of(inputs.each_ref(), &cut_by(Cut::Stable(Stable::new(4)))).unwrap();
    assert_eq!((none.adjusted_rand, none.fowlkes_mallows), (None, None));
}

#[test]
fn a_tree_keeps_an_order_that_was_asked_for() {
    let ward = Settings { method: Some(Method::Ward), ..Settings::default() };
    let ordered = example("USArrests", Settings { order: Some(LeafOrder::Count), ..ward });
    let free = example("USArrests", Settings::default());
    let pairing = Pairing::of([&ordered, &free], &PairingSettings::default()).unwrap();
    let [kept, turned] = pairing.trees.trees().each_ref().map(|tree| tree.layout().order);
    assert_eq!(kept, ordered.tree().unwrap().layout().order);
    assert_ne!(turned, free.tree().unwrap().layout().order);
}

/// Two tight groups of 20, and so many `outliers` far from all.
fn groups_and_outliers(outliers: usize) -> Analysis {
    let mut cells = noise(40 + outliers, 12, 1);
    for ((row, column), cell) in cells.indexed_iter_mut() {
        *cell += match row {
            ..20 => 0.0,
            20..40 => 8.0,
            _ => 300.0 * ((row + column) % 4 + row - 39) as f64,
        };
    }
    analysis(cells, Settings::default())
}

#[test]
fn replicates_are_cut_as_the_clusters_were() {
    for (cut, outliers) in [(Cut::Stable(Stable::new(12)), 4), (Cut::Dynamic(Dynamic::new(12)), 0)]
    {
        let analysis = groups_and_outliers(outliers);
        let request = CutRequest::from(cut);
        let clusters = analysis.cut(&request).unwrap().clusters.partition;
        let settings = ConsensusSettings {
            clusters: Some(clusters.clone()),
            cut: Some(request),
            iterations: Some(10),
            ..ConsensusSettings::default()
        };
        let consensus = Consensus::of_shares(&analysis, &settings).unwrap();
        let together = consensus.together.unwrap();
        assert_eq!(consensus.stability, [1.0; 2], "{cut:?}");
        for (a, b) in (0..40 + outliers).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let are_together = a < 40 && a / 20 == b / 20;
            assert_eq!(together.share(a, b), f64::from(are_together), "{cut:?} {a} {b}");
        }
    }
    let analysis = groups_and_outliers(0);
    assert_fails(Consensus::of_shares(&analysis, &ConsensusSettings::default()), &["needs a cut"]);
}

fn report(analysis: &Analysis, request: &CutRequest) -> String {
    let cutting = analysis.cut(request).unwrap();
    let tree = analysis.tree().unwrap();
    let report = Report {
        request: Some(request),
        condensed: cutting.condensed.as_ref(),
        ..Report::new(analysis, &tree, Some(&cutting.clusters), "points")
    };
    report.page(&Style::default()).unwrap().to_html()
}

#[test]
fn the_report_of_a_stable_cut_has_its_condensed_tree_and_its_pairs() {
    let analysis = groups_and_outliers(4);
    let page = report(&analysis, &Cut::Stable(Stable::new(12)).into());
    for part in [
        "Of the 44 items, 40 fall into 2 clusters. The cut leaves 4 unassigned",
        "<dd>the most lasting clusters of at least 12 items</dd>",
        "Density (1 / height)",
        "Share together",
        "very stable",
    ] {
        assert!(page.contains(part), "{part}");
    }
    assert!(!page.contains("Calinski"));
    let page = report(&analysis, &Cut::Stable(Stable::new(30)).into());
    assert!(page.contains("The cut finds no cluster, and leaves all 44 items unassigned."));
}

#[test]
fn the_report_lists_the_steps_of_the_preparation_in_order() {
    let settings = Settings {
        transform: vec!["log1p".parse().unwrap(), "centre".parse().unwrap()],
        top_features: Some(6),
        pca: Some(4),
        ..Settings::default()
    };
    let page = report(&example("mtcars", settings), &Cut::Count(2).into());
    let steps = [
        "<dt>Transform</dt><dd>log1p, then centre</dd>",
        "<dd>the 6 of greatest variance</dd>",
        "<dt>Principal components</dt><dd>the first 4, with ",
    ];
    assert!(steps.map(|step| page.find(step).expect(step)).is_sorted());
}

#[test]
fn the_report_names_clusters_of_texts() {
    let topics = ["A cat chases the mouse on day", "Oil prices rise again in week"];
    let labels = (0..20).map(|item| format!("{} {item}.", topics[item / 10])).collect();
    let cells = noise(20, 5, 1) + Array2::from_shape_fn((20, 5), |(row, _)| (row / 10 * 50) as f64);
    let table = Table::new(cells, Some(labels), None).unwrap();
    let analysis = Analysis::new(table.into(), Settings::default()).unwrap();
    let request = Cut::Count(2).into();
    let names =
        analysis.cluster_names(&analysis.cut(&request).unwrap().clusters.partition).unwrap();
    let page = report(&analysis, &request);
    assert!(names[0].contains("cat") && page.contains(&format!("</span>1: {}</td>", names[0])));
    assert!(page.contains(&format!("\"clusterNames\":[\"{}\",\"{}\"]", names[0], names[1])));
}
