//! Times whole trees of embeddings on the GPU and on the processor, and checks that they agree.
//!
//! The argument is a file of rows of 384 little-endian `f32`. If there is no such file, 100,000 generated
//! rows are written to it, for a peer to read.

use std::error::Error;
use std::time::{Duration, Instant};

use cladix_gpu::Gpu;
use cladix_linkage::ndarray::Array2;
use cladix_linkage::screen::{Processor, Screen};
use cladix_linkage::{Auto, Job, Measure, Merges, Method, Silent};
use cladix_testkit::{assert_same_tree, embeddings};

const COLUMNS: usize = 384;
const RUNS: usize = 3;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    let rows = rows(std::env::args().skip(1).find(|argument| !argument.starts_with('-')))?;
    let start = Instant::now();
    let mut gpu = Gpu::new()?;
    println!("{} opened in {:.2?}", gpu.name(), start.elapsed());
    let jobs = [
        (Measure::Euclidean, Method::Ward),
        (Measure::Cosine, Method::Average),
        (Measure::Euclidean, Method::Single),
    ];
    for (measure, method) in jobs {
        let (on_gpu, tree) = best_time(&rows, measure, method, &mut gpu)?;
        let (on_processor, expected) =
            best_time(&rows, measure, method, &mut Processor::default())?;
        assert_same_tree(&tree, &expected, 1e-9);
        println!(
            "{method}, {measure}, {} rows: GPU {on_gpu:.3?}, processor {on_processor:.3?}",
            rows.nrows()
        );
    }
    Ok(())
}

fn rows(path: Option<String>) -> Outcome<Array2<f32>> {
    if let Some(path) = path.as_ref().filter(|path| std::path::Path::new(path).exists()) {
        let cells: Vec<f32> =
            std::fs::read(path)?.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        return Ok(Array2::from_shape_vec((cells.len() / COLUMNS, COLUMNS), cells)?);
    }
    let rows = embeddings(100_000, COLUMNS, 1).mapv(|cell| cell as f32);
    if let Some(path) = path {
        std::fs::write(path, Vec::from_iter(rows.iter().flat_map(|cell| cell.to_le_bytes())))?;
    }
    Ok(rows)
}

fn best_time(
    rows: &Array2<f32>,
    measure: Measure,
    method: Method,
    screen: &mut dyn Screen,
) -> Outcome<(Duration, Merges)> {
    let mut runs = Vec::new();
    for _ in 0..RUNS {
        let start = Instant::now();
        let tree =
            Auto::new(method).link_screened(Job::of_rows(rows.view(), measure), screen, &Silent)?;
        runs.push((start.elapsed(), tree));
    }
    Ok(runs.into_iter().min_by_key(|run| run.0).expect("there are runs"))
}
