//! XLSX and ODS workbooks.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::io::Cursor;

use calamine::{Data, DataRef, Dimensions, ExcelDateTime, Reader, SheetType, Sheets};
use cladix_core::memory::Bytes;
use cladix_core::{Setting, push_exact};

use crate::bytes::load::{MOST_BYTES, too_large};
use crate::cells::grid::{Chunk, Grid, Row, Stored};
use crate::cells::text::UNCALCULATED;
use crate::directory::Directory;
use crate::{Doubt, Error, Flaw, Kind, Options};

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;
/// A row and a column, from 0, and what stands there.
type Cell = ((u32, u32), Data);

pub fn read(bytes: &[u8], options: &Options) -> Result<Grid<'static>, Error> {
    check_size(bytes)?;
    let mut workbook =
        calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unreadable)?;
    let names = workbook.sheet_names();
    if let Some(wanted) = &options.sheet {
        let name = &names[Directory::of_columns(&names).find(wanted, Setting::Sheet)?];
        let cells = cells(&mut workbook, name)?;
        return grid(&mut workbook, name, &cells);
    }
    let mut sheets = Vec::new();
    for name in names {
        let cells = cells(&mut workbook, &name)?;
        if !cells.is_empty() {
            sheets.push((name, cells));
        }
    }
    let has_numbers = |(_, cells): &(_, Vec<Cell>)| {
        cells.iter().any(|(_, cell)| matches!(cell, Data::Int(_) | Data::Float(_)))
    };
    if sheets.iter().any(has_numbers) && options.kind != Some(Kind::Words) {
        sheets.retain(has_numbers);
    }
    match &sheets[..] {
        [] => Ok(Grid::default()),
        [(name, cells)] => grid(&mut workbook, name, cells),
        _ => Err(Doubt::Sheets(sheets.into_iter().map(|(name, _)| name).collect()).into()),
    }
}

fn unreadable(error: impl std::fmt::Display) -> Error {
    Flaw::Workbook(error.to_string()).into()
}

/// Refuses an archive by the sizes that it declares, before anything is unpacked.
fn check_size(bytes: &[u8]) -> Result<(), Error> {
    let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(bytes)) else { return Ok(()) };
    let sizes = (0..archive.len())
        .map(|at| archive.by_index_raw(at).map_or(0, |file| u128::from(file.size())));
    match sizes.sum::<u128>() {
        size if size > u128::from(MOST_BYTES) => Err(too_large()),
        // A cell takes about as much in memory as in XML, and twice that while its list grows.
        size => Ok(Bytes(3 * size).check_available()?),
    }
}

/// The cells in use, row by row. Those of XLSX never make a rectangle, which one stray cell could
/// stretch to gigabytes.
fn cells(workbook: &mut Workbook, sheet: &str) -> Result<Vec<Cell>, Error> {
    let mut sheets = workbook.sheets_metadata().iter();
    if sheets.any(|known| known.name == sheet && known.typ != SheetType::WorkSheet) {
        return Ok(Vec::new());
    }
    let Sheets::Xlsx(xlsx) = workbook else {
        let range = workbook.worksheet_range(sheet).map_err(unreadable)?;
        let (top, left) = range.start().unwrap_or_default();
        let place = |row: usize, column: usize| (top + row as u32, left + column as u32);
        return Ok(range
            .used_cells()
            .map(|(row, column, cell)| (place(row, column), cell.clone()))
            .collect());
    };
    let mut reader = xlsx.worksheet_cells_reader(sheet).map_err(unreadable)?;
    let mut cells = Vec::new();
    while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(unreadable)? {
        match (cell.value, cell.formula) {
            (DataRef::Empty, None) => {}
            // Programs that write formulas leave it to a spreadsheet to work them out.
            (DataRef::Empty, Some(_)) => cells.push((cell.pos, Data::String(UNCALCULATED.into()))),
            (value, _) => cells.push((cell.pos, value.into())),
        }
    }
    cells.sort_by_key(|&(place, _)| place);
    Ok(cells)
}

/// The cells that are merged over several rows, by their column and their first row. The reader of ODS
/// does not tell of them.
fn merged(workbook: &mut Workbook, sheet: &str) -> Result<Vec<Dimensions>, Error> {
    let mut merged = match workbook {
        Sheets::Xlsx(xlsx) => xlsx.merge_cells_by_sheet_name(sheet).map_err(unreadable)?,
        Sheets::Xls(xls) => xls.merge_cells_by_sheet_name(sheet).map_err(unreadable)?,
        _ => Vec::new(),
    };
    merged.retain(|region| region.end.0 > region.start.0);
    merged.sort_by_key(|region| (region.start.1, region.start.0));
    Ok(merged)
}

