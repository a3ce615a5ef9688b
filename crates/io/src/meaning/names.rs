//! What the name of a column says of it.

use crate::cells::text::composed;

/// Empty, or a stand-in that pandas, readr or data.table made up.
pub fn is_unnamed(name: &str) -> bool {
    matches!(name, "" | "Unnamed: 0" | "...1" | "row.names" | "rownames" | "rn")
}

/// Whether a first column of this name says which item a row is.
pub fn names_an_identifier(name: &str) -> bool {
    const NAMES: [&str; 24] = [
        "#",
        "name",
        "label",
        "index",
        "idx",
        "key",
        "code",
        "no",
        "nr",
        "number",
        "num",
        "row",
        "item",
        "sample",
        "subject",
        "patient",
        "participant",
        "respondent",
        "case",
        "obs",
        "gene",
        "country",
        "region",
        "station",
    ];
    names_a_key(name) || NAMES.contains(&words(name).join(" ").as_str())
}

/// Whether a column of this name is an identifier wherever it stands.
pub fn names_a_key(name: &str) -> bool {
    const THINGS: [&str; 9] =
        ["sample", "row", "case", "patient", "subject", "record", "serial", "item", "customer"];
    let words = words(name);
    match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [.., "id" | "uid" | "uuid"] | ["id", ..] => true,
        [thing, "no" | "nr" | "num" | "number" | "code"] => THINGS.contains(&thing),
        [joined] => joined
            .strip_suffix("id")
            .is_some_and(|thing| THINGS.contains(&thing) || thing == "user"),
        _ => false,
    }
}

/// How many digits the codes have that this name stands for, if it stands for any. Other numbers under
/// it are amounts, such as spending on the phone.
pub fn digits_of_codes(name: &str) -> &'static [usize] {
    match words(name).join(" ").as_str() {
        "zip" | "zipcode" | "zip code" | "postcode" | "postal code" | "fips" => {
            &[4, 5, 6, 7, 9, 11]
        }
        "phone" | "telephone" | "phone number" => &[7, 8, 9, 10, 11, 12, 13, 14, 15],
        "isbn" | "ean" | "upc" => &[9, 10, 11, 12, 13],
        "sku" => &[4, 5, 6, 7, 8, 9, 10, 11, 12],
        // A spreadsheet's count of days, 202401, 20240131, and seconds or milliseconds since 1970.
        "date" => &[5, 6, 8, 9, 10, 13, 14],
        _ => &[],
    }
}

pub fn names_a_time(name: &str) -> bool {
    const TIMES: [&str; 8] = ["year", "quarter", "month", "week", "day", "date", "time", "period"];
    words(name).first().is_some_and(|word| TIMES.contains(&word.as_str()))
}

/// Whether a column of this name holds whatever someone had to say.
pub fn names_remarks(name: &str) -> bool {
    const REMARKS: [&str; 5] = ["note", "remark", "comment", "description", "feedback"];
    let is_remark = |word: &String| REMARKS.contains(&word.strip_suffix('s').unwrap_or(word));
    words(name).last().is_some_and(is_remark)
}

/// Whether two columns of these names hold the two items of a pair, as `id1` and `id2` do.
pub fn name_a_pair(first: &str, second: &str) -> bool {
    const ENDS: [[&str; 2]; 5] = [
        ["from", "to"],
        ["source", "target"],
        ["i", "j"],
        ["src", "dst"],
        ["origin", "destination"],
    ];
    let [first, second] = [first, second].map(|name| words(name).join(" "));
    let stem = |[a, b]: [char; 2]| {
        first.strip_suffix(a).filter(|&stem| second.strip_suffix(b) == Some(stem))
    };
    let names_items = |stem: &str| names_an_identifier(stem) || stem.trim() == "node";
    ENDS.contains(&[&first, &second])
        || stem(['1', '2']).or(stem(['a', 'b'])).is_some_and(names_items)
}

/// The lower-case words of `PassengerId`, `sample_no` and the like.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (c, before) in name.chars().zip(" ".chars().chain(name.chars())) {
        if c.is_uppercase() && before.is_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphanumeric() || name == "#" { c } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

/// A label without what R's `make.names` changes when it is a column's name.
pub fn key(label: &str) -> String {
    let plain: String = composed(label).chars().filter(|c| c.is_alphanumeric()).collect();
    let digits =
        plain.strip_prefix('X').filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    digits.unwrap_or(&plain).to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_told_from_words_that_end_alike() {
        assert!(["SampleID", "id", "patient_no", "userid"].into_iter().all(names_a_key));
        assert!(!["paid", "humid", "number of rooms"].into_iter().any(names_a_key));
    }

    #[test]
    fn the_ends_of_a_pair_are_told_from_two_measurements() {
        assert!(
            name_a_pair("From", "To")
                && name_a_pair("ID1", "ID2")
                && name_a_pair("gene_a", "gene_b")
        );
        assert!(!name_a_pair("x1", "x2") && !name_a_pair("a", "b"));
    }

    #[test]
    fn a_key_forgets_what_r_changes_and_the_unicode_form() {
        assert_eq!(key("X1.Zu\u{308}rich"), key("1 Zürich"));
        assert_ne!(key("Zurich"), key("Zürich"));
    }
}
