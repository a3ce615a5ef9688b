//! Tells the text of trees from that of a table. It is parsed elsewhere.

use crate::Content;
use crate::bytes::text::lines;

/// `text` as trees, if it is some. Less will do if it `is_expected` to be.
pub fn read(text: &str, is_expected: bool) -> Option<Content> {
    let start = text.trim_start();
    let form = if is_json(start) {
        Content::Json
    } else if start.get(..6).is_some_and(|word| word.eq_ignore_ascii_case("#NEXUS")) {
        Content::Nexus
    } else if is_newick(start) || is_expected && start.contains('(') {
        Content::Newick
    } else {
        return None;
    };
    Some(form(text.into()))
}

/// Lines before the brace are an error that the parser should get to name.
fn is_json(text: &str) -> bool {
    let opens = |line: &str| line.starts_with("{\"") && !line.contains('\t');
    text.starts_with('{') || lines(text).take(3).any(opens)
}

/// A header may open with a bracket too, but then it closes the bracket within its first cell.
fn is_newick(text: &str) -> bool {
    let first_line = lines(text).next().unwrap_or_default();
    let ends = text.trim_end().ends_with(';');
    let in_brackets = first_line
        .split(')')
        .next()
        .is_some_and(|inner| inner.contains(',') || inner.len() == first_line.len());
    match text.chars().next() {
        Some('(') => ends || in_brackets,
        Some('[') => {
            text.contains('(') && text.contains(';') && (ends || text.trim_end().ends_with(']'))
        }
        _ if !text.contains([',', '\t']) => ends && text.matches(';').count() == 1,
        _ => {
            ends && text.split([',', ';', '\t']).next().is_some_and(|first| first.contains('('))
                && lines(text.trim_end()).last().is_some_and(|last| last.contains(')'))
        }
    }
}
