//! Trees of embeddings and principal components, and any metric in bounded memory.

use std::path::Path;

use anyhow::Result;
use cladix::core::{Block, parallel};
use cladix::ndarray::Array2;
use cladix::{Cells, Distances, Engine, Measure, Measure::*, Merges, Method, Method::*};
use cladix_testkit::{decaying, embeddings, hard_shapes, sparse_bits};

use super::clock::{Timing, report, time, time_prepared};
use super::files::table_of;
use super::peers::{self, check};
use super::points::{of_cells, of_owned_cells};

const ON_EMBEDDINGS: [(Measure, Method); 3] =
    [(Euclidean, Ward), (Cosine, Average), (Euclidean, Single)];

/// Embeddings come in single precision.
fn generated(rows: usize) -> Cells {
    Cells::narrow(embeddings(rows, 384, 1).mapv(|cell| cell as f32))
}

fn title(row: &str, cells: &Cells, measure: Measure, method: Method) -> String {
    let (rows, columns) = cells.shape();
    format!("{row} {method}, {measure}, {rows} × {columns}")
}

/// Equal rows are at 0 for us, and at about 1e-16 for a peer's cosine.
fn lifted(heights: impl Iterator<Item = f64>) -> Vec<f64> {
    heights.map(|height| height + 1e-6).collect()
}

/// Beside fastcluster, and beside a matrix product in single precision that is fed to it.
pub fn beside_peers(file: Option<&Path>) -> Result<()> {
    let cells = file.map_or_else(|| Ok(generated(20_000)), table_of)?;
    for (measure, method) in ON_EMBEDDINGS {
        let work = title("H1", &cells, measure, method);
        let (timing, merges) = of_cells(&cells, measure, method, Engine::Auto)?;
        let job = ["embeddings", &method.to_string(), &measure.to_string()];
        let peers = peers::run(&job, Some(&cells.dense()?.into_owned()))?;
        let [exact, inexact] = [peers[0].result()?, peers[1].result()?];
        check(&work, &lifted(merges.heights()), &lifted(exact.into_iter()), 1e-8)?;
        check(&work, &[merges.heights().sum()], &[inexact.iter().sum()], 1e-3)?;
        for peer in &peers {
            report(&work, &timing, [&peer.timing]);
        }
    }
    Ok(())
}

/// Five times the rows, beside our own time for a fifth.
pub fn five_times_the_rows() -> Result<()> {
    for (measure, method) in ON_EMBEDDINGS {
        let fifth = of_cells(&generated(20_000), measure, method, Engine::Auto)?.0;
        let fifth = Timing { name: "cladix on 20000".into(), ..fifth };
        let cells = generated(100_000);
        let work = title("H2", &cells, measure, method);
        let timing = of_owned_cells(cells, measure, method)?;
        report(&work, &timing, [&fifth]);
    }
    Ok(())
}

pub fn ward_of_components() -> Result<()> {
    beside_matrix("H3", &decaying(40_000, 50, 2).into(), Ward, Engine::Auto)
}

pub fn other_methods(file: Option<&Path>) -> Result<()> {
    let sentences = file.map_or_else(|| Ok(generated(20_000)), table_of)?;
    for cells in [sentences, decaying(40_000, 50, 2).into()] {
        for method in [Complete, Average, Centroid, Median] {
            beside_matrix("H4", &cells, method, Engine::Points)?;
        }
    }
    Ok(())
}

fn beside_matrix(row: &str, cells: &Cells, method: Method, engine: Engine) -> Result<()> {
    let work = title(row, cells, Euclidean, method);
    let (timing, merges) = of_cells(cells, Euclidean, method, engine)?;
    let (matrix, expected) = of_cells(cells, Euclidean, method, Engine::Matrix)?;
    check(&work, &peers::flat(&merges), &peers::flat(&expected), 1e-9)?;
    report(&work, &timing, [&matrix]);
    Ok(())
}

/// 100,000 rows in 4 GB, beside one pass over all their pairs. No other engine can run these, so a
/// twentieth of the rows is checked, in a four-hundredth of the memory.
pub fn any_metric(methods: &[Method]) -> Result<()> {
    let bits = || Cells::narrow(sparse_bits(100_000, 1024, 3).mapv(|cell| cell as f32));
    let inputs: [(Measure, &dyn Fn() -> Cells); 2] =
        [(Cityblock, &|| decaying(100_000, 50, 2).into()), (Jaccard, &bits)];
    for (measure, make) in inputs {
        let distances = measure.over(make().dense()?.view())?;
        let pass = time_prepared("one pass", || Ok(()), |()| one_pass(&distances))?.0;
        let fewer = distances.select(&Vec::from_iter(0..5000))?;
        drop(distances);
        for &method in methods {
            check_in_little_memory(&fewer, method)?;
            let cells = make();
            let work = title("H5", &cells, measure, method);
            report(&work, &of_owned_cells(cells, measure, method)?, [&pass]);
        }
    }
    Ok(())
}

fn check_in_little_memory(distances: &dyn Distances<f64>, method: Method) -> Result<()> {
    use cladix::linkage::{Bytes, Linker, Passes, replay};

    let engine = Passes { max_memory: Bytes(10_000_000), ..Passes::new(method) };
    Ok(replay(distances, method, &engine.link(distances)?, 1e-9)?)
}

/// Computes and checks every distance, a block at a time, and keeps none.
fn one_pass(distances: &dyn Distances<f64>) -> Result<()> {
    let items = distances.items();
    let mut team = vec![Block::default(); parallel::threads_for(usize::MAX)];
    parallel::try_share(&mut team, (0..items).step_by(48), |block, top| {
        for left in (top..items).step_by(512) {
            block.rectangle(distances, top..items.min(top + 48), left..items.min(left + 512))?;
        }
        Ok(())
    })
}

/// Shapes that loosen bounds or empty lists, beside the embeddings that they are made of. The tests of
/// the linkage crate check their trees.
pub fn hard(file: Option<&Path>) -> Result<()> {
    let points: Array2<f64> =
        file.map_or_else(|| Ok(generated(20_000)), table_of)?.dense()?.into_owned();
    // Unlike the cosine, squared distances see the rows' lengths.
    for (measure, method) in [(Euclidean, Ward), (SqEuclidean, Average), (Euclidean, Single)] {
        let tree = |points: &Array2<f64>| -> Result<(Timing, Merges)> {
            time(|| Ok(cladix::linkage::link_rows(points.view(), measure, method)?))
        };
        let usual = Timing { name: "cladix on embeddings".into(), ..tree(&points)?.0 };
        for (name, points) in hard_shapes(&points) {
            let timing = tree(&points)?.0;
            report(&format!("H6 {method}, {name}"), &Timing { peak: None, ..timing }, [&usual]);
        }
    }
    Ok(())
}
