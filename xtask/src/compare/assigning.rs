//! Assigning new rows to the clusters of a model.

use std::path::Path;

use anyhow::{Result, ensure};
use cladix::core::Silent;
use cladix::ndarray::{Array2, Axis, s};
use cladix::{Analysis, Cells, Cut, Dataset, Method, Settings, Table};
use cladix_testkit::{decaying, embeddings};

use super::clock::{report, time_prepared};
use super::files::table_of;
use super::peers;

const FITTED: usize = 5000;
const NEW: usize = 100_000;
const CLUSTERS: usize = 50;
/// In single precision the peer rounds, and so misplaces a few rows that lie between two centroids.
const MOST_MISPLACED: usize = NEW / 10_000;

/// The rows of a `file` are repeated until there are enough.
pub fn to_centroids(file: Option<&Path>) -> Result<()> {
    if let Some(file) = file {
        let cells = table_of(file)?;
        let rows: Vec<_> = (0..cells.shape().0).cycle().take(FITTED + NEW).collect();
        return beside_peer(&cells.select_rows(&rows));
    }
    beside_peer(&decaying(FITTED + NEW, 8, 1).into())?;
    beside_peer(&decaying(FITTED + NEW, 50, 1).into())?;
    let embedded = embeddings(FITTED + NEW, 384, 1);
    beside_peer(&Cells::narrow(embedded.mapv(|cell| cell as f32)))?;
    beside_peer(&embedded.into())
}

fn beside_peer(cells: &Cells) -> Result<()> {
    let dataset = |rows: std::ops::Range<usize>| -> Result<Dataset> {
        Ok(Table::new(cells.select_rows(&Vec::from_iter(rows)), None, None)?.into())
    };
    let settings = Settings { method: Some(Method::Ward), ..Settings::default() };
    let analysis = Analysis::new(dataset(0..FITTED)?, settings)?;
    let partition = analysis.cut(&Cut::Count(CLUSTERS).into())?.clusters.partition;
    let model = analysis.model(&partition)?;
    let new = || dataset(FITTED..FITTED + NEW);
    let (timing, ours) = time_prepared("cladix", new, |new| Ok(model.assign(new, &Silent)?))?;

    let columns = cells.shape().1;
    let mut input = Array2::zeros((FITTED + NEW, columns + 1));
    input.slice_mut(s![.., ..columns]).assign(&cells.dense()?);
    for (mut row, &cluster) in input.axis_iter_mut(Axis(0)).zip(partition.clusters()) {
        row[columns] = cluster as f64;
    }
    let is_narrow = matches!(cells, Cells::Narrow(_));
    let precision = if is_narrow { "float32" } else { "float64" };
    let job = ["assigning.py:nearest_centroid", &FITTED.to_string(), precision];
    let found = peers::run(&job, Some(&input))?;
    let work = format!("N7 assigning, {NEW} × {columns} of {precision}, to {CLUSTERS} clusters");
    let theirs = found[0].result()?;
    let both = ours.placements.iter().zip(&theirs);
    let alike = both.filter(|&(ours, &theirs)| ours.cluster == Some(theirs as usize)).count();
    let allowed = if is_narrow { MOST_MISPLACED } else { 0 };
    ensure!(alike + allowed >= NEW, "{work}: only {alike} rows have the peer's cluster");
    report(&work, &timing, peers::timings(&found));
    Ok(())
}
