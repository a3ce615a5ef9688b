//! CSV and TSV.

use std::io::{self, Write};

use cladix_core::{parallel, push_exact};

use super::tabular::{Entry, Tabular, UNDEFINED};
use crate::cells::grid::guarded;

/// The cells that a thread turns into text at a time.
const TASK_CELLS: usize = 32_768;

pub fn write(table: &dyn Tabular, separator: char, out: &mut dyn Write) -> io::Result<()> {
    let header = table.header();
    let mut lines = Lines { text: String::new(), separator };
    for &name in &header {
        lines.push(Entry::Text(name));
    }
    lines.end_line();
    out.write_all(lines.text.as_bytes())?;

    let height = table.height();
    let task_rows = TASK_CELLS.div_ceil(header.len().max(1));
    let threads = parallel::threads_for(50 * height * header.len());
    let task = |first: usize| {
        let mut lines = Lines { text: String::new(), separator };
        for row in first..height.min(first + task_rows) {
            table.row(row, &mut |entry| lines.push(entry));
            lines.end_line();
        }
        lines.text
    };
    for start in (0..height).step_by(8 * threads * task_rows) {
        let firsts = (start..height).step_by(task_rows).take(8 * threads);
        for text in parallel::map(threads, firsts, task) {
            out.write_all(text.as_bytes())?;
        }
    }
    Ok(())
}

struct Lines {
    text: String,
    separator: char,
}

impl Lines {
    #[inline]
    fn push(&mut self, entry: Entry) {
        match entry {
            Entry::Number(number) => push_exact(&mut self.text, number),
            // The sign of a number starts no formula.
            Entry::Typed { text, .. } if is_numeral(text) => self.push_text(text),
            Entry::Text(text) | Entry::Typed { text, .. } | Entry::Moment(text) => {
                self.push_text(&guarded(text))
            }
            Entry::Truth(truth) => self.text.push_str(if truth { "TRUE" } else { "FALSE" }),
            Entry::Undefined => self.text.push_str(UNDEFINED),
            Entry::Empty => {}
        }
        self.text.push(self.separator);
    }

    fn push_text(&mut self, text: &str) {
        // Spreadsheets split CSV on either mark, according to their country.
        let has_mark = self.separator == ',' && text.contains([',', ';']);
        if has_mark
            || text.contains(['\t', '"', '\n', '\r'])
            || text.starts_with([' ', '#'])
            || text.ends_with(' ')
        {
            self.text.extend(["\"", &text.replace('"', "\"\""), "\""]);
        } else {
            self.text.push_str(text);
        }
    }

    fn end_line(&mut self) {
        self.text.pop();
        self.text.push('\n');
    }
}

/// Whether `text` is a sign and digits in some notation, and so nothing that could be run.
pub fn is_numeral(text: &str) -> bool {
    let is_digits = |part: &str| {
        let unsigned = part.strip_prefix(['+', '-']).unwrap_or(part);
        unsigned.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.' || byte == b',')
    };
    match text.split_once(['e', 'E']) {
        // Without a digit before it, E1 is a cell.
        Some((mantissa, power)) => {
            mantissa.ends_with(|last: char| last.is_ascii_digit())
                && is_digits(mantissa)
                && is_digits(power)
        }
        None => is_digits(text),
    }
}
