use cladix_core::{Explain, Names, Setting, counted, some_of};

use crate::quote::{quoted, some_quoted};
use crate::{BothWays, Decimal, Kind, Totals};

/// Two or more plausible readings of a file. Each of its [remedies](Explain::remedies) picks one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Doubt {
    /// The rows may be pairs of items with their distances.
    Pairs,
    /// The rows may be cells, with the item, the feature and the value in these columns.
    Long([String; 3]),
    /// A triangle, or a file that is meant for distances, may hold similarities.
    Similar,
    /// A square would be distances but for so many `pairs`, of which these `items` with these `values` are the first.
    Lopsided { items: [String; 2], values: [String; 2], pairs: usize },
    /// A square of numbers may be distances or similarities.
    Square,
    /// So many `values` in one column may be the condensed distances of so many `items`.
    Condensed { values: usize, items: usize },
    /// Four columns of numbers may be a linkage matrix.
    Linkage,
    /// The first row may be names or data.
    Header,
    /// The first row, on this `line`, may be a heading over merged cells.
    Heading { line: usize },
    /// The commas may separate cells or mark decimals.
    Commas,
    /// The mark in this `cell` may be for decimals or for thousands.
    DecimalMark { cell: String },
    /// This `cell` has no percent sign, though others in its `column` have.
    Percent { cell: String, column: String },
    /// The first `column` may only number the rows.
    RowNumbers { column: String },
    /// The row with this `label` is named like a total, but does not add up.
    NamedLikeTotal { label: String },
    /// The last row, with this `label`, adds up like a total.
    SumsLikeTotal { label: String },
    /// The row with this `label` may be a statistic of the others, which its numbers say if it `fits`.
    Statistic { label: String, fits: bool },
    /// Two `levels` of a `column` differ only in letter case.
    Case { column: String, levels: [String; 2] },
    /// This `marker` of a missing cell may be a code like the others in its `column`.
    Marker { marker: String, column: String },
    /// A PHYLIP file holds so many matrices.
    Matrices(usize),
    /// A table of text may be word lists or categories.
    NoNumbers,
    /// These sheets of a workbook all hold data.
    Sheets(Vec<String>),
    /// The `name` given for a `setting` is that of the columns or sheets at these `positions`, from 1.
    Name { setting: Setting, name: String, positions: Vec<usize> },
}

impl Explain for Doubt {
    fn explain(&self, names: Names) -> String {
        format!("{}; give {}", self.question(names), self.answers(names))
    }
}

impl Doubt {
    fn question(&self, names: Names) -> String {
        match self {
            Self::Pairs => "these may be pairs of items or measurements".into(),
            Self::Long(_) => "each row may be an item, or one cell of a table".into(),
            Self::Similar => "these may be distances or similarities".into(),
            Self::Lopsided { items: [a, b], values: [above, below], pairs } => {
                let others = match pairs {
                    1 => String::new(),
                    _ => format!(", as for {} more", counted(pairs - 1, "pair")),
                };
                let pair = format!("{} and {}", quoted(a), quoted(b));
                format!(
                    "these look like distances, but for {pair} the halves have {above} and {below}{others}"
                )
            }
            Self::Statistic { label, fits: true } => {
                format!("{} may be an item, or what its name says of the others", quoted(label))
            }
            Self::Statistic { label, fits: false } => {
                format!(
                    "{} is named like a statistic of the others, but is not theirs",
                    quoted(label)
                )
            }
            Self::Case { column, levels: [first, second] } => format!(
                "{} and {} in column {} may be one category or two",
                quoted(first),
                quoted(second),
                quoted(column)
            ),
            Self::Marker { marker, column } => {
                format!(
                    "{} in column {} may be a code or a missing cell",
                    quoted(marker),
                    quoted(column)
                )
            }
            Self::Matrices(count) => format!("the file holds {count} matrices"),
            Self::Square => {
                "this square matrix may be distances, similarities or measurements".into()
            }
            Self::Condensed { values, items } => {
                format!("these {values} values may be the distances of {items} items or one column")
            }
            Self::Linkage => "this may be a linkage matrix or measurements".into(),
            Self::Header => "this row may be names or data".into(),
            Self::Heading { .. } => "this row may be a heading above the names".into(),
            Self::Commas => "the commas may separate cells or mark decimals".into(),
            Self::DecimalMark { cell } => {
                format!("{} may have decimals or thousands", quoted(cell))
            }
            Self::Percent { cell, column } => {
                format!(
                    "{} in column {} may be a share or a percentage",
                    quoted(cell),
                    quoted(column)
                )
            }
            Self::RowNumbers { column } => {
                format!("column {} goes up by one in each row", quoted(column))
            }
            Self::NamedLikeTotal { label } => {
                format!("{} is named like a total but does not add up", quoted(label))
            }
            Self::SumsLikeTotal { label } => {
                format!("{} is the sum of the rows above", quoted(label))
            }
            Self::NoNumbers => "no column holds numbers".into(),
            Self::Sheets(_) => "several sheets hold data".into(),
            Self::Name { setting, name, .. } => {
                format!("{} {} fits several", names.remedy(*setting), quoted(name))
            }
        }
    }

