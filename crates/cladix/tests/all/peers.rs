//! Agreement with the results that `cargo xtask fixtures` stores from SciPy, scikit-learn, DendroPy and R.

use cladix::io::{Options as Reading, TextColumns};
use cladix::metrics::{Options, RowDistances, cdist};
use cladix::ndarray::{Array2, Axis, s};
use cladix::quality::{adjusted_rand, indices, robinson_foulds};
use cladix::text::{Terms, Weighting};
use cladix::tree::Hclust;
use cladix::{
    Analysis, Condensed, Consensus, Cut, Measure, Merges, Method, Settings, Tree, core::Silent,
    ordination,
};
use cladix_testkit::peers::{PYTHON, R, Value, entries, matrix, numbers, partition};

use crate::common::*;

fn check_measures(rows: &Value, expected: &Value, options: Options) {
    for (name, expected) in entries(expected) {
        println!("{name}");
        let measure = name
            .strip_prefix("minkowski ")
            .map_or_else(|| name.parse().unwrap(), |p| Measure::Minkowski(p.parse().unwrap()));
        let double = RowDistances::<f64>::new(matrix(rows).view(), measure, options).unwrap();
        assert_close(Condensed::of(&double).unwrap().as_slice(), &numbers(expected), 1e-11);
        let single = RowDistances::<f32>::new(matrix(rows).view(), measure, options).unwrap();
        let single = Condensed::of(&single).unwrap();
        let largest = f64::from(single.largest());
        assert!(
            single.as_slice().iter().zip(numbers(expected)).all(|(&ours, theirs)| (f64::from(
                ours
            ) - theirs)
                .abs()
                < 1e-5 * largest)
        );
    }
}

#[test]
fn measures_are_scipys() {
    let weights = numbers(&PYTHON["weights"]);
    let weighted = |count| Options { weights: Some(&weights[..count]), ..Options::default() };
    check_measures(&PYTHON["rows"], &PYTHON["plain"], Options::default());
    check_measures(&PYTHON["rows"], &PYTHON["weighted"], weighted(5));
    check_measures(&PYTHON["present"], &PYTHON["sets"], Options::default());
    check_measures(&PYTHON["present"], &PYTHON["weighted_sets"], weighted(70));
    check_measures(
        &PYTHON["places"],
        &serde_json::json!({"haversine": PYTHON["kilometres"]}),
        Options::default(),
    );
    let rows = matrix(&PYTHON["rows"]);
    for (name, expected) in entries(&PYTHON["across"]) {
        let across = cdist(
            rows.slice(s![..5, ..]),
            rows.slice(s![5.., ..]),
            name.parse().unwrap(),
            Options::default(),
        );
        assert_close(&flat(across.unwrap().view()), &numbers(expected), 1e-11);
    }
}

#[test]
fn missing_and_mixed_cells_are_as_in_r() {
    check_measures(&R["gappy"], &R["pairwise"], Options { pairwise: true, ..Options::default() });
    let dataset = read(
        R["mixed"].as_str().unwrap(),
        Reading { text_columns: TextColumns::Categories, ..Reading::default() },
    )
    .unwrap();
    let analysis = Analysis::new(
        dataset,
        Settings { metric: Some(Measure::Gower.into()), ..Settings::default() },
    )
    .unwrap();
    assert_close(
        Condensed::of(analysis.distances().unwrap()).unwrap().as_slice(),
        &numbers(&R["gower"]),
        1e-12,
    );
}

#[test]
fn trees_are_scipys_and_rs() {
    let points = matrix(&PYTHON["points"]);
    for (method, expected) in entries(&PYTHON["trees"]) {
        let expected = Merges::from_matrix(matrix(expected).view()).unwrap();
        assert_same_tree(
            &tree_of(&points, method.parse().unwrap()).merges().unwrap(),
            &expected,
            1e-12,
        );
    }
    for (method, expected) in entries(&R["trees"]) {
        let (tree, theirs) = (
            tree_of(&points, method.parse().unwrap()),
            serde_json::from_value::<Hclust>(expected.clone()).unwrap(),
        );
        let ours = tree.to_hclust().unwrap();
        assert_eq!((&ours.merge, &ours.order), (&theirs.merge, &theirs.order), "{method}");
        assert_same_tree(
            &tree.merges().unwrap(),
            &Tree::from_hclust(theirs).unwrap().merges().unwrap(),
            1e-12,
        );
        assert_eq!(tree.cut(Cut::Count(5)).unwrap().partition, partition(&expected["cut"]));
    }
}

