//! Distances or similarities as a list, with two items and their value in each row.

use std::borrow::Cow;
use std::collections::HashSet;
use std::hash::Hash;

use cladix_core::{Setting, numbered, pair_count, parallel};
use ndarray::{ArrayView2, s};
use rustc_hash::FxHashMap;

use super::values::{Between, Values};
use crate::cells::markers::is_missing;
use crate::cells::text::{composed, is_spoilt_number};
use crate::directory::Directory;
use crate::meaning::columns::{self, all_different, is_whole};
use crate::meaning::names::{is_unnamed, name_a_pair};
use crate::sheet::Sheet;
use crate::{Error, Flaw, Note, Options};

/// The items of a pair stand among so many first columns of text.
const FIRST_TEXTS: usize = 6;

/// The two columns of items, if the sheet seems to list pairs.
pub fn find(sheet: &Sheet) -> Option<[usize; 2]> {
    let (numbers, texts) = columns::by_content(sheet);
    if sheet.ragged.is_some() || sheet.width() < 3 || numbers.is_empty() {
        return None;
    }
    let texts = &texts[..texts.len().min(FIRST_TEXTS)];
    let top = top(sheet, &numbers);
    let mut candidates = (0..texts.len()).flat_map(|b| (0..b).map(move |a| [texts[a], texts[b]]));
    let first = usize::from(top == 1 && is_unnamed(sheet.text(0, 0)) && sheet.width() > 3);
    let numbered = sheet.numbers.slice(s![top.., first..]);
    let are_named_so = || {
        name_a_pair(sheet.text(0, first), sheet.text(0, first + 1))
            && (0..2).all(|column| is_whole(numbered.column(column)))
            && !(first..first + 2).any(|column| all_different(cells(sheet, top, column)))
    };
    let by_numbers = || (are_named_so() || list_every_pair(numbered)).then_some([first, first + 1]);
    candidates
        .find(|&items| draw_on_the_same_names(sheet, top, items, texts[0]))
        .or_else(by_numbers)
}

/// The two columns of items, of a sheet that is said to hold values between items.
pub fn find_or_assume(sheet: &Sheet) -> Option<[usize; 2]> {
    // Three columns that end in numbers leave no choice, which spares a long list the search.
    let is_plain = sheet.width() == 3 && columns::by_content(sheet).0.contains(&2);
    is_plain.then(|| assume(sheet)).flatten().or_else(|| find(sheet)).or_else(|| assume(sheet))
}

/// The first two columns, of a sheet that is said to hold values between items and cannot be a square.
fn assume(sheet: &Sheet) -> Option<[usize; 2]> {
    if sheet.ragged.is_some() || sheet.width() < 3 {
        return None;
    }
    let top = usize::from(
        sheet.is_text(0, 2) || sheet.height() > 1 && sheet.is_text(0, 0) != sheet.is_text(1, 0),
    );
    let rows = top..sheet.height();
    let second_is_text = rows.clone().all(|row| sheet.is_text(row, 1));
    let third_is_text = rows.clone().all(|row| sheet.is_text(row, 2));
    let are_names =
        is_whole(sheet.numbers.slice(s![top.., 0])) && is_whole(sheet.numbers.slice(s![top.., 1]));
    let is_list = second_is_text && (sheet.width() == 3 || !all_different(cells(sheet, top, 0)))
        || sheet.height() > sheet.width() + 1 && !all_different(cells(sheet, top, 0));
    (is_list && are_names && !third_is_text).then_some([0, 1])
}

/// The first row of data, going by the columns of `numbers`.
fn top(sheet: &Sheet, numbers: &[usize]) -> usize {
    let is_numbered = sheet.height() > 1
        && (0..sheet.width()).all(|column| !sheet.is_text(0, column))
        && (0..sheet.width()).any(|column| sheet.is_text(1, column));
    let is_name =
        |&&column: &&usize| sheet.is_text(0, column) && !is_spoilt_number(sheet.text(0, column));
    let is_filled = |&&column: &&usize| !sheet.is_blank(0, column);
    let names = numbers.iter().filter(is_name).count();
    usize::from(is_numbered || 2 * names > numbers.iter().filter(is_filled).count())
}

fn cells<'a>(sheet: &'a Sheet, top: usize, column: usize) -> impl Iterator<Item = &'a str> + Clone {
    (top..sheet.height()).map(move |row| sheet.text(row, column))
}

/// Whether two columns share their names, and pair them as a list would.
fn draw_on_the_same_names(sheet: &Sheet, top: usize, items: [usize; 2], first_text: usize) -> bool {
    if !may_share_names(sheet, top, items) {
        return false;
    }
    let (names, mut pairs) = named_items(sheet, top, items);
    let rows = pairs.len();
    // A gene's identifier often stands in for its symbol too.
    let is_a_copy = 2 * pairs.iter().filter(|[a, b]| a == b).count() > rows + 1;
    let mut sides = vec![[false; 2]; names.len()];
    for &[a, b] in &pairs {
        sides[a][0] = true;
        sides[b][1] = true;
    }
    let [left, right] = [0, 1].map(|side| sides.iter().filter(|sides| sides[side]).count());
    let is_shared =
        |(name, sides): &(&Cow<str>, [bool; 2])| *sides == [true; 2] && !is_missing(name);
    let shared = names.iter().zip(sides).filter(is_shared).count();
    let most = left.max(right);
    // Where one column names the rows, the other has to have much of it.
    let needed = if most == rows { most } else { left.min(right) };
    // Two answers on one scale share their words too, but their pairs repeat or their rows have labels.
    parallel::sort(&mut pairs);
    let distinct = pairs.chunk_by(PartialEq::eq).count();
    let has_labels = first_text != items[0] && all_different(cells(sheet, top, first_text));
    let lists_pairs =
        if has_labels { distinct == rows && rows > most } else { 2 * distinct > rows };
    !is_a_copy && 2 * shared >= needed && lists_pairs
}

