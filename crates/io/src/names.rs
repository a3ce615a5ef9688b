//! What the name of a column says of it.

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

/// Whether long numbers in a column of this name are codes, and not amounts.
pub fn names_a_code(name: &str) -> bool {
    const PLACES: [&str; 6] = ["zip", "zipcode", "zip code", "postcode", "postal code", "fips"];
    const OTHERS: [&str; 4] = ["sku", "isbn", "phone", "date"];
    let name = words(name).join(" ");
    PLACES.contains(&name.as_str()) || OTHERS.contains(&name.as_str())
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
    let plain: String = label.chars().filter(|c| c.is_alphanumeric()).collect();
    let digits =
        plain.strip_prefix('X').filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    digits.unwrap_or(&plain).to_lowercase()
}
