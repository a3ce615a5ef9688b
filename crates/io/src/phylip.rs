//! PHYLIP's distance matrices: a count, then a name and its distances for each item.

use std::ops::Range;

use ndarray::Array2;

use crate::source::lines;
use crate::square::Square;
use crate::{Error, Flaw};

/// The number of items, if `text` begins with one alone on a line and goes on with a name.
pub fn items(text: &str) -> Option<usize> {
    let mut lines = lines(text).filter(|line| !line.trim().is_empty());
    let count = lines.next()?.trim().parse().ok()?;
    let first = lines.next()?;
    let mut words = first.split_whitespace();
    // A number is a name only before a whole row; otherwise this is a triangle without names.
    let named = !crate::cell::could_be_number(words.next()?) || count > 1 && words.count() == count;
    (named && !first.contains([',', ';'])).then_some(count)
}

pub fn parse(text: &str, items: usize) -> Result<Square<'static>, Error> {
    let rows = rows(text);
    if rows.len() != items {
        return Err(Error::on_line(1, Flaw::PhylipRows { promised: items, found: rows.len() }));
    }
    // The layout that explains the most rows is the one meant, and its first failure the fault.
    let merit = |layout: &Layout| -> usize {
        let names = (0..items).filter_map(|item| rows[item].name_words(item, layout(item, items)));
        names.map(|words| if words <= 3 { 2 } else { 1 }).sum()
    };
    let layout = LAYOUTS.into_iter().rev().max_by_key(merit).expect("there are layouts");
    let misfit = |&item: &usize| rows[item].name_words(item, layout(item, items)).is_none();
    if let Some(item) = (0..items).find(misfit) {
        let flaw = Flaw::PhylipRow { distances: layout(item, items).len() };
        return Err(Error::on_line(rows[item].line, flaw));
    }
    let mut values = Array2::from_elem((items, items), f64::NAN);
    let mut labels = Vec::new();
    for (item, Row { words, .. }) in rows.iter().enumerate() {
        let columns = layout(item, items);
        let (name, distances) = words.split_at(words.len() - columns.len());
        labels.push(name.join(" "));
        for (column, word) in columns.zip(distances) {
            values[[item, column]] = word.parse().expect("it fitted");
        }
    }
    Ok(Square { values: values.into(), labels: Some(labels) })
}

/// The columns that the row of an item has, among so many items.
type Layout = fn(usize, usize) -> Range<usize>;

/// The square, the lower and upper triangle, and those without their diagonal.
const LAYOUTS: [Layout; 5] = [
    |_, items| 0..items,
    |item, _| 0..item + 1,
    |item, items| item..items,
    |item, _| 0..item,
    |item, items| item + 1..items,
];

/// A name and its distances, from one line or several.
struct Row<'a> {
    line: usize,
    words: Vec<&'a str>,
}

fn rows(text: &str) -> Vec<Row<'_>> {
    let mut rows: Vec<Row> = Vec::new();
    let filled = (1..).zip(lines(text)).filter(|(_, text)| !text.trim().is_empty());
    for (line, text) in filled.skip(1) {
        match rows.last_mut() {
            Some(row) if row.goes_on_in(text) => row.words.extend(text.split_whitespace()),
            _ => rows.push(Row { line, words: text.split_whitespace().collect() }),
        }
    }
    rows
}

impl Row<'_> {
    /// A long row goes on in lines that start with a number and are indented or follow a text name.
    fn goes_on_in(&self, line: &str) -> bool {
        let first = line.split_whitespace().next().unwrap_or_default();
        let follows_name = first.contains('.') && !is_number(self.words[0]);
        is_number(first) && (line.starts_with([' ', '\t']) || follows_name)
    }

    /// The words that its name has, if this can be the row of `item` with these `columns`.
    fn name_words(&self, item: usize, columns: Range<usize>) -> Option<usize> {
        let count = self.words.len().checked_sub(columns.len()).filter(|&count| count > 0)?;
        let (name, distances) = self.words.split_at(count);
        let like_distance =
            |word: &&str| is_number(word) && (word.contains('.') || is_number(name[0]));
        let fits = |(column, word): (usize, &&str)| {
            word.parse::<f64>().is_ok_and(|value| column != item || value.abs() < 1e-9)
        };
        (!name[1..].iter().any(like_distance) && columns.zip(distances).all(fits)).then_some(count)
    }
}

fn is_number(word: &str) -> bool {
    word.parse::<f64>().is_ok()
}
