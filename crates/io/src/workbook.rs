//! XLSX and ODS workbooks.

use std::fmt::Write;
use std::io::Cursor;

use calamine::{Data, Range, Reader};
use cladix_core::{push_exact, some_of};

use crate::error::quoted;
use crate::grid::{Chunk, Grid, Row};
use crate::{Error, Options, columns};

pub fn read(bytes: &[u8], options: &Options) -> Result<Grid<'static>, Error> {
    let unreadable =
        |error| Error::invalid(format!("this is not a workbook that can be read: {error}"));
    let mut workbook =
        calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unreadable)?;
    let names = workbook.sheet_names();
    if let Some(wanted) = &options.sheet {
        let name = &names[columns::find(&names, wanted, "--sheet")?];
        return grid(&workbook.worksheet_range(name).map_err(unreadable)?);
    }
    let mut sheets = Vec::new();
    for name in names {
        let cells = workbook.worksheet_range(&name).map_err(unreadable)?;
        sheets.extend((!cells.is_empty()).then_some((name, cells)));
    }
    let has_numbers = |(_, cells): &(_, Range<Data>)| {
        cells.used_cells().any(|(.., cell)| matches!(cell, Data::Int(_) | Data::Float(_)))
    };
    if sheets.iter().any(has_numbers) && options.kind != Some(crate::Kind::Words) {
        sheets.retain(has_numbers);
    }
    match &sheets[..] {
        [] => Ok(Grid::default()),
        [(_, cells)] => grid(cells),
        _ => {
            let names = some_of(sheets.iter().map(|(name, _)| quoted(name)));
            Err(Error::ambiguous(format!(
                "several sheets hold data; give --sheet with one of {names}"
            )))
        }
    }
}

fn grid(cells: &Range<Data>) -> Result<Grid<'static>, Error> {
    let (mut text, mut starts, mut rows, mut after_gap) =
        (String::new(), vec![0], Vec::new(), false);
    for (line, cells) in (cells.start().map_or(1, |(top, _)| top + 1)..).zip(cells.rows()) {
        let empty = cells.iter().all(|cell| cell.to_string().trim().is_empty());
        if !empty {
            rows.push(Row {
                chunk: 0,
                first_cell: starts.len() as u32 - 1,
                length: cells.len() as u32,
                line,
                after_gap,
            });
            for cell in cells {
                match cell {
                    Data::Float(value) => push_exact(&mut text, *value),
                    Data::DateTime(time) => {
                        text += time
                            .as_datetime()
                            .unwrap_or_default()
                            .to_string()
                            .trim_end_matches(" 00:00:00")
                    }
                    other => write!(text, "{other}").expect("a string takes any text"),
                }
                starts.push(u32::try_from(text.len()).map_err(|_| crate::source::too_large())?);
            }
        }
        after_gap = empty;
    }
    Ok(Grid { chunks: vec![Chunk { text: text.into(), starts, gap: 0 }], rows, ..Grid::default() })
}
