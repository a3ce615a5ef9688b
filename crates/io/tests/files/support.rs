//! Ways to read a text and to look at the result.

use std::io::Write;

use cladix_core::{Explain, Remedy, Table, Values};
use cladix_io::{Content, Error, Kind, Options, Reading, read_bytes, write_npy};
use flate2::Compression;
use flate2::write::GzEncoder;
use ndarray::{Array2, ArrayD};

pub fn plain() -> Options {
    Options::default()
}

pub fn as_kind(kind: Kind) -> Options {
    Options { kind: Some(kind), ..plain() }
}

/// What a front end makes of names with commas between them.
pub fn list(names: &str) -> Vec<String> {
    names.split_terminator(',').map(String::from).collect()
}

pub fn read(content: impl AsRef<[u8]>, options: Options) -> Result<Reading, Error> {
    read_bytes(content.as_ref().into(), "file", &options)
}

/// Reads `content` from a file of its own.
pub fn read_saved(content: &str, options: Options) -> Result<Reading, Error> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, content).unwrap();
    cladix_io::read(file.path(), &options)
}

#[track_caller]
pub fn table_of(reading: &Reading) -> &Table {
    let Content::Table { table, .. } = &reading.content else { panic!("{reading:?} is no table") };
    table
}

#[track_caller]
pub fn cells_of(reading: &Reading) -> Array2<f64> {
    table_of(reading).cells().dense().unwrap().into_owned()
}

#[track_caller]
pub fn distances_of(reading: &Reading) -> &[f64] {
    let Content::Distances { matrix, .. } = &reading.content else {
        panic!("{reading:?} is no matrix")
    };
    matrix.as_slice()
}

#[track_caller]
pub fn annotation<'a>(reading: &'a Reading, name: &str) -> &'a Values {
    &reading.annotations.iter().find(|annotation| annotation.name == name).unwrap().values
}

pub fn npy(array: ArrayD<f64>) -> Vec<u8> {
    let mut bytes = Vec::new();
    write_npy(&mut bytes, array.view()).unwrap();
    bytes
}

/// The reading failed, and its error offers or mentions this `remedy`.
#[track_caller]
pub fn assert_offers(result: Result<Reading, Error>, remedy: impl Into<Remedy>) {
    let error = result.expect_err("it should fail");
    let remedy = remedy.into();
    assert!(error.remedies().contains(&remedy), "{error} lacks {remedy}");
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}
