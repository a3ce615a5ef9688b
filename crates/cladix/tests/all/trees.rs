//! Cuts, leaf orders, exports and indices.

use std::collections::BTreeMap;

use cladix::consensus::Sampler;
use cladix::core::{Link, Silent};
use cladix::linkage::linkage;
use cladix::ndarray::{Array2, array};
use cladix::quality::{
    contrasts, cophenetic_agreement, indices, medoids, robinson_foulds, silhouette,
};
use cladix::tree::{NodeId, Order, Saved, petgraph};
use cladix::{
    Condensed, Cut, Distances, Measure, Merges, Method, Partition, Scaling, Settings, Tree,
    ordination,
};
use proptest::prelude::*;

use crate::common::*;

fn clusters(tree: &Tree, cut: Cut) -> Vec<usize> {
    tree.cut(cut).unwrap().partition.clusters().to_vec()
}

fn saved(tree: &Tree) -> String {
    let mut json = Vec::new();
    Saved::write(tree, &BTreeMap::from([("method".into(), "x".into())]), &mut json).unwrap();
    String::from_utf8(json).unwrap()
}

/// Every order that turning the nodes allows.
fn all_orders(tree: &Tree) -> Vec<Vec<usize>> {
    let mut orders: Vec<Vec<Vec<usize>>> = (0..tree.items()).map(|item| vec![vec![item]]).collect();
    for merge in tree.merges().unwrap().iter() {
        let pairs =
            orders[merge.left].iter().flat_map(|a| orders[merge.right].iter().map(move |b| (a, b)));
        orders
            .push(pairs.flat_map(|(a, b)| [[&a[..], b].concat(), [&b[..], a].concat()]).collect());
    }
    orders.pop().unwrap()
}

fn path_length(order: &[usize], distances: &Condensed<f64>) -> f64 {
    order.windows(2).map(|two| distances.pair(two[0], two[1])).sum()
}

