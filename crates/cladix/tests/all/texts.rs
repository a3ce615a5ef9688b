//! From documents to terms and to a tree.

use cladix::text::{Language, Terms, Unit, Weighting};
use cladix::{Analysis, Cut, Dataset, Input, Measure, Method, Settings};

use crate::common::*;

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
fn a_folder_is_grouped_by_style_and_not_by_length() {
    let folder = tempfile::tempdir().unwrap();
    let write =
        |name: &str, content: &[u8]| std::fs::write(folder.path().join(name), content).unwrap();
    write(".hidden", b"x");
    write("picture.bin", &[137, 0, 0, 0, 200]);
    let analyse = || {
        Analysis::new(Dataset::read(folder.path(), &Input::default()).unwrap(), Settings::default())
            .unwrap()
    };
    for (at, repeats) in [3, 40, 500].into_iter().enumerate() {
        write(
            &format!("a{at}.txt"),
            ("upon the hill and upon the sea ".repeat(repeats) + "a tale").as_bytes(),
        );
        write(
            &format!("b{at}.txt"),
            ("whilst on a hill or on a sea ".repeat(repeats) + "the tale").as_bytes(),
        );
        let expected = if at < 2 {
            (Measure::Cosine, Method::Average)
        } else {
            (Measure::EderDelta, Method::Ward)
        };
        assert_eq!(
            (analyse().settings().metric, analyse().settings().method),
            (Some(expected.0.into()), Some(expected.1))
        );
    }
    let analysis = analyse();
    assert_eq!(analysis.labels(), ["a0", "a1", "a2", "b0", "b1", "b2"]);
    assert_eq!(
        analysis.tree().unwrap().cut(Cut::Count(2)).unwrap().partition.clusters(),
        [0, 0, 0, 1, 1, 1]
    );
    assert_eq!(
        analysis.take_notes(),
        ["skipped as hidden or not plain text: .hidden, picture.bin"]
    );
}
