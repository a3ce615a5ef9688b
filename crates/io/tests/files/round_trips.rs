//! What is written reads back, whether this crate wrote it or another program's habits did.

use std::io::Write;

use cladix_core::{Condensed, Distances};
use cladix_io::{Decimal, Kind, Listing, Options, Totals, write_matrix_csv};
use cladix_testkit::{seeded, strategy};
use flate2::Compression;
use flate2::write::GzEncoder;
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
    fn write(self, cells: &Array2<f64>, labels: &[String], columns: &[String]) -> Vec<u8> {
        let quoted = |text: &str| format!("{0}{text}{0}", self.quote);
        let mark = if self.decimal == Decimal::Comma { "," } else { "." };
        let mut header = vec![quoted("name")];
        header.extend(columns.iter().map(|name| quoted(name)));
        let mut text = header.join(self.separator) + self.line_end;
        for (label, row) in labels.iter().zip(cells.rows()) {
            let mut line = vec![quoted(label)];
            line.extend(row.iter().map(|cell| format!("{cell:?}").replace('.', mark)));
            text += &(line.join(self.separator) + self.line_end);
        }
        if !self.is_packed {
            return text.into();
        }
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(text.as_bytes()).unwrap();
        encoder.finish().unwrap()
    }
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
        write_matrix_csv(&mut streamed, labels, &columns, &fill)?;
        let mut listed = Vec::new();
        Listing::matrix(labels, &columns, |row, column| cells[[row, column]]).write_csv(&mut listed)?;
        prop_assert_eq!(&streamed, &listed);

        let reading = read(streamed, as_table())?;
        prop_assert_eq!(table_of(&reading).labels(), labels);
        prop_assert_eq!(table_of(&reading).columns(), columns);
        prop_assert_eq!(cells_of(&reading), cells);
    }

    #[test]
    fn a_table_is_the_same_in_every_dialect_and_turned(cells in tables(), dialect in dialects()) {
        let labels = names("item", cells.nrows());
        let columns = names("x", cells.ncols());
        let options = Options { decimal: Some(dialect.decimal), ..as_table() };
        let upright = read(dialect.write(&cells, &labels, &columns), options.clone())?;
        let on_its_side = dialect.write(&cells.t().to_owned(), &columns, &labels);
        let turned = read(on_its_side, Options { transpose: true, ..options })?;
        for reading in [upright, turned] {
            prop_assert_eq!(table_of(&reading).labels(), &labels);
            prop_assert_eq!(table_of(&reading).columns(), &columns);
            prop_assert_eq!(cells_of(&reading), &cells);
        }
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
            npy(aview1(matrix.as_slice()).to_owned().into_dyn()),
        ];
        for bytes in layouts {
            let reading = read(&bytes, as_kind(Kind::Distances))?;
            prop_assert_eq!(distances_of(&reading), matrix.as_slice(), "{}", bytes.escape_ascii());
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
