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
mod package;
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

use Row::{Fixed, OfFile};

/// How a row of the comparison is run.
enum Row {
    /// On its own input.
    Fixed(fn() -> Result<()>),
    /// On a file if one is given, as `NAME=FILE`, and otherwise on its own input.
    OfFile(fn(Option<&Path>) -> Result<()>),
}

const ROWS: &[(&str, Row)] = &[
    ("H1", OfFile(many_columns::beside_peers)),
    ("H2", Fixed(many_columns::five_times_the_rows)),
    ("H3", Fixed(many_columns::ward_of_components)),
    ("H4", OfFile(many_columns::other_methods)),
    (
        "H5",
        Fixed(|| many_columns::any_metric(&[Method::Average, Method::Complete, Method::Weighted])),
    ),
    ("H6", OfFile(many_columns::hard)),
    ("D1", Fixed(distances::common)),
    ("D2", Fixed(distances::others)),
    ("D3", Fixed(distances::wide)),
    ("L1", Fixed(matrix::reducible)),
    ("L2", Fixed(matrix::single)),
    ("L3", Fixed(matrix::inverting)),
    ("L4", Fixed(matrix::small)),
    ("L5", Fixed(matrix::awkward_input)),
    ("P1", Fixed(points::reducible)),
    ("P2", Fixed(points::ward_in_a_plane)),
    ("P3", Fixed(points::single)),
    ("P4", Fixed(points::ward_of_a_million)),
    ("P5", Fixed(points::all_pairs_methods)),
    ("P7", Fixed(points::awkward_input)),
    ("P8", Fixed(points::choice_of_engine)),
    ("T1", Fixed(trees::optimal_order)),
    ("T2", Fixed(trees::indices)),
    ("T3", Fixed(trees::large)),
    ("T4", Fixed(trees::components)),
    ("C1", Fixed(consensus::subsamples)),
    ("C2", Fixed(consensus::unbiased)),
    ("F1", Fixed(figures::beside_python)),
    ("F2", Fixed(figures::large)),
    ("I1", Fixed(files::csv_file)),
    ("I2", Fixed(files::generated_texts)),
    ("S1", Fixed(sizes::entry_points)),
    ("S2", Fixed(sizes::commands)),
    ("N1", OfFile(density::few_columns)),
    ("N2", OfFile(density::many_columns)),
    ("N3", Fixed(building::ward_on_a_grid)),
    ("N4", OfFile(building::divisive)),
    ("N5", OfFile(density::dynamic_cut)),
    ("N5G", OfFile(pairing::bakers_gamma)),
    ("N6", OfFile(preparing::counts_to_tree)),
    ("N7", OfFile(assigning::to_centroids)),
    ("N8", Fixed(building::sparse_list)),
    ("N9", Fixed(preparing::each_step)),
    ("Y1", Fixed(package::functions)),
    ("G2", OfFile(package::on_dask)),
];

/// Runs the named rows, or all. A path is compared as a job of its own, and `H5=METHOD` runs only that
/// method.
pub fn run(wanted: &[String]) -> Result<()> {
    println!(
        "| Work | Peer | Its time | Ours | Ratio | Its peak | Our peak |\n|---|---|--:|--:|--:|--:|--:|"
    );
    let all = names().filter(|_| wanted.is_empty());
    // Each gets a process, so that its peak holds no memory that an earlier one left behind.
    for name in all.chain(wanted.iter().map(String::as_str)) {
        let status = Command::new(std::env::current_exe()?).args(["compare-one", name]).status()?;
        ensure!(status.success(), "{name} failed");
    }
    Ok(())
}

pub fn run_one(wanted: &str) -> Result<()> {
    let (name, argument) =
        wanted.split_once('=').map_or((wanted, None), |(name, argument)| (name, Some(argument)));
    let row = ROWS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    match (row, argument) {
        (Some(("H5", _)), Some(method)) => many_columns::any_metric(&[method.parse()?]),
        (Some((_, OfFile(row))), file) => row(file.map(Path::new)),
        (Some((_, Fixed(row))), None) => row(),
        (Some((_, Fixed(_))), Some(_)) => bail!("{name} takes no file"),
        (None, _) if Path::new(wanted).exists() => files::any(wanted.as_ref()),
        (None, _) => bail!("{wanted} is neither a file nor one of {:?}", Vec::from_iter(names())),
    }
}

fn names<'a>() -> impl Iterator<Item = &'a str> {
    ROWS.iter().map(|&(name, _)| name)
}
