//! What a cell of text resembles.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::markers::is_missing;
use super::number::{Notation, is_currency, number};
use crate::Decimal;

/// Stands for a formula that was saved without its value.
pub const UNCALCULATED: &str = "#NO VALUE SAVED!";

/// `text` with its accents composed, so that two Unicode forms of one name are one name.
///
/// ```
/// assert_eq!(cladix_io::composed("Zu\u{308}rich"), "Zürich");
/// ```
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) { text.into() } else { Cow::Owned(text.nfc().collect()) }
}

pub fn yes_or_no(cell: &str) -> Option<bool> {
    let is = |words: [&str; 4]| words.iter().any(|word| cell.eq_ignore_ascii_case(word));
    if is(["yes", "true", "y", "t"]) {
        return Some(true);
    }
    is(["no", "false", "n", "f"]).then_some(false)
}

/// Whether text is a number with something attached, such as `12 kg` or `<0.5`, and so a
/// measurement that was meant to be one.
pub fn is_measurement(cell: &str) -> bool {
    const CURRENCIES: [&str; 16] = [
        "USD", "EUR", "GBP", "CHF", "JPY", "CNY", "INR", "CAD", "AUD", "SEK", "NOK", "DKK", "kr",
        "R$", "US$", "Rs",
    ];
    let bounded = cell.trim_start_matches(['<', '>', '≤', '≥', '~', '=', ' ']);
    let price = CURRENCIES.iter().find_map(|code| bounded.strip_prefix(code)?.strip_prefix(' '));
    let is_amount = price.is_some() || bounded.contains(|c| c == '.' || is_currency(c));
    let bounded = price.unwrap_or(bounded).trim_start_matches(|c| is_currency(c) || c == ' ');
    let (value, unit) =
        bounded.split_at(bounded.rfind(|c: char| c.is_ascii_digit()).map_or(0, |last| last + 1));
    // Attached to a number, capitals mostly make a name, such as 10B.
    let is_unit = match unit.strip_prefix(' ') {
        _ if unit.contains(['/', '°', 'µ', '²', '³']) => unit.chars().count() <= 8,
        Some(apart) => apart.chars().count() <= 3,
        None => {
            unit.chars().count() <= 3
                && (unit.chars().all(char::is_lowercase) || is_amount && matches!(unit, "K" | "M"))
        }
    };
    let is_number = |decimal| number(value, Notation { decimal, grouping: true }).is_some();
    (is_number(Decimal::Point) || is_number(Decimal::Comma))
        && is_unit
        && !["st", "nd", "rd", "th"].contains(&unit)
}

/// Whether this is a whole number with zeros in front, as codes have and measurements do not.
pub fn is_padded(cell: &str) -> bool {
    cell.len() > 1 && cell.starts_with('0') && cell.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether whole numbers are padded to one width, and a wider one than minutes or marks have.
pub fn are_codes<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    let padded = cells.clone().find(|cell| cell.len() > 3 && is_padded(cell));
    padded.is_some_and(|padded| {
        cells.filter(|cell| !is_missing(cell)).all(|cell| cell.len() == padded.len())
    })
}

/// Whether text says why a laboratory or a survey has no number: `ND`, `<LOD`, `>100`.
pub fn withholds_a_value(cell: &str) -> bool {
    const REASONS: [&str; 16] = [
        "nd",
        "bdl",
        "bld",
        "bql",
        "bloq",
        "lod",
        "loq",
        "lloq",
        "nq",
        "nm",
        "nr",
        "trace",
        "missing",
        "undetermined",
        "notdetected",
        "suppressed",
    ];
    let letters = || cell.replace(['.', '/', ' '], "").to_lowercase();
    cell.starts_with(['<', '>', '≤', '≥']) || cell.len() < 16 && REASONS.contains(&&*letters())
}

/// Whether text stands where a number was meant: it has a unit or a bound, or tells why there is none.
pub fn is_spoilt_number(cell: &str) -> bool {
    let is_failed_formula = cell.starts_with('#') && cell.ends_with(['!', '?']);
    is_failed_formula || withholds_a_value(cell) || is_measurement(cell)
}

/// Whether text begins with a date or a time of day: `2007-11-11`, `11/9/07`, `9 Nov 2007`, `06:00`.
pub fn is_moment(cell: &str) -> bool {
    const MONTHS: [&str; 12] =
        ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    let is_digits = |part: &&str| (1..=4).contains(&part.len()) && part.parse::<u16>().is_ok();
    let is_month = |part: &&str| {
        part.get(..3).is_some_and(|start| MONTHS.contains(&&*start.to_lowercase()))
            && part.len() < 10
    };
    let parts = cell.split(['-', '/', '.', ',', ' ', 'T', ':']).filter(|part| !part.is_empty());
    let parts: Vec<_> = parts.take(3).collect();
    let numbers = parts.iter().copied().filter(is_digits).count();
    let is_time =
        cell.split_once(':').is_some_and(|(hour, rest)| hour.len() <= 2 && rest.len() >= 2);
    numbers == 3 || numbers == 2 && (is_time || parts.iter().any(is_month))
}

/// What stands before the mark of a footnote, as in `12*`, `12 (p)` and `12[e]`.
pub fn before_footnote(cell: &str) -> Option<&str> {
    let marks = ['*', '†', '‡'];
    if cell.ends_with(marks) {
        return Some(cell.trim_end_matches(marks).trim_end());
    }
    let (value, letter) = cell.strip_suffix([')', ']'])?.rsplit_once(['(', '['])?;
    matches!(letter.as_bytes(), [b'a'..=b'z']).then(|| value.trim_end())
}

/// What stands before the letters by which statistical offices flag a value, as in `11 b` and `: c`.
pub fn before_flags(cell: &str) -> Option<&str> {
    let (value, flags) = cell.rsplit_once(' ')?;
    let is_flag = |letter: char| "bcdefimnprsuz".contains(letter);
    ((1..=3).contains(&flags.len()) && flags.chars().all(is_flag)).then(|| value.trim_end())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(rule: fn(&str) -> bool, holds: &[&str], fails: &[&str]) {
        assert_eq!(holds.iter().find(|cell| !rule(cell)), None);
        assert_eq!(fails.iter().find(|cell| rule(cell)), None);
    }

    #[test]
    fn measurements_are_told_from_names() {
        check(is_measurement, &["12 kg", "<0.5", "5°C", "CHF 200"], &["10B", "3rd", "Site 1"]);
    }

    #[test]
    fn reasons_for_no_value_are_told_from_words() {
        check(withholds_a_value, &["ND", "n.d.", "<LOD", "Not detected"], &["red", "North"]);
    }

    #[test]
    fn dates_and_times_are_told_from_codes() {
        let moments = ["2007-11-11", "11/9/07", "9 Nov 2007", "March 3, 2020", "06:00", "1.2.2020"];
        check(is_moment, &moments, &["18-24", "1:2", "May", "PAL0708", "Adult, 1 Egg Stage"]);
    }

    #[test]
    fn footnotes_and_flags_are_told_from_units() {
        assert_eq!(["12**", "12 (p)", "12[e]"].map(before_footnote), [Some("12"); 3]);
        assert_eq!(["(12)", "12 (kg)"].map(before_footnote), [None; 2]);
        assert_eq!(["11 b", ": c", "2 kg"].map(before_flags), [Some("11"), Some(":"), None]);
    }
}
