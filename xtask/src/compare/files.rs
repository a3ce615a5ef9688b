//! Jobs that begin with a file, the reading included.

use std::path::Path;

use anyhow::{Context, Result};
use cladix::core::memory::Bytes;
use cladix::io::Options;
use cladix::linkage::replay;
use cladix::ndarray::Array2;
use cladix::{Cells, Clustering, Dataset, Engine, Input, Measure, Method::*, Prepared, Settings};
use cladix_testkit::{blobs, csv, documents};

use super::clock::{report, time};
use super::peers::{self, check_and_report, flat};
use super::points::automatic;

/// With more rows a peer cannot hold the matrix, nor the replay.
const MOST_FOR_A_MATRIX: usize = 30_000;

pub fn csv_file() -> Result<()> {
    csv_of("I1", &blobs(106_000, 50, 17))
}

pub fn csv_of(row: &str, table: &Array2<f64>) -> Result<()> {
    let path = peers::scratch("numbers.csv")?;
    std::fs::write(&path, csv(table))?;
    let (timing, dataset) = time(|| Ok(Dataset::read(&path, &Input::default())?))?;
    let cells = dataset.table().context("no table")?.cells().dense()?;
    let work = format!("{row} reading a CSV of {}", Bytes(path.metadata()?.len().into()));
    // pandas's default parser does not round correctly.
    check_and_report(
        &work,
        (&timing, cells.as_slice().context("not in order")?),
        &peers::run(&["read_csv", &path.to_string_lossy()], None)?,
        1e-9,
    )
}

pub fn generated_texts() -> Result<()> {
    texts_of("I2", 85)
}

/// Makes `folder` hold just these `documents`.
pub fn write_texts(folder: &Path, documents: &[String]) -> Result<()> {
    let _ = std::fs::remove_dir_all(folder);
    std::fs::create_dir_all(folder)?;
    let write = |(at, text)| std::fs::write(folder.join(format!("{at:05}.txt")), text);
    Ok(documents.iter().enumerate().try_for_each(write)?)
}

pub fn texts_of(row: &str, count: usize) -> Result<()> {
    let folder = peers::scratch("texts")?;
    write_texts(&folder, &documents(count, 2200))?;
    let (timing, merges) = to_tree(&folder, &Input::default(), &Settings::default())?;
    check_and_report(
        &format!("{row} {count} texts to a tree"),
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
    let points = table_of(path)?.dense()?.into_owned();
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

/// The cells of a table.
pub fn table_of(path: &Path) -> Result<Cells> {
    let dataset = Dataset::read(path, &Input::default())?;
    Ok(dataset.table().context("no table")?.cells().clone())
}

fn to_tree(
    path: &Path,
    input: &Input,
    settings: &Settings,
) -> Result<(super::clock::Timing, Vec<f64>)> {
    time(|| {
        Ok(flat(
            &Clustering::merges(&Prepared::new(Dataset::read(path, input)?, settings.clone())?)?.0,
        ))
    })
}
