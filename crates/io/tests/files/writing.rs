//! Tables as TSV and as workbooks.

use cladix_io::{Entry, Listing, TableFormat, Tabular, Value};

use crate::support::{cells_of, plain, read, table_of};

/// One column of cells as they were typed, each a number if Rust reads it as one.
struct Typed(&'static [&'static str]);

impl Tabular for Typed {
    fn header(&self) -> Vec<&str> {
        vec!["cell"]
    }

    fn height(&self) -> usize {
        self.0.len()
    }

    fn row(&self, row: usize, put: &mut dyn FnMut(Entry)) {
        put(Entry::Typed { text: self.0[row], number: self.0[row].parse().ok() });
    }
}

fn written(format: TableFormat, table: &dyn Tabular) -> Vec<u8> {
    let mut bytes = Vec::new();
    format.write(table, &mut bytes).unwrap();
    bytes
}

#[test]
fn every_format_reads_back_with_its_labels_and_digits() {
    let labels = ["a, b", "tab\there", "=1+1", "say \"x\"", "<r>&amp;</r>"].map(String::from);
    let columns = ["x", "y; z"].map(String::from);
    let cell = |row: usize, column: usize| 0.1 * row as f64 + 1.0 / (3 + column) as f64;
    let listing = Listing::matrix(&labels, &columns, cell);
    let formats = [
        TableFormat::Csv,
        TableFormat::Tsv,
        #[cfg(feature = "xlsx")]
        TableFormat::Xlsx,
    ];
    for format in formats {
        let reading = read(written(format, &listing), plain()).unwrap();
        assert_eq!(table_of(&reading).labels(), labels, "{format:?}");
        assert_eq!(table_of(&reading).columns(), columns);
        assert!(cells_of(&reading).indexed_iter().all(|((i, j), &found)| found == cell(i, j)));
    }
}

#[test]
fn typed_cells_come_back_as_they_were_unless_they_could_be_run() {
    let cells = Typed(&["007", "1.50", "-3e-2", "+0,5", "-", "NA", "=A1", "-2+3", "-E1+E2", "-e1"]);
    let expected = "cell\n007\n1.50\n-3e-2\n+0,5\n-\nNA\n'=A1\n'-2+3\n'-E1+E2\n'-e1\n";
    assert_eq!(written(TableFormat::Tsv, &cells), expected.as_bytes());
    let gaps = Listing::new(["a", "b"], [[Value::Empty, Value::Undefined]]);
    assert_eq!(written(TableFormat::Csv, &gaps), b"a,b\n,undefined\n");
}

#[cfg(feature = "xlsx")]
#[test]
fn text_stays_text_in_a_workbook() {
    use calamine::{Data, Reader, Xlsx};

    let cells = |table: &dyn Tabular| -> Vec<Data> {
        let bytes = written(TableFormat::Xlsx, table);
        assert_eq!(bytes, written(TableFormat::Xlsx, table));
        let mut workbook = Xlsx::new(std::io::Cursor::new(bytes)).unwrap();
        assert!(workbook.worksheet_formula("Sheet1").unwrap().is_empty());
        workbook
            .worksheet_range("Sheet1")
            .unwrap()
            .rows()
            .skip(1)
            .map(|row| row[0].clone())
            .collect()
    };
    let text = |text: &str| Data::String(text.into());
    assert_eq!(
        cells(&Typed(&["1.50", "-2", "=A1", "SEPT2", "inf"])),
        [Data::Float(1.5), Data::Float(-2.0), text("=A1"), text("SEPT2"), text("inf")]
    );
    assert_eq!(cells(&Typed(&["90210", "02134"])), [text("90210"), text("02134")]);
    assert_eq!(cells(&Typed(&["4111111111111111"])), [text("4111111111111111")]);
    assert_eq!(cells(&Typed(&["+4412345"])), [text("+4412345")]);
    assert_eq!(cells(&Typed(&["+15"])), [Data::Float(15.0)]);
    assert_eq!(cells(&Listing::new(["label"], [["12".into()]])), [text("12")]);
}

#[cfg(feature = "xlsx")]
#[test]
fn what_a_sheet_cannot_hold_is_refused() {
    use cladix_testkit::assert_fails;

    assert!(TableFormat::Xlsx.check_size(1_048_575, 16_384).is_ok());
    assert_fails(TableFormat::Xlsx.check_size(1_048_576, 2), &["1048575 rows", "CSV"]);
    assert_fails(TableFormat::Xlsx.check_size(2, 16_385), &["16384 columns"]);
    let long = Listing::new(["a", "b"], [[1.0.into(), "x".repeat(40_000).into()]]);
    assert_fails(TableFormat::Xlsx.write(&long, &mut Vec::new()), &["row 1, column 2"]);
}

#[cfg(feature = "xlsx")]
#[test]
fn the_cells_of_a_workbook_keep_their_types() {
    const ROW: [Entry; 7] = [
        Entry::Number(17.0),
        Entry::Number(1.5),
        Entry::Typed { text: "1000", number: None },
        Entry::Moment("2007-11-16"),
        Entry::Moment("2007-11-16 06:30:00"),
        Entry::Moment("26:30:00"),
        Entry::Truth(true),
    ];
    struct Twice;

    impl Tabular for Twice {
        fn header(&self) -> Vec<&str> {
            vec!["id", "x", "code", "day", "start", "length", "paid"]
        }

        fn height(&self) -> usize {
            2
        }

        fn row(&self, _: usize, put: &mut dyn FnMut(Entry)) {
            ROW.into_iter().for_each(put);
        }
    }

    let options = cladix_io::Options { keep_typed: true, columns: vec!["x".into()], ..plain() };
    let typed = read(written(TableFormat::Xlsx, &Twice), options).unwrap().typed.unwrap();
    assert_eq!(Vec::from_iter((0..ROW.len()).map(|column| typed.entry(1, column))), ROW);
}
