//! Words are matched in the form that each language's stop list and stemmer expect.

use cladix_testkit::seeded;
use cladix_text::{Language, Language::*, Terms};
use proptest::prelude::*;

/// A mark that stands before one word of the Arabic list by mistake.
const SHADDA: char = '\u{651}';

fn terms_of(terms: Terms, text: &str) -> String {
    terms.of_texts(&["text"], &[text]).unwrap().table.columns().join(" ")
}

fn without_stop_words(language: Language, keep_case: bool, text: &str) -> String {
    terms_of(Terms { stop_words: language.stop_words(), keep_case, ..Terms::default() }, text)
}

#[test]
fn stop_words_go_however_they_are_written() {
    for (language, text, left) in [
        (
            French,
            "L'homme qu’il a vu, c'est l'ami d'un homme aujourd'hui",
            "homme a ami aujourd'hui vu",
        ),
        (Italian, "C'è l'amico dell'uomo, un'amica", "amica amico uomo"),
        (Turkish, "İçin İLE İstanbul istanbul IŞIK ışık ASLINDA", "istanbul ışık"),
        (Greek, "Της γυναίκας ΤΗΣ τους είναι από απ'το ως", "γυναίκας"),
        (Russian, "Ещё её ёлка", "ёлка"),
        (Romanian, "Și eşti ești câine", "câine"),
        (Hungarian, "Ő előtt ház", "ház"),
        (German, "Dass daß FÜR Straße", "straße"),
        (Arabic, "فِي إلى الى كتاب", "كتاب"),
        (English, "I don’t know O'Brien", "know o'brien"),
    ] {
        assert_eq!(without_stop_words(language, false, text), left, "{language}");
    }
    assert_eq!(without_stop_words(French, true, "L'Homme C'EST"), "Homme");
    assert_eq!(without_stop_words(Turkish, true, "İçin IŞIK"), "IŞIK");
}

#[test]
fn every_list_removes_its_own_words_in_capitals() {
    for &(_, language) in Language::NAMES {
        let mut words = language.stop_words();
        words.retain(|word| word.chars().all(char::is_alphabetic) && !word.starts_with(SHADDA));
        // In capitals an iota below becomes a letter of its own.
        words.retain(|word| !word.contains(['ῇ', 'ῷ', 'ᾧ']));
        let dotted = if language == Turkish { "İ" } else { "i" };
        let text = words.join(" ").replace('i', dotted).to_uppercase() + " zzz";
        assert_eq!(without_stop_words(language, false, &text), "zzz", "{language}");
    }
}

#[test]
fn a_stop_word_that_ends_in_an_apostrophe_is_taken_off_the_next() {
    let terms = Terms {
        stop_words: vec!["L’".into(), "την".into(), "της".into()],
        ..Terms::default()
    };
    assert_eq!(terms_of(terms, "l'home d'or ΤΗΣ"), "d'or home");
}

#[test]
fn stems_are_snowballs_whatever_the_case() {
    for (language, keep_case, text, stems) in [
        (English, true, "Apples apples RUNNING", "Appl RUN appl"),
        (French, false, "l'homme hommes", "homm"),
        (Turkish, false, "KİTAPLARI kitapları", "kitap"),
        (Greek, false, "αντίθετε γυναίκας", "ανετ γυναικ"),
    ] {
        let terms = Terms { stem: Some(language), keep_case, ..Terms::default() };
        assert_eq!(terms_of(terms, text), stems, "{language}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_stemmer_loses_a_word(text in "([α-ωάέίό]{1,5}(ετε|ισα|ουσε|ηκε)?|[a-zçéışğ]{1,9}|[а-я]{1,9}|[ا-غ]{1,7})") {
        for &(_, language) in Language::NAMES {
            let stems = terms_of(Terms { stem: Some(language), ..Terms::default() }, &text);
            prop_assert!(!stems.is_empty(), "{}", language);
        }
    }
}
