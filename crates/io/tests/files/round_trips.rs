//! What is written reads back, whether this crate wrote it or another program's habits did.

use cladix_core::{Annotation, Condensed, Distances, Values};
use cladix_io::{Content, Decimal, Kind, Listing, Matrix, Options, TableFormat, Totals};
use cladix_testkit::{seeded, strategy};
use ndarray::{Array2, aview1};
use proptest::num::f64::{NEGATIVE, NORMAL, POSITIVE, SUBNORMAL, ZERO};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::*;

const MOST_ROWS: usize = 12;

fn tables() -> impl Strategy<Value = Array2<f64>> {
    let any_finite = POSITIVE | NEGATIVE | NORMAL | SUBNORMAL | ZERO;
    let cell = prop_oneof![(-99..99).prop_map(f64::from), -1e3..1e3, any_finite];
    strategy::tables(1..MOST_ROWS, 1..6, cell)
}

fn names(start: &str, count: usize) -> Vec<String> {
    (0..count).map(|at| format!("{start}{at}")).collect()
}

/// Leaves nothing to a guess that unlucky numbers could put in doubt.
fn as_table() -> Options {
    Options { header: Some(true), totals: Some(Totals::Keep), ..as_kind(Kind::Table) }
}

/// How some program saves a table.
#[derive(Clone, Copy, Debug)]
struct Dialect {
    separator: &'static str,
    decimal: Decimal,
    line_end: &'static str,
    quote: &'static str,
    is_packed: bool,
}

fn dialects() -> impl Strategy<Value = Dialect> {
    let point = [",", ";", "\t", "|", "  "].map(|separator| (separator, Decimal::Point));
    let comma = [";", "\t"].map(|separator| (separator, Decimal::Comma));
    let marks = select([&point[..], &comma].concat());
    (marks, select(vec!["\n", "\r\n", "\r"]), select(vec!["", "\""]), any::<bool>()).prop_map(
        |((separator, decimal), line_end, quote, is_packed)| Dialect {
            separator,
            decimal,
            line_end,
            quote,
            is_packed,
        },
    )
}

impl Dialect {
    fn write(self, rows: &[Vec<Cell>]) -> Vec<u8> {
        let mark = if self.decimal == Decimal::Comma { "," } else { "." };
        let written = |cell: &Cell| match cell {
            Cell::Text(text) => format!("{0}{text}{0}", self.quote),
            Cell::Number(number) => format!("{number:?}").replace('.', mark),
        };
        let line = |row: &Vec<Cell>| {
            Vec::from_iter(row.iter().map(written)).join(self.separator) + self.line_end
        };
        let text: String = rows.iter().map(line).collect();
        if self.is_packed { gzip(text.as_bytes()) } else { text.into() }
    }
}

#[derive(Clone)]
enum Cell {
    Text(String),
    Number(f64),
}

/// A table with names and annotations on both axes.
#[derive(Clone, Debug)]
struct Annotated {
    cells: Array2<f64>,
    labels: Vec<String>,
    columns: Vec<String>,
    of_rows: Vec<Annotation>,
    of_columns: Vec<Annotation>,
}

fn annotated_tables() -> impl Strategy<Value = Annotated> {
    let annotations = |name: &str, count: usize, length: usize| {
        let level = |at: usize, place: usize| Some(format!("{name}{at}{}", ["u", "v"][place % 2]));
        let values = |at| Values::Categories((0..length).map(|place| level(at, place)).collect());
        // One level for a whole row is what an item has whose values were withheld.
        let count = if length > 1 { count } else { 0 };
        (0..count)
            .map(|at| Annotation { name: format!("{name}{at}"), values: values(at) })
            .collect()
    };
    (tables(), 0..3usize, 0..3usize).prop_map(move |(cells, of_rows, of_columns)| Annotated {
        labels: names("item", cells.nrows()),
        columns: names("x", cells.ncols()),
        of_rows: annotations("kind", of_rows, cells.nrows()),
        of_columns: annotations("group", of_columns, cells.ncols()),
        cells,
    })
}

impl Annotated {
    fn turned(self) -> Self {
        let Self { cells, labels, columns, of_rows, of_columns } = self;
        Self {
            cells: cells.reversed_axes(),
            labels: columns,
            columns: labels,
            of_rows: of_columns,
            of_columns: of_rows,
        }
    }

