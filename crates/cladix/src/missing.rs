//! What becomes of a table's missing cells.

use cladix_core::{Annotation, Cells, Table, counted, named, some_of};

use crate::Error;

/// What to do about missing cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Missing {
    /// Leave out the rows that have any.
    DropRows,
    /// Leave out the columns that have any.
    DropColumns,
    /// Compare two rows on the columns that both have, as R does.
    Pairwise,
    /// Fill them with their column's mean.
    Mean,
}

named!(Missing { "drop-rows" => Self::DropRows, "drop-columns" => Self::DropColumns, "pairwise" => Self::Pairwise, "mean" => Self::Mean });

/// A table and all that goes by its rows and columns.
pub struct Parts<'a> {
    pub table: &'a mut Table,
    pub categories: &'a mut Vec<usize>,
    pub annotations: &'a mut Vec<Annotation>,
}

/// Applies `choice`, and says what it did if any cell is missing.
pub fn resolve(
    parts: Parts,
    choice: Option<Missing>,
    max_missing: f64,
) -> Result<Option<String>, Error> {
    let Parts { table, categories, annotations } = parts;
    let (height, width) = table.cells().shape();
    let (mut in_row, mut in_column, mut first) = (vec![0; height], vec![0; width], None);
    if let Cells::Dense(cells) = table.cells()
        && cells.fold(false, |any, cell| any | cell.is_nan())
    {
        for ((row, column), _) in cells.indexed_iter().filter(|(_, cell)| cell.is_nan()) {
            in_row[row] += 1;
            in_column[column] += 1;
            first.get_or_insert((row, column));
        }
    }
    let Some((row, column)) = first else { return Ok(None) };
    let (names, total) = (table.names(), in_row.iter().sum::<usize>());
    let split = |counts: &[usize]| (0..counts.len()).partition::<Vec<_>, _>(|&at| counts[at] == 0);
    let ((whole_rows, gappy_rows), (whole_columns, gappy_columns)) =
        (split(&in_row), split(&in_column));
    let too_empty = (0..height).find(|&row| in_row[row] as f64 / width as f64 > max_missing);
    // A heading or a footnote among the rows must not become an item in the middle of the data.
    if let Some(row) = in_row.iter().position(|&lacks| lacks == width && width > 1)
        && matches!(choice, None | Some(Missing::Mean))
        && !whole_rows.is_empty()
    {
        return Err(Error::Data(format!(
            "{} has no values; remove it, or give --missing drop-rows (drops {} of {height})",
            names.row(row),
            gappy_rows.len()
        )));
    }
    let note = match choice {
        None => {
            let drops = |dropped: usize, all: usize| {
                (dropped < all).then(|| format!(" (drops {dropped} of {all})"))
            };
            let workable = [
                (Missing::Pairwise, too_empty.is_none().then(String::new)),
                (Missing::DropRows, drops(gappy_rows.len(), height)),
                (Missing::DropColumns, drops(gappy_columns.len(), width)),
                (Missing::Mean, Some(String::new())),
            ];
            let (works, fails): (Vec<_>, Vec<_>) =
                workable.into_iter().partition(|(_, effect)| effect.is_some());
            let works: Vec<_> = works
                .into_iter()
                .map(|(choice, effect)| format!("--missing {choice}{}", effect.unwrap_or_default()))
                .collect();
            let fails: String = fails
                .iter()
                .map(|(choice, _)| format!("; too much is missing for {choice}"))
                .collect();
            let (cell, works) =
                (format!("{}, {}", names.row(row), names.column(column)), works.join(" or "));
            return Err(Error::Data(format!(
                "{cell} is missing ({total} in all); give {works}{fails}"
            )));
        }
        Some(Missing::DropRows) if whole_rows.is_empty() => {
            return Err(Error::Data(
                "every row has a missing cell; give --missing pairwise or --missing mean".into(),
            ));
        }
        Some(Missing::DropColumns) if whole_columns.is_empty() => {
            return Err(Error::Data(
                "every column has a missing cell; give --missing drop-rows or --missing mean"
                    .into(),
            ));
        }
        Some(Missing::DropRows) => {
            let note = format!(
                "dropped {} with missing cells: {}",
                counted(gappy_rows.len(), "row"),
                some_of(gappy_rows.iter().map(|&row| names.row(row)))
            );
            *table = table.select_rows(&whole_rows);
            annotations
                .iter_mut()
                .for_each(|annotation| *annotation = annotation.select(&whole_rows));
            note
        }
        Some(Missing::DropColumns) => {
            let note = format!(
                "dropped {} with missing cells: {}",
                counted(gappy_columns.len(), "column"),
                some_of(gappy_columns.iter().map(|&column| &table.columns()[column]))
            );
            *table = table.select_columns(&whole_columns);
            *categories = categories
                .iter()
                .filter_map(|column| whole_columns.binary_search(column).ok())
                .collect();
            note
        }
        Some(Missing::Pairwise) => match too_empty {
            Some(row) => {
                let (name, lacks) = (names.row(row), in_row[row]);
                return Err(Error::Data(format!(
                    "{name} lacks {lacks} of its {width} cells; give --missing drop-rows, or raise --max-missing from {max_missing}"
                )));
            }
            None => format!("skipped {} pair by pair", counted(total, "missing cell")),
        },
        Some(Missing::Mean) => {
            if let Some(&column) = gappy_columns
                .iter()
                .find(|&&column| in_column[column] == height || categories.contains(&column))
            {
                return Err(Error::Data(format!(
                    "{} has no mean to fill its missing cells with",
                    names.column(column)
                )));
            }
            let mut cells = table.dense_mut()?;
            for column in gappy_columns {
                let (mut cells, count) =
                    (cells.column_mut(column), (height - in_column[column]) as f64);
                let mean: f64 =
                    cells.iter().filter(|cell| !cell.is_nan()).map(|cell| cell / count).sum();
                cells.iter_mut().filter(|cell| cell.is_nan()).for_each(|cell| *cell = mean);
            }
            format!("filled {} with the column's mean", counted(total, "missing cell"))
        }
    };
    Ok(Some(note))
}
