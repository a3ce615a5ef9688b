//! Workbooks, arrays and sparse matrices. `cargo xtask fixtures` saves the files with pandas and NumPy.

use cladix_io::{Error, Options, Reading};
use ndarray::array;

use crate::support::*;

fn open(name: &str, options: Options) -> Result<Reading, Error> {
    let path = format!("{}/tests/files/fixtures/{name}", env!("CARGO_MANIFEST_DIR"));
    cladix_io::read(path.as_ref(), &options)
}

#[test]
fn arrays_from_numpy_read() {
    for name in ["half.npy", "big-endian.npy", "bytes.npy"] {
        let cells = cells_of(&open(name, plain()).unwrap());
        assert_eq!(cells, array![[1.0, 0.0, 5.0], [0.0, 7.0, 100.0]], "{name}");
    }
}

#[cfg(not(feature = "xlsx"))]
#[test]
fn a_workbook_names_the_feature_that_it_needs() {
    cladix_testkit::assert_fails(open("table.xlsx", plain()), &["`xlsx` feature"]);
}

#[cfg(feature = "xlsx")]
mod workbooks {
    use cladix_core::Setting;
    use cladix_testkit::assert_fails;

    use super::*;

    #[test]
    fn sheets_from_pandas_read() {
        let sheet = |name: &str| Options { sheet: Some(name.into()), ..plain() };
        for name in ["table.xlsx", "table.ods"] {
            assert_fails(open(name, plain()), &["First", "Second"]);
            assert_offers(open(name, plain()), Setting::Sheet);
            let first = open(name, sheet("first")).unwrap();
            assert_eq!(table_of(&first).labels(), ["007", "NA", "c"]);
            assert_eq!(cells_of(&first), array![[1.5, 7.0], [2.0, 9.0], [4.0, 3.0]]);
            assert_eq!(cells_of(&open(name, sheet("2")).unwrap()), array![[7.0], [9.0], [3.0]]);
        }
    }

    #[test]
    fn stray_cells_and_bare_formulas_cost_nothing_and_lose_nothing() {
        let stray = open("stray-cell.xlsx", plain()).unwrap();
        assert_eq!(cells_of(&stray), array![[1.0, 2.0], [3.0, 5.0], [4.0, 9.0]]);
        assert_fails(open("formulas.xlsx", plain()), &["line 2", "formula in column \"ratio\""]);
    }
}

#[cfg(feature = "sparse")]
mod matrix_market {
    use cladix_testkit::assert_fails;

    use super::*;

    #[test]
    fn names_come_from_beside_it() {
        let folder = tempfile::tempdir().unwrap();
        let matrix =
            "%%MatrixMarket matrix coordinate real general\n% note\n3 2 2\n3 1 1.5\n1 2 4\n";
        for (name, text) in [
            ("matrix.mtx", matrix),
            ("genes.tsv", "E1\tA\nE2\tB\nE3\tC\n"),
            ("barcodes.tsv", "x\ny\n"),
        ] {
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        let options = Options { transpose: true, ..plain() };
        let reading = cladix_io::read(folder.path(), &options).unwrap();
        assert_eq!(table_of(&reading).labels(), ["x", "y"]);
        assert_eq!(table_of(&reading).columns(), ["A", "B", "C"]);
        assert_eq!(cells_of(&reading), array![[0.0, 0.0, 1.5], [4.0, 0.0, 0.0]]);
    }

    /// A file of several pieces, column by column, whose lines have this `end`.
    fn large(end: &str) -> (String, ndarray::Array2<f64>) {
        let cell = |(row, column)| ((row * 7 + column * 3) % 11 * (row % 13)) as f64;
        let cells = ndarray::Array2::from_shape_fn((400, 200), cell);
        let mut lines = Vec::new();
        for ((column, row), cell) in cells.t().indexed_iter().filter(|(_, cell)| **cell != 0.0) {
            lines.push(format!("{} {} {cell}", row + 1, column + 1));
        }
        let banner = "%%MatrixMarket matrix coordinate integer general";
        (format!("{banner}\n400 200 {}\n{}", lines.len(), lines.join(end)), cells)
    }

    #[test]
    fn a_large_file_is_the_same_packed_or_turned_however_its_lines_end() {
        for end in ["\n", "\r\n", "\r", "\n\n", " \n \n\t"] {
            let (text, cells) = large(end);
            let (front, back) = text.as_bytes().split_at(300_001);
            for bytes in [text.clone().into(), [gzip(front), gzip(back)].concat()] {
                assert_eq!(cells_of(&read(&bytes, plain()).unwrap()), cells);
                let turned = read(&bytes, Options { transpose: true, ..plain() });
                assert_eq!(cells_of(&turned.unwrap()), cells.t());
            }
        }
    }

    #[test]
    fn a_flaw_late_in_a_packed_file_is_named() {
        let (text, _) = large("\n");
        let line = format!("line {}", text.lines().count() + 1);
        let with = |more: &str| read(gzip(format!("{text}\n{more}").as_bytes()), plain());
        assert_fails(with(&"401 1 1\n".repeat(9)), &[&line, "up to 400"]);
        assert_fails(with("1 1 1\n"), &["line 2", "promises"]);
        let mut packed = gzip(text.as_bytes());
        let checksum = packed.len() - 8;
        packed[checksum] ^= 1;
        assert_fails(read(packed, plain()), &["gzip"]);
    }

    #[test]
    fn entries_out_of_order_are_sorted_and_repeated_ones_added() {
        let text =
            "%%MatrixMarket matrix coordinate real general\n2 3 4\n1 3 1\n1 1 2\n2 2 3\n2 2 4";
        assert_eq!(
            cells_of(&read(text, plain()).unwrap()),
            array![[2.0, 0.0, 1.0], [0.0, 7.0, 0.0]]
        );
    }

    #[test]
    fn a_symmetric_pattern_is_mirrored() {
        let text = "%%MatrixMarket matrix coordinate pattern symmetric\n2 2 2\n2 1\n2 2\n";
        assert_eq!(cells_of(&read(text, plain()).unwrap()), array![[0.0, 1.0], [1.0, 1.0]]);
    }

    #[test]
    fn dense_and_skew_matrices_are_read() {
        for (kind, body, cells) in [
            ("array real general", "2 2\n1\n2\n3\n4\n", array![[1.0, 3.0], [2.0, 4.0]]),
            ("array integer symmetric", "2 2\n1\n2\n4\n", array![[1.0, 2.0], [2.0, 4.0]]),
            ("array real skew-symmetric", "2 2\n2\n", array![[0.0, -2.0], [2.0, 0.0]]),
            ("coordinate real skew-symmetric", "2 2 1\n2 1 2\n", array![[0.0, -2.0], [2.0, 0.0]]),
        ] {
            let text = format!("%%MatrixMarket matrix {kind}\n%\n{body}");
            assert_eq!(
                cells_of(&read(text, as_kind(cladix_io::Kind::Table)).unwrap()),
                cells,
                "{kind}"
            );
        }
    }

    #[test]
    fn bad_sizes_and_entries_are_refused_with_their_place() {
        for (body, expected) in [
            ("2 2 4000000000000\n1 1 1\n", ["line 2", "promises"]),
            ("2 2 2\n1 1 1\n3 1 1\n", ["line 4", "up to 2"]),
            ("49000000 1 0\n", ["line 2", "at most 10000000"]),
        ] {
            let text = format!("%%MatrixMarket matrix coordinate integer general\n{body}");
            assert_fails(read(text, plain()), &expected);
        }
    }
}
