//! Two trees: Ward's and that of single linkage, of a table from a file or a generated one.

use std::path::Path;

use anyhow::{Context, Result};
use cladix::core::Silent;
use cladix::linkage::link_rows;
use cladix::ndarray::{Array2, s};
use cladix::pairing::{Matched, Pairing, Untangle};
use cladix::{Measure, Method, Tree};
use cladix_testkit::decaying;

use super::clock::{Timing, report, time};
use super::files::table_of;
use super::peers;
use crate::tools::{output, r};

/// The rows that dendextend is given.
const ROWS_FOR_R: usize = 200;
/// Those that we go on to, as far as the table has them.
const MORE_ROWS: [usize; 3] = [2000, 20_000, 200_000];
/// R breaks a tie between heights by chance, where we give both merges one rank.
const TOLERANCE: f64 = 1e-4;

#[derive(serde::Deserialize)]
struct GammaOfR {
    seconds: f64,
    gamma: f64,
}

fn trees(rows: &Array2<f64>, count: usize) -> Result<[Tree; 2]> {
    let first_rows = rows.slice(s![..count.min(rows.nrows()), ..]);
    let tree = |method| -> Result<Tree> {
        Ok(Tree::from_merges(&link_rows(first_rows, Measure::Euclidean, method)?, None)?)
    };
    Ok([tree(Method::Ward)?, tree(Method::Single)?])
}

/// Our time includes matching the leaves.
fn gamma([first, second]: &[Tree; 2]) -> Result<(Timing, f64)> {
    time(|| Matched::new(first, second)?.bakers_gamma().context("undefined"))
}

pub fn bakers_gamma(file: Option<&Path>) -> Result<()> {
    let rows = match file {
        Some(file) => table_of(file)?.dense()?.into_owned(),
        None => decaying(200_000, 3, 1),
    };
    let pair = trees(&rows, ROWS_FOR_R)?;
    let files = [peers::scratch("first.json")?, peers::scratch("second.json")?];
    for (file, tree) in files.iter().zip(&pair) {
        std::fs::write(file, serde_json::to_string(&tree.to_hclust()?)?)?;
    }
    let theirs: GammaOfR = serde_json::from_str(&output(r("gamma.R").args(files))?)?;
    let work = format!("N5 Baker's gamma, n = {}", pair[0].items());
    let (timing, ours) = gamma(&pair)?;
    peers::check(&work, &[ours], &[theirs.gamma], TOLERANCE)?;
    let peer = Timing { name: "dendextend".into(), seconds: theirs.seconds, peak: None };
    report(&work, &timing, [&peer]);

    for count in MORE_ROWS.into_iter().filter(|&count| count <= rows.nrows()) {
        let pair = trees(&rows, count)?;
        report(&format!("N5 Baker's gamma, n = {count}"), &gamma(&pair)?.0, []);
        let (timing, _) =
            time(|| Ok(Pairing::of_trees(pair.each_ref(), Untangle::Both, &Silent)?))?;
        report(&format!("N5 all measures, after untangling, n = {count}"), &timing, []);
    }
    Ok(())
}