    fn answers(&self, names: Names) -> String {
        let kinds = |kinds: &[Kind]| names.either(kinds.iter().map(|kind| Setting::Kind.to(kind)));
        match self {
            Self::Pairs | Self::Square => {
                kinds(&[Kind::Distances, Kind::Similarities, Kind::Table])
            }
            Self::Long(columns) => names
                .either([Setting::Long.naming(columns.join(",")), Setting::Kind.to(Kind::Table)]),
            Self::Similar => kinds(&[Kind::Distances, Kind::Similarities]),
            Self::Lopsided { .. } => format!("{}, or {}", either_way(names), kinds(&[Kind::Table])),
            Self::Case { .. } => names.either([Setting::FoldCase.into(), Setting::KeepCase.into()]),
            Self::Marker { marker, .. } => format!(
                "{} if it is a code, or {} if it is missing",
                names.remedy(Setting::Na.naming("")),
                names.remedy(Setting::Na.naming(marker)),
            ),
            Self::Matrices(_) => format!("{} for one", names.remedy(Setting::Sheet.any("N"))),
            Self::Condensed { .. } => kinds(&[Kind::Distances, Kind::Table]),
            Self::Linkage => kinds(&[Kind::Trees, Kind::Table]),
            Self::Header => format!(
                "{}, or {} if the table begins further down",
                names.either(["yes", "no"].map(|answer| Setting::Header.to(answer))),
                names.remedy(Setting::Skip.any("N")),
            ),
            Self::Heading { line } => format!(
                "{} {} if so, or else {}",
                names.remedy(Setting::Skip.to(line)),
                names.remedy(Setting::Header.to("yes")),
                names.remedy(Setting::Skip.to(line - 1)),
            ),
            Self::Commas => names.either([',', ';'].map(|mark| Setting::Separator.to(mark))),
            Self::DecimalMark { .. } => either_decimal_mark(names),
            Self::Percent { column, .. } => format!(
                "it a % as the others have, or {}",
                names.remedy(Setting::Ignore.naming(column))
            ),
            Self::RowNumbers { column } => format!(
                "{} to use it as labels, or {} to cluster it",
                names.remedy(Setting::Label.naming(column)),
                names.remedy(Setting::Label.to("none")),
            ),
            Self::NamedLikeTotal { .. } | Self::SumsLikeTotal { .. } | Self::Statistic { .. } => {
                names.either([Totals::Skip, Totals::Keep].map(|way| Setting::Totals.to(way)))
            }
            Self::NoNumbers => format!(
                "{} for lists of words, or {} for categories",
                kinds(&[Kind::Words]),
                names.remedy(Setting::Metric.to("gower")),
            ),
            Self::Sheets(sheets) => {
                format!("{} with one of {}", names.remedy(Setting::Sheet), some_quoted(sheets))
            }
            Self::Name { positions, .. } => {
                format!("one of the positions {}", some_of(positions.iter().map(usize::to_string)))
            }
        }
    }
}

pub fn either_decimal_mark(names: Names) -> String {
    names.either([Decimal::Point, Decimal::Comma].map(|mark| Setting::Decimal.to(mark)))
}

pub fn either_way(names: Names) -> String {
    names.either(BothWays::NAMES.iter().map(|(way, _)| Setting::BothWays.to(way)))
}
