//! The writing systems of word lists.

use unicode_script::{Script, UnicodeScript};

/// Each script, such as "Cyrillic", with the lists that are mostly written in it, in the order of
/// their first lists. Lists in different scripts share no letter, whatever their words.
///
/// ```
/// let scripts = cladix_metrics::scripts(&[["water"], ["вода"], ["woda"]]);
/// assert_eq!(scripts, [("Latin", vec![0, 2]), ("Cyrillic", vec![1])]);
/// ```
pub fn scripts<Word: AsRef<str>>(lists: &[impl AsRef<[Word]>]) -> Vec<(&'static str, Vec<usize>)> {
    let mut scripts: Vec<(_, Vec<_>)> = Vec::new();
    for (place, list) in lists.iter().enumerate() {
        if let Some(script) = main_script(list.as_ref()) {
            entry(&mut scripts, script.full_name()).push(place);
        }
    }
    scripts
}

fn main_script(words: &[impl AsRef<str>]) -> Option<Script> {
    let mut counts: Vec<(_, usize)> = Vec::new();
    for letter in words.iter().flat_map(|word| word.as_ref().chars()) {
        match if letter.is_ascii_alphabetic() { Script::Latin } else { letter.script() } {
            Script::Common | Script::Inherited | Script::Unknown => {}
            script => *entry(&mut counts, script) += 1,
        }
    }
    counts.into_iter().max_by_key(|&(_, count)| count).map(|(script, _)| script)
}

/// The value for `key` in a short list that keeps its order.
fn entry<K: PartialEq, V: Default>(list: &mut Vec<(K, V)>, key: K) -> &mut V {
    let place = list.iter().position(|(known, _)| *known == key).unwrap_or(list.len());
    if place == list.len() {
        list.push((key, V::default()));
    }
    &mut list[place].1
}
