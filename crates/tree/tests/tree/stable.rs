//! The stable cut, against scikit-learn and against the paper's definition.

use cladix_core::Link;
use cladix_testkit::peers::{self, entries, numbers, stored};
use cladix_testkit::strategy::any_merges;
use cladix_testkit::{assert_close, assert_fails};
use cladix_tree::{
    Basis, CondensedTree, Cut, Merges, Order, Partition, Selection, Stable, Ties, Tree,
};
use proptest::prelude::*;

use crate::{chain, linked, repeated, tree_of};

/// A group of the condensed tree, as the paper defines it.
struct Group {
    items: Vec<usize>,
    /// The height at which it begins.
    from: f64,
    stability: f64,
    parts: Vec<Group>,
}

/// The height at which each two items come to be in one subtree.
fn joining_heights(merges: &Merges) -> Vec<Vec<f64>> {
    let tree = tree_of(merges);
    let levels = tree.levels();
    let leaves = || tree.nodes().take(tree.items());
    leaves()
        .map(|a| leaves().map(|b| levels[tree.common_ancestor(a, b).index()]).collect())
        .collect()
}

/// Lowers the level through `items`, until they fall into no large part or into several.
fn follow(items: Vec<usize>, from: f64, heights: &[Vec<f64>], min_size: usize) -> Group {
    let mut group = Group { items: items.clone(), from, stability: 0.0, parts: Vec::new() };
    let mut left = items;
    loop {
        let level = left.iter().map(|&item| heights[left[0]][item]).fold(0.0, f64::max);
        let mut parts: Vec<Vec<usize>> = Vec::new();
        for &item in &left {
            match parts.iter_mut().find(|part| heights[part[0]][item] < level) {
                Some(part) => part.push(item),
                None => parts.push(vec![item]),
            }
        }
        parts.retain(|part| part.len() >= min_size);
        let staying = if parts.len() == 1 { parts[0].len() } else { 0 };
        group.stability += (left.len() - staying) as f64 * (1.0 / level - 1.0 / from);
        if staying == 0 {
            group.parts =
                parts.into_iter().map(|part| follow(part, level, heights, min_size)).collect();
            return group;
        }
        left = parts.remove(0);
    }
}

/// The chosen groups within `group`, and the sum of their stabilities.
fn choose<'a>(group: &'a Group, settings: &Stable) -> (Vec<&'a Group>, f64) {
    let below: Vec<_> = group.parts.iter().map(|part| choose(part, settings)).collect();
    let total = below.iter().rev().fold(0.0, |total, (_, stability)| total + stability);
    let is_chosen = match settings.selection {
        Selection::Leaves => group.parts.is_empty(),
        Selection::ExcessOfMass => {
            group.stability >= total && group.items.len() <= settings.max_size.unwrap_or(usize::MAX)
        }
    };
    let below: Vec<_> = below.into_iter().flat_map(|(groups, _)| groups).collect();
    match is_chosen {
        true => (vec![group], group.stability),
        false if !below.is_empty() && group.parts[0].from < settings.epsilon => {
            (vec![group], total)
        }
        false => (below, total),
    }
}

fn plain(merges: &Merges, settings: &Stable) -> Partition {
    let everything = (0..merges.items()).collect();
    let root = follow(everything, f64::INFINITY, &joining_heights(merges), settings.min_size);
    let chosen = Vec::from_iter(root.parts.iter().flat_map(|part| choose(part, settings).0));
    let cluster_of = |item| chosen.iter().position(|group| group.items.contains(&item));
    Partition::from_optional_keys((0..merges.items()).map(cluster_of))
}

fn any_settings() -> impl Strategy<Value = Stable> {
    let selections = prop_oneof![Just(Selection::ExcessOfMass), Just(Selection::Leaves)];
    let epsilons = prop_oneof![Just(0.0), 0.0..20.0];
    (2..7usize, selections, epsilons, prop::option::of(1..30usize)).prop_map(
        |(min_size, selection, epsilon, max_size)| Stable {
            selection,
            epsilon,
            max_size,
            ..Stable::new(min_size)
        },
    )
}

fn condense(merges: &Merges, settings: Stable) -> CondensedTree {
    settings.condense(merges, &Basis::default()).unwrap()
}

proptest! {
    #![proptest_config(cladix_testkit::seeded(400))]

    #[test]
    fn the_clusters_are_those_of_the_definition(merges in any_merges(1..60), settings in any_settings()) {
        prop_assert_eq!(tree_of(&merges).cut(Cut::Stable(settings))?.partition, plain(&merges, &settings));
    }

    #[test]
    fn every_item_of_a_lineage_leaves_it_within_its_life(merges in any_merges(1..60), least in 2..7usize) {
        let CondensedTree { lineages, departures, partition, strengths } = condense(&merges, Stable::new(least));
        let mut sizes = vec![0.0; lineages.len()];
        for (item, departure) in departures.iter().enumerate() {
            let lineage = lineages[departure.lineage];
            prop_assert!((lineage.birth..=lineage.death).contains(&departure.density));
            prop_assert_eq!(strengths[item] > 0.0, partition.cluster_of(item).is_some());
            sizes[departure.lineage] += departure.weight;
        }
        for (at, lineage) in lineages.iter().enumerate().rev() {
            prop_assert_eq!(sizes[at], lineage.size);
            if let Some(parent) = lineage.parent {
                prop_assert_eq!(lineage.birth, lineages[parent].death);
                sizes[parent] += lineage.size;
            }
            if let Some(cluster) = lineage.cluster {
                prop_assert_eq!(partition.sizes()[cluster] as f64, lineage.size);
            }
        }
    }

    #[test]
    fn weights_count_as_repeated_items(
        merges in any_merges(1..30),
        copies in prop::collection::vec(1..5usize, 30),
        settings in any_settings(),
    ) {
        let items = merges.items();
        let weights = Vec::from_iter(copies[..items].iter().map(|&count| count as f64));
        let basis = Basis { weights: Some(&weights), ..Basis::default() };
        let (longer, _) = repeated(&merges, &copies);
        let least = settings.min_size;
        for cut in [Cut::Stable(settings), Cut::MaxSize(least + 3)] {
            let found = tree_of(&merges).cutter().cut_with(cut, &basis)?.partition;
            prop_assert_eq!(found, cut.of(&longer)?.partition.select(&Vec::from_iter(0..items)));
        }
    }
}

