//! What the first bytes say a file is.

/// Formats that are not read: where their mark stands, the mark, and what to call them.
const FOREIGN: [(usize, &[u8], &str); 18] = [
    (0, b"\x89HDF\r\n", "an HDF5 file, such as H5AD or Loom"),
    (0, b"PAR1\x15", "a Parquet file"),
    (0, b"ARROW1\0", "an Arrow or Feather file"),
    (0, b"X\n\0\0\0", "an RDS file of R"),
    (0, b"RDX2\n", "an RData file of R"),
    (0, b"RDX3\n", "an RData file of R"),
    (0, b"$FL2@", "an SPSS file"),
    (0, b"<stata_dta>", "a Stata file"),
    (0, b"MATLAB 5.0 MAT", "a MATLAB file"),
    (0, b"SQLite format 3\0", "an SQLite database"),
    (0, b"\x80\x04\x95", "a Python pickle"),
    (0, b"\x80\x05\x95", "a Python pickle"),
    (0, b"%PDF-", "a PDF document"),
    (0, b"\x89PNG", "a PNG picture"),
    (4, b"1AY&SY", "packed with bzip2"),
    (0, b"\xfd7zXZ\0", "packed with xz"),
    (0, b"\x28\xb5\x2f\xfd", "packed with Zstandard"),
    (256, b"\0ustar", "a tar archive"),
];

const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

/// What to call a file that is in none of the formats that are read.
pub fn foreign(bytes: &[u8]) -> Option<&'static str> {
    if bytes.starts_with(ZIP) {
        return foreign_archive(bytes);
    }
    let has = |at: usize, mark| bytes.get(at..).is_some_and(|rest| rest.starts_with(mark));
    FOREIGN.iter().find(|&&(at, mark, _)| has(at, mark)).map(|&(_, _, name)| name)
}

/// An archive has the names of its files unpacked.
fn foreign_archive(bytes: &[u8]) -> Option<&'static str> {
    let names = |part: &str| memchr::memmem::find(bytes, part.as_bytes()).is_some();
    if names("xl/workbook") || names("content.xml") {
        return None;
    }
    Some(if names(".npy") { "an NPZ archive of NumPy or SciPy" } else { "a ZIP archive" })
}

pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
}
