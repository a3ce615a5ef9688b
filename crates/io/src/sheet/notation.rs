//! Does the point or the comma mark the decimals of a file?

use crate::cells::number::{Evidence, Notation, evidence};
use crate::{Decimal, Options};

/// Cells that are looked at to tell how numbers are written.
pub const SAMPLE_CELLS: usize = 20_000;

/// A row and a column.
type Place = (usize, usize);

/// How the cells of this `shape` are written, or else the place of one that can be read in two ways.
/// A workbook has no `separator`.
pub fn of<'a>(
    (height, width): Place,
    cell: impl Fn(Place) -> &'a str,
    separator: Option<u8>,
    options: &Options,
) -> Result<Notation, Place> {
    if let Some(decimal) = options.decimal {
        return Ok(Notation { decimal, grouping: true });
    }
    let plain = Notation { decimal: Decimal::Point, grouping: false };
    let Some(separator) = separator else { return Ok(plain) };
    let width = width.min(SAMPLE_CELLS / 4);
    let rows = (0..height).step_by((height * width / SAMPLE_CELLS).max(1));
    let sample = rows.flat_map(|row| (0..width).map(move |column| (row, column)));
    let mut clear = [0; 2];
    let mut unclear = [None; 2];
    for place in sample.clone() {
        match evidence(cell(place)) {
            Some(Evidence::For(decimal)) => clear[decimal as usize] += 1,
            Some(Evidence::Unclear(mark)) => _ = unclear[mark as usize].get_or_insert(place),
            None => {}
        }
    }
    let [points, commas] = clear;
    if points + commas > 0 {
        let decimal = if commas > points { Decimal::Comma } else { Decimal::Point };
        return Ok(Notation { decimal, grouping: points.min(commas) == 0 });
    }
    match unclear {
        [_, Some(comma)] => Err(comma),
        // Where semicolons separate, a point is as likely to group thousands.
        [Some(point), _] if separator == b';' => Err(point),
        [Some(_), _] => point_of_thousands(sample, &cell, options).map_or(Ok(plain), Err),
        [None, None] => Ok(plain),
    }
}

/// A cell whose point may group thousands, by the other values of its measurement.
fn point_of_thousands<'a>(
    sample: impl Iterator<Item = Place>,
    cell: impl Fn(Place) -> &'a str,
    options: &Options,
) -> Option<Place> {
    let mut places: Vec<_> = sample.collect();
    let measurement = |&(row, column): &Place| if options.transpose { row } else { column };
    let is_name = |&(row, column): &Place| (if options.transpose { column } else { row }) == 0;
    places.sort_by_key(measurement);
    places.chunk_by(|a, b| measurement(a) == measurement(b)).find_map(|places| {
        // A year may be the name of the measurement.
        let values = places.iter().filter(|place| !is_name(place) || cell(**place).len() != 4);
        let cells: Vec<_> = values.map(|&place| cell(place)).collect();
        let is_dotted = |place: &&Place| evidence(cell(**place)).is_some();
        places.iter().find(is_dotted).copied().filter(|_| may_be_thousands(&cells))
    })
}

/// Whether cells with three digits after a point stand beside whole numbers under 1,000, as `1.200`
/// beside `950`. Whoever drops the decimals of 5.000 drops the zeros of 1.200 too.
fn may_be_thousands(cells: &[&str]) -> bool {
    let size = |cell: &&str| cell.trim_matches(|c: char| !c.is_ascii_digit()).parse::<f64>().ok();
    let (dotted, others): (Vec<&str>, Vec<&str>) =
        cells.iter().partition(|cell| cell.contains('.'));
    let largest_dotted = dotted.iter().filter_map(size).fold(0.0, f64::max);
    let is_whole = |cell: &&&str| !cell.contains(char::is_alphabetic);
    let largest_whole = others.iter().filter(is_whole).filter_map(size).fold(0.0, f64::max);
    let keeps_zeros = dotted.iter().any(|cell| cell.ends_with('0'));
    (1.0..1000.0).contains(&largest_whole)
        && (keeps_zeros || largest_whole >= 100f64.min(10.0 * largest_dotted))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_may_group_thousands_beside_whole_numbers_that_need_none() {
        for cells in [&["950", "1.200"][..], &["1.234", "980"], &["2.500", "7"], &["€1.234", "€50"]]
        {
            assert!(may_be_thousands(cells), "{cells:?}");
        }
        for cells in [&["1.200", "3.456"][..], &["0", "1.200"], &["1.234", "5"], &["1.200", "4500"]]
        {
            assert!(!may_be_thousands(cells), "{cells:?}");
        }
    }
}