#[test]
fn undoing_ties_in_turn_gives_scikit_learns_clusters_of_its_own_tree() {
    for (name, case) in entries(&stored("density_py")) {
        let merges = peers::merges(&case["tree"]);
        for cut in case["cuts"].as_array().unwrap() {
            let count = |key: &str| cut[key].as_u64().map(|count| count as usize);
            let settings = Stable {
                selection: cut["cluster_selection_method"]
                    .as_str()
                    .unwrap_or("eom")
                    .parse()
                    .unwrap(),
                max_size: count("max_cluster_size"),
                allows_single: cut["allow_single_cluster"] == true,
                ties: Ties::InTurn,
                ..Stable::new(count("min_cluster_size").unwrap())
            };
            let labels = numbers(&cut["labels"]).into_iter();
            let expected = labels.map(|label| (label >= 0.0).then_some(label as usize));
            let found = condense(&merges, settings);
            assert_eq!(
                found.partition,
                Partition::from_optional_keys(expected),
                "{name}: {settings:?}"
            );
            assert_close(&found.strengths, &numbers(&cut["strengths"]), 1e-7);
        }
    }
}

#[test]
fn a_bridge_at_a_tie_belongs_to_neither_side() {
    let sides = [(0, 1, 1.0), (3, 4, 1.0)];
    for bridge in [[(1, 2, 5.0), (2, 3, 5.0)], [(2, 3, 5.0), (1, 2, 5.0)]] {
        let tree = linked(&[sides, bridge].concat());
        let partition = tree.cut(Cut::Stable(Stable::new(2))).unwrap().partition;
        assert_eq!(Vec::from_iter(partition.iter()), [Some(0), Some(0), None, Some(1), Some(1)]);
    }
}

#[test]
fn a_tree_from_newick_is_cut_like_its_merges_in_any_leaf_order() {
    let merges = peers::merges(&stored("density_py")["plane"]["tree"]);
    let tree = tree_of(&merges).ordered(Order::Count).unwrap();
    let read = Tree::from_newick(&tree.to_newick()).unwrap();
    let cut = Cut::Stable(Stable::new(4));
    let expected = cut.of(&merges).unwrap().partition.select(&tree.layout().order);
    assert_eq!(read.cut(cut).unwrap().partition, expected);
}

#[test]
fn duplicates_leave_the_others_a_strength() {
    let tree = linked(&[(0, 1, 0.0), (0, 2, 1.0), (4, 5, 1.0), (0, 3, 2.0), (0, 4, 9.0)]);
    let strengths = condense(&tree.merges().unwrap(), Stable::new(2)).strengths;
    assert_eq!(strengths, [1.0, 1.0, 1.0, 0.5, 1.0, 1.0]);
}

#[test]
fn a_heavy_item_lasts_only_until_its_copies_part() {
    let links = [Link { a: 0, b: 1, height: 2.0 }, Link { a: 0, b: 2, height: 9.0 }];
    let merges = Merges::from_links(&links).unwrap();
    let clusters = |core_distances| {
        let basis = Basis { weights: Some(&[2.0; 3]), core_distances, ..Basis::default() };
        Stable::new(2).condense(&merges, &basis).unwrap().partition.clusters().to_vec()
    };
    assert_eq!(clusters(None), [0, 1, 2]);
    assert_eq!(clusters(Some(&[1.9, 1.9, 3.0])), [0, 0, 1]);
}

#[test]
fn a_single_cluster_holds_what_stays_to_the_end_or_to_epsilon() {
    let merges = chain(6).merges().unwrap();
    let size = |allows_single, epsilon| {
        let settings = Stable { allows_single, epsilon, ..Stable::new(3) };
        condense(&merges, settings).partition.sizes().to_vec()
    };
    assert_eq!([size(false, 0.0), size(true, 0.0), size(true, 4.0)], [vec![], vec![3], vec![5]]);
}

#[test]
fn a_deep_tree_needs_no_stack() {
    let partition = chain(200_000).cut(Cut::Stable(Stable::new(5))).unwrap().partition;
    assert_eq!(partition.unassigned(), 200_000);
}

#[test]
fn what_suits_no_tree_is_refused() {
    let cut = |settings| chain(3).cut(Cut::Stable(settings));
    assert_fails(cut(Stable::new(1)), &["2 or more"]);
    assert_fails(cut(Stable { epsilon: f64::NAN, ..Stable::new(2) }), &["height"]);
    assert_fails(
        Tree::from_newick("(a,b);").unwrap().cut(Cut::Stable(Stable::new(2))),
        &["no heights"],
    );
    let weighted = |weights| {
        chain(2).cutter().cut_with(Cut::MinSize(2), &Basis { weights, ..Basis::default() })
    };
    assert_fails(weighted(Some(&[1.0, 0.0])), &["positive"]);
    assert_fails(weighted(Some(&[1.0])), &["weights"]);
    assert_eq!(weighted(Some(&[2.0, 2.5])).unwrap().partition.count(), 2);
}
