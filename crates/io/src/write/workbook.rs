//! A workbook of one sheet. Text goes in as strings, which a spreadsheet neither runs nor converts.

use std::io::{self, Write};
use std::sync::mpsc::{self, Sender};

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, Worksheet, XlsxError};

use super::delimited::is_numeral;
use super::tabular::{Entry, Tabular, UNDEFINED};

/// What a sheet holds under its header.
const MOST_ROWS: usize = 1_048_575;
const MOST_COLUMNS: usize = 16_384;
/// The digits that a spreadsheet keeps of a number.
const MOST_DIGITS: usize = 15;
/// The digits of a number with its country's code.
const SHORTEST_TELEPHONE: usize = 7;
/// The widths of the columns follow so many of the first rows, in characters.
const ROWS_MEASURED: usize = 200;
const NARROWEST: usize = 8;
const WIDEST: usize = 60;

pub fn check_size(height: usize, width: usize) -> io::Result<()> {
    for (count, most, what) in [(height, MOST_ROWS, "rows"), (width, MOST_COLUMNS, "columns")] {
        if count > most {
            let message = format!("a sheet holds {most} {what}, not {count}; write CSV or TSV");
            return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
        }
    }
    Ok(())
}

pub fn write(table: &dyn Tabular, out: &mut dyn Write) -> io::Result<()> {
    let (sender, packed) = mpsc::channel();
    let mut workbook = Workbook::new();
    let sheet = start(&mut workbook, table, Relay(sender)).map_err(io::Error::other)?;
    let holds_codes = columns_of_codes(table);
    for row in 0..table.height() {
        write_row(sheet, table, row, &holds_codes)?;
        packed.try_iter().try_for_each(|bytes| out.write_all(&bytes))?;
    }
    workbook.save_to_writer_finish().map_err(io::Error::other)?;
    packed.try_iter().try_for_each(|bytes| out.write_all(&bytes))
}

/// The sheet, with its header.
fn start<'a>(
    workbook: &'a mut Workbook,
    table: &dyn Tabular,
    relay: Relay,
) -> Result<&'a mut Worksheet, XlsxError> {
    // With a fixed date, the same table gives the same bytes.
    let date = ExcelDateTime::from_ymd(2000, 1, 1)?;
    workbook.set_properties(&DocProperties::new().set_creation_datetime(&date));
    workbook.save_to_writer_start(relay)?;
    let sheet = workbook.add_worksheet_with_streaming()?;
    sheet.set_freeze_panes(1, 0)?;
    for (column, width) in (0..).zip(widths(table)) {
        sheet.set_column_width(column, width as f64 + 2.0)?;
    }
    let bold = Format::new().set_bold();
    for (column, name) in (0..).zip(table.header()) {
        sheet.write_string_with_format(0, column, name, &bold)?;
    }
    Ok(sheet)
}

fn write_row(
    sheet: &mut Worksheet,
    table: &dyn Tabular,
    row: usize,
    holds_codes: &[bool],
) -> io::Result<()> {
    let mut column = 0;
    let mut outcome = Ok(());
    table.row(row, &mut |entry| {
        let entry = match entry {
            Entry::Typed { text, .. } if holds_codes[column] => Entry::Text(text),
            entry => entry,
        };
        if let Err(error) = write_cell(sheet, row as u32 + 1, column as u16, entry) {
            let place = format!("row {}, column {}", row + 1, column + 1);
            outcome = Err(io::Error::other(format!("{place}: {error}")));
        }
        column += 1;
    });
    outcome
}

fn write_cell(sheet: &mut Worksheet, row: u32, column: u16, entry: Entry) -> Result<(), XlsxError> {
    match entry {
        Entry::Empty => return Ok(()),
        Entry::Number(number) if number.is_nan() => return Ok(()),
        Entry::Number(number) => sheet.write_number(row, column, number),
        Entry::Typed { text, number: Some(number) } if is_numeral(text) => {
            match format_with_zeros(text) {
                Some(format) => sheet.write_number_with_format(row, column, number, &format),
                None => sheet.write_number(row, column, number),
            }
        }
        Entry::Text(text) | Entry::Typed { text, .. } => sheet.write_string(row, column, text),
        Entry::Moment(text) => match ExcelDateTime::parse_from_str(text) {
            Ok(moment) => {
                sheet.write_datetime_with_format(row, column, moment, &format_of_moment(text))
            }
            // No spreadsheet shows a negative duration, or a date before 1900.
            Err(_) => sheet.write_string(row, column, text),
        },
        Entry::Truth(truth) => sheet.write_boolean(row, column, truth),
        Entry::Undefined => sheet.write_string(row, column, UNDEFINED),
    }
    .map(drop)
}

fn format_of_moment(text: &str) -> Format {
    Format::new().set_num_format(match (text.contains('-'), text.contains(':')) {
        (true, true) => "yyyy-mm-dd hh:mm:ss",
        (true, false) => "yyyy-mm-dd",
        (false, _) => "[hh]:mm:ss",
    })
}

/// The format that shows the last zeros of a number such as 1.50.
fn format_with_zeros(text: &str) -> Option<Format> {
    let (whole, decimals) = text.split_once(['.', ','])?;
    let is_plain = whole.len() + decimals.len() <= MOST_DIGITS
        && decimals.bytes().all(|byte| byte.is_ascii_digit());
    (is_plain && decimals.ends_with('0'))
        .then(|| Format::new().set_num_format(format!("0.{}", "0".repeat(decimals.len()))))
}

/// Whether each column has a typed number that would not survive as one, such as the postcode 02134, the
/// telephone +4412345 or a card's sixteen digits. Such a column is text throughout.
fn columns_of_codes(table: &dyn Tabular) -> Vec<bool> {
    let is_code = |text: &str| {
        let digits = text.strip_prefix('+').unwrap_or(text);
        let is_whole = digits.len() > 1 && digits.bytes().all(|byte| byte.is_ascii_digit());
        let is_telephone = text.starts_with('+') && digits.len() >= SHORTEST_TELEPHONE;
        is_whole && (is_telephone || digits.starts_with('0') || digits.len() > MOST_DIGITS)
    };
    let mut holds_codes = vec![false; table.header().len()];
    for row in 0..table.height() {
        let mut column = 0;
        table.row(row, &mut |entry| {
            holds_codes[column] |= matches!(entry, Entry::Typed { text, .. } if is_code(text));
            column += 1;
        });
    }
    holds_codes
}

fn widths(table: &dyn Tabular) -> Vec<usize> {
    let width_of = |text: &str| text.chars().count().clamp(NARROWEST, WIDEST);
    let mut widths: Vec<_> = table.header().into_iter().map(width_of).collect();
    for row in 0..table.height().min(ROWS_MEASURED) {
        let mut column = 0;
        table.row(row, &mut |entry| {
            if let Entry::Text(text) | Entry::Typed { text, .. } | Entry::Moment(text) = entry {
                widths[column] = widths[column].max(width_of(text));
            }
            column += 1;
        });
    }
    widths
}

/// A workbook keeps its writer, so this one hands the bytes on to ours, which is only borrowed.
struct Relay(Sender<Vec<u8>>);

impl Write for Relay {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.send(bytes.into()).map_err(io::Error::other)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
