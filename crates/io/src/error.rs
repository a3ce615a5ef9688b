use std::fmt;

use cladix_core::visible;

/// Why a file could not be read, and where in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// The kind of trouble.
    pub kind: ErrorKind,
    /// The file's name.
    pub file: String,
    /// The line, or the row of a spreadsheet, from 1.
    pub line: Option<usize>,
    /// What is wrong and what to do about it.
    pub message: String,
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The system could not deliver the bytes.
    Io,
    /// The content is malformed, past a limit, or does not fit the options.
    Invalid,
    /// There is more than one plausible reading.
    Ambiguous,
}

impl Error {
    pub(crate) fn invalid(message: impl fmt::Display) -> Self {
        Self {
            kind: ErrorKind::Invalid,
            file: String::new(),
            line: None,
            message: message.to_string(),
        }
    }

    pub(crate) fn ambiguous(message: impl fmt::Display) -> Self {
        Self { kind: ErrorKind::Ambiguous, ..Self::invalid(message) }
    }

    pub(crate) fn at(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    /// Names the file, unless a side file has been named already.
    pub(crate) fn in_file(self, file: impl fmt::Display) -> Self {
        if self.file.is_empty() { Self { file: file.to_string(), ..self } } else { self }
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self { kind: ErrorKind::Io, ..Self::invalid(error) }
    }
}

impl From<cladix_core::Error> for Error {
    fn from(error: cladix_core::Error) -> Self {
        Self::invalid(cladix_core::Explain::explain(&error, cladix_core::Names::new(&[], &[])))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let line = self.line.map_or(String::new(), |line| format!(", line {line}"));
        write!(f, "{}{line}: {}", visible(&self.file), visible(&self.message))
    }
}

impl cladix_core::Explain for Error {
    fn explain(&self, _: cladix_core::Names) -> String {
        self.to_string()
    }
}

impl std::error::Error for Error {}

/// A cell in quotes, shortened for a message.
pub(crate) fn quoted(cell: &str) -> String {
    match cell.char_indices().nth(60) {
        Some((end, _)) => format!("\"{}…\"", &cell[..end]),
        None => format!("\"{cell}\""),
    }
}