    /// The annotations of the rows stand before the numbers, or else `after` them.
    fn rows(&self, after: bool) -> Vec<Vec<Cell>> {
        let text = |text: &str| Cell::Text(text.into());
        let level =
            |annotation: &Annotation, at: usize| text(annotation.texts()[at].as_ref().unwrap());
        let row = |name: &str, beside: Vec<Cell>, block: Vec<Cell>| {
            let [first, second] = if after { [block, beside] } else { [beside, block] };
            [vec![text(name)], first, second].concat()
        };
        let beside = self.of_rows.iter().map(|annotation| text(&annotation.name)).collect();
        let mut rows =
            vec![row("name", beside, self.columns.iter().map(|name| text(name)).collect())];
        for annotation in &self.of_columns {
            let levels = (0..self.columns.len()).map(|at| level(annotation, at)).collect();
            rows.push(row(&annotation.name, vec![text("NA"); self.of_rows.len()], levels));
        }
        for (at, cells) in self.cells.rows().into_iter().enumerate() {
            let beside = self.of_rows.iter().map(|annotation| level(annotation, at)).collect();
            rows.push(row(
                &self.labels[at],
                beside,
                cells.iter().copied().map(Cell::Number).collect(),
            ));
        }
        rows
    }

    fn long_rows(&self) -> Vec<Vec<Cell>> {
        let row = |((row, column), &cell): ((usize, usize), &f64)| {
            let names =
                [&self.labels[row], &self.columns[column]].map(|name| Cell::Text(name.clone()));
            [&names[..], &[Cell::Number(cell)]].concat()
        };
        let header = ["item", "feature", "value"].map(|name| Cell::Text(name.into())).into();
        [header].into_iter().chain(self.cells.indexed_iter().map(row)).collect()
    }
}

/// Matrix Market, with all the cells or only those off the diagonal.
#[cfg(feature = "sparse")]
fn matrix_market(cells: &Array2<f64>, is_dense: bool) -> String {
    let (height, width) = cells.dim();
    if is_dense {
        let values: String = cells.t().iter().map(|cell| format!("{cell:e}\n")).collect();
        return format!("%%MatrixMarket matrix array real general\n{height} {width}\n{values}");
    }
    let entries = cells.indexed_iter().filter(|((row, column), _)| row != column);
    let lines: Vec<_> =
        entries.map(|((i, j), cell)| format!("{} {} {cell:e}\n", i + 1, j + 1)).collect();
    format!(
        "%%MatrixMarket matrix coordinate real general\n{height} {width} {}\n{}",
        lines.len(),
        lines.concat()
    )
}

/// The square with names of exactly ten characters, and three distances to a line.
fn strict_phylip(matrix: &Condensed<f64>) -> String {
    let mut text = format!("{:5}\n", matrix.items());
    for (item, row) in matrix.to_square().unwrap().rows().into_iter().enumerate() {
        let words: Vec<_> = row.iter().map(|cell| format!("{cell:?}")).collect();
        let lines: Vec<_> = words.chunks(3).map(|words| words.join(" ")).collect();
        text += &format!("E. coli K{item}{}\n", lines.join("\n"));
    }
    text
}

/// The square of `matrix` as labelled CSV, with only the cells that it `keeps`.
fn square(matrix: &Condensed<f64>, keeps: fn(usize, usize) -> bool) -> String {
    let labels = names("item", matrix.items());
    let mut text = format!(",{}\n", labels.join(","));
    for (row, label) in labels.iter().enumerate() {
        let cell = |column| match (keeps(row, column), row == column) {
            (false, _) => String::new(),
            (true, true) => "0".into(),
            (true, false) => matrix.pair(row, column).to_string(),
        };
        text += &format!("{label},{}\n", Vec::from_iter((0..labels.len()).map(cell)).join(","));
    }
    text
}

fn list_of_pairs(matrix: &Condensed<f64>) -> String {
    let mut text = "from,to,distance\n".to_owned();
    for i in 0..matrix.items() {
        for j in i + 1..matrix.items() {
            text += &format!("item{i},item{j},{}\n", matrix.pair(i, j));
        }
    }
    text
}

