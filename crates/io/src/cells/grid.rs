//! Rows of cells as text.

use std::borrow::Cow;

/// Rows of text cells, as a delimited file or a spreadsheet has them, without the empty rows.
#[derive(Clone, Default)]
pub struct Grid<'a> {
    pub chunks: Vec<Chunk<'a>>,
    pub rows: Vec<Row>,
    /// The lines that were skipped as comments.
    pub comments: Vec<u32>,
    /// The separator, if the cells came from text.
    pub separator: Option<u8>,
    /// Whether cells of the first column were merged over several rows.
    pub has_merged_labels: bool,
    /// For a workbook, what each cell is stored as.
    pub stored: Vec<Stored>,
}

/// The type that a workbook gives a cell.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(not(feature = "xlsx"), expect(dead_code, reason = "only workbooks have types"))]
pub enum Stored {
    Text,
    Number,
    Moment,
    Truth(bool),
}

/// The text of many cells, and where each begins. A cell ends `gap` bytes before the next start.
#[derive(Clone)]
pub struct Chunk<'a> {
    pub text: Cow<'a, str>,
    pub starts: Vec<u32>,
    pub gap: u32,
}

#[derive(Clone, Copy)]
pub struct Row {
    pub chunk: u32,
    pub first_cell: u32,
    pub length: u32,
    pub line: u32,
    /// Whether an empty row or line comes just before.
    pub after_gap: bool,
}

impl Grid<'_> {
    pub fn into_owned(self) -> Grid<'static> {
        let Self { chunks, rows, comments, separator, has_merged_labels, stored } = self;
        let owned =
            |Chunk { text, starts, gap }| Chunk { text: text.into_owned().into(), starts, gap };
        let chunks = chunks.into_iter().map(owned).collect();
        Grid { chunks, rows, comments, separator, has_merged_labels, stored }
    }

    pub fn length(&self, row: usize) -> usize {
        self.rows[row].length as usize
    }

    pub fn line(&self, row: usize) -> usize {
        self.rows[row].line as usize
    }

    /// A cell without the spaces around it; empty past the end of its row.
    #[inline]
    pub fn cell(&self, row: usize, column: usize) -> &str {
        let row = self.rows[row];
        if column >= row.length as usize {
            return "";
        }
        let chunk = &self.chunks[row.chunk as usize];
        let at = row.first_cell as usize + column;
        trimmed(&chunk.text[chunk.starts[at] as usize..(chunk.starts[at + 1] - chunk.gap) as usize])
    }

    pub fn stored(&self, row: usize, column: usize) -> Option<Stored> {
        self.stored.get(self.rows[row].first_cell as usize + column).copied()
    }

    pub fn cells(
        &self,
        row: usize,
    ) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator + Clone {
        let Row { chunk, first_cell, length, .. } = self.rows[row];
        let Chunk { text, starts, gap } = &self.chunks[chunk as usize];
        let text: &str = text;
        let starts = &starts[first_cell as usize..=(first_cell + length) as usize];
        starts.windows(2).map(move |two| trimmed(&text[two[0] as usize..(two[1] - gap) as usize]))
    }
}

#[inline(always)]
fn trimmed(cell: &str) -> &str {
    let padded = |byte: Option<&u8>| byte.is_some_and(|&byte| byte == b' ' || !byte.is_ascii());
    if !padded(cell.as_bytes().first()) && !padded(cell.as_bytes().last()) {
        return cell;
    }
    without_padding(cell)
}

#[cold]
fn without_padding(cell: &str) -> &str {
    let inner = cell.trim_matches([' ', '\u{a0}']);
    // A space after the separator hides the quotes from the parser.
    let unquoted = inner.strip_prefix('"').and_then(|inner| inner.strip_suffix('"'));
    unquoted.filter(|_| cell.starts_with(' ')).unwrap_or(inner)
}

/// Whether a spreadsheet would run this text as a formula, apostrophes before it aside.
fn is_formula(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}

/// Adds the apostrophe that keeps text from being run as a formula.
pub fn guarded(text: &str) -> Cow<'_, str> {
    if is_formula(text) { format!("'{text}").into() } else { text.into() }
}

/// Takes that apostrophe off again.
pub fn unguarded(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(text)
}
