//! The Python package beside its peers, and beside the Rust calls that it makes.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use cladix::linkage::density::Hdbscan;
use cladix::linkage::{Job, Linker, Silent, Workspace, link_rows, linkage};
use cladix::metrics::{Options, cdist, pdist};
use cladix::ndarray::{Array2, Axis};
use cladix::{Condensed, Measure, Method, Tree};

use super::clock::time;
use super::peers::scratch;
use crate::tools::{at, output, python};

const COLUMNS: usize = 16;
const MOST_TO_ORDER: usize = 2000;

/// A script of `xtask/peers`, under a Python that has the package as it now stands.
fn with_package(script: &str) -> Result<Command> {
    let script = python(script)?;
    let install = ["-m", "pip", "install", "--quiet", "--force-reinstall", "--no-deps"];
    output(Command::new(script.get_program()).args(install).arg(at("")))?;
    Ok(script)
}

/// Two workers of one thread beside two threads, on the embeddings of H2 or of a `.npy` file.
pub fn on_dask(file: Option<&Path>) -> Result<()> {
    let generated = scratch("embeddings.npy")?;
    if file.is_none() {
        let rows = cladix_testkit::embeddings(100_000, 384, 1);
        cladix::io::write_npy(&mut File::create(&generated)?, rows.view().into_dyn())?;
    }
    let status = with_package("spread.py")?.arg(file.unwrap_or(&generated)).status()?;
    ensure!(status.success(), "spread.py failed");
    Ok(())
}

pub fn functions() -> Result<()> {
    let mut script = with_package("package.py")?;
    for rows in [2000, 20_000] {
        let points = cladix_testkit::noise(rows, COLUMNS, 1);
        let mut file = File::create(scratch(&format!("{rows}.npy"))?)?;
        cladix::io::write_npy(&mut file, points.view().into_dyn())?;
        serde_json::to_writer(
            File::create(scratch(&format!("{rows}.json"))?)?,
            &from_rust(&points)?,
        )?;
    }
    ensure!(script.arg(scratch("")?).status()?.success(), "package.py failed");
    Ok(())
}

/// The seconds of each work that is one call in Rust too, under the name that the script has for it.
fn from_rust(points: &Array2<f64>) -> Result<BTreeMap<String, f64>> {
    let rows = points.view();
    let euclidean = Measure::Euclidean;
    let distances = pdist(rows, euclidean)?;
    let tree = Tree::from_merges(&link_rows(rows, euclidean, Method::Ward)?, None)?;
    let mut times = BTreeMap::new();
    let mut record = |name: &str, work: &dyn Fn() -> Result<()>| {
        times.insert(name.into(), time(work)?.0.seconds);
        anyhow::Ok(())
    };
    for method in [Method::Single, Method::Average, Method::Ward] {
        record(&format!("linkage of rows, {method}"), &|| {
            done(link_rows(rows, euclidean, method))
        })?;
        record(&format!("linkage of distances, {method}"), &|| done(linkage(&distances, method)))?;
    }
    record("pdist", &|| done(pdist(rows, euclidean)))?;
    record("pdist, cosine", &|| done(pdist(rows, Measure::Cosine)))?;
    let halves = rows.split_at(Axis(0), rows.nrows() / 2);
    record("cdist of two halves", &|| {
        done(cdist(halves.0, halves.1, euclidean, Options::default()))
    })?;
    record("cophenet", &|| done(Condensed::<f64>::of(&tree.cophenetic()?)))?;
    if rows.nrows() <= MOST_TO_ORDER {
        record("optimal_leaf_ordering", &|| {
            done(tree.clone().optimally_ordered(&distances, &Silent))
        })?;
    }
    record("AgglomerativeClustering", &|| done(link_rows(rows, euclidean, Method::Ward)))?;
    record("HDBSCAN", &|| {
        done(Hdbscan::new(1).link_with(
            Job::of_rows(rows, euclidean),
            &mut Workspace::default(),
            &Silent,
        ))
    })?;
    Ok(times)
}

fn done<V, E: Into<anyhow::Error>>(result: Result<V, E>) -> Result<()> {
    result.map(drop).map_err(E::into)
}
