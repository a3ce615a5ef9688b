//! Shortening labels so that they can still be told apart.
//!
//! In sorted order, the lengths of the starts that neighbours share give every place at which a label
//! parts from any other. A long label keeps its start and the words at those places.

use std::borrow::Cow;

use crate::font;

/// A letter in another word counts as so many times as far from a place that matters.
const OTHER_WORD: usize = 4;
/// The same for a letter that only follows the start.
const AFTER_START: usize = 2;

/// The `labels`, with ellipses in those that are wider than so many font sizes. What tells one from
/// another is the last to go. The time is that of sorting them.
///
/// ```
/// let labels = ["Survey of the northern coast, site 12", "Survey of the northern coast, site 13"];
/// let short = cladix_render::geometry::shortened_apart(&labels, 9.0);
/// assert!(short[0].starts_with("Survey") && short[0].ends_with("12") && short[1].ends_with("13"));
/// ```
pub fn shortened_apart<'a>(labels: &[&'a str], room: f64) -> Vec<Cow<'a, str>> {
    let is_long: Vec<_> = labels.iter().map(|label| font::width(label, false) > room).collect();
    let mut short: Vec<_> = labels.iter().copied().map(Cow::Borrowed).collect();
    if is_long.contains(&true) {
        for (item, partings) in partings(labels).iter().enumerate() {
            if is_long[item] {
                short[item] = shortened_around(labels[item], partings, room).into();
            }
        }
    }
    short
}

/// For each label, the numbers of the letters at which it first differs from some other.
fn partings(labels: &[&str]) -> Vec<Vec<usize>> {
    let mut sorted: Vec<_> = (0..labels.len()).collect();
    sorted.sort_by_key(|&item| labels[item]);
    let mut partings = vec![Vec::new(); labels.len()];
    for _ in 0..2 {
        // Where the label in hand parts from those before it, ascending.
        let mut earlier: Vec<usize> = Vec::new();
        for &[before, item] in sorted.array_windows() {
            if labels[before] != labels[item] {
                let letters = labels[before].chars().zip(labels[item].chars());
                let shared = letters.take_while(|(a, b)| a == b).count();
                earlier.truncate(earlier.partition_point(|&place| place < shared));
                earlier.push(shared);
            }
            partings[item].extend_from_slice(&earlier);
        }
        sorted.reverse();
    }
    partings
}

/// As many letters of `label` as fit, from the nearest to its start and its `partings` outwards.
fn shortened_around(label: &str, partings: &[usize], room: f64) -> String {
    let letters: Vec<_> = label.chars().collect();
    let remoteness = remoteness(&letters, partings);
    let mut by_worth: Vec<_> = (0..letters.len()).collect();
    by_worth.sort_by_key(|&place| remoteness[place]);
    let with_best = |count: usize| {
        let mut is_kept = vec![false; letters.len()];
        for &place in &by_worth[..count] {
            is_kept[place] = true;
        }
        elided(&letters, &is_kept)
    };
    let counts: Vec<_> = (1..letters.len()).collect();
    let fitting = counts.partition_point(|&count| font::width(&with_best(count), false) <= room);
    with_best(fitting.max(1))
}

/// How far each letter is from the start or a parting.
fn remoteness(letters: &[char], partings: &[usize]) -> Vec<usize> {
    let mut remoteness: Vec<_> = (0..letters.len()).map(|place| AFTER_START * place).collect();
    for &parting in partings {
        let parting = parting.min(letters.len() - 1);
        let mut spread = |places: &mut dyn Iterator<Item = usize>| {
            let mut distance = 0;
            let mut step = 1;
            for place in places {
                if place != parting && !letters[place].is_alphanumeric() {
                    step = OTHER_WORD;
                }
                distance += if place == parting { 0 } else { step };
                remoteness[place] = remoteness[place].min(distance);
            }
        };
        spread(&mut (parting..letters.len()));
        spread(&mut (0..parting).rev());
    }
    remoteness
}

/// The letters that are kept, with an ellipsis for each run of others.
fn elided(letters: &[char], is_kept: &[bool]) -> String {
    let mut text = String::new();
    for (place, &letter) in letters.iter().enumerate() {
        if is_kept[place] {
            text.push(letter);
        } else if place == 0 || is_kept[place - 1] {
            text.push('…');
        }
    }
    text
}
