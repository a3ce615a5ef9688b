//! Word lists: a column for each language and a row for each meaning, or one column of strings.

use crate::columns::{self, Asked};
use crate::names::{is_unnamed, names_an_identifier};
use crate::sheet::Sheet;
use crate::{Content, Error, Note, Options, Reading};

pub fn read(mut sheet: Sheet, options: &Options) -> Result<Reading, Error> {
    let corner = sheet.text(0, 0).to_lowercase();
    let is_heading = is_unnamed(&corner) || names_an_identifier(&corner) || names_meanings(&corner);
    if sheet.width() == 1 {
        return Ok(strings(&sheet, options.header.unwrap_or(is_heading)));
    }
    let in_rows = matches!(corner.as_str(), "language" | "doculect") && !options.transpose;
    if in_rows {
        sheet.turn();
    }
    let top = usize::from(options.header.unwrap_or(true));
    let names = sheet.column_names(top);
    let first_is_heading = top == 1 && is_heading;
    let asked = columns::asked(&names, options)?;
    let meanings = match columns::label(&names, options)? {
        Some(chosen) => chosen,
        None if in_rows => Some(0),
        None => {
            names.iter().position(|name| names_meanings(name)).or(first_is_heading.then_some(0))
        }
    };
    let is_language = |&at: &usize| {
        let is_other =
            names_meanings(&names[at]) || names_remarks(&names[at]) || at == 0 && first_is_heading;
        asked[at] == Asked::Cluster || !is_other
    };
    let candidates = (0..names.len()).filter(|&at| asked[at].may_cluster() && Some(at) != meanings);
    let (languages, others): (Vec<_>, Vec<_>) = candidates.partition(is_language);
    let names_of = |columns: &[usize]| columns.iter().map(|&at| names[at].clone()).collect();
    if !others.is_empty() {
        sheet.notes.push(Note::NoLanguage(names_of(&others)));
    }
    let list =
        |&column: &usize| (top..sheet.height()).map(|row| word(sheet.text(row, column))).collect();
    let content = Content::Words {
        labels: names_of(&languages),
        lists: languages.iter().map(list).collect(),
    };
    let label_column = meanings.map(|column| names[column].clone());
    Ok(Reading { label_column, notes: sheet.notes, ..content.into() })
}

/// One column, in which each string is an item and its own label.
fn strings(sheet: &Sheet, has_header: bool) -> Reading {
    let rows = usize::from(has_header)..sheet.height();
    let labels: Vec<_> = rows.map(|row| sheet.text(row, 0).to_owned()).collect();
    let lists = labels.iter().map(|label| vec![label.clone()]).collect();
    let notes = Vec::from_iter(has_header.then(|| Note::WordAsHeader(sheet.text(0, 0).into())));
    Reading { notes, ..Content::Words { labels, lists }.into() }
}

/// Few marks count as missing here, since "na" and "nan" are words in many languages.
fn word(cell: &str) -> String {
    if matches!(cell, "NA" | "?" | "-" | "–") { String::new() } else { cell.into() }
}

fn names_meanings(name: &str) -> bool {
    const TEXTS: [&str; 6] = ["word", "words", "string", "strings", "text", "term"];
    const MEANINGS: [&str; 4] = ["concept", "meaning", "gloss", "parameter"];
    let name = name.to_lowercase();
    TEXTS.contains(&name.as_str()) || MEANINGS.contains(&name.as_str())
}

fn names_remarks(name: &str) -> bool {
    const NAMES: [&str; 6] = ["note", "notes", "remark", "remarks", "comment", "comments"];
    NAMES.contains(&name.to_lowercase().as_str())
}
