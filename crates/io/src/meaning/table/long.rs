//! Tables with one row for each cell: an item, a feature and a value.

use std::collections::HashSet;

use cladix_core::memory::zeros;
use cladix_core::{Annotation, Partition, Setting, Values};
use ndarray::{Array2, s};

use super::frame;
use super::levels::settle_case;
use crate::cells::text::composed;
use crate::directory::{Directory, same_name};
use crate::formats::array::{Array, Axis, Numbers};
use crate::meaning::columns::{self, SAMPLE_ROWS, all_different, is_whole, name_groups};
use crate::meaning::header::has_header;
use crate::meaning::names::{is_unnamed, names_a_time, names_an_identifier};
use crate::sheet::Sheet;
use crate::{Error, Flaw, Misfit, Note, Options, Reading};

/// So many rows tell whether a table is a long one.
const ENOUGH_ROWS: usize = 50_000;

/// The columns of the item, the feature and the value, if the sheet seems to list cells: it has one
/// measurement, and two keys that each repeat but together tell the rows apart.
pub fn find(sheet: &Sheet) -> Option<[String; 3]> {
    let (mut numbers, texts) = columns::by_content(sheet);
    let top = usize::from(numbers.iter().any(|&column| sheet.is_text(0, column)));
    numbers.retain(|&column| column > 0 || !is_unnamed(sheet.text(0, 0)));
    let is_key = |&column: &usize| {
        let name = sheet.text(0, column);
        top == 1
            && (names_a_time(name) || names_an_identifier(name))
            && is_whole(sheet.numbers.slice(s![1.., column]))
    };
    if numbers.len() > 4 || texts.len() > 8 {
        return None;
    }
    let (mut keys, values): (Vec<_>, Vec<_>) = numbers.into_iter().partition(is_key);
    let [value] = values[..] else { return None };
    let rows = |most: usize| top..sheet.height().min(most);
    let cells = |column: usize| rows(ENOUGH_ROWS).map(move |row| sheet.text(row, column));
    let tell_apart = |[a, b]: [usize; 2], most: usize| {
        let distinct: HashSet<_> =
            rows(most).map(|row| [a, b].map(|key| sheet.text(row, key))).collect();
        6 * distinct.len() >= 5 * rows(most).len()
    };
    let repeat = |[a, b]: [usize; 2]| name_groups(cells(a)) || name_groups(cells(b));
    // Rows that have names are items, but a database numbers any rows.
    if keys.len() + texts.len() < 2 || texts.iter().any(|&column| all_different(cells(column))) {
        return None;
    }
    keys.retain(|&column| !all_different(cells(column)));
    keys.extend(texts);
    keys.sort_unstable();
    let mut pairs = (0..keys.len())
        .flat_map(|b| (0..b).map(move |a| [a, b]))
        .map(|pair| pair.map(|at| keys[at]));
    let [item, feature] = pairs.find(|&pair| {
        tell_apart(pair, SAMPLE_ROWS) && repeat(pair) && tell_apart(pair, ENOUGH_ROWS)
    })?;
    let names = sheet.column_names(top);
    Some([item, feature, value].map(|column| names[column].clone()))
}

pub fn read(sheet: Sheet, options: &Options) -> Result<Reading, Error> {
    let top = usize::from(has_header(&sheet, options)?);
    let names = sheet.column_names(top);
    let listed = Directory::of_columns(&names).find_all(&options.long, Setting::Long)?;
    let (item, feature, value) = match listed[..] {
        [item, feature, value] if item != feature && item != value && feature != value => {
            (item, feature, value)
        }
        _ => return Err(Misfit::LongColumns.into()),
    };
    columns::check_names(&sheet, top, [item, feature])?;
    let list = List { sheet: &sheet, top, names: &names };
    let mut items = list.keys(item);
    let mut features = list.keys(feature);
    let cells = list.cells(&items, &features, value, options.absent.unwrap_or(f64::NAN))?;
    let mut left_out = Vec::new();
    for column in
        (0..names.len()).filter(|column| !listed.contains(column) && !is_unnamed(&names[*column]))
    {
        let is_among = |list: &[String]| list.iter().any(|name| same_name(name, &names[column]));
        if is_among(&options.ignore) {
            continue;
        }
        let Some(keys) =
            [&mut items, &mut features].into_iter().find(|keys| list.describes(keys, column))
        else {
            left_out.push(names[column].clone());
            continue;
        };
        let mut annotation = list.annotation(keys, column);
        if let Values::Categories(levels) = &mut annotation.values
            && (options.case.is_some()
                || is_among(&options.annotations)
                || is_among(&options.shown))
        {
            settle_case(levels, &annotation.name, options.case)?;
        }
        keys.axis.annotations.push(annotation);
    }
    let array =
        Array { numbers: Numbers::Dense(cells.into()), rows: items.axis, columns: features.axis };
    let mut options = options.clone();
    options.ignore.retain(|ignored| !names.iter().any(|name| same_name(name, ignored)));
    options.na = None;
    let mut reading = frame::read(array, &options)?;
    reading
        .label_column
        .get_or_insert_with(|| names[if options.transpose { feature } else { item }].clone());
    reading.notes.extend(sheet.notes);
    reading.notes.extend((!left_out.is_empty()).then_some(Note::NotInLong(left_out)));
    Ok(reading)
}

