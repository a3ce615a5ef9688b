//! Which option suits which input. One that does not is refused, and never ignored.

use cladix_core::Setting::{
    self, Absent, BothWays, ColumnNames, Columns, Decimal, Drop, Factors, Header, Ignore, Label,
    Long, Na, Ordered, RowNames, Separator, Sheet, Skip, Totals, Transpose, Value,
};

use crate::{Kind, Misfit, Options};

const CELLS: &str = "delimited text and workbooks";

/// How an input is stored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Delimited,
    Workbook,
    Npy,
    MatrixMarket,
    Phylip,
    /// Newick, NEXUS or JSON.
    TreeText,
    /// A document on each line.
    Lines,
    Folder,
}

/// `Ok` if every option that is given means something for this `kind` of input in this `format`.
pub fn check(format: Format, kind: Kind, options: &Options) -> Result<(), Misfit> {
    let is_delimited = format == Format::Delimited;
    let has_cells = is_delimited || format == Format::Workbook;
    let is_array = matches!(format, Format::Npy | Format::MatrixMarket);
    let is_table = kind == Kind::Table;
    let is_long = is_table && !options.long.is_empty();
    let is_between = matches!(kind, Kind::Distances | Kind::Similarities);
    let has_items = kind != Kind::Trees;
    let some = |list: &[String]| !list.is_empty();

    let allow = |suits: &'static str, does_suit: bool, settings: &[(Setting, bool)]| {
        let refused = settings.iter().find(|&&(_, is_given)| is_given && !does_suit);
        refused.map_or(Ok(()), |&(setting, _)| Err(Misfit::Unused { setting, suits }))
    };

    let has_sheets = matches!(format, Format::Workbook | Format::Phylip);
    allow("workbooks", has_sheets, &[(Sheet, options.sheet.is_some())])?;
    allow("delimited text", is_delimited, &[(Separator, options.separator.is_some())])?;
    allow(CELLS, has_cells, &[(Header, options.header.is_some())])?;
    allow(CELLS, has_cells || format == Format::Lines, &[(Skip, options.skip.is_some())])?;
    let has_digits = has_cells && kind != Kind::Words;
    allow("numbers that are written out", has_digits, &[(Decimal, options.decimal.is_some())])?;
    let name_files =
        [(RowNames, options.row_names.is_some()), (ColumnNames, options.column_names.is_some())];
    allow("data in NPY or Matrix Market", is_array && has_items, &name_files)?;

    let of_items = [(Transpose, options.transpose), (Drop, some(&options.drop))];
    allow("data, not trees", has_items, &of_items)?;
    let of_columns = [(Columns, some(&options.columns)), (Ignore, some(&options.ignore))];
    allow("tables, texts and word lists", has_items && !is_between, &of_columns)?;
    allow("inputs with cells", has_items && kind != Kind::Texts, &[(Na, options.na.is_some())])?;
    let has_labels = is_table || kind == Kind::Words;
    allow("tables and word lists", has_labels, &[(Label, options.label.is_some())])?;

    let scales = [(Factors, some(&options.factors)), (Ordered, !options.ordered.is_empty())];
    allow("tables", is_table, &scales)?;
    allow("tables in text or a workbook", has_cells && is_table, &[(Long, some(&options.long))])?;
    let may_have_totals = has_cells && is_table && !is_long;
    allow(
        "wide tables in text or a workbook",
        may_have_totals,
        &[(Totals, options.totals.is_some())],
    )?;

    let of_pairs = [(Value, options.value.is_some()), (BothWays, options.both_ways.is_some())];
    allow("distances and similarities", is_between, &of_pairs)?;
    let may_lack = is_between || is_long;
    allow(
        "distances, similarities and long tables",
        may_lack,
        &[(Absent, options.absent.is_some())],
    )
}
