//! Word lists: a column for each language and a row for each meaning, or one column of strings.

use crate::columns::{self, Asked};
use crate::names::{is_unnamed, names_an_identifier};
use crate::sheet::Sheet;
use crate::{Content, Error, Options, Reading};

pub fn read(mut sheet: Sheet, options: &Options) -> Result<Reading, Error> {
    let corner = sheet.text(0, 0).to_lowercase();
    let generic = [
        "word",
        "words",
        "string",
        "strings",
        "text",
        "term",
        "concept",
        "meaning",
        "gloss",
        "parameter",
    ];
    let is_heading =
        is_unnamed(&corner) || names_an_identifier(&corner) || generic.contains(&corner.as_str());
    if sheet.width() == 1 {
        let top = usize::from(options.header.unwrap_or(is_heading));
        let labels: Vec<_> =
            (top..sheet.height()).map(|row| sheet.text(row, 0).to_owned()).collect();
        let lists = labels.iter().map(|label| vec![label.clone()]).collect();
        let notes = (0..top).map(|_| {
            format!("took \"{}\" as a header; give --header no to cluster it", sheet.text(0, 0))
        });
        return Ok(Reading { notes: notes.collect(), ..Content::Words { labels, lists }.into() });
    }
    let in_rows = matches!(corner.as_str(), "language" | "doculect") && !options.transpose;
    if in_rows {
        sheet.turn();
    }
    let top = usize::from(options.header.unwrap_or(true));
    let names = match top {
        0 => cladix_core::numbered(sheet.width()),
        _ => (0..sheet.width()).map(|column| sheet.text(0, column).to_owned()).collect(),
    };
    let asked = columns::asked(&names, options)?;
    let named = || names.iter().position(|name| generic.contains(&name.to_lowercase().as_str()));
    let meanings = columns::label(&names, options)?
        .unwrap_or(in_rows.then_some(0).or_else(named).or((top == 1 && is_heading).then_some(0)));
    let is_language = |name: &String| {
        let name = name.to_lowercase();
        !generic.contains(&name.as_str())
            && !["note", "notes", "remark", "remarks", "comment", "comments"]
                .contains(&name.as_str())
    };
    let (used, others): (Vec<_>, Vec<_>) = (0..names.len())
        .filter(|&at| matches!(asked[at], Asked::Nothing | Asked::Cluster) && Some(at) != meanings)
        .partition(|&at| {
            asked[at] == Asked::Cluster
                || is_language(&names[at]) && (at > 0 || top == 0 || !is_heading)
        });
    if !others.is_empty() {
        sheet.notes.push(format!(
            "skipped as no language: {}",
            cladix_core::some_of(others.iter().map(|&at| &names[at]))
        ));
    }
    // "na" and "nan" are words in many languages.
    let word = |row, column| {
        Some(sheet.text(row, column))
            .filter(|word| !matches!(*word, "NA" | "?" | "-" | "–"))
            .unwrap_or_default()
            .to_owned()
    };
    let (labels, lists) = used
        .into_iter()
        .map(|at| (names[at].clone(), (top..sheet.height()).map(|row| word(row, at)).collect()))
        .unzip();
    let label_column = meanings.map(|column| names[column].clone());
    Ok(Reading { label_column, notes: sheet.notes, ..Content::Words { labels, lists }.into() })
}
