//! The steps before the tree.

use std::fmt::Write;
use std::path::Path;

use anyhow::Result;
use cladix::io::Options;
use cladix::ndarray::Array2;
use cladix::prepare::Recipe;
use cladix::{Clustering, Dataset, Input, Method, Prepared, Settings, Table, Transform};
use cladix_testkit::{Random, decaying};

use super::clock::{shape, time, time_prepared};
use super::peers::{self, check_and_report, flat};

const FEATURES: usize = 2000;
const COMPONENTS: usize = 20;

/// From a Matrix Market `file` of genes by cells, or else a generated one, to Ward's tree.
pub fn counts_to_tree(file: Option<&Path>) -> Result<()> {
    let generated = peers::scratch("counts.mtx")?;
    if file.is_none() {
        std::fs::write(&generated, single_cells(800, 30_000)?)?;
    }
    let file = file.unwrap_or(&generated);
    let options = Options { transpose: true, ..Options::default() };
    let input = Input { options, ..Input::default() };
    let settings = Settings {
        transform: vec![Transform::Total(10_000.0), Transform::Log1p],
        top_features: Some(FEATURES),
        pca: Some(COMPONENTS),
        method: Some(Method::Ward),
        ..Settings::default()
    };
    let (timing, merges) = time(|| {
        let prepared = Prepared::new(Dataset::read(file, &input)?, settings.clone())?;
        Ok(flat(&Clustering::merges(&prepared)?.0))
    })?;
    let [features, components] = [FEATURES, COMPONENTS].map(|count| count.to_string());
    let job = ["preparing.py:counts_to_tree", &file.to_string_lossy(), &features, &components];
    let work = format!("N6 counts to a tree, {}", file.file_name().unwrap_or_default().display());
    check_and_report(&work, (&timing, &merges), &peers::run(&job, None)?, 1e-6)
}

/// Counts of eight kinds of cell, in which about one gene in twenty is seen, as Matrix Market.
fn single_cells(cells: usize, genes: usize) -> Result<String> {
    let mut random = Random::new(6);
    let usual: Vec<_> = (0..genes).map(|_| (2.2 * random.normal() - 4.7).exp()).collect();
    let mut kind = || Vec::from_iter(usual.iter().map(|rate| rate * (0.5 * random.normal()).exp()));
    let kinds = [(); 8].map(|()| kind());
    let mut entries = String::new();
    for cell in 0..cells {
        let depth = (0.4 * random.normal()).exp();
        for (gene, rate) in kinds[cell % kinds.len()].iter().enumerate() {
            // Geometric, which is overdispersed as real counts are.
            let count = (random.uniform().ln() / -(depth * rate).recip().ln_1p()) as u64;
            if count > 0 {
                writeln!(entries, "{} {} {count}", gene + 1, cell + 1)?;
            }
        }
    }
    let banner = "%%MatrixMarket matrix coordinate integer general";
    Ok(format!("{banner}\n{genes} {cells} {}\n{entries}", entries.lines().count()))
}

pub fn each_step() -> Result<()> {
    for (rows, columns) in [(50, 20), (100_000, 100)] {
        let cells = decaying(rows, columns, 8).mapv(f64::exp);
        for name in ["log1p", "hellinger", "clr", "rank"] {
            let recipe = Recipe { transform: vec![name.parse()?], ..Recipe::default() };
            step(name, &recipe, &cells, &["preparing.py:transform", name])?;
        }
        let recipe = Recipe { top_features: Some(10), ..Recipe::default() };
        step("10 features", &recipe, &cells, &["preparing.py:top_features", "10"])?;
        let recipe = Recipe { pca: Some(10), ..Recipe::default() };
        step("10 components", &recipe, &cells, &["preparing.py:components", "10"])?;
    }
    Ok(())
}

fn step(name: &str, recipe: &Recipe, cells: &Array2<f64>, job: &[&str]) -> Result<()> {
    let fit = |mut table: Table| {
        let fitted = recipe.fit(&mut table, &[])?;
        Ok((table, fitted))
    };
    let table = || Ok(Table::new(cells.clone(), None, None)?);
    let (timing, (table, _)) = time_prepared("cladix", table, fit)?;
    let work = format!("N9 {name}, {}", shape(cells));
    let theirs = peers::run(job, Some(cells))?;
    // Centred values may lie near zero, so they are compared from further off.
    let shifted = |cells: Vec<f64>| Vec::from_iter(cells.into_iter().map(|cell| cell + 100.0));
    let ours = shifted(table.cells().dense()?.iter().copied().collect());
    for peer in &theirs {
        peers::check(&work, &ours, &shifted(peer.result()?), 1e-7)?;
    }
    super::clock::report(&work, &timing, peers::timings(&theirs));
    Ok(())
}
