//! Distances and similarities: a square, a triangle, a condensed vector or a list of pairs.

mod convert;
mod listed;
pub mod named_square;
pub mod neighbours;
pub mod pairs;
mod rounding;
pub mod square;
pub mod symmetry;
mod values;

use cladix_core::{Setting, item_count, numbered};

use crate::cells::markers::Markers;
use crate::formats::array::{Array, Numbers};
use crate::sheet::Sheet;
use crate::{Error, Kind, Misfit, Options, Reading};
use square::Square;
use values::{Between, Values};

pub fn from_sheet(mut sheet: Sheet, kind: Kind, options: &Options) -> Result<Reading, Error> {
    let mut notes = Vec::new();
    let between = match pairs::find_or_assume(&sheet) {
        Some(items) => pairs::read(&sheet, items, options, &mut notes)?,
        None => {
            refuse_value(options)?;
            let named = named_square::find(&sheet).filter(|_| sheet.ragged.is_none());
            if let Some(found) = named.filter(|found| found.rest_is_margins) {
                sheet.keep(found.part);
            }
            let square = Square::from_sheet(&sheet, options);
            square.map_err(|error| sheet.ragged.clone().unwrap_or(error))?.into_between()?
        }
    };
    let content = between.into_content(kind, options)?;
    Ok(Reading { notes: [sheet.notes, notes].concat(), ..content.into() })
}

pub fn from_array(array: Array, kind: Kind, options: &Options) -> Result<Reading, Error> {
    let Array { numbers, rows, columns } = array;
    let (height, width) = numbers.shape();
    let markers = Markers::of(options);
    let labels =
        |items| rows.names.clone().or(columns.names.clone()).unwrap_or_else(|| numbered(items));
    let mut dense;
    let between = match numbers {
        Numbers::Vector(mut values) => {
            refuse_value(options)?;
            let length = values.len();
            let items = item_count(length).ok_or(cladix_core::Error::CondensedLength { length })?;
            markers.blank(&mut values);
            cladix_core::Error::check_count("labels", items, labels(items).len())?;
            Between { labels: labels(items), values: Values::Condensed(values) }
        }
        Numbers::Dense(cells) => {
            dense = cells.into_dense()?;
            markers.blank(&mut dense);
            if height > width + 1 && pairs::are_numbered(dense.view()) {
                pairs::of_numbers(dense.view(), options)?
            } else {
                refuse_value(options)?;
                Square::of(dense.view(), rows.names, columns.names)?.into_between()?
            }
        }
        #[cfg(feature = "sparse")]
        Numbers::Sparse(mut cells) => {
            refuse_value(options)?;
            if height != width {
                return Err(crate::Flaw::NotSquare { rows: height, columns: width }.into());
            }
            markers.blank(cells.data_mut());
            let entries = cells.iter().map(|(&value, (row, column))| ([row, column], value));
            Between { labels: labels(height), values: Values::Listed(entries.collect()) }
        }
    };
    Ok(between.into_content(kind, options)?.into())
}

fn refuse_value(options: &Options) -> Result<(), Misfit> {
    let misfit = Misfit::Unused { setting: Setting::Value, suits: "a list of pairs" };
    if options.value.is_some() { Err(misfit) } else { Ok(()) }
}
