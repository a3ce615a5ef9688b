//! Times cladix and its peers on the same input in one run, and fails if their results differ.

mod clock;
mod consensus;
mod distances;
mod figures;
mod files;
mod matrix;
mod peers;
mod points;
pub mod scaling;
mod sizes;
mod trees;

use std::path::Path;
use std::process::Command;

use anyhow::{Result, bail, ensure};

/// Each row of the comparison, by name.
type Row = (&'static str, fn() -> Result<()>);

const ROWS: &[Row] = &[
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
    ("P6", points::embeddings),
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

/// Runs the named rows, or all. A path is compared as a job of its own.
pub fn run(wanted: &[String]) -> Result<()> {
    println!(
        "| Work | Peer | Its time | Ours | Ratio | Its peak | Our peak |\n|---|---|--:|--:|--:|--:|--:|"
    );
    let all = ROWS.iter().map(|&(name, _)| name).filter(|_| wanted.is_empty());
    // Each gets a process, so that its peak holds no memory that an earlier one left behind.
    for name in all.chain(wanted.iter().map(String::as_str)) {
        let status = Command::new(std::env::current_exe()?).args(["compare-one", name]).status()?;
        ensure!(status.success(), "{name} failed");
    }
    Ok(())
}

pub fn run_one(name: &str) -> Result<()> {
    match ROWS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
        Some((_, row)) => row(),
        None if Path::new(name).exists() => files::any(name.as_ref()),
        None => bail!(
            "{name} is neither a file nor one of {:?}",
            ROWS.iter().map(|(name, _)| name).collect::<Vec<_>>()
        ),
    }
}
