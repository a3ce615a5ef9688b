use cladix_core::{Explain, Setting};
use cladix_testkit::peers::{PYTHON, entries, from_value, numbers};
use cladix_testkit::{assert_close, assert_fails, flat};
use cladix_text::{Error, Language, OutOfRange, Terms, Unit, Weighting};

fn counts() -> Terms {
    Terms { weighting: Weighting::Counts, ..Terms::default() }
}

fn terms_of(terms: Terms, texts: &[&str]) -> (String, Vec<f64>) {
    let table = terms.of_texts(texts, texts).unwrap().table;
    (table.columns().join("|"), flat(table.cells().dense().unwrap().view()))
}

#[test]
fn each_setting_changes_the_terms_as_it_says() {
    let texts = ["The ﬁrst _cats_, the CAFE\u{301} (1787).", "I don’t; café cat"];
    assert_eq!(terms_of(counts(), &texts).0, "café|the|cat|cats|don't|first|i");
    assert_eq!(
        terms_of(Terms { most_frequent: Some(2), ..Terms::default() }, &texts).1,
        [0.2, 0.4, 0.25, 0.0]
    );
    assert_eq!(
        terms_of(Terms { cull: 1.0, stem: Some(Language::English), ..counts() }, &texts).0,
        "café|cat"
    );
    assert_eq!(
        terms_of(
            Terms { stop_words: Language::English.stop_words(), keep_case: true, ..counts() },
            &texts
        )
        .0,
        "CAFÉ|café|cat|cats|first"
    );
    assert_eq!(
        terms_of(Terms { unit: Unit::Characters(2), ..counts() }, &["Ab,  ab"]),
        ("ab| a|b ".into(), vec![2.0, 1.0, 1.0])
    );
    let segments = Terms { segment: Some(2), ..counts() }
        .of_tokens(&["x"], &[["a", "A", "b c", "a", "left"]])
        .unwrap()
        .table;
    assert_eq!(
        (segments.labels().concat(), segments.columns().join("|")),
        ("x_1x_2".into(), "a|b c".into())
    );
    assert_fails(counts().of_texts(&["full", "blank"], &["a", " 12 !"]), &["\"blank\""]);
    assert!(Language::NAMES.iter().all(|(_, language)| !language.stop_words().is_empty()));
}

#[test]
fn a_setting_out_of_range_is_named() {
    for (terms, expected) in [
        (Terms { unit: Unit::Characters(0), ..counts() }, OutOfRange::Characters),
        (Terms { most_frequent: Some(0), ..counts() }, OutOfRange::MostFrequent),
        (Terms { segment: Some(0), ..counts() }, OutOfRange::Segment),
        (Terms { cull: f64::NAN, ..counts() }, OutOfRange::Cull),
    ] {
        assert_eq!(terms.of_texts(&["x"], &["a b"]), Err(Error::BadSetting(expected)));
    }
}

#[test]
fn a_short_document_points_at_the_segment() {
    let error = Terms { segment: Some(3), ..counts() }.of_texts(&["x"], &["a b"]).unwrap_err();
    assert_eq!(error, Error::ShortDocument("x".into()));
    assert_eq!(error.remedies(), [Setting::Segment.into()]);
}

#[test]
fn tfidf_is_scikit_learns() {
    let texts: Vec<String> = from_value(PYTHON["texts"].clone()).unwrap();
    let table = Terms { weighting: Weighting::TfIdf, ..Terms::default() }
        .of_texts(&texts, &texts)
        .unwrap()
        .table;
    assert_eq!(table.columns().len(), entries(&PYTHON["tfidf"]).count());
    for (term, column) in table.columns().iter().zip(table.cells().dense().unwrap().columns()) {
        assert_close(&column.to_vec(), &numbers(&PYTHON["tfidf"][term]), 1e-14);
    }
}
