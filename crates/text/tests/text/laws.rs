use std::cmp::Reverse;
use std::collections::BTreeSet;

use cladix_core::numbered;
use cladix_testkit::{assert_close, documents, on_threads, seeded};
use cladix_text::{Terms, Weighting};
use proptest::collection::vec;
use proptest::prelude::*;

/// Documents as lists of words, from so few that they repeat.
fn word_lists() -> impl Strategy<Value = Vec<Vec<String>>> {
    vec(vec("[abé]{1,2}", 1..20), 1..6)
}

fn uses(words: &[String], term: &str) -> usize {
    words.iter().filter(|word| *word == term).count()
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn cells_count_the_most_frequent_words(lists in word_lists(), most in 1..15usize) {
        let terms = Terms { most_frequent: Some(most), ..Terms::default() };
        let table = terms.of_tokens(&numbered(lists.len()), &lists)?.table;
        let all = lists.concat();
        let mut expected = Vec::from_iter(BTreeSet::from_iter(all.clone()));
        expected.sort_by_key(|term| Reverse(uses(&all, term)));
        expected.truncate(most);
        prop_assert_eq!(table.columns(), &expected);
        for ((row, column), &share) in table.cells().dense()?.indexed_iter() {
            let words = &lists[row];
            prop_assert_eq!(share, uses(words, &expected[column]) as f64 / words.len() as f64);
        }
    }

    #[test]
    fn case_and_punctuation_change_nothing(lists in word_lists(), between in "[,.!?;] | _|\n") {
        let labels = numbered(lists.len());
        let texts: Vec<_> = lists.iter().map(|words| words.join(&between).to_uppercase()).collect();
        let terms = Terms::default();
        prop_assert_eq!(terms.of_texts(&labels, &texts)?, terms.of_tokens(&labels, &lists)?);
    }

    #[test]
    fn tfidf_rows_have_unit_length(lists in word_lists()) {
        let terms = Terms { weighting: Weighting::TfIdf, ..Terms::default() };
        let table = terms.of_tokens(&numbered(lists.len()), &lists)?.table;
        for row in table.cells().dense()?.rows() {
            assert_close(&[row.dot(&row)], &[1.0], 1e-14);
        }
    }
}

#[test]
fn threads_change_nothing() {
    let texts = documents(20, 1000);
    let count = || Terms::default().of_texts(&numbered(20), &texts).unwrap();
    assert!(on_threads(1, count) == on_threads(3, count));
}
