use cladix_testkit::strategy::any_merges;
use cladix_testkit::{assert_fails, seeded};
use cladix_tree::{Cut, Partition, Tree};
use proptest::prelude::*;

use crate::{clusters, linked, tree_of};

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn cuts_by_count_are_exact_and_nest(merges in any_merges(1..40)) {
        let tree = tree_of(&merges);
        let cuts = tree.cuts(&Vec::from_iter((1..=tree.items()).map(Cut::Count)))?;
        for (count, cut) in (1..).zip(&cuts) {
            prop_assert_eq!(cut.partition.count(), count);
            let coarser = cuts[count.max(2) - 2].partition.clusters();
            let both = Partition::from_keys(coarser.iter().zip(cut.partition.clusters()));
            prop_assert_eq!(&both, &cut.partition);
            if let Some(height) = cut.height {
                prop_assert_eq!(&tree.cut(Cut::AtHeight(height))?.partition, &cut.partition);
            }
            prop_assert_eq!(tree.top(count).tree.items(), count);
        }
    }

    #[test]
    fn cuts_by_size_keep_their_bound(merges in any_merges(1..40)) {
        for bound in 1..=merges.items() {
            let small = tree_of(&merges).cut(Cut::MaxSize(bound))?.partition;
            prop_assert!(small.sizes().iter().all(|&size| size <= bound));
            let large = Cut::MinSize(bound).of(&merges)?.partition;
            prop_assert!(large.sizes().iter().all(|&size| size >= bound));
        }
    }
}

#[test]
fn a_cut_by_count_says_when_it_splits_a_tie() {
    let tied = linked(&[(0, 1, 1.0), (1, 2, 1.0), (2, 3, 1.0)]).cut(Cut::Count(2)).unwrap();
    assert_eq!((tied.partition.count(), tied.splits_ties, tied.height), (2, true, None));
}

#[test]
fn each_cut_of_a_worked_example_has_its_clusters() {
    let tree = linked(&[(0, 1, 1.0), (1, 2, 2.5), (2, 3, 17.0 / 3.0)]);
    let at_one = tree.cut(Cut::AtHeight(1.0)).unwrap().partition;
    assert_eq!(at_one.clusters(), [0, 0, 1, 2]);
    assert_eq!(tree.node_clusters(&at_one)[4..], [Some(0), None, None]);
    assert_eq!(clusters(&tree, Cut::Count(4)), [0, 1, 2, 3]);
    assert_eq!(clusters(&tree, Cut::LargestGap), [0, 0, 0, 1]);
    for count in [0, 9] {
        assert_fails(tree.cut(Cut::Count(count)), &["from 1 to 4"]);
    }
    assert_fails(tree.cut(Cut::AtHeight(f64::NAN)), &["0 or more"]);
}

#[test]
fn a_merge_stands_only_if_all_below_it_do() {
    let inverted = linked(&[(0, 1, 2.0), (1, 2, 1.8)]);
    assert_eq!(clusters(&inverted, Cut::Count(2)), [0, 0, 1]);
    assert_eq!(clusters(&inverted, Cut::AtHeight(1.9)), [0, 1, 2]);
}

#[test]
fn a_tree_without_heights_is_cut_by_count_alone() {
    let uneven = Tree::from_newick("((a:1,b:5):1,c:1);").unwrap();
    assert_fails(uneven.cut(Cut::AtHeight(1.0)), &["no heights"]);
    assert_eq!(clusters(&uneven, Cut::Count(2)), [0, 0, 1]);
}

#[test]
fn one_item_is_one_cluster() {
    let lone = linked(&[]);
    assert_eq!(clusters(&lone, Cut::Count(1)), [0]);
    assert_eq!(lone.to_newick(), "1;");
}
