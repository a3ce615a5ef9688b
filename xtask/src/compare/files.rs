//! Jobs that begin with a file, the reading included.

use std::path::Path;

use anyhow::{Context, Result};
use cladix::io::Options;
use cladix::linkage::replay;
use cladix::{Analysis, Dataset, Engine, Input, Measure, Method::*, Settings};
use cladix_benches::{blobs, csv, documents};

use super::clock::{report, time};
use super::peers::{self, check_and_report, flat};
use super::points::automatic;

/// With more rows a peer cannot hold the matrix, nor the replay.
const MOST_FOR_A_MATRIX: usize = 30_000;

pub fn csv_file() -> Result<()> {
    let path = peers::scratch("numbers.csv")?;
    std::fs::write(&path, csv(&blobs(106_000, 50, 17)))?;
    let (timing, dataset) = time(|| Ok(Dataset::read(&path, &Input::default())?))?;
    let cells = dataset.table().context("no table")?.cells().dense()?;
    let work = format!("I1 reading a CSV of {} MB", path.metadata()?.len() / 1_000_000);
    // pandas's default parser does not round correctly.
    check_and_report(
        &work,
        (&timing, cells.as_slice().context("not in order")?),
        &peers::run(&["read_csv", &path.to_string_lossy()], None)?,
        1e-9,
    )
}

pub fn generated_texts() -> Result<()> {
    let folder = peers::scratch("texts")?;
    std::fs::create_dir_all(&folder)?;
    documents(85, 2200)
        .iter()
        .enumerate()
        .try_for_each(|(at, text)| std::fs::write(folder.join(format!("{at:02}.txt")), text))?;
    let (timing, merges) = to_tree(&folder, &Input::default(), &Settings::default())?;
    check_and_report(
        "I2 85 texts to a tree",
        (&timing, &merges),
        &peers::run(&["texts", &folder.to_string_lossy()], None)?,
        1e-9,
    )
}

/// A folder of texts, sparse counts with the items in columns, or a table.
pub fn any(path: &Path) -> Result<()> {
    let (whole, name) =
        (path.to_string_lossy(), path.file_name().unwrap_or_default().to_string_lossy());
    if path.is_dir() {
        // The peer splits real words by a simpler rule, so its tree is not compared.
        let timing = to_tree(path, &Input::default(), &Settings::default())?.0;
        report(&name, &timing, peers::timings(&peers::run(&["texts", &whole], None)?));
        return Ok(());
    }
    if name.contains(".mtx") {
        let input = Input {
            options: Options { transpose: true, ..Options::default() },
            ..Input::default()
        };
        let (timing, merges) = to_tree(
            path,
            &input,
            &Settings { metric: Some(Measure::Cosine.into()), ..Settings::default() },
        )?;
        return check_and_report(
            &format!("{name}, cosine"),
            (&timing, &merges),
            &peers::run(&["sparse_cosine", &whole], None)?,
            1e-9,
        );
    }
    let points = Dataset::read(path, &Input::default())?
        .table()
        .context("no table")?
        .cells()
        .dense()?
        .into_owned();
    if points.iter().any(|cell| cell.is_nan()) {
        return super::consensus::unbiased_of(path);
    }
    let small = points.nrows() <= MOST_FOR_A_MATRIX;
    for method in [Single, Complete, Average, Ward, Centroid, Median] {
        let (timing, merges) = automatic(&points, Measure::Euclidean, method, Engine::Auto)?;
        let peers = peers::run(
            &[
                "from_points",
                &method.to_string(),
                "euclidean",
                if small { "matrix, vector" } else { "vector" },
            ],
            Some(&points),
        )?;
        if small {
            replay(&Measure::Euclidean.over(points.view())?, method, &merges, 1e-9)?;
        }
        report(&format!("{name}, {method}"), &timing, peers::timings(&peers));
    }
    Ok(())
}

fn to_tree(
    path: &Path,
    input: &Input,
    settings: &Settings,
) -> Result<(super::clock::Timing, Vec<f64>)> {
    time(|| Ok(flat(&Analysis::new(Dataset::read(path, input)?, settings.clone())?.merges()?)))
}
