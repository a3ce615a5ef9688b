//! Distances or similarities as three columns: item, item, value.

use std::collections::{HashMap, HashSet};

use cladix_core::pair_count;
use ndarray::Array2;

use crate::sheet::Sheet;
use crate::square::Square;
use crate::{Error, Flaw};

pub struct Pairs<'a> {
    sheet: &'a Sheet<'a>,
    top: usize,
    labels: Vec<String>,
    /// The two items of each row.
    items: Vec<[usize; 2]>,
}

impl<'a> Pairs<'a> {
    /// The sheet as pairs, if it is two columns of names and one of numbers.
    pub fn of(sheet: &'a Sheet) -> Option<Self> {
        if sheet.width() != 3 || sheet.ragged.is_some() {
            return None;
        }
        let top = usize::from(sheet.is_text(0, 2));
        let rows = top..sheet.height();
        let is_name = |row: usize, column: usize| {
            sheet.is_text(row, column)
                || sheet.numbers[[row, column]].fract() == 0.0
                || sheet.text(row, column) == "NA"
        };
        let texts = rows.clone().filter(|&row| sheet.is_text(row, 2)).count();
        if 2 * texts >= rows.len() || !rows.clone().all(|row| is_name(row, 0) && is_name(row, 1)) {
            return None;
        }
        let mut labels = Vec::new();
        let mut places = HashMap::new();
        let mut place = |name: &'a str| {
            *places.entry(name).or_insert_with(|| {
                labels.push(name.to_owned());
                labels.len() - 1
            })
        };
        let items = rows.map(|row| [0, 1].map(|column| place(sheet.text(row, column)))).collect();
        Some(Self { sheet, top, labels, items })
    }

    /// Whether both columns are text, which a square matrix never has.
    pub fn are_named(&self) -> bool {
        [0, 1].iter().all(|&column| {
            (self.top..self.sheet.height()).any(|row| self.sheet.is_text(row, column))
        })
    }

    /// Whether text repeats in both columns, or numbers list every pair exactly.
    pub fn are_plausible(&self) -> bool {
        let repeats = |column: usize| {
            let distinct: HashSet<_> = self.items.iter().map(|pair| pair[column]).collect();
            distinct.len() < self.items.len()
        };
        if self.are_named() {
            return repeats(0) && repeats(1);
        }
        let count = self.labels.len();
        let pairs = pair_count(count) as usize;
        count > 3
            && [pairs, pairs + count, 2 * pairs, count * count].contains(&self.items.len())
            && self.distinct_pairs().len() == pairs
    }

    pub fn into_square(self) -> Result<Square<'a>, Error> {
        let count = self.labels.len();
        if pair_count(count) > self.items.len() as u128 {
            let given = self.distinct_pairs();
            let mut all = (0..count).flat_map(|a| (a + 1..count).map(move |b| [a, b]));
            let lacking =
                all.find(|pair| !given.contains(pair)).expect("too few rows for all pairs");
            return Err(Flaw::MissingPair(self.labels_of(lacking)).into());
        }
        let mut values = Array2::from_elem((count, count), f64::NAN);
        for (row, &[a, b]) in (self.top..).zip(&self.items) {
            let value = self.sheet.numbers[[row, 2]];
            // Listed both ways, a pair fills one cell, so that a zero is not taken for a blank half.
            let earlier = std::mem::replace(&mut values[[a.min(b), a.max(b)]], value);
            let flaw = if value.is_nan() {
                let text = self.sheet.text(row, 2).into();
                Flaw::PairNotANumber { items: self.labels_of([a, b]), text }
            } else if (earlier - value).abs() > 1e-9 * value.abs() {
                Flaw::PairRepeated { items: self.labels_of([a, b]), value, earlier }
            } else {
                continue;
            };
            return Err(Error::on_line(self.sheet.line(row, 2), flaw));
        }
        Ok(Square { values: values.into(), labels: Some(self.labels) })
    }

    /// The pairs of two different items that have a row, each with its lower item first.
    fn distinct_pairs(&self) -> HashSet<[usize; 2]> {
        self.items.iter().filter(|[a, b]| a != b).map(|&[a, b]| [a.min(b), a.max(b)]).collect()
    }

    fn labels_of(&self, pair: [usize; 2]) -> [String; 2] {
        pair.map(|item| self.labels[item].clone())
    }
}
