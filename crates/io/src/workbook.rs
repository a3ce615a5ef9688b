//! XLSX and ODS workbooks.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::io::Cursor;

use calamine::{Data, DataRef, Reader, SheetType, Sheets};
use cladix_core::memory::Bytes;
use cladix_core::{Setting, push_exact};

use crate::grid::{Chunk, Grid, Row};
use crate::source::{MOST_BYTES, too_large};
use crate::{Doubt, Error, Flaw, Kind, Options, columns};

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;
/// A row and a column, from 0, and what stands there.
type Cell = ((u32, u32), Data);

pub fn read(bytes: &[u8], options: &Options) -> Result<Grid<'static>, Error> {
    check_size(bytes)?;
    let mut workbook =
        calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unreadable)?;
    let names = workbook.sheet_names();
    if let Some(wanted) = &options.sheet {
        let name = &names[columns::find(&names, wanted, Setting::Sheet)?];
        return grid(&cells(&mut workbook, name)?);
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
        [(_, cells)] => grid(cells),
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
            (DataRef::Empty, Some(_)) => {
                cells.push((cell.pos, Data::String(crate::cell::UNCALCULATED.into())))
            }
            (value, _) => cells.push((cell.pos, value.into())),
        }
    }
    cells.sort_by_key(|&(place, _)| place);
    Ok(cells)
}

fn grid(cells: &[Cell]) -> Result<Grid<'static>, Error> {
    let blank = |(_, cell): &Cell| matches!(cell, Data::String(text) if text.trim().is_empty());
    let columns: BTreeSet<_> =
        cells.iter().filter(|cell| !blank(cell)).map(|((_, column), _)| column).collect();
    let lines = cells.chunk_by(|a, b| a.0.0 == b.0.0).filter(|cells| !cells.iter().all(blank));
    let count = lines.clone().count() as u128 * columns.len() as u128;
    if count > u128::from(MOST_BYTES / 4) {
        return Err(too_large());
    }
    Bytes::of::<u64>(count).check_available()?;
    let mut text = String::new();
    let mut starts = vec![0];
    let mut rows = Vec::<Row>::new();
    for cells in lines {
        let ((row, _), _) = cells[0];
        let line = row.saturating_add(1);
        let first_cell = starts.len() as u32 - 1;
        let after_gap = rows.last().is_some_and(|above| above.line + 1 < line);
        rows.push(Row { chunk: 0, first_cell, length: columns.len() as u32, line, after_gap });
        for &&column in &columns {
            if let Ok(at) = cells.binary_search_by_key(&column, |&((_, column), _)| column) {
                push_cell(&mut text, &cells[at].1);
            }
            starts.push(u32::try_from(text.len()).map_err(|_| too_large())?);
        }
    }
    Ok(Grid { chunks: vec![Chunk { text: text.into(), starts, gap: 0 }], rows, ..Grid::default() })
}

fn push_cell(text: &mut String, cell: &Data) {
    match cell {
        Data::Float(value) => push_exact(text, *value),
        Data::DateTime(time) => {
            let moment = time.as_datetime().unwrap_or_default().to_string();
            text.push_str(moment.trim_end_matches(" 00:00:00"));
        }
        other => write!(text, "{other}").expect("a string takes any text"),
    }
}
