//! The formats of results.

use cladix::core::named;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Csv,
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
