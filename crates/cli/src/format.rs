//! The formats of results.

use cladix::core::named;
use cladix::io::TableFormat;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Csv,
    Tsv,
    Xlsx,
    Npy,
    Json,
    Newick,
    Dot,
    Hclust,
    Text,
    Svg,
    Png,
    Jpeg,
    Pdf,
    Html,
}

named!(Format {
    "csv" => Self::Csv,
    "tsv" => Self::Tsv,
    "xlsx" => Self::Xlsx,
    "npy" => Self::Npy,
    "json" => Self::Json,
    "nwk" => Self::Newick,
    "dot" => Self::Dot,
    "hclust" => Self::Hclust,
    "txt" => Self::Text,
    "svg" => Self::Svg,
    "png" => Self::Png,
    "jpg" => Self::Jpeg,
    "pdf" => Self::Pdf,
    "html" => Self::Html,
} aliases { "newick" => Self::Newick, "tre" => Self::Newick, "tree" => Self::Newick, "gv" => Self::Dot, "text" => Self::Text, "jpeg" => Self::Jpeg, "htm" => Self::Html });

pub const PICTURES: [Format; 5] =
    [Format::Svg, Format::Png, Format::Jpeg, Format::Pdf, Format::Html];

/// A command's own `formats`, and those of its figure.
pub fn and_pictures(formats: &[Format]) -> Vec<Format> {
    [formats, &PICTURES].concat()
}

/// The formats of a table. A command that writes the first writes them all.
pub const TABLES: [(Format, TableFormat); 3] = [
    (Format::Csv, TableFormat::Csv),
    (Format::Tsv, TableFormat::Tsv),
    (Format::Xlsx, TableFormat::Xlsx),
];

/// A command's `formats`, with all those of a table where it has CSV.
pub fn with_tables(formats: &[Format]) -> Vec<Format> {
    let all = |&format: &Format| match format {
        Format::Csv => TABLES.map(|(format, _)| format).into(),
        other => vec![other],
    };
    formats.iter().flat_map(all).collect()
}
