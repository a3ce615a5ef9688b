//! New items for a model, where either they or the clustered ones have no names for their columns.

use cladix::Table;
use cladix::core::{Error, numbered};
use cladix::io::{Content, Expected, Reading, match_columns};

/// Names the columns of `reading` so that they meet the `expected` ones by place, unless names decide.
///
/// An array's columns count from 1 and a bare frame's from 0, so such numbers must never be matched.
pub fn by_place_if_unnamed(mut reading: Reading, expected: &Expected) -> Result<Reading, Error> {
    let Content::Table { table, .. } = &mut reading.content else { return Ok(reading) };
    let names = table.columns();
    let goes_by_name = match (expected.are_named, reading.names_columns) {
        (true, true) => {
            let are_found = !match_columns(names, &expected.columns).contains(&None);
            are_found || !(count_from_zero(names) || count_from_zero(&expected.columns))
        }
        (false, false) => true,
        _ => false,
    };
    if goes_by_name {
        return Ok(reading);
    }
    let new_names = if expected.are_named {
        Error::check_count("columns", expected.columns.len(), names.len())?;
        expected.columns.clone()
    } else {
        numbered(names.len())
    };
    *table = Table::new(table.cells().clone(), Some(table.labels().to_vec()), Some(new_names))?;
    reading.names_columns = expected.are_named;
    Ok(reading)
}

fn count_from_zero(names: &[String]) -> bool {
    names.iter().enumerate().all(|(place, name)| *name == place.to_string())
}
