use cladix_core::Table;
use cladix_testkit::assert_close;
use cladix_testkit::peers::{Value, entries, from_value, numbers, stored};
use cladix_text::{Error, Language, Terms, Unit, Vocabulary, Weighting};

fn counting() -> Terms {
    Terms { weighting: Weighting::Counts, ..Terms::default() }
}

fn table_of(terms: &Terms, texts: &[impl AsRef<str> + Sync]) -> Table {
    terms.of_texts(texts, texts).unwrap().table
}

fn listing(entries: &[&str], terms: Terms) -> Terms {
    let entries = entries.iter().map(|&entry| entry.into()).collect();
    Terms { vocabulary: Some(Vocabulary::Listed(entries)), ..terms }
}

/// `expected` has a column under each term.
fn check(table: &Table, expected: &Value) {
    assert_eq!(table.columns().len(), entries(expected).count());
    let cells = table.cells().dense().unwrap();
    for (term, column) in table.columns().iter().zip(cells.columns()) {
        assert_close(&column.to_vec(), &numbers(&expected[term]), 1e-14);
    }
}

#[test]
fn word_pairs_and_the_tfidf_of_new_texts_are_scikit_learns() {
    let stored = &stored("preparing_py")["terms"];
    let lines: Vec<String> = from_value(stored["lines"].clone()).unwrap();
    check(&table_of(&Terms { unit: Unit::WordRuns(2), ..counting() }, &lines), &stored["pairs"]);

    let tfidf = Terms { weighting: Weighting::TfIdf, ..Terms::default() };
    let known = table_of(&tfidf, &lines[..4]);
    let fitted = tfidf.fitted_to(&known);
    assert_eq!(table_of(&fitted, &lines[..4]), known);
    check(&table_of(&fitted, &lines[4..]), &stored["new_tfidf"]);
}

#[test]
fn listed_terms_are_spelled_as_the_texts_are() {
    let texts = ["The cats' hats, the CAT’S hat", "a cat sat"];
    let words = listing(&["hat, Cat's", "", "zebra", "THE", "hat"], counting());
    let table = table_of(&Terms { most_frequent: Some(1), ..words }, &texts);
    assert_eq!(table.columns(), ["the", "cat's", "hat", "zebra"]);
    assert_eq!(table.cells().dense().unwrap().row(0).to_vec(), [2.0, 1.0, 1.0, 0.0]);

    let stems = Terms { stem: Some(Language::English), unit: Unit::WordRuns(2), ..counting() };
    let table = table_of(&listing(&["Cats  hats"], stems), &texts);
    assert_eq!(table.columns(), ["cat hat"]);
    assert_eq!(table.cells().dense().unwrap().column(0).to_vec(), [2.0, 0.0]);

    assert_eq!(listing(&["zebra"], counting()).of_texts(&texts, &texts), Err(Error::NoListedTerm));
}

#[test]
fn a_text_shorter_than_a_segment_gets_no_row() {
    let terms = Terms { segment: Some(2), ..counting() };
    let counted = terms.of_texts(&["a", "b", "c", "d"], &["x", "x y z x y", "", "y y"]).unwrap();
    assert_eq!(counted.table.labels(), ["b_1", "b_2", "d_1"]);
    assert_eq!((counted.documents, counted.too_short), (vec![1, 1, 3], vec![0, 2]));
}
