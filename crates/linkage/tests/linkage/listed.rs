//! A sparse list of pairs.

use cladix_linkage::{
    Condensed, Distances, Error, Job, Linker, Listed, ListedDistances, Matrix, Method, Silent,
    Textbook, Workspace, replay,
};
use cladix_testkit::{Random, assert_close, assert_fails, heights, on_threads, seeded};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::common::{cophenetic, stop_halfway};

const METHODS: [Method; 3] = [Method::Single, Method::Complete, Method::Average];

#[track_caller]
fn check(listed: &ListedDistances) {
    for method in METHODS {
        let merges = Listed(method).link(listed).unwrap();
        assert_eq!(replay(listed, method, &merges, 1e-11), Ok(()), "{method}");
    }
}

fn lists(
    value: impl Strategy<Value = f64>,
    absent: impl Strategy<Value = f64>,
) -> impl Strategy<Value = ListedDistances> {
    let pairs = vec(([0..1000usize, 0..1000usize], value), 0..200);
    (1..25usize, pairs, absent).prop_map(|(items, pairs, absent)| {
        let pairs = pairs.into_iter().map(|(ends, value)| (ends.map(|end| end % items), value));
        ListedDistances::new(items, pairs, absent).unwrap()
    })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_tree_is_that_of_the_matrix_wherever_absent_lies(
        listed in prop_oneof![
            lists(0.0..1.0, prop_oneof![0.0..1.2, Just(1.0), Just(1e200)]),
            lists((0..4u8).prop_map(f64::from), (0..5u8).prop_map(f64::from)),
        ],
    ) {
        check(&listed);
    }

    #[test]
    fn weights_count_as_they_do_in_the_matrix(listed in lists(0.0..1.0, Just(1.5)), weights in vec(0.1..9.0, 25)) {
        let job = || Job::from(&listed).with_weights(&weights[..listed.items()]);
        let found = Listed(Method::Average).link_with(job(), &mut Workspace::default(), &Silent);
        let expected = Textbook(Method::Average).link_with(job(), &mut Workspace::default(), &Silent);
        assert_close(&cophenetic(&found.unwrap()), &cophenetic(&expected.unwrap()), 1e-11);
    }
}

/// The first few items are listed with most others, and those with some among themselves.
fn stars(items: usize, centres: usize, others: usize, seed: u64) -> ListedDistances {
    let mut random = Random::new(seed);
    let mut pairs = Vec::new();
    for item in centres..items {
        for centre in 0..centres {
            pairs.extend(
                (random.below(8) > 0).then(|| ([centre, item], 0.5 + random.uniform() / 2.0)),
            );
        }
    }
    for _ in 0..others {
        pairs.push(([random.below(items), random.below(items)], 1.1 * random.uniform()));
    }
    ListedDistances::new(items, pairs, 1.0).unwrap()
}

#[test]
fn the_centres_of_stars_find_their_nearest() {
    for (centres, others) in [(1, 0), (1, 500), (3, 0), (3, 100), (4, 900)] {
        check(&stars(900, centres, others, 1));
    }
}

/// A walk through the centre's list for each merge would take many minutes.
#[test]
fn a_large_star_takes_in_its_leaves_one_by_one() {
    const ITEMS: usize = 300_000;
    let spoke = |leaf: usize| 0.5 + leaf as f64 / 1e6;
    let listed = ListedDistances::new(ITEMS, (1..ITEMS).map(|leaf| ([0, leaf], spoke(leaf))), 1.0);
    let expected: Vec<_> = (1..ITEMS).map(|leaf| 1.0 - (1.0 - spoke(leaf)) / leaf as f64).collect();
    assert_close(
        &heights(&Listed(Method::Average).link(&listed.unwrap()).unwrap()),
        &expected,
        1e-14,
    );
}

#[test]
fn a_neighbour_graph_has_the_heights_of_its_matrix_on_any_threads() {
    let listed = stars(2000, 0, 30_000, 2);
    let matrix = Condensed::of(&listed).unwrap();
    for method in [Method::Single, Method::Average] {
        let found = on_threads(1, || Listed(method).link(&listed).unwrap());
        assert_eq!(on_threads(3, || Listed(method).link(&listed).unwrap()), found);
        assert_close(&heights(&found), &heights(&Matrix(method).link(&matrix).unwrap()), 1e-11);
    }
}

#[test]
fn other_jobs_are_refused_and_long_ones_stop() {
    let listed = stars(2000, 0, 9000, 1);
    assert_eq!(Listed(Method::Ward).link(&listed), Err(Error::NeedsMatrix(Method::Ward)));
    let matrix = Condensed::new(vec![1.0]).unwrap();
    assert!(!Listed(Method::Single).can_do(&Job::from(&matrix)));
    let stopped = Listed(Method::Average).link_with(
        (&listed).into(),
        &mut Workspace::default(),
        &stop_halfway,
    );
    assert_fails(stopped, &["stopped"]);
}