struct List<'a> {
    sheet: &'a Sheet<'a>,
    top: usize,
    names: &'a [String],
}

/// The items or the features, in the order that they first come in.
struct Keys {
    column: usize,
    /// The one that each row is of.
    of_rows: Partition,
    first_rows: Vec<usize>,
    axis: Axis,
}

impl List<'_> {
    fn keys(&self, column: usize) -> Keys {
        let rows = self.top..self.sheet.height();
        let of_rows =
            Partition::from_keys(rows.clone().map(|row| composed(self.sheet.text(row, column))));
        let mut first_rows = vec![0; of_rows.count()];
        for (row, &key) in rows.zip(of_rows.clusters()).rev() {
            first_rows[key] = row;
        }
        let names =
            Vec::from_iter(first_rows.iter().map(|&row| self.sheet.text(row, column).to_owned()));
        Keys { column, of_rows, first_rows, axis: names.into() }
    }

    fn cells(
        &self,
        items: &Keys,
        features: &Keys,
        value: usize,
        absent: f64,
    ) -> Result<Array2<f64>, Error> {
        let sheet = self.sheet;
        let shape = (items.first_rows.len(), features.first_rows.len());
        let count = shape.0 as u128 * shape.1 as u128;
        let mut cells = zeros(count)?;
        cells.fill(absent);
        let mut is_given: Vec<bool> = zeros(count)?;
        let places = items.of_rows.clusters().iter().zip(features.of_rows.clusters());
        let places = (self.top..).zip(places.map(|(item, feature)| item * shape.1 + feature));
        for (row, place) in places.clone() {
            let text = |column: usize| sheet.text(row, column).to_owned();
            if sheet.is_text(row, value) || sheet.numbers[[row, value]].is_infinite() {
                let flaw =
                    Flaw::ValueNotANumber { text: text(value), markers: self.markers(value) };
                return Err(Error::on_line(sheet.line(row, value), flaw));
            }
            if std::mem::replace(&mut is_given[place], true) {
                let (first, _) =
                    places.clone().find(|&(_, other)| other == place).expect("it came before");
                let names = [items.column, features.column].map(text);
                let flaw = Flaw::RepeatedCell { names, first_line: sheet.line(first, value) };
                return Err(Error::on_line(sheet.line(row, value), flaw));
            }
            cells[place] = sheet.numbers[[row, value]];
        }
        Ok(Array2::from_shape_vec(shape, cells).expect("the length fits"))
    }

    /// The first few texts that stand where a column has no finite number.
    fn markers(&self, column: usize) -> Vec<String> {
        let rows = (self.top..self.sheet.height())
            .filter(|&row| !self.sheet.numbers[[row, column]].is_finite());
        let mut seen = HashSet::from([""]);
        let texts = rows.map(|row| self.sheet.text(row, column)).filter(|text| seen.insert(text));
        texts.take(12).map(String::from).collect()
    }

    /// Whether a `column` has one value for each of the `keys`.
    fn describes(&self, keys: &Keys, column: usize) -> bool {
        let sheet = self.sheet;
        let agrees = |(row, &key): (usize, &usize)| {
            sheet.text(row, column) == sheet.text(keys.first_rows[key], column)
        };
        (self.top..).zip(keys.of_rows.clusters()).all(agrees)
    }

    fn annotation(&self, keys: &Keys, column: usize) -> Annotation {
        let sheet = self.sheet;
        let rows = keys.first_rows.iter().copied();
        let level = |row| {
            (!sheet.is_blank(row, column)).then(|| composed(sheet.text(row, column)).into_owned())
        };
        let values = match rows.clone().any(|row| sheet.is_text(row, column)) {
            true => Values::Categories(rows.map(level).collect()),
            false => Values::Numbers(rows.map(|row| sheet.numbers[[row, column]]).collect()),
        };
        Annotation { name: self.names[column].clone(), values }
    }
}
