//! From text to words and to character n-grams.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfkc};
use unicode_segmentation::UnicodeSegmentation;

/// One spelling for what readers take as the same: composed accents, no ligatures or soft hyphens,
/// and one kind of apostrophe.
pub fn normalise(text: &str) -> Cow<'_, str> {
    let mut text = Cow::from(text);
    if !text.is_ascii() {
        if !is_nfkc(&text) {
            text = text.nfkc().collect();
        }
        text = text.replace(['’', 'ʼ'], "'").replace(['\u{ad}', '\u{feff}'], "").into();
    }
    text
}

/// Unicode's words (UAX #29) that have a letter. Underscores, which mark emphasis, separate them.
pub fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::with_capacity(text.len() / 5);
    for piece in text.split_ascii_whitespace() {
        // Most pieces are plain letters and perhaps a stop, which need no rules.
        let bare = piece.trim_end_matches([',', '.', ';']);
        if !bare.is_empty() && bare.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            words.push(bare);
        } else {
            let candidates = piece.split('_').flat_map(str::unicode_words);
            words.extend(candidates.filter(|word| word.contains(char::is_alphabetic)));
        }
    }
    words
}

/// Every run of `length` graphemes.
pub fn character_grams(text: &str, length: usize) -> Vec<&str> {
    let starts: Vec<_> =
        text.grapheme_indices(true).map(|(start, _)| start).chain([text.len()]).collect();
    starts.windows(length.saturating_add(1)).map(|run| &text[run[0]..run[length]]).collect()
}

/// Every run of `length` of the `words`, as a part of the text in which single spaces have `joined` them.
pub fn word_grams<'a>(words: &[&str], joined: &'a str, length: usize) -> Vec<&'a str> {
    let mut starts = vec![0];
    for word in words {
        starts.push(starts[starts.len() - 1] + word.len() + 1);
    }
    starts.windows(length.saturating_add(1)).map(|run| &joined[run[0]..run[length] - 1]).collect()
}
