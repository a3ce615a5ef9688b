//! Times cladix and its peers on the same input in one run, and fails if their results differ.

mod assigning;
mod building;
mod clock;
mod consensus;
mod density;
mod distances;
mod engines;
mod figures;
mod files;
mod many_columns;
mod matrix;
mod pairing;
mod peers;
mod points;
mod preparing;
pub mod scaling;
mod sizes;
mod trees;

use std::path::Path;
use std::process::Command;

use anyhow::{Result, bail, ensure};
use cladix::Method;

/// Each row of the comparison, by name.
type Row = (&'static str, fn() -> Result<()>);

const ROWS: &[Row] = &[
    ("H1", || many_columns::beside_peers(None)),
    ("H2", many_columns::five_times_the_rows),
    ("H3", many_columns::ward_of_components),
    ("H4", || many_columns::other_methods(None)),
    ("H5", || many_columns::any_metric(&[Method::Average, Method::Complete, Method::Weighted])),
    ("H6", || many_columns::hard(None)),
    ("D1", distances::common),
    ("D2", distances::others),
    ("D3", distances::wide),
    ("L1", matrix::reducible),
    ("L2", matrix::single),
    ("L3", matrix::inverting),
    ("L4", matrix::small),
    ("L5", matrix::awkward_input),
    ("P1", points::reducible),
    ("P2", points::ward_in_a_plane),
    ("P3", points::single),
    ("P4", points::ward_of_a_million),
    ("P5", points::all_pairs_methods),
    ("P7", points::awkward_input),
    ("P8", points::choice_of_engine),
    ("T1", trees::optimal_order),
    ("T2", trees::indices),
    ("T3", trees::large),
    ("T4", trees::components),
    ("C1", consensus::subsamples),
    ("C2", consensus::unbiased),
    ("F1", figures::beside_python),
    ("F2", figures::large),
    ("I1", files::csv_file),
    ("I2", files::generated_texts),
    ("S1", sizes::entry_points),
    ("S2", sizes::commands),
];

fn rows() -> impl Iterator<Item = &'static Row> {
    [ROWS, preparing::ROWS, assigning::ROWS, building::ROWS, density::ROWS, pairing::ROWS]
        .into_iter()
        .flatten()
}

/// Runs the named rows, or all. A path is compared as a job of its own. `H1=FILE`, `H4=FILE` and
/// `H6=FILE` take their embeddings from a file, and `H5=METHOD` runs only that method.
pub fn run(wanted: &[String]) -> Result<()> {
    println!(
        "| Work | Peer | Its time | Ours | Ratio | Its peak | Our peak |\n|---|---|--:|--:|--:|--:|--:|"
    );
    let all = rows().map(|&(name, _)| name).filter(|_| wanted.is_empty());
    // Each gets a process, so that its peak holds no memory that an earlier one left behind.
    for name in all.chain(wanted.iter().map(String::as_str)) {
        let status = Command::new(std::env::current_exe()?).args(["compare-one", name]).status()?;
        ensure!(status.success(), "{name} failed");
    }
    Ok(())
}

pub fn run_one(name: &str) -> Result<()> {
    match name.split_once('=') {
        Some(("H1", file)) => return many_columns::beside_peers(Some(file.as_ref())),
        Some(("H4", file)) => return many_columns::other_methods(Some(file.as_ref())),
        Some(("H5", method)) => return many_columns::any_metric(&[method.parse()?]),
        Some(("H6", file)) => return many_columns::hard(Some(file.as_ref())),
        _ => {}
    }
    match rows().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
        Some((_, row)) => row(),
        None if Path::new(name).exists() => files::any(name.as_ref()),
        None => bail!(
            "{name} is neither a file nor one of {:?}",
            rows().map(|(name, _)| name).collect::<Vec<_>>()
        ),
    }
}