fn phylip_triangle(matrix: &Condensed<f64>) -> String {
    let mut text = format!("{}\n", matrix.items());
    for i in 0..matrix.items() {
        let distances: String = (0..i).map(|j| format!(" {:?}", matrix.pair(i, j))).collect();
        text += &format!("item{i}{distances}\n");
    }
    text
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn our_csv_keeps_every_digit_and_any_label(
        cells in tables(),
        labels in strategy::labels(MOST_ROWS..MOST_ROWS + 1),
    ) {
        let labels = &labels[..cells.nrows()];
        let columns = names("x", cells.ncols());
        let mut streamed = Vec::new();
        let fill = |row: usize, numbers: &mut [f64]| numbers.copy_from_slice(&cells.row(row).to_vec());
        TableFormat::Csv.write(&Matrix { labels, columns: &columns, fill: &fill }, &mut streamed)?;
        let mut listed = Vec::new();
        Listing::matrix(labels, &columns, |row, column| cells[[row, column]]).write_csv(&mut listed)?;
        prop_assert_eq!(&streamed, &listed);

        let reading = read(streamed, as_table())?;
        prop_assert_eq!(table_of(&reading).labels(), labels);
        prop_assert_eq!(table_of(&reading).columns(), columns);
        prop_assert_eq!(cells_of(&reading), cells);
    }

    #[test]
    fn a_table_and_its_annotations_are_the_same_in_every_dialect_and_turned(
        table in annotated_tables(),
        dialect in dialects(),
        after: bool,
    ) {
        let options = Options { decimal: Some(dialect.decimal), ..as_table() };
        let upright = read(dialect.write(&table.rows(after)), options.clone())?;
        let on_its_side = dialect.write(&table.clone().turned().rows(after));
        let turned = read(on_its_side, Options { transpose: true, ..options })?;
        for reading in [upright, turned] {
            prop_assert_eq!(table_of(&reading).labels(), &table.labels);
            prop_assert_eq!(table_of(&reading).columns(), &table.columns);
            prop_assert_eq!(cells_of(&reading), &table.cells);
            // The labels are the first annotation.
            prop_assert_eq!(&reading.annotations[1..], &table.of_rows);
            prop_assert_eq!(&reading.column_annotations, &table.of_columns);
        }
    }

    #[test]
    fn a_table_is_the_same_cell_by_cell(table in annotated_tables(), dialect in dialects()) {
        let options = Options { decimal: Some(dialect.decimal), long: list("item,feature,value"), ..plain() };
        let reading = read(dialect.write(&table.long_rows()), options)?;
        prop_assert_eq!(table_of(&reading).labels(), &table.labels);
        prop_assert_eq!(table_of(&reading).columns(), &table.columns);
        prop_assert_eq!(cells_of(&reading), &table.cells);
    }

    #[cfg(feature = "sparse")]
    #[test]
    fn a_dense_matrix_market_file_keeps_every_digit(cells in tables()) {
        prop_assert_eq!(cells_of(&read(matrix_market(&cells, true), as_kind(Kind::Table))?), cells);
    }

    #[test]
    fn an_array_is_the_same_in_either_order(cells in tables()) {
        for array in [cells.clone(), cells.reversed_axes()] {
            let reading = read(npy(array.clone().into_dyn()), as_kind(Kind::Table))?;
            prop_assert_eq!(cells_of(&reading), array);
        }
    }

    #[test]
    fn distances_are_the_same_in_every_layout(matrix in strategy::matrices(3..9)) {
        let layouts = [
            square(&matrix, |_, _| true).into(),
            square(&matrix, |row, column| column <= row).into(),
            square(&matrix, |row, column| column > row).into(),
            list_of_pairs(&matrix).into(),
            phylip_triangle(&matrix).into(),
            strict_phylip(&matrix).into(),
            npy(matrix.to_square()?.into_dyn()),
            #[cfg(feature = "sparse")]
            matrix_market(&matrix.to_square()?, true).into(),
            #[cfg(feature = "sparse")]
            matrix_market(&matrix.to_square()?, false).into(),
            npy(aview1(matrix.as_slice()).to_owned().into_dyn()),
        ];
        for bytes in layouts {
            let reading = read(&bytes, as_kind(Kind::Distances))?;
            prop_assert_eq!(distances_of(&reading), matrix.as_slice(), "{}", bytes.escape_ascii());
            if let Ok(unasked) = read(&bytes, plain()) {
                let is_table = matches!(unasked.content, Content::Table { .. });
                prop_assert!(!is_table || matrix.largest() == 0.0, "{}", bytes.escape_ascii());
            }
        }
    }

    #[cfg(feature = "sparse")]
    #[test]
    fn sparse_entries_may_come_in_any_order(
        cells in strategy::tied_points(1..8, 1..8, 1..4),
        shuffle in strategy::shuffles(49),
        transpose: bool,
    ) {
        let entries: Vec<_> = cells.indexed_iter().filter(|(_, cell)| **cell != 0.0).collect();
        let mut text = "%%MatrixMarket matrix coordinate real general\n".to_owned();
        text += &format!("{} {} {}\n", cells.nrows(), cells.ncols(), entries.len());
        for at in shuffle.of(entries.len()) {
            let ((row, column), value) = entries[at];
            text += &format!("{} {} {value}\n", row + 1, column + 1);
        }
        let reading = read(text, Options { transpose, ..as_kind(Kind::Table) })?;
        prop_assert_eq!(cells_of(&reading), if transpose { cells.t() } else { cells.view() });
    }
}
