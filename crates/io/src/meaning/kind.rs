//! What do the values mean, if no option says so? That is decided here, for every container.
//!
//! Names may settle it. Where there are only numbers, and they could be something other than
//! measurements, the answer is a [`Doubt`].

use cladix_core::item_count;
use ndarray::{ArrayView2, s};

use super::between::symmetry::Symmetry;
use super::between::{named_square, pairs, square};
use super::linkage;
use super::names::key;
use super::table::long;
use crate::formats::array::{Array, Numbers};
use crate::sheet::Sheet;
use crate::{Doubt, Error, Kind, Options, TextColumns};

/// What a rule makes of some values, or `None` if it does not know them.
type Verdict = Option<Result<Kind, Doubt>>;

/// What the options say, in so many words or by asking for what only a table has.
pub fn stated(options: &Options) -> Option<Kind> {
    let needs_table =
        !options.long.is_empty() || !options.factors.is_empty() || !options.ordered.is_empty();
    options.kind.or(needs_table.then_some(Kind::Table))
}

pub fn of_sheet(sheet: &Sheet, options: &Options) -> Result<Kind, Doubt> {
    // Categories that share their words, or that cross each other, are what Gower is asked for.
    let may_be_list = options.text_columns != TextColumns::Categories && sheet.ragged.is_none();
    let as_list = || match pairs::find(sheet) {
        Some(_) => Some(Err(Doubt::Pairs)),
        None => long::find(sheet).map(|columns| Err(Doubt::Long(columns))),
    };
    let (top, left) = linkage::corner(sheet);
    let verdict = (sheet.layout.is_some().then_some(Ok(Kind::Table)))
        .or_else(|| linkage::named(sheet).map(|_| Ok(Kind::Trees)))
        .or_else(|| as_linkage(sheet.numbers.slice(s![top.., left..])))
        .or_else(|| may_be_list.then(as_list).flatten())
        .or_else(|| {
            square::named_alike(sheet).and_then(|(cells, rows, columns)| {
                as_named_square(Symmetry::of_dense(cells), &rows, &columns, options)
            })
        })
        .or_else(|| {
            square::within_borders(sheet).find_map(|cells| as_square(Symmetry::of_dense(cells)))
        })
        .or_else(|| named_square::find(sheet).map(|_| Err(Doubt::Square)));
    match verdict.unwrap_or(Ok(Kind::Table)) {
        Err(Doubt::Square) if sheet.ragged.is_some() => Err(Doubt::Similar),
        verdict => verdict,
    }
}

/// `is_of_distances` is for a format that is meant to hold nothing else.
pub fn of_array(array: &Array, is_of_distances: bool, options: &Options) -> Result<Kind, Error> {
    let (height, width) = array.numbers.shape();
    let as_any_square = |symmetry: Option<Symmetry>| match (&array.rows.names, &array.columns.names)
    {
        _ if is_of_distances => Some(as_distances(symmetry)),
        (Some(rows), Some(columns)) if rows == columns => {
            as_named_square(symmetry, rows, columns, options)
        }
        _ => as_square(symmetry),
    };
    let verdict = match &array.numbers {
        Numbers::Vector(values) => as_condensed(values.len()),
        Numbers::Dense(cells) if height == width || (3..=4).contains(&width) => {
            let cells = cells.dense()?;
            as_linkage(cells.view())
                .or_else(|| pairs::list_every_pair(cells.view()).then_some(Err(Doubt::Pairs)))
                .or_else(|| as_any_square(Symmetry::of_dense(cells.view())))
        }
        Numbers::Dense(_) => None,
        #[cfg(feature = "sparse")]
        Numbers::Sparse(cells) if width == 4 && cells.nnz() > 3 * height / 2 => {
            as_linkage(cells.to_dense().view())
                .or_else(|| as_any_square(Symmetry::of_sparse(cells)))
        }
        #[cfg(feature = "sparse")]
        Numbers::Sparse(cells) => as_any_square(Symmetry::of_sparse(cells)),
    };
    Ok(verdict.unwrap_or(Ok(Kind::Table))?)
}

fn as_condensed(values: usize) -> Verdict {
    let items = item_count(values).filter(|&items| items > 2)?;
    Some(Err(Doubt::Condensed { values, items }))
}

fn as_linkage(cells: ArrayView2<f64>) -> Verdict {
    linkage::is_legal(cells).then_some(Err(Doubt::Linkage))
}

fn as_square(symmetry: Option<Symmetry>) -> Verdict {
    symmetry?.is_between_items().then_some(Err(Doubt::Square))
}

fn as_distances(symmetry: Option<Symmetry>) -> Result<Kind, Doubt> {
    let is_belied = symmetry.is_some_and(|symmetry| symmetry.belies_distances());
    if is_belied { Err(Doubt::Similar) } else { Ok(Kind::Distances) }
}

/// For a square whose `rows` and `columns` name the same items.
fn as_named_square(
    symmetry: Option<Symmetry>,
    rows: &[String],
    columns: &[String],
    options: &Options,
) -> Verdict {
    let is_in_order = rows.iter().zip(columns).all(|(row, column)| key(row) == key(column));
    let like_distances = |symmetry: &Symmetry| {
        is_in_order && symmetry.has_zero_diagonal() && !symmetry.is_triangle()
    };
    let Some(symmetry) = symmetry.filter(like_distances) else { return Some(Err(Doubt::Square)) };
    Some(match symmetry.first_disagreeing.filter(|_| options.both_ways.is_none()) {
        Some(((i, j), values)) => Err(Doubt::Lopsided {
            items: [rows[i].clone(), rows[j].clone()],
            values: values.map(|value| value.to_string()),
            pairs: symmetry.disagreeing,
        }),
        None => Ok(Kind::Distances),
    })
}