fn any_method() -> impl Strategy<Value = Method> {
    proptest::sample::select(methods().collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn cuts_by_count_are_exact_and_nest(items in 1..40usize, values in 2..50usize, method in any_method(), seed: u64) {
        let tree = tree_of(&cells(items, 2, values, seed), method);
        let cuts = tree.cuts(&(1..=items).map(Cut::Count).collect::<Vec<_>>())?;
        for (count, cut) in (1..).zip(&cuts) {
            prop_assert_eq!(cut.partition.count(), count);
            let coarser = &cuts[count.max(2) - 2].partition;
            prop_assert_eq!(&Partition::from_keys(coarser.clusters().iter().zip(cut.partition.clusters())), &cut.partition);
            if let Some(height) = cut.height {
                prop_assert_eq!(&tree.cut(Cut::AtHeight(height))?.partition, &cut.partition);
            }
            prop_assert!(tree.cut(Cut::MaxSize(count))?.partition.sizes().iter().all(|&size| size <= count));
            prop_assert!(tree.cut(Cut::MinSize(count))?.partition.sizes().iter().all(|&size| size >= count));
            prop_assert_eq!(tree.top(count).tree.items(), count);
        }
    }

    #[test]
    fn cophenetic_distances_are_the_common_ancestors_heights(items in 3..30usize, method in any_method(), seed: u64) {
        let tree = tree_of(&cells(items, 2, 9, seed), method);
        let square: Array2<f64> = Condensed::of(&tree.cophenetic()?)?.to_square()?;
        for ((i, j), &height) in square.indexed_iter() {
            prop_assert_eq!(Some(height), tree.height(tree.common_ancestor(NodeId::new(i), NodeId::new(j))));
            let inverts = matches!(method, Method::Centroid | Method::Median);
            prop_assert!(inverts || (0..items).all(|k| height <= square[[i, k]].max(square[[k, j]])));
        }
        let some = Sampler::new(seed, 1).distinct(items / 2 + 1, items);
        let selected: Array2<f64> = Condensed::of(&tree.cophenetic()?.select(&some))?.to_square()?;
        prop_assert!(selected.indexed_iter().all(|((i, j), &height)| height == square[[some[i], some[j]]]));
    }

    #[test]
    fn orders_agree_with_brute_force(items in 1..13usize, method in any_method(), seed: u64) {
        let points = noise(items, 3, seed);
        let (tree, distances) = (tree_of(&points, method), euclidean(&points));
        let (orders, list) = (all_orders(&tree), Sampler::new(seed, 1).distinct(items, items));
        let optimal = tree.clone().optimally_ordered(&distances, &Silent)?;
        let shortest = orders.iter().map(|order| path_length(order, &distances)).fold(f64::MAX, f64::min);
        assert_close(&[path_length(&optimal.layout().order, &distances)], &[shortest], 1e-12);
        prop_assert_eq!(optimal.merges()?, tree.merges()?);

        let rank = |item: &usize| list.iter().position(|other| other == item);
        let inversions = |order: &Vec<usize>| (0..items).map(|at| order[..at].iter().filter(|item| rank(item) > rank(&order[at])).count()).sum::<usize>();
        prop_assert_eq!(Some(inversions(&tree.ordered(Order::Like(&list))?.layout().order)), orders.iter().map(inversions).min());
    }

    #[test]
    fn exports_read_back(method in any_method(), seed: u64) {
        let labels: Vec<_> = AWKWARD_LABELS.map(String::from).into_iter().chain(["x".repeat(200)]).collect();
        let tree = tree_of(&noise(labels.len(), 2, seed), method).with_labels(labels)?.ordered(Order::Count)?;
        for back in [Saved::read(&saved(&tree))?.tree, Tree::from_hclust(tree.to_hclust()?)?] {
            prop_assert_eq!((back.merges()?, back.labels(), back.layout()), (tree.merges()?, tree.labels(), tree.layout()));
        }
        let back = Tree::from_newick(&tree.to_newick())?;
        prop_assert_eq!(back.to_newick(), tree.to_newick());
        prop_assert!(back.labels().iter().eq(tree.layout().order.iter().map(|&item| &tree.labels()[item])));
        assert_close(back.height(back.root()).as_slice(), tree.height(tree.root()).as_slice(), 1e-12);
    }
}

#[test]
fn the_optimal_order_of_a_larger_tree_matches_the_plain_recurrence() {
    let points = noise(150, 4, 1);
    let (tree, distances) = (tree_of(&points, Method::Ward), euclidean(&points));
    // For each node, the least length for each pair of ends.
    let mut best: Vec<Vec<(usize, usize, f64)>> =
        (0..150).map(|item| vec![(item, item, 0.0)]).collect();
    for merge in tree.merges().unwrap().iter() {
        let mut least = Array2::from_elem((150, 150), f64::MAX);
        for (&(u, m, left), &(k, w, right)) in
            best[merge.left].iter().flat_map(|a| best[merge.right].iter().map(move |b| (a, b)))
        {
            least[[u, w]] = least[[u, w]].min(left + distances.pair(m, k) + right);
        }
        best.push(
            least
                .indexed_iter()
                .filter(|(_, sum)| **sum < f64::MAX)
                .flat_map(|((u, w), &sum)| [(u, w, sum), (w, u, sum)])
                .collect(),
        );
    }
    let shortest = best.pop().unwrap().into_iter().map(|(.., sum)| sum).fold(f64::MAX, f64::min);
    assert_close(
        &[path_length(
            &tree.optimally_ordered(&distances, &Silent).unwrap().layout().order,
            &distances,
        )],
        &[shortest],
        1e-12,
    );

    let four = cladix::metrics::pdist(
        array![[5.0, 3.0], [0.0, 2.0], [7.0, 1.0], [5.0, 8.0]].view(),
        Measure::Cityblock,
    )
    .unwrap();
    let tree = Tree::from_merges(&linkage(&four, Method::Average).unwrap(), None).unwrap();
    assert_eq!(
        path_length(&tree.optimally_ordered(&four, &Silent).unwrap().layout().order, &four),
        17.0
    );
}

#[test]
fn cuts_handle_ties_and_inversions() {
    assert_eq!(
        clusters(&tree_of(&line(&[4.0, 1.0, 5.0, 3.0]), Method::Complete), Cut::Count(2)),
        [0, 1, 0, 0]
    );
    let tied = tree_of(&line(&[0.0, 1.0, 2.0, 3.0]), Method::Single).cut(Cut::Count(2)).unwrap();
    assert_eq!((tied.partition.count(), tied.splits_ties, tied.height), (2, true, None));

    let tree = tree_of(&line(&[0.0, 1.0, 3.0, 7.0]), Method::Average);
    assert_eq!(clusters(&tree, Cut::AtHeight(1.0)), [0, 0, 1, 2]);
    assert_eq!(
        tree.node_clusters(&tree.cut(Cut::AtHeight(1.0)).unwrap().partition)[4..],
        [Some(0), None, None]
    );
    assert_eq!(
        (clusters(&tree, Cut::Count(4)), clusters(&tree, Cut::LargestGap)),
        (vec![0, 1, 2, 3], vec![0, 0, 0, 1])
    );
    [0, 9]
        .into_iter()
        .for_each(|count| assert_fails(tree.cut(Cut::Count(count)), &["from 1 to 4"]));
    assert_fails(tree.cut(Cut::AtHeight(f64::NAN)), &["0 or more"]);

    let inverted = tree_of(&array![[0.0, 0.0], [2.0, 0.0], [1.0, 1.8]], Method::Centroid);
    assert_eq!(
        (clusters(&inverted, Cut::Count(2)), clusters(&inverted, Cut::AtHeight(1.9))),
        (vec![0, 0, 1], vec![0, 1, 2])
    );
    let uneven = Tree::from_newick("((a:1,b:5):1,c:1);").unwrap();
    assert_fails(uneven.cut(Cut::AtHeight(1.0)), &["no heights"]);
    assert_eq!(clusters(&uneven, Cut::Count(2)), [0, 0, 1]);
}

#[test]
fn shipped_tables_have_their_answers() {
    let ten = example("ten_points", Settings::default());
    let (tree, r) = (ten.tree().unwrap(), ten.tree().unwrap().to_hclust().unwrap());
    assert_eq!(r.order, [1, 5, 3, 2, 4, 9, 8, 10, 6, 7]);
    assert_eq!([&r.merge[..2], &r.merge[7..]].concat(), [[-1, -5], [-2, -4], [-9, 7], [6, 8]]);
    assert_close(
        tree.cophenetic_correlation(ten.distances().unwrap()).unwrap().as_slice(),
        &[0.9104102835],
        1e-9,
    );

    let arrests = example("USArrests", Settings::default());
    let (tree, distances) = (arrests.tree().unwrap(), arrests.distances().unwrap());
    let three = tree.cut(Cut::Count(3)).unwrap().partition;
    assert_eq!(three.sizes(), [16, 14, 20]);
    let found = [
        tree.cophenetic_correlation(distances).unwrap().unwrap(),
        silhouette(distances, &three).unwrap().unwrap().mean,
    ];
    assert_close(&found, &[0.7658983177, 0.5319024108], 1e-9);

    let cars = example(
        "mtcars",
        Settings { method: Some(Method::Ward), scale: Scaling::Z, ..Settings::default() },
    );
    let mut sizes = cars.tree().unwrap().cut(Cut::Count(4)).unwrap().partition.sizes().to_vec();
    sizes.sort_unstable();
    assert_eq!(sizes, [5, 7, 8, 12]);
}

#[test]
fn the_graph_answers_petgraphs_questions_and_ours() {
    let tree = Tree::from_newick("((a:1,b:1):2,(c:2,d:2,e:2):1);").unwrap();
    let paths = petgraph::algo::dijkstra(tree.graph(), tree.root(), None, |edge| {
        edge.weight().length.unwrap()
    });
    assert_eq!(paths[&NodeId::new(4)], 3.0);
    let numbers = |nodes: Vec<NodeId>| nodes.into_iter().map(NodeId::index).collect::<Vec<_>>();
    assert_eq!(numbers(tree.preorder(tree.root()).collect()), [7, 5, 0, 1, 6, 2, 3, 4]);
    assert_eq!(numbers(tree.postorder(tree.root()).collect()), [0, 1, 5, 2, 3, 4, 6, 7]);
    assert_eq!(tree.subtree(NodeId::new(6)).tree.to_newick(), "[&R] (c:2,d:2,e:2);");
    assert_eq!(tree.top(3).tree.to_newick(), "('(2)':3,'(3)':3);");
    assert_eq!(
        tree.clone().ordered(Order::Like(&[4, 2, 3, 1, 0])).unwrap().layout().order,
        [4, 2, 3, 1, 0]
    );
    assert_eq!(
        tree.to_text(9, 14, None),
        "a ───┬──────┐\nb ───┘      │\nc ───────┐  │\nd ───────┼──┘\ne ───────┘\n  0         3\n"
    );
}

#[test]
fn two_trees_are_compared_by_label() {
    let [a, b, c] =
        ["((a:1,b:1):2,(c:2,d:2):1);", "((d:4,c:4):2,(b:2,a:2):4);", "((a:1,c:1):2,(b:2,d:2):1);"]
            .map(|text| Tree::from_newick(text).unwrap());
    assert_eq!([robinson_foulds(&a, &b), robinson_foulds(&a, &c)], [Ok(0), Ok(4)]);
    assert_close(
        &[
            cophenetic_agreement(&a, &b).unwrap().unwrap(),
            cophenetic_agreement(&a, &c).unwrap().unwrap(),
        ],
        &[1.0, -3.0 / 7.0],
        1e-12,
    );
    assert_fails(
        robinson_foulds(&a, &Tree::from_newick("((a,b),(c,x));").unwrap()),
        &["\"x\" is extra"],
    );
}

#[test]
fn a_chain_of_any_depth_is_cut_exported_and_read_back() {
    let links: Vec<_> =
        (1..100_000).map(|item| Link { a: 0, b: item, height: item as f64 }).collect();
    let tree = Tree::from_merges(&Merges::from_links(&links).unwrap(), None).unwrap();
    for back in
        [Tree::from_newick(&tree.to_newick()).unwrap(), Saved::read(&saved(&tree)).unwrap().tree]
    {
        assert_eq!(back.cut(Cut::AtHeight(99_990.0)).unwrap().partition.count(), 10);
        assert_eq!(robinson_foulds(&back.ordered(Order::Distance).unwrap(), &tree), Ok(0));
    }
    assert_eq!(
        (tree.to_dot().matches("->").count(), tree.to_text(20, 80, None).lines().count()),
        (199_998, 21)
    );
}

#[test]
fn labels_are_safe_in_dot_and_text() {
    let tree = tree_of(&noise(AWKWARD_LABELS.len(), 2, 1), Method::Average)
        .with_labels(AWKWARD_LABELS.map(String::from).into())
        .unwrap();
    let (dot, text) = (tree.to_dot(), tree.to_text(99, 99, None));
    assert!(
        dot.contains(r#"6 [label="<b>&amp;\"</script>"]"#) && dot.contains(r#""line\\nbreak""#)
    );
    assert!(
        text.contains(r"bell\u{7} ") && text.contains(r"line\nbreak ") && text.contains("紅樓夢 ")
    );
    assert!(tree.to_newick().contains("'a_b'") && tree.to_newick().contains("'Poe''s'"));
}

#[test]
fn malformed_trees_are_refused_with_their_place() {
    for (text, expected) in [
        ("((a,b),c;", "column 9: a bracket is still open"),
        ("(a,\n b:x);", "line 2, column 4"),
        ("(a,'b);", "column 4: this quote never closes"),
        ("(a b,c);", "column 4: a comma is missing"),
        ("(a,b));", "column 6: \")\" is out of place"),
        ("(a,b)", "without a semicolon"),
        ("(a[,b);", "comment never closes"),
    ] {
        assert_fails(Tree::from_newick(text), &[expected]);
    }
    let good = saved(&tree_of(&line(&[0.0, 1.0, 3.0]), Method::Single));
    assert_fails(Saved::read(&good[..40]), &["line 1, column 40"]);
    assert_fails(Saved::read(&good.replace("[2,3,", "[1,3,")), &["row 1", "second time"]);
    assert_fails(Saved::read(&good.replace("\"version\":1", "\"version\":2")), &["version 2"]);
    assert_fails(Saved::read(&good.replace("[2,0,1]", "[2,2,1]")), &["exactly once"]);
}

#[test]
fn newick_marks_are_understood() {
    let tree = Tree::from_newick("\u{feff}(a:1,(b:1,b:2):3[95],c:1);").unwrap();
    assert_eq!(
        (tree.is_rooted(), tree.node(NodeId::new(4)).support, tree.height(tree.root())),
        (false, Some(95.0), None)
    );
    assert_eq!(
        Tree::all_from_newick("[&R](a,b,c); [&U](a,b);")
            .map(|tree| tree.unwrap().is_rooted())
            .collect::<Vec<_>>(),
        [true, false]
    );
}

/// This file must open, whole, in every later release.
#[test]
fn a_saved_tree_of_format_version_1_opens() {
    let Saved { tree, settings } =
        Saved::read(include_str!("fixtures/saved-version-1.json")).unwrap();
    assert_eq!(tree.to_newick(), "(((a:1,'Poe''s':1):1.5,007:2.5):3.25,Ωμέγα:5.75);");
    assert_eq!(
        (settings["method"].as_str(), settings["metric"].as_str()),
        ("average", "euclidean")
    );
}

#[test]
fn indices_without_a_value_are_none() {
    let (two, equal) = (euclidean(&line(&[0.0, 1.0])), euclidean(&line(&[5.0; 4])));
    assert_eq!(tree_of(&line(&[0.0, 1.0]), Method::Average).cophenetic_correlation(&two), Ok(None));
    assert_eq!(tree_of(&line(&[5.0; 4]), Method::Average).cophenetic_correlation(&equal), Ok(None));
    let found =
        indices(&equal, &[[0, 0, 0, 0], [0, 0, 1, 1], [0, 1, 2, 3]].map(Partition::from_numbers))
            .unwrap();
    assert!(
        found.iter().all(|own| [own.dunn, own.calinski_harabasz, own.davies_bouldin] == [None; 3])
    );
    assert_eq!(
        found.iter().map(|own| own.silhouette.as_ref().map(|own| own.mean)).collect::<Vec<_>>(),
        [None, Some(0.0), None]
    );
    let lone = tree_of(&line(&[1.0]), Method::Average);
    assert_eq!((clusters(&lone, Cut::Count(1)), lone.to_newick()), (vec![0], "1;".into()));
}

#[test]
fn indices_ignore_offset_scale_and_threads() {
    let (points, halves) =
        (cells(700, 2, 64, 1), [Partition::from_numbers((0..700).map(|item| item % 3))]);
    let of = |points: Array2<f64>| {
        indices(&Measure::Euclidean.over(points.view()).unwrap(), &halves).unwrap()
    };
    let expected = on_threads(1, || of(points.clone()));
    assert_eq!(
        [on_threads(3, || of(&points + 1e9)), of(&points * 2f64.powi(600))],
        [expected.clone(), expected]
    );
}

#[test]
fn profiles_name_the_middle_and_the_difference() {
    let points = array![[0.0, 5.0], [1.0, 6.0], [2.0, 4.0], [10.0, 5.0], [11.0, f64::NAN]];
    let partition = Partition::from_numbers([0, 0, 0, 1, 1]);
    assert_eq!(medoids(&euclidean(&line(&points.column(0).to_vec())), &partition).unwrap(), [1, 3]);
    let found = &contrasts(&(points + 1e9).into(), &partition).unwrap()[1];
    assert_eq!((found[0].column, found[1].z), (0, 0.0));
    assert_close(
        &[found[0].mean, found[0].overall, found[0].z],
        &[1e9 + 10.5, 1e9 + 4.8, 5.7 / 27.7f64.sqrt()],
        1e-12,
    );
}

#[test]
fn principal_components_and_coordinates_agree_on_wide_and_sparse_tables() {
    let dense = noise(120, 300, 2).mapv(|cell| (cell - 0.8).max(0.0));
    let sparse = cladix::core::sprs::CsMat::csr_from_dense(dense.view(), 0.0);
    let expected = ordination::pcoa(&euclidean(&dense)).unwrap();
    for found in [ordination::pca(&dense.into()).unwrap(), ordination::pca(&sparse.into()).unwrap()]
    {
        assert_close(&found.shares, &expected.shares, 1e-10);
        assert!(
            found.points.as_flattened().iter().zip(expected.points.as_flattened()).all(|(a, b)| (a
                .abs()
                - b.abs())
            .abs()
                < 1e-6)
        );
    }
}

#[test]
fn steps_show_the_matrix_after_each_merge() {
    let steps = analysis(line(&[0.0, 1.0, 3.0, 7.0]), Settings::default()).steps().unwrap();
    assert_eq!(
        (steps.len(), &steps[1].clusters, steps[1].next),
        (4, &vec![vec![0, 1], vec![2], vec![3]], Some((0, 1)))
    );
    assert_eq!(steps[1].distances, array![[0.0, 2.5, 6.5], [2.5, 0.0, 4.0], [6.5, 4.0, 0.0]]);
    assert_fails(analysis(noise(31, 1, 1), Settings::default()).steps(), &["at most 30"]);
}

#[test]
fn the_automatic_cut_says_how_good_it_is() {
    let note_of = |points| {
        let analysis = analysis(points, Settings::default());
        let count = analysis
            .best_cut(&analysis.tree().unwrap(), analysis.usual_counts())
            .unwrap()
            .partition
            .count();
        (count, analysis.take_notes().concat())
    };
    assert_eq!(note_of(line(&[0.0, 1.0, 50.0, 51.0, 90.0, 91.5])).0, 3);
    assert!(note_of(noise(60, 40, 1)).1.contains("no cut is well supported"));
}
