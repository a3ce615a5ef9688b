//! The share of the replicates in which two items are in one cluster.

use cladix_consensus::{
    Error, Given, Partition, Replicate, Replicates, Silent, Tally, Together, Tree,
};
use cladix_core::Distances;
use cladix_testkit::strategy::{any_merges, shuffles};
use cladix_testkit::{assert_fails, on_threads, seeded};
use cladix_tree::Cut;
use proptest::prelude::*;

const ITEMS: usize = 9;

fn given(newicks: &str) -> Given {
    Given::new(Tree::all_from_newick(newicks).map(Result::unwrap).collect(), None).unwrap()
}

#[test]
fn trees_count_by_their_weights() {
    let trees = given("[&W 3] ((a,b),c); [&W 1] (a,(b,c)); [&W 0] (b,(a,c));");
    let together = Together::of(&trees, 2, &Silent).unwrap();
    assert_eq!(
        [(0, 1), (1, 2), (0, 2), (2, 2)].map(|(i, j)| together.share(i, j)),
        [0.75, 0.25, 0.0, 1.0]
    );
    assert_fails(Together::of(&given("[&W 0] ((a,b),c);"), 2, &Silent), &["weights"]);
    assert_fails(Together::of(&trees, 4, &Silent), &["4 clusters"]);
}

/// Leaves the first two leaves of each tree unassigned, and the others in one cluster.
struct WithNoise(Given);

impl Replicates for WithNoise {
    fn labels(&self) -> &[String] {
        self.0.labels()
    }

    fn count(&self) -> usize {
        self.0.count()
    }

    fn replicate(&self, number: usize) -> Result<Replicate, Error> {
        self.0.replicate(number)
    }

    fn clustered(&self, number: usize, _: usize) -> Result<(Replicate, Partition), Error> {
        Ok((self.replicate(number)?, Partition::from_optional_keys([None, None, Some(0), Some(0)])))
    }
}

#[test]
fn unassigned_items_are_with_no_other() {
    let replicates = WithNoise(given("((a,b),(c,d)); ((a,c),(b,d));"));
    let clusters = Partition::from_optional_keys([None, Some(0), Some(0), Some(0)]);
    let tally = Tally::of_with(&replicates, Some(&clusters), &Silent).unwrap();
    let together = tally.together().unwrap();
    assert_eq!(
        [(0, 1), (0, 2), (2, 3), (1, 3), (0, 0)].map(|(i, j)| together.share(i, j)),
        [0.0, 0.0, 0.5, 0.5, 1.0]
    );
    assert_eq!(tally.stability(), [2.0 / 3.0]);
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_share_counts_the_cuts_that_keep_a_pair(
        shapes in prop::collection::vec((any_merges(ITEMS..ITEMS + 1), shuffles(ITEMS)), 1..40),
        count in 1..=ITEMS,
    ) {
        let trees: Vec<_> = shapes.iter().map(|(merges, shuffle)| {
            let labels = shuffle.of(ITEMS).iter().map(usize::to_string).collect();
            Tree::from_merges(merges, Some(labels)).unwrap()
        }).collect();
        let given = Given::new(trees.clone(), None).unwrap();
        let together = on_threads(3, || Together::of(&given, count, &Silent).unwrap());
        prop_assert_eq!(&together, &on_threads(1, || Together::of(&given, count, &Silent).unwrap()));
        for (i, j) in (0..ITEMS).flat_map(|i| (0..i).map(move |j| (i, j))) {
            let keeps_pair = |tree: &&Tree| {
                let partition = tree.cut(Cut::Count(count)).unwrap().partition;
                let leaf = |item: usize| tree.labels().iter().position(|label| *label == together.labels()[item]);
                partition.cluster_of(leaf(i).unwrap()) == partition.cluster_of(leaf(j).unwrap())
            };
            let share = trees.iter().filter(keeps_pair).count() as f64 / trees.len() as f64;
            prop_assert_eq!((together.share(i, j), together.pair(j, i)), (share, 1.0 - share));
        }
    }
}
