//! Columns of categories: which cells are one level, and the numbers that stand for them.

use std::collections::{HashMap, HashSet};

use cladix_core::{Annotation, Partition, Values};
use unicode_normalization::UnicodeNormalization;

use crate::cells::text::{composed, is_moment, yes_or_no};
use crate::directory::same_name;
use crate::meaning::columns::name_groups;
use crate::meaning::names::{names_a_key, names_remarks};
use crate::{Case, Doubt, Misfit, Ordered};

/// With fewer cells, that most of them differ says little.
const ENOUGH_TO_TELL: usize = 20;

/// The level of each item, or `None` for a gap.
pub type Levels = Vec<Option<String>>;

/// A minus among pluses is a result, as in `+`, `-` and `+/-`.
pub fn is_a_sign<'a>(marker: &str, mut levels: impl Iterator<Item = &'a str>) -> bool {
    matches!(marker, "-" | "–") && levels.any(|level| level.chars().all(|c| "+/-±".contains(c)))
}

/// `NA` may be North America among codes of two capitals, and `Na` sodium among elements.
pub fn may_be_a_code<'a>(marker: &str, levels: impl Iterator<Item = &'a str> + Clone) -> bool {
    let cases =
        |text: &'_ str| text.bytes().map(|byte| byte.is_ascii_uppercase()).collect::<Vec<_>>();
    let is_code =
        |level: &str| level.len() <= 2 && level.bytes().all(|byte| byte.is_ascii_alphabetic());
    marker.eq_ignore_ascii_case("na")
        && levels.clone().all(is_code)
        && levels.clone().any(|level| cases(level) == cases(marker) && yes_or_no(level).is_none())
}

/// Gives levels that differ only in letter case the spelling of the first, unless the `case` is kept.
///
/// # Errors
/// There are such levels in this `column`, and nothing says whether they are one.
pub fn settle_case(levels: &mut Levels, column: &str, case: Option<Case>) -> Result<(), Doubt> {
    if case == Some(Case::Keep) {
        return Ok(());
    }
    let mut spellings = HashMap::new();
    let mut settled = HashSet::new();
    for level in levels.iter_mut().flatten() {
        if settled.contains(level) {
            continue;
        }
        // "Yes" and "TRUE" are one answer, but "T" may be a base and "N" a direction.
        let answer = yes_or_no(level).filter(|_| level.len() > 1);
        let key = answer.ok_or_else(|| folded(level));
        let first: &String = spellings.entry(key).or_insert_with(|| level.clone());
        if first != level && case.is_none() && answer.is_none() {
            let levels = [first.clone(), level.clone()];
            return Err(Doubt::Case { column: column.into(), levels });
        }
        level.clone_from(first);
        settled.insert(first.clone());
    }
    Ok(())
}

/// Without letter case, and the like slips of typing: the width of the letters, and a full stop.
fn folded(level: &str) -> String {
    level.strip_suffix('.').unwrap_or(level).nfkc().flat_map(char::to_lowercase).collect()
}

/// Whether an annotation may say what a group of items is like, unlike remarks, dates and identifiers.
pub fn describes_groups(Annotation { name, values }: &Annotation) -> bool {
    match values {
        Values::Numbers(_) => !names_a_key(name),
        Values::Categories(texts) => {
            are_categories(name, texts.iter().flatten().map(String::as_str))
        }
    }
}

/// Whether a column of text sorts the items into kinds, unlike remarks, dates and identifiers.
pub fn are_categories<'a>(name: &str, texts: impl Iterator<Item = &'a str>) -> bool {
    let texts: Vec<_> = texts.collect();
    let mostly =
        |holds: fn(&str) -> bool| 2 * texts.iter().filter(|text| holds(text)).count() > texts.len();
    let mostly_differ = !name_groups(texts.iter().copied());
    !(names_remarks(name)
        || mostly(is_moment)
        || mostly(is_sentence)
        || names_a_key(name) && Partition::from_keys(&texts).count() * 3 > texts.len()
        || mostly_differ && (texts.len() >= ENOUGH_TO_TELL || mostly(is_phrase)))
}

fn is_phrase(text: &str) -> bool {
    text.split(' ').count() > 3
}

fn is_sentence(text: &str) -> bool {
    is_phrase(text) && text.ends_with(['.', '!', '?'])
}

/// A whole number for each level, or NaN for a gap.
pub fn codes(levels: &Levels) -> Vec<f64> {
    let codes = Partition::from_keys(levels);
    let code =
        |(level, &code): (&Option<_>, &usize)| if level.is_some() { code as f64 } else { f64::NAN };
    levels.iter().zip(codes.clusters()).map(code).collect()
}

/// The place, from 1, of a level in its declared order.
pub fn rank(level: &str, ordered: &Ordered) -> Option<f64> {
    let as_number = |text: &str| text.trim().parse::<f64>().ok();
    let place =
        |is_same: &dyn Fn(&str) -> bool| ordered.levels.iter().position(|known| is_same(known));
    let found = place(&|known| composed(known) == level)
        .or_else(|| place(&|known| same_name(known, level)))
        .or_else(|| {
            place(&|known| as_number(known).is_some() && as_number(known) == as_number(level))
        });
    found.map(|place| place as f64 + 1.0)
}

/// The [`rank`] of each item's level in this `column`, or NaN for a gap.
pub fn ranks(levels: &Levels, column: &str, ordered: &Ordered) -> Result<Vec<f64>, Misfit> {
    let of_level = |level: &Option<String>| {
        let Some(level) = level else { return Ok(f64::NAN) };
        rank(level, ordered)
            .ok_or_else(|| Misfit::Level { column: column.into(), level: level.clone() })
    };
    levels.iter().map(of_level).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_minus_is_a_level_only_beside_a_plus() {
        assert!(is_a_sign("-", ["+/-"].into_iter()) && !is_a_sign("-", ["red", "A+"].into_iter()));
    }

    #[test]
    fn na_may_be_a_code_only_among_its_like() {
        let among = |marker, levels: &[&str]| may_be_a_code(marker, levels.iter().copied());
        assert!(among("NA", &["EU", "AS"]) && among("Na", &["K", "Ca"]));
        assert!(
            !among("NA", &["M", "F"]) && !among("NA", &["EU", "Asia"]) && !among("NA", &["NO"])
        );
    }

    #[test]
    fn remarks_dates_and_identifiers_are_no_categories() {
        let check = |name, texts: &[&str]| are_categories(name, texts.iter().copied());
        assert!(check("colour", &["red", "green", "blue"]));
        assert!(check("stage", &["Adult, 1 Egg Stage"; 4]));
        assert!(!check("Comments", &["fine", "fine"]));
        assert!(!check("laid", &["2007-11-11", "2007-11-11"]));
        assert!(!check("why", &["Not enough blood for isotopes."; 4]));
        assert!(!check("nest id", &["N1", "N1", "N2", "N2"]));
        let mails: Vec<_> = (0..20).map(|at| format!("user{at}")).collect();
        assert!(!are_categories("mail", mails.iter().map(String::as_str)));
    }
}
