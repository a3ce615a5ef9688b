//! Takes out stop words and reduces the rest to stems, each in the form that its list or stemmer expects.

use std::borrow::Cow;

use frostem::Stemmer;
use rustc_hash::FxHashSet;

use crate::{Language, Terms, tokens};

pub struct Sieve {
    keep_case: bool,
    /// That of the stop words or else of the stemmer, whose spelling rules then apply.
    language: Option<Language>,
    /// As [`Sieve::as_listed`] spells them.
    stop_words: FxHashSet<String>,
    stemmer: Option<Stemmer>,
}

impl Sieve {
    pub fn new(terms: &Terms) -> Self {
        let mut sieve = Self {
            keep_case: terms.keep_case,
            language: Language::of_stop_words(&terms.stop_words).or(terms.stem),
            stop_words: FxHashSet::default(),
            stemmer: terms.stem.map(Language::stemmer),
        };
        let as_listed = |word: &String| sieve.as_listed(&sieve.normalise(word)).into_owned();
        sieve.stop_words = terms.stop_words.iter().map(as_listed).collect();
        sieve
    }

    /// Whether [`Sieve::sift`] gives every word back as it is.
    pub fn passes_all(&self) -> bool {
        self.stop_words.is_empty() && self.stemmer.is_none()
    }

    /// `text` in one spelling and, unless it is kept, one case.
    pub fn normalise<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let text = tokens::normalise(text);
        if self.keep_case { text } else { self.in_lower_case(&text).into() }
    }

    /// What is counted for a normalised `word`, if anything.
    pub fn sift<'a>(&self, mut word: &'a str) -> Option<Cow<'a, str>> {
        while !self.stop_words.contains(&*self.as_listed(word)) {
            match self.after_elision(word) {
                Some(rest) => word = rest,
                None => return Some(self.stem(word)),
            }
        }
        None
    }

    /// The rest of a word that starts with another, cut short: "homme" of "l'homme".
    fn after_elision<'a>(&self, word: &'a str) -> Option<&'a str> {
        let (first, rest) = word.split_at(word.find('\'')? + 1);
        let first = self.as_listed(first);
        let elisions = self.language.map_or(&[][..], Language::elisions);
        let is_elided =
            self.stop_words.contains(&*first) || elisions.contains(&first.trim_end_matches('\''));
        (is_elided && !rest.is_empty()).then_some(rest)
    }

    fn stem<'a>(&self, word: &'a str) -> Cow<'a, str> {
        let stem = match self.stemmer {
            None => return word.into(),
            Some(stemmer) if self.keep_case => {
                in_case_of(word, &stemmer.stem(&self.in_lower_case(word))).into()
            }
            Some(stemmer) => stemmer.stem(word),
        };
        if stem.is_empty() { word.into() } else { stem }
    }

    /// A normalised word in lower case, without the differences that lists and writers disagree on.
    fn as_listed<'a>(&self, word: &'a str) -> Cow<'a, str> {
        let lower = if self.keep_case { self.in_lower_case(word).into() } else { Cow::from(word) };
        if lower.is_ascii() {
            return lower;
        }
        let lower = lower.replace('ς', "σ");
        match self.language {
            Some(language) => language.without_variants(&lower).into(),
            None => lower.into(),
        }
    }

    fn in_lower_case(&self, text: &str) -> String {
        // Unicode's own rule gives İ a second dot, and knows no dotless ı.
        let mut text = Cow::from(text);
        if self.language == Some(Language::Turkish) {
            text = text.replace('I', "ı").into();
        }
        if text.contains('İ') {
            text = text.replace('İ', "i").into();
        }
        text.to_lowercase()
    }
}

/// `stem` with capitals where `word` has them.
fn in_case_of(word: &str, stem: &str) -> String {
    let mut cased = String::with_capacity(stem.len());
    let mut models = word.chars();
    for letter in stem.chars() {
        match models.next() {
            Some('İ') => cased.push('İ'),
            Some(model) if model.is_uppercase() => cased.extend(letter.to_uppercase()),
            _ => cased.push(letter),
        }
    }
    cased
}
