//! Aligned text, for people.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::tabular::{Entry, Tabular};

/// Writes aligned columns, with numbers rounded and to the right.
pub fn write_aligned(table: &dyn Tabular, out: &mut dyn Write) -> io::Result<()> {
    let header: Vec<_> = table.header().into_iter().map(|name| Entry::Text(name).shown()).collect();
    let mut has_text = vec![false; header.len()];
    let mut lines = vec![header];
    for row in 0..table.height() {
        let mut line = Vec::new();
        table.row(row, &mut |entry| {
            has_text[line.len()] |=
                matches!(entry, Entry::Text(_) | Entry::Typed { number: None, .. });
            line.push(entry.shown());
        });
        lines.push(line);
    }
    let width_of = |column: usize| lines.iter().map(|line| line[column].width()).max().unwrap_or(0);
    let widths: Vec<_> = (0..has_text.len()).map(width_of).collect();
    for line in &lines {
        let cells = line.iter().enumerate().map(|(column, cell)| {
            let padding = " ".repeat(widths[column] - cell.width());
            if has_text[column] { format!("{cell}{padding}") } else { format!("{padding}{cell}") }
        });
        writeln!(out, "{}", cells.collect::<Vec<_>>().join("  ").trim_end())?;
    }
    Ok(())
}
