//! HDBSCAN and the dynamic cut. Each row takes a table from a file, or else generates one.

use std::path::Path;

use anyhow::{Result, ensure};
use cladix::core::Silent;
use cladix::extraction::{Dynamic, Stable, Ties};
use cladix::linkage::density::{Hdbscan, Neighbours};
use cladix::linkage::{Job, Linker, Workspace, link_rows};
use cladix::ndarray::{Array2, Axis, s};
use cladix::quality::adjusted_rand;
use cladix::tree::Basis;
use cladix::{Cut, Measure::Euclidean, Merges, Method, Partition, Tree};
use cladix_testkit::{Random, csv, decaying, embeddings, skewed};

use super::clock::{Timing, report, shape, time};
use super::files::table_of;
use super::peers;
use crate::tools::{output, r};

const LEAST_SIZE: usize = 20;
/// The rows of N2 that scikit-learn is given.
const ROWS_FOR_SCIKIT_LEARN: usize = 5000;
/// Ties decide this much of HDBSCAN's clusters: scikit-learn agrees with itself to 0.92 on 8,000
/// cities in two orders.
const LEAST_AGREEMENT_AT_TIES: f64 = 0.9;
const LEAST_AGREEMENT_WITH_R: f64 = 0.95;
const DEPTHS: [u8; 2] = [1, 3];

fn read(file: &Path) -> Result<Array2<f64>> {
    Ok(table_of(file)?.dense()?.into_owned())
}

/// Ten copies of each row, each moved by about the usual distance between neighbours.
fn ten_times(rows: &Array2<f64>) -> Result<Array2<f64>> {
    let neighbours = Neighbours::of(&Job::of_rows(rows.view(), Euclidean), 3, &Silent)?;
    let mut gaps = Vec::from_iter((0..rows.nrows()).map(|row| neighbours.distances(row)[2]));
    gaps.sort_by(f64::total_cmp);
    let spread = gaps[gaps.len() / 2] / (rows.ncols() as f64).sqrt();
    let mut random = Random::new(1);
    let copies = Vec::from_iter((0..10).flat_map(|_| 0..rows.nrows()));
    Ok(rows.select(Axis(0), &copies).mapv(|cell| cell + spread * random.normal()))
}

fn report_beside_tenth(work: &str, rows: &Array2<f64>, timing: &Timing, tenth: Timing) {
    let tenth = Timing { name: "cladix on a tenth".into(), ..tenth };
    report(&format!("{work}, {}", shape(rows)), timing, [&tenth]);
}

/// The adjusted Rand index, with the unassigned as one more cluster on each side.
fn agreement(ours: &Partition, theirs: impl Iterator<Item = i64>) -> Result<f64> {
    Ok(adjusted_rand(&Partition::from_keys(ours.iter()), &Partition::from_keys(theirs))?)
}

/// From the rows to the clusters.
fn hdbscan(rows: &Array2<f64>) -> Result<(Timing, Merges)> {
    time(|| {
        let job = Job::of_rows(rows.view(), Euclidean);
        let merges = Hdbscan::new(LEAST_SIZE).link_with(job, &mut Workspace::default(), &Silent)?;
        std::hint::black_box(Stable::new(LEAST_SIZE).condense(&merges, &Basis::default())?);
        Ok(merges)
    })
}

/// The peer's heights must be within so much of ours, as a share of the highest.
fn beside_peer(row: &str, rows: &Array2<f64>, job: &str, tolerance: f64) -> Result<Timing> {
    let work = format!("{row} HDBSCAN, {}", shape(rows));
    let (timing, merges) = hdbscan(rows)?;
    let peers = peers::run(&[job, &LEAST_SIZE.to_string()], Some(rows))?;
    let result = peers[0].result()?;
    let (heights, labels) = result.split_at(merges.len());
    let highest = merges.heights().fold(0.0, f64::max);
    let ours = Vec::from_iter(merges.heights().map(|height| height + highest));
    let theirs = Vec::from_iter(heights.iter().map(|height| height + highest));
    peers::check(&work, &ours, &theirs, tolerance)?;
    let as_the_peer = Cut::Stable(Stable { ties: Ties::InTurn, ..Stable::new(LEAST_SIZE) });
    let index =
        agreement(&as_the_peer.of(&merges)?.partition, labels.iter().map(|&label| label as i64))?;
    ensure!(index >= LEAST_AGREEMENT_AT_TIES, "{work}: the clusters agree only to {index}");
    report(&work, &timing, peers::timings(&peers));
    Ok(timing)
}

