//! Constrained, divisive and sparse trees.

use std::fmt::Write;
use std::path::Path;

use anyhow::Result;
use cladix::linkage::density::Neighbours;
use cladix::linkage::{Constrained, Diana, Graph, Job, Linker, Silent, Workspace};
use cladix::ndarray::{Array2, s};
use cladix::{
    Clustering, Condensed, Dataset, Input, Measure, Merges, Method, Prepared, Settings, Tree, io,
};
use cladix_testkit::{Random, noise};

use super::clock::{Timing, report, shape, time};
use super::files::table_of;
use super::peers::{self, check, check_and_report, scratch};
use crate::tools::{output, r};

const PHOTOGRAPH: (usize, usize) = (427, 640);
const DIGITS: (usize, usize) = (2000, 64);

/// A table of so many `columns` that comes with scikit-learn.
fn shipped(job: &str, columns: usize) -> Result<Array2<f64>> {
    let cells = peers::run(&[job], None)?[0].result()?;
    Ok(Array2::from_shape_vec((cells.len() / columns, columns), cells)?)
}

/// So many `rows` of whole numbers, from the top again when they run out. Each cell moves by less
/// than its rounding did, so that no tie decides the tree.
fn dithered(cells: &Array2<f64>, rows: usize) -> Array2<f64> {
    let mut random = Random::new(1);
    let cell = |(row, column)| cells[[row % cells.nrows(), column]] + random.uniform() - 0.5;
    Array2::from_shape_fn((rows, cells.ncols()), cell)
}

fn link(linker: &dyn Linker<f64>, job: Job<f64>) -> Result<Merges> {
    Ok(linker.link_with(job, &mut Workspace::default(), &Silent)?)
}

pub fn ward_on_a_grid() -> Result<()> {
    let photograph = shipped("building.py:photograph", 3)?;
    let (height, width) = PHOTOGRAPH;
    for times in [1, 10] {
        let items = times * height * width;
        let pixels = dithered(&photograph, items);
        let (timing, merges) = time(|| {
            let beside = (0..items).filter(|item| item % width > 0).map(|item| [item - 1, item]);
            let graph =
                Graph::new(items, beside.chain((width..items).map(|item| [item - width, item])))?;
            let job = Job::of_rows(pixels.view(), Measure::Euclidean).with_graph(&graph);
            link(&Constrained::new(Method::Ward), job)
        })?;
        let work = format!("N3 ward on a grid of {} × {width} pixels", times * height);
        let job = ["building.py:ward_on_grid", &height.to_string(), &width.to_string()];
        let peers = if times == 1 { peers::run(&job, Some(&pixels))? } else { Vec::new() };
        let ours: Vec<_> = merges.to_matrix().slice(s![.., ..3]).iter().copied().collect();
        check_and_report(&work, (&timing, &ours), &peers, 1e-9)?;
    }
    Ok(())
}

#[derive(serde::Deserialize)]
struct Divided {
    seconds: f64,
    cophenetic: Vec<f64>,
}

/// The first digits of a `file`, or else scikit-learn's, beside R; and then ten times as many.
pub fn divisive(file: Option<&Path>) -> Result<()> {
    let (rows, columns) = DIGITS;
    let all = match file {
        Some(file) => table_of(file)?.dense()?.into_owned(),
        None => shipped("building.py:digits", columns)?,
    };
    let all = all.slice(s![.., ..columns.min(all.ncols())]).to_owned();
    let digits = all.slice(s![..rows.min(all.nrows()), ..]).to_owned();
    let divide = |cells: &Array2<f64>| {
        time(|| link(&Diana::default(), Job::of_rows(cells.view(), Measure::Euclidean)))
    };
    let (timing, merges) = divide(&digits)?;
    let mut csv = String::new();
    for row in digits.rows() {
        writeln!(csv, "{}", Vec::from_iter(row.iter().map(f64::to_string)).join(","))?;
    }
    std::fs::write(scratch("digits.csv")?, csv)?;
    let theirs: Divided = serde_json::from_str(&output(r("diana.R").arg(scratch("digits.csv")?))?)?;
    let work = format!("N4 diana, {}", shape(&digits));
    let ours = Condensed::<f64>::of(&Tree::from_merges(&merges, None)?.cophenetic()?)?;
    check(&work, ours.as_slice(), &theirs.cophenetic, 1e-12)?;
    report(
        &work,
        &timing,
        [&Timing { name: "R's cluster".into(), seconds: theirs.seconds, peak: None }],
    );

    let more = dithered(&all, 10 * rows);
    report(&format!("N4 diana, {}", shape(&more)), &divide(&more)?.0, []);
    Ok(())
}

/// From a file of each item's 20 nearest neighbours to the tree.
pub fn sparse_list() -> Result<()> {
    let path = scratch("neighbours.csv")?;
    let options =
        io::Options { kind: Some(io::Kind::Distances), absent: Some(1.0), ..Default::default() };
    let input = Input { options, ..Input::default() };
    for items in [50_000, 500_000] {
        std::fs::write(&path, list_of_nearest(&noise(items, 5, 1))?)?;
        for method in [Method::Single, Method::Complete, Method::Average] {
            let settings = Settings { method: Some(method), ..Settings::default() };
            let (timing, _) = time(|| {
                let prepared = Prepared::new(Dataset::read(&path, &input)?, settings.clone())?;
                Ok(Clustering::merges(&prepared)?)
            })?;
            report(&format!("N8 {method}, a file of {items} × 20 pairs"), &timing, []);
        }
    }
    Ok(())
}

fn list_of_nearest(points: &Array2<f64>) -> Result<String> {
    let nearest = Neighbours::of(&Job::of_rows(points.view(), Measure::Euclidean), 20, &Silent)?;
    let mut text = String::from("from,to,distance\n");
    for item in 0..points.nrows() {
        for (other, distance) in nearest.rows(item).iter().zip(nearest.distances(item)) {
            writeln!(text, "g{item},g{other},{distance:.6}")?;
        }
    }
    Ok(text)
}
