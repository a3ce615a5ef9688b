//! Values between items in any layout, and the condensed distances that they give.

use cladix_core::memory::zeros;
use cladix_core::{Condensed, pair_count, split_rows};
use ndarray::{ArrayView2, Axis, CowArray, Ix2};

use super::convert::Converter;
use super::listed::{Entry, List};
use crate::directory::others;
use crate::meaning::choice;
use crate::{Content, Error, Kind, MatrixFault, Options, Problem};

pub struct Between<'a> {
    pub labels: Vec<String>,
    pub values: Values<'a>,
}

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
        let refusal = |fault| Problem::Matrix { fault, labels: labels.clone() };
        let distances = match values {
            Values::Condensed(mut values) => {
                convert(&mut values, items, kind, options).map(|()| values)
            }
            Values::Square(cells) => {
                let mut distances = zeros(pair_count(items))?;
                condense(cells.view(), kind, options, &mut distances).map(|()| distances)
            }
            Values::Listed(entries) => {
                let list = List::new(entries, items, kind, options).map_err(refusal)?;
                if let Some(absent) = list.absent_if_sparse() {
                    let pairs = list.into_sparse(absent).map_err(refusal)?;
                    return Ok(Content::Pairs { pairs, labels });
                }
                let mut distances = zeros(pair_count(items))?;
                list.gather(&mut distances).map(|()| distances)
            }
        };
        let matrix =
            distances.and_then(|values| Condensed::new(values).map_err(MatrixFault::Refused));
        Ok(Content::Distances { matrix: matrix.map_err(refusal)?, labels })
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

/// All (i, j) with i < j, as a condensed matrix has them.
pub fn in_order(items: usize) -> impl Iterator<Item = (usize, usize)> {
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