#[test]
fn indices_are_scikit_learns() {
    let points = matrix(&PYTHON["points"]);
    let (tree, distances) = (tree_of(&points, Method::Average), euclidean(&points));
    let cuts: Vec<_> = (2..9).map(|count| tree.cut(Cut::Count(count)).unwrap().partition).collect();
    let found = indices(&distances, &cuts).unwrap();
    let check = |name: &str, found: Vec<f64>| assert_close(&found, &numbers(&PYTHON[name]), 1e-7);
    check(
        "silhouettes",
        found.iter().flat_map(|own| own.silhouette.clone().unwrap().items).collect(),
    );
    check("calinski_harabasz", found.iter().flat_map(|own| own.calinski_harabasz).collect());
    check("davies_bouldin", found.iter().flat_map(|own| own.davies_bouldin).collect());
    check(
        "adjusted_rand",
        cuts.iter().map(|cut| adjusted_rand(cut, &partition(&PYTHON["truth"])).unwrap()).collect(),
    );
    check(
        "cophenetic",
        Vec::from_iter(
            tree_of(&points, Method::Centroid).cophenetic_correlation(&distances).unwrap(),
        ),
    );
    assert_close(found[3].dunn.as_slice(), &numbers(&R["dunn"]), 1e-12);
    assert_eq!(
        tree.cut(Cut::Inconsistency { threshold: 1.1, depth: 3 }).unwrap().partition,
        partition(&PYTHON["inconsistent"])
    );
}

#[test]
fn ordinations_are_scikit_learns_and_rs() {
    let points = matrix(&PYTHON["points"]);
    let check = |view: &ordination::Ordination, expected: &Value| {
        let (ours, theirs) = (Array2::from(view.points.clone()), matrix(expected));
        let signs = (&ours * &theirs).sum_axis(Axis(0)).signum();
        assert!((ours * signs - theirs).abs().iter().all(|&gap| gap < 1e-6));
    };
    let pca = ordination::pca(&points.clone().into()).unwrap();
    assert!(pca.points[0][0] * numbers(&PYTHON["pca"])[0] > 0.0, "the sign is scikit-learn's too");
    assert_close(&pca.shares, &numbers(&PYTHON["pca_shares"]), 1e-10);
    check(&pca, &PYTHON["pca"]);
    check(&ordination::factors(&points.clone().into()).unwrap(), &PYTHON["factors"]);
    check(&ordination::pcoa(&Measure::Cityblock.over(points.view()).unwrap()).unwrap(), &R["pcoa"]);
}

#[test]
fn tfidf_is_scikit_learns() {
    let texts: Vec<String> = serde_json::from_value(PYTHON["texts"].clone()).unwrap();
    let table = Terms { weighting: Weighting::TfIdf, ..Terms::default() }
        .of_texts(&texts, &texts)
        .unwrap()
        .table;
    assert_eq!(table.columns().len(), entries(&PYTHON["tfidf"]).count());
    for (term, column) in table.columns().iter().zip(table.cells().dense().unwrap().columns()) {
        assert_close(&column.to_vec(), &numbers(&PYTHON["tfidf"][term]), 1e-14);
    }
}

#[test]
fn newick_reads_as_in_dendropy() {
    for case in PYTHON["newick"].as_array().unwrap() {
        let tree = Tree::from_newick(case["text"].as_str().unwrap()).unwrap();
        let nodes = tree.preorder(tree.root()).map(|node| {
            let own = tree.node(node);
            let label =
                tree.labels().get(node.index()).cloned().or(own.name.as_deref().map(String::from));
            serde_json::json!([
                label.or(own.support.map(|support| support.to_string())),
                tree.length(node),
                tree.children(node).count()
            ])
        });
        assert_eq!(nodes.collect::<Value>(), case["nodes"]);
    }
}

#[test]
fn consensus_trees_are_apes() {
    let parse = |text: &Value| Tree::from_newick(text.as_str().unwrap()).unwrap();
    let trees: Vec<_> = R["newick"].as_array().unwrap().iter().map(parse).collect();
    let unrooted = |at: usize| trees[at].clone().with_rooted(false);
    assert_eq!(
        robinson_foulds(&unrooted(0), &unrooted(1)).unwrap() as f64,
        numbers(&R["robinson_foulds"])[0]
    );
    for (name, rooted) in [("rooted", true), ("unrooted", false)] {
        let ours = Consensus::of_trees(trees.clone(), Some(rooted), 0.5, &Silent).unwrap().tree;
        assert!(ours.inner_nodes().count() > 3);
        assert_eq!(
            robinson_foulds(&ours, &parse(&R[name]).with_rooted(rooted)).unwrap(),
            0,
            "{name}"
        );
    }
}

#[test]
fn files_from_pandas_and_numpy_read() {
    let open = |name: &str, sheet: Option<&str>| {
        let bytes =
            std::fs::read(format!("{}/tests/all/fixtures/{name}", env!("CARGO_MANIFEST_DIR")))
                .unwrap();
        read(bytes, Reading { sheet: sheet.map(String::from), ..Reading::default() })
    };
    let cells =
        |dataset: &cladix::Dataset| flat(dataset.table().unwrap().cells().dense().unwrap().view());
    for name in ["table.xlsx", "table.ods"] {
        assert_fails(open(name, None), &["--sheet", "First", "Second"]);
        let first = open(name, Some("first")).unwrap();
        assert_eq!(first.labels(), ["007", "NA", "c"]);
        assert_eq!(cells(&first), [1.5, 7.0, 2.0, 9.0, 4.0, 3.0]);
        assert_eq!(cells(&open(name, Some("2")).unwrap()), [7.0, 9.0, 3.0]);
    }
    for name in ["half.npy", "big-endian.npy", "bytes.npy"] {
        assert_eq!(cells(&open(name, None).unwrap()), [1.0, 0.0, 5.0, 0.0, 7.0, 100.0]);
    }
}
