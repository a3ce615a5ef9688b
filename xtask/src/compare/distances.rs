//! All pairs of a table.

use anyhow::Result;
use cladix::metrics::pdist;
use cladix::ndarray::Array2;
use cladix::{Distances, Measure};
use cladix_testkit::{Random, blobs};

use super::clock::{report, shape, time};
use super::peers;

const COMMON: [Measure; 3] = [Measure::Euclidean, Measure::Cityblock, Measure::Cosine];

pub fn common() -> Result<()> {
    COMMON.into_iter().try_for_each(|measure| one("D1", &blobs(10_000, 128, 1), measure))
}

pub fn others() -> Result<()> {
    let (cells, mut random) = (blobs(5000, 128, 2), Random::new(2));
    for &(_, measure) in Measure::NAMES.iter().filter(|(_, measure)| !COMMON.contains(measure)) {
        match measure {
            // Neither SciPy nor scikit-learn has these.
            Measure::Gower | Measure::BurrowsDelta | Measure::EderDelta | Measure::CosineDelta => {}
            Measure::Minkowski(_) => one("D2", &cells, Measure::Minkowski(3.0))?,
            Measure::JensenShannon => one("D2", &cells.abs(), measure)?,
            Measure::Haversine => one(
                "D2",
                &Array2::from_shape_simple_fn((5000, 2), || 180.0 * random.uniform() - 90.0),
                measure,
            )?,
            _ if measure.compares_sets() || measure == Measure::Hamming => {
                one("D2", &cells.mapv(|cell| f64::from(cell > 0.0)), measure)?
            }
            _ => one("D2", &cells, measure)?,
        }
    }
    Ok(())
}

pub fn wide() -> Result<()> {
    let (work, cells) = ("D3 euclidean, 4000 × 2000", blobs(4000, 2000, 3));
    let (timing, ours) = time(|| Ok(pdist(cells.view(), Measure::Euclidean)?))?;
    let peers = peers::run(&["blas"], Some(&cells))?;
    let square = peers[0].result()?;
    let upper: Vec<_> = square
        .chunks(ours.items())
        .enumerate()
        .flat_map(|(i, row)| &row[i + 1..])
        .copied()
        .collect();
    peers::check(work, ours.as_slice(), &upper, 1e-9)?;
    report(work, &timing, peers::timings(&peers));
    Ok(())
}

pub fn one(row: &str, cells: &Array2<f64>, measure: Measure) -> Result<()> {
    let (timing, ours) = time(|| Ok(pdist(cells.view(), measure)?))?;
    let peers = peers::run(
        &[if measure.compares_sets() { "sets" } else { "distances" }, &measure.to_string()],
        Some(cells),
    )?;
    peers::check_and_report(
        &format!("{row} {measure}, {}", shape(cells)),
        (&timing, ours.as_slice()),
        &peers,
        1e-9,
    )
}