/// Most tables are spared the hashing, since a few names of one column are nowhere in the other.
fn may_share_names(sheet: &Sheet, top: usize, items: [usize; 2]) -> bool {
    let last = sheet.height() - 1;
    let rows = [top.min(last), (top + last) / 2, (top + 3 * last) / 4, last];
    let probes = rows.map(|row| sheet.text(row, items[0]));
    cells(sheet, top, items[1]).any(|name| probes.contains(&name) && !is_missing(name))
}

/// Whether the first two of at least three columns are whole numbers, as numbered items are.
pub fn are_numbered(cells: ArrayView2<f64>) -> bool {
    cells.ncols() > 2 && cells.slice(s![.., ..2]).iter().all(|cell| cell.fract() == 0.0)
}

/// Whether numbered items come in every pair: once or both ways, and with or without themselves.
pub fn list_every_pair(cells: ArrayView2<f64>) -> bool {
    let rows = cells.nrows();
    let fits = |items: usize| {
        let pairs = pair_count(items) as usize;
        items > 3 && [pairs, pairs + items, 2 * pairs, items * items].contains(&rows)
    };
    let near = |items: usize| items.saturating_sub(1)..=items + 1;
    if !near(rows.isqrt()).chain(near((2 * rows).isqrt())).any(fits) || !are_numbered(cells) {
        return false;
    }
    let (names, items) = numbered_items(cells);
    let distinct = items.iter().filter(|[a, b]| a != b).map(|&[a, b]| [a.min(b), a.max(b)]);
    fits(names.len()) && distinct.collect::<HashSet<_>>().len() as u128 == pair_count(names.len())
}

fn numbered_items(cells: ArrayView2<f64>) -> (Vec<i64>, Vec<[usize; 2]>) {
    number_names(cells.rows().into_iter().map(|row| [row[0] as i64, row[1] as i64]))
}

fn named_items<'a>(
    sheet: &'a Sheet,
    top: usize,
    items: [usize; 2],
) -> (Vec<Cow<'a, str>>, Vec<[usize; 2]>) {
    let rows = top..sheet.height();
    number_names(rows.map(|row| items.map(|column| composed(sheet.text(row, column)))))
}

/// The names in the order that they first come in, and the numbers of those of each pair.
fn number_names<Name: Clone + Eq + Hash>(
    pairs: impl Iterator<Item = [Name; 2]>,
) -> (Vec<Name>, Vec<[usize; 2]>) {
    let mut names = Vec::new();
    let mut numbers = FxHashMap::default();
    let mut items: Vec<[usize; 2]> = Vec::with_capacity(pairs.size_hint().0);
    for [first, second] in pairs {
        // A list mostly gives the pairs of one item together.
        let as_above = items.last().map(|above| above[0]).filter(|&above| names[above] == first);
        let mut number = |name: Name| {
            *numbers.entry(name).or_insert_with_key(|name| {
                names.push(name.clone());
                names.len() - 1
            })
        };
        items.push([as_above.unwrap_or_else(|| number(first)), number(second)]);
    }
    (names, items)
}

pub fn of_numbers<'a>(cells: ArrayView2<f64>, options: &Options) -> Result<Between<'a>, Error> {
    let value = match &options.value {
        Some(wanted) => {
            Directory::of_columns(&numbered(cells.ncols())).find(wanted, Setting::Value)?
        }
        None => 2,
    };
    let (names, items) = numbered_items(cells);
    let entries = items.into_iter().zip(cells.column(value).iter().copied()).collect();
    Ok(Between {
        labels: names.iter().map(i64::to_string).collect(),
        values: Values::Listed(entries),
    })
}

/// The list whose `items` are in these two columns.
pub fn read<'a>(
    sheet: &Sheet,
    items: [usize; 2],
    options: &Options,
    notes: &mut Vec<Note>,
) -> Result<Between<'a>, Error> {
    let (mut numbers, _) = columns::by_content(sheet);
    numbers.retain(|column| !items.contains(column));
    let top = options.header.map_or_else(|| top(sheet, &numbers), usize::from);
    let names = sheet.column_names(top);
    numbers.retain(|&column| column > 0 || !is_unnamed(&names[0]));
    let after_items = numbers.iter().find(|&&column| column > items[1]);
    let value = match &options.value {
        Some(wanted) => Directory::of_columns(&names).find(wanted, Setting::Value)?,
        None => after_items.or(numbers.first()).copied().unwrap_or(2),
    };
    if options.value.is_none() && numbers.len() > 1 {
        notes.push(Note::ValueOfPairs(names[value].clone()));
    }
    columns::check_names(sheet, top, items)?;
    let rows = top..sheet.height();
    if let Some(row) = rows.clone().find(|&row| sheet.is_text(row, value)) {
        let items = items.map(|column| sheet.text(row, column).into());
        let flaw = Flaw::PairNotANumber { items, text: sheet.text(row, value).into() };
        return Err(Error::on_line(sheet.line(row, value), flaw));
    }
    let (labels, pairs) = named_items(sheet, top, items);
    let entries = pairs.into_iter().zip(rows.map(|row| sheet.numbers[[row, value]])).collect();
    Ok(Between {
        labels: labels.into_iter().map(String::from).collect(),
        values: Values::Listed(entries),
    })
}
