//! Word lists: a column for each language and a row for each meaning, or one column of strings.

use super::choice::{self, Choice, Use};
use super::names::{is_unnamed, names_an_identifier, names_remarks};
use crate::cells::markers::Markers;
use crate::directory::Directory;
use crate::sheet::Sheet;
use crate::{Content, Error, Note, Options, Reading};

pub fn read(mut sheet: Sheet, options: &Options) -> Result<Reading, Error> {
    let corner = sheet.text(0, 0).to_lowercase();
    let is_heading = is_unnamed(&corner) || names_an_identifier(&corner) || names_meanings(&corner);
    let in_rows = matches!(corner.as_str(), "language" | "doculect") != options.transpose;
    if in_rows {
        sheet.turn();
    }
    if sheet.width() == 1 {
        return strings(&sheet, options.header.unwrap_or(is_heading), options);
    }
    let top = usize::from(options.header.unwrap_or(true));
    let names = sheet.column_names(top);
    let first_is_heading = top == 1 && (is_heading || in_rows);
    let choice = Choice::of(&names, options)?;
    let meanings = match choice::label(&Directory::of_columns(&names), options)? {
        Some(chosen) => chosen,
        None if in_rows => Some(0),
        None => {
            names.iter().position(|name| names_meanings(name)).or(first_is_heading.then_some(0))
        }
    };
    let is_language = |&at: &usize| {
        let is_other =
            names_meanings(&names[at]) || names_remarks(&names[at]) || at == 0 && first_is_heading;
        choice.columns[at].usage == Use::Cluster || !is_other
    };
    let candidates =
        choice.in_order().filter(|&at| choice.columns[at].may_cluster() && Some(at) != meanings);
    let (languages, others): (Vec<_>, Vec<_>) = candidates.partition(is_language);
    let names_of = |columns: &[usize]| columns.iter().map(|&at| names[at].clone()).collect();
    if !others.is_empty() {
        sheet.notes.push(Note::NoLanguage(names_of(&others)));
    }
    let all_rows = top..sheet.height();
    let glosses = meanings
        .map(|column| Vec::from_iter(all_rows.clone().map(|row| sheet.text(row, column).into())));
    let kept = choice.rows(&glosses.unwrap_or_default(), all_rows.len(), &names)?.kept;
    let markers = options.na.is_some().then(|| Markers::of(options));
    let list = |&column: &usize| {
        kept.iter().map(|row| word(sheet.text(top + row, column), markers.as_ref())).collect()
    };
    let content = items(names_of(&languages), languages.iter().map(list).collect(), options)?;
    let label_column = meanings.map(|column| names[column].clone());
    Ok(Reading { label_column, notes: sheet.notes, ..content.into() })
}

/// One column, in which each string is an item and its own label.
fn strings(sheet: &Sheet, has_header: bool, options: &Options) -> Result<Reading, Error> {
    let names = sheet.column_names(usize::from(has_header));
    let rows = usize::from(has_header)..sheet.height();
    let mut strings: Vec<_> = rows.map(|row| sheet.text(row, 0).to_owned()).collect();
    choice::label(&Directory::of_columns(&names), options)?;
    let kept = Choice::of(&names, options)?.rows(&strings, strings.len(), &names)?.kept;
    strings = kept.into_iter().map(|row| std::mem::take(&mut strings[row])).collect();
    if options.na.is_some() {
        let markers = Markers::of(options);
        strings.retain(|string| !markers.has(string));
    }
    let lists = strings.iter().map(|string| vec![string.clone()]).collect();
    let notes = Vec::from_iter(has_header.then(|| Note::WordAsHeader(names[0].clone())));
    Ok(Reading { notes, ..items(strings, lists, options)?.into() })
}

/// The lists that are not dropped, under the labels that the options may give them.
fn items(
    labels: Vec<String>,
    mut lists: Vec<Vec<String>>,
    options: &Options,
) -> Result<Content, Error> {
    let mut labels = choice::given_labels(labels.len(), options)?.unwrap_or(labels);
    for item in choice::dropped(&labels, options)?.into_iter().rev() {
        labels.remove(item);
        lists.remove(item);
    }
    Ok(Content::Words { labels, lists })
}

/// Unless `markers` are given, few count as missing here, since "na" and "nan" are words in many languages.
fn word(cell: &str, markers: Option<&Markers>) -> String {
    let is_missing =
        markers.map_or(matches!(cell, "NA" | "?" | "-" | "–"), |given| given.has(cell));
    if is_missing { String::new() } else { cell.into() }
}

fn names_meanings(name: &str) -> bool {
    const TEXTS: [&str; 6] = ["word", "words", "string", "strings", "text", "term"];
    const MEANINGS: [&str; 4] = ["concept", "meaning", "gloss", "parameter"];
    let name = name.to_lowercase();
    TEXTS.contains(&name.as_str()) || MEANINGS.contains(&name.as_str())
}
