//! Values between items in any layout, and the condensed distances that they give.

use cladix_core::memory::zeros;
use cladix_core::{Condensed, pair_count, split_rows};
use ndarray::{ArrayView2, Axis, CowArray, Ix2};

use super::convert::Converter;
use crate::directory::others;
use crate::meaning::choice;
use crate::{Content, Error, Kind, MatrixFault, Options, Problem};

pub struct Between<'a> {
    pub labels: Vec<String>,
    pub values: Values<'a>,
}

/// Two items and their value.
pub type Entry = ([usize; 2], f64);

/// NaN stands where no value is given.
pub enum Values<'a> {
    Square(CowArray<'a, f64, Ix2>),
    Condensed(Vec<f64>),
    Listed(Vec<Entry>),
}

impl Between<'_> {
    /// Drops what the options drop, joins the halves, and turns similarities into distances.
    pub fn into_content(self, kind: Kind, options: &Options) -> Result<Content, Error> {
        let Self { labels, mut values } = self;
        let mut labels = choice::given_labels(labels.len(), options)?.unwrap_or(labels);
        let dropped = choice::dropped(&labels, options)?;
        if !dropped.is_empty() {
            values = values.without(&dropped, labels.len());
            labels = others(labels.len(), &dropped)
                .into_iter()
                .map(|item| labels[item].clone())
                .collect();
        }
        let items = labels.len();
        let distances = match values {
            Values::Condensed(mut values) => {
                convert(&mut values, items, kind, options).map(|()| values)
            }
            Values::Square(cells) => {
                let mut distances = zeros(pair_count(items))?;
                condense(cells.view(), kind, options, &mut distances).map(|()| distances)
            }
            Values::Listed(entries) => match sorted(entries, items, options) {
                Ok(entries) => {
                    let mut distances = zeros(pair_count(items))?;
                    gather(&entries, items, kind, options, &mut distances).map(|()| distances)
                }
                Err(fault) => Err(fault),
            },
        };
        match distances.and_then(|values| Condensed::new(values).map_err(MatrixFault::Refused)) {
            Ok(matrix) => Ok(Content::Distances { matrix, labels }),
            Err(fault) => Err(Problem::Matrix { fault, labels }.into()),
        }
    }
}

impl Values<'_> {
    /// Without the `dropped` ones, which are ascending, of so many `items`.
    fn without(self, dropped: &[usize], items: usize) -> Self {
        let renumbered =
            |item: usize| dropped.binary_search(&item).err().map(|before| item - before);
        match self {
            Self::Square(cells) => {
                let kept = others(items, dropped);
                Self::Square(cells.select(Axis(0), &kept).select(Axis(1), &kept).into())
            }
            Self::Condensed(mut values) => {
                let mut stays =
                    in_order(items).map(|(i, j)| renumbered(i).and(renumbered(j)).is_some());
                values.retain(|_| stays.next().expect("each value has a pair"));
                Self::Condensed(values)
            }
            Self::Listed(entries) => {
                let entry =
                    |([a, b], value): Entry| Some(([renumbered(a)?, renumbered(b)?], value));
                Self::Listed(entries.into_iter().filter_map(entry).collect())
            }
        }
    }
}

/// Turns condensed `values` into distances where they stand.
fn convert(
    values: &mut [f64],
    items: usize,
    kind: Kind,
    options: &Options,
) -> Result<(), MatrixFault> {
    if kind == Kind::Distances && values.iter().fold(true, |fine, &value| fine & (value >= 0.0)) {
        return Ok(());
    }
    let converter = Converter::new(kind, &vec![f64::NAN; items], values.iter().copied(), options)?;
    for (rows, value) in in_order(items).zip(values) {
        *value = converter.distance(rows, [*value].into_iter())?;
    }
    Ok(())
}

fn condense(
    cells: ArrayView2<f64>,
    kind: Kind,
    options: &Options,
    distances: &mut [f64],
) -> Result<(), MatrixFault> {
    let converter = Converter::new(kind, &cells.diag().to_vec(), cells.iter().copied(), options)?;
    // A half that is all zeros beside one that is not was left unfilled.
    let (upper, lower) = match (is_unused(cells), is_unused(cells.t())) {
        (true, false) => (cells.t(), cells.t()),
        (false, true) => (cells.view(), cells.view()),
        _ => (cells.view(), cells.t()),
    };
    let mut rows = split_rows(distances, cells.nrows());
    for (i, j) in in_blocks(cells.nrows()) {
        rows[i][j - i - 1] =
            converter.distance((i, j), [upper[[i, j]], lower[[i, j]]].into_iter())?;
    }
    Ok(())
}

/// The `entries` in the order of the pairs. A pair that is lacking is found here, since a short list of
/// many `items` would need a matrix out of all proportion to it.
fn sorted(
    mut entries: Vec<Entry>,
    items: usize,
    options: &Options,
) -> Result<Vec<Entry>, MatrixFault> {
    for (pair, _) in &mut entries {
        pair.sort_unstable();
    }
    entries.sort_by_key(|&(pair, _)| pair);
    if options.absent.is_some() {
        return Ok(entries);
    }
    let mut given = by_pair(&entries).map(|same| same[0].0);
    match in_order(items).find(|&(i, j)| given.next() != Some([i, j])) {
        Some(rows) => Err(MatrixFault::Missing { rows }),
        None => {
            drop(given);
            Ok(entries)
        }
    }
}

/// The sorted `entries` of each pair of two different items.
fn by_pair(entries: &[Entry]) -> impl Iterator<Item = &[Entry]> {
    entries.chunk_by(|a, b| a.0 == b.0).filter(|same| same[0].0[0] != same[0].0[1])
}

fn gather(
    entries: &[Entry],
    items: usize,
    kind: Kind,
    options: &Options,
    distances: &mut [f64],
) -> Result<(), MatrixFault> {
    let mut diagonal = vec![f64::NAN; items];
    for &([item, _], value) in entries.iter().rev().filter(|([a, b], _)| a == b) {
        diagonal[item] = value;
    }
    let converter =
        Converter::new(kind, &diagonal, entries.iter().map(|&(_, value)| value), options)?;
    let mut given = by_pair(entries).peekable();
    for ((i, j), distance) in in_order(items).zip(distances) {
        let same = given.next_if(|same| same[0].0 == [i, j]).unwrap_or_default();
        *distance = converter.distance((i, j), same.iter().map(|&(_, value)| value))?;
    }
    Ok(())
}

/// All (i, j) with i < j, as a condensed matrix has them.
fn in_order(items: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..items).flat_map(move |i| (i + 1..items).map(move |j| (i, j)))
}

/// All (i, j) with i < j, in blocks that keep both (i, j) and (j, i) of a square in cache.
pub fn in_blocks(items: usize) -> impl Iterator<Item = (usize, usize)> {
    const BLOCK: usize = 32;
    let band = move |top: usize| {
        (top + 1..items).flat_map(move |j| (top..j.min(top + BLOCK)).map(move |i| (i, j)))
    };
    (0..items).step_by(BLOCK).flat_map(band)
}

/// Whether all above the diagonal is zero or missing.
fn is_unused(cells: ArrayView2<f64>) -> bool {
    in_blocks(cells.nrows()).all(|place| cells[place] == 0.0 || cells[place].is_nan())
}