/// Beside fast_hdbscan, which works in single precision.
pub fn few_columns(file: Option<&Path>) -> Result<()> {
    let inputs = match file {
        Some(file) => vec![read(file)?],
        None => vec![skewed(170_000, 2, 1), skewed(20_000, 16, 2)],
    };
    for rows in inputs {
        let tenth = beside_peer("N1", &rows, "density.py:fast", 1e-5)?;
        let rows = ten_times(&rows)?;
        report_beside_tenth("N1 HDBSCAN", &rows, &hdbscan(&rows)?.0, tenth);
    }
    Ok(())
}

/// The first embeddings beside scikit-learn, and all beside Ward's tree of row H1.
pub fn many_columns(file: Option<&Path>) -> Result<()> {
    let rows = file.map_or_else(|| Ok(embeddings(20_000, 384, 1)), read)?;
    let first = rows.slice(s![..ROWS_FOR_SCIKIT_LEARN.min(rows.nrows()), ..]).to_owned();
    let tenth = beside_peer("N2", &first, "density.py:scikit_learn", 1e-7)?;
    let ward = time(|| Ok(link_rows(rows.view(), Euclidean, Method::Ward)?))?.0;
    let ward = Timing { name: "cladix, Ward".into(), ..ward };
    report(&format!("N2 HDBSCAN, {}", shape(&rows)), &hdbscan(&rows)?.0, [&ward]);
    let rows = ten_times(&first)?;
    report_beside_tenth("N2 HDBSCAN", &rows, &hdbscan(&rows)?.0, tenth);
    Ok(())
}

#[derive(serde::Deserialize)]
struct CutOfR {
    seconds: f64,
    labels: Vec<i64>,
}

fn average_tree(rows: &Array2<f64>) -> Result<Tree> {
    Ok(Tree::from_merges(&link_rows(rows.view(), Euclidean, Method::Average)?, None)?)
}

/// Our time includes the distances, which R is given.
fn cut(tree: &Tree, rows: &Array2<f64>, deep_split: u8) -> Result<(Timing, Partition)> {
    time(|| {
        let distances = Euclidean.over(rows.view())?;
        let basis = Basis { distances: Some(&distances), ..Basis::default() };
        let cut = Cut::Dynamic(Dynamic { min_size: LEAST_SIZE, deep_split });
        Ok(tree.cutter().cut_with(cut, &basis)?.partition)
    })
}

/// The cut of an average-linkage tree, beside dynamicTreeCut.
pub fn dynamic_cut(file: Option<&Path>) -> Result<()> {
    let rows = file.map_or_else(|| Ok(decaying(5620, 64, 1)), read)?;
    let tree = average_tree(&rows)?;
    let files = [peers::scratch("tree.json")?, peers::scratch("rows.csv")?];
    std::fs::write(&files[0], serde_json::to_string(&tree.to_hclust()?)?)?;
    std::fs::write(&files[1], csv(&rows))?;
    let mut script = r("dynamic.R");
    script.args(files).arg(LEAST_SIZE.to_string()).args(DEPTHS.map(|depth| depth.to_string()));
    let cuts_of_r: Vec<CutOfR> = serde_json::from_str(&output(&mut script)?)?;
    let more_rows = ten_times(&rows)?;
    let larger_tree = average_tree(&more_rows)?;
    for (depth, CutOfR { seconds, labels }) in DEPTHS.into_iter().zip(cuts_of_r) {
        let work = format!("N5 dynamic cut, depth {depth}");
        let (timing, partition) = cut(&tree, &rows, depth)?;
        let index = agreement(&partition, labels.into_iter())?;
        ensure!(index >= LEAST_AGREEMENT_WITH_R, "{work}: the clusters agree only to {index}");
        let peer = Timing { name: "dynamicTreeCut".into(), seconds, peak: None };
        report(&format!("{work}, {} (adjusted Rand {index:.3})", shape(&rows)), &timing, [&peer]);
        report_beside_tenth(&work, &more_rows, &cut(&larger_tree, &more_rows, depth)?.0, timing);
    }
    Ok(())
}
