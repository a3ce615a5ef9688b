//! The data that the crates hand each other.

use std::collections::BTreeSet;

use cladix_core::{Block, Condensed, Distances, Link, Merges, Partition, push_exact};
use cladix_testkit::seeded;
use cladix_testkit::strategy::{any_merges, matrices};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn any_item_of_a_cluster_stands_for_it(merges in any_merges(1..80), choice: Index) {
        let mut members: Vec<_> = (0..merges.items()).map(|item| vec![item]).collect();
        let mut links = Vec::new();
        for merge in &merges {
            let [left, right] = [merge.left, merge.right].map(|node| &members[node][..]);
            links.push(Link { a: *choice.get(right), b: *choice.get(left), height: merge.height });
            members.push([left, right].concat());
            prop_assert_eq!(members[members.len() - 1].len(), merge.size);
        }
        prop_assert_eq!(Merges::from_links(&links)?, merges);
    }

    #[test]
    fn scipys_matrix_reads_back(merges in any_merges(1..80)) {
        prop_assert_eq!(Merges::from_matrix(merges.to_matrix().view())?, merges);
    }

    #[test]
    fn a_square_is_the_pairs_in_scipys_order(matrix in matrices(1..60)) {
        let square = matrix.to_square()?;
        let upper = square.indexed_iter().filter(|((i, j), _)| i < j).map(|(_, cell)| cell);
        prop_assert!(upper.eq(matrix.as_slice()));
        prop_assert_eq!(square.t(), square.view());
        prop_assert_eq!(square.diag().sum(), 0.0);
        prop_assert_eq!(Condensed::of(&matrix)?.into_vec(), matrix.into_vec());
    }

    #[test]
    fn any_block_holds_its_pairs(matrix in matrices(1..60), corners: [[Index; 2]; 2]) {
        let [rows, others] = corners.map(|ends| {
            let [a, b] = ends.map(|end| end.index(matrix.items()));
            a.min(b)..a.max(b) + 1
        });
        let mut block = Block::default();
        for (i, row) in rows.clone().zip(block.rectangle(&matrix, rows, others.clone())?) {
            prop_assert_eq!(row, Vec::from_iter(others.clone().map(|j| matrix.pair(i, j))));
        }
    }

    #[test]
    fn a_partition_groups_equal_keys(keys in vec(0..9usize, 0..30)) {
        let partition = Partition::from_keys(&keys);
        prop_assert_eq!(&Partition::from_numbers(keys.clone()), &partition);
        prop_assert_eq!(partition.count(), BTreeSet::from_iter(&keys).len());
        prop_assert!(partition.members().is_sorted());
        for members in partition.members() {
            let equal = (0..keys.len()).filter(|&item| keys[item] == keys[members[0]]);
            prop_assert_eq!(&Vec::from_iter(equal), &members);
        }
    }

    #[test]
    fn exact_text_reads_back(value: f64) {
        let mut text = String::new();
        push_exact(&mut text, value);
        prop_assert_eq!(text.parse::<f64>()?.to_bits(), value.to_bits());
    }
}