/// What stands at the top of the `merged` cell that reaches down to this place.
fn merged_over<'a>(
    cells: &'a [Cell],
    merged: &[Dimensions],
    place: (u32, u32),
) -> Option<&'a Cell> {
    let (row, column) = place;
    let before = merged.partition_point(|region| (region.start.1, region.start.0) < (column, row));
    let region = merged[..before].last().filter(|region| region.start.1 == column)?;
    let top = cells.binary_search_by_key(&region.start, |&(place, _)| place).ok()?;
    (row <= region.end.0).then(|| &cells[top])
}

fn grid(workbook: &mut Workbook, sheet: &str, cells: &[Cell]) -> Result<Grid<'static>, Error> {
    let blank = |(_, cell): &Cell| matches!(cell, Data::String(text) if text.trim().is_empty());
    let columns: BTreeSet<_> =
        cells.iter().filter(|cell| !blank(cell)).map(|((_, column), _)| column).collect();
    let lines = cells.chunk_by(|a, b| a.0.0 == b.0.0).filter(|cells| !cells.iter().all(blank));
    let count = lines.clone().count() as u128 * columns.len() as u128;
    if count > u128::from(MOST_BYTES / 4) {
        return Err(too_large());
    }
    Bytes::of::<u64>(count).check_available()?;
    // Finding them takes a second pass through the file, and they leave gaps.
    let has_gaps = (cells.iter().filter(|cell| !blank(cell)).count() as u128) < count;
    let merged = if has_gaps { merged(workbook, sheet)? } else { Vec::new() };
    let mut text = String::new();
    let mut starts = vec![0];
    let mut stored = Vec::new();
    let mut rows = Vec::<Row>::new();
    let mut merged_labels = 0;
    for in_row in lines {
        let ((row, _), _) = in_row[0];
        let line = row.saturating_add(1);
        let first_cell = starts.len() as u32 - 1;
        let after_gap = rows.last().is_some_and(|above| above.line + 1 < line);
        rows.push(Row { chunk: 0, first_cell, length: columns.len() as u32, line, after_gap });
        for (at, &&column) in columns.iter().enumerate() {
            let own = in_row.binary_search_by_key(&column, |&((_, column), _)| column).ok();
            let from_above = merged_over(cells, &merged, (row, column));
            merged_labels += usize::from(at == 0 && from_above.is_some());
            let cell = from_above.or(own.map(|own| &in_row[own]));
            let cell = cell.map_or(&Data::Empty, |(_, cell)| cell);
            push_cell(&mut text, cell);
            stored.push(stored_as(cell));
            starts.push(u32::try_from(text.len()).map_err(|_| too_large())?);
        }
    }
    let chunks = vec![Chunk { text: text.into(), starts, gap: 0 }];
    Ok(Grid { chunks, rows, stored, has_merged_labels: merged_labels > 0, ..Grid::default() })
}

fn stored_as(cell: &Data) -> Stored {
    match cell {
        Data::Int(_) | Data::Float(_) => Stored::Number,
        Data::DateTime(_) | Data::DateTimeIso(_) | Data::DurationIso(_) => Stored::Moment,
        &Data::Bool(truth) => Stored::Truth(truth),
        _ => Stored::Text,
    }
}

fn push_cell(text: &mut String, cell: &Data) {
    match cell {
        Data::Float(value) => push_exact(text, *value),
        Data::DateTime(time) => text.push_str(&moment(time)),
        // ODS has `2020-01-31T06:00:00` and `PT06H00M00S`.
        Data::DateTimeIso(time) => {
            text.push_str(&time.trim_end_matches("T00:00:00").replace('T', " "));
        }
        Data::DurationIso(time) => {
            text.push_str(&time.replace("PT", "").replace(['H', 'M'], ":").replace('S', ""));
        }
        other => write!(text, "{other}").expect("a string takes any text"),
    }
}

/// A workbook counts days, so a time of day or a duration has a date that is not meant.
fn moment(time: &ExcelDateTime) -> String {
    let days = time.as_f64();
    if time.is_duration() || (0.0..1.0).contains(&days) {
        let milliseconds = (days.abs() * 86_400_000.0).round() as u64;
        let seconds = milliseconds / 1000;
        let sign = if days < 0.0 { "-" } else { "" };
        let clock =
            [seconds / 3600, seconds / 60 % 60, seconds % 60].map(|part| format!("{part:02}"));
        let exact = format!("{sign}{}.{:03}", clock.join(":"), milliseconds % 1000);
        return exact.trim_end_matches(".000").into();
    }
    time.as_datetime().unwrap_or_default().to_string().trim_end_matches(" 00:00:00").into()
}
