//! Runs the Python peers and checks their results against ours.

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use cladix::Merges;
use cladix::ndarray::Array2;

use super::clock::{Timing, report};
use crate::tools::{at, output, python};

#[derive(serde::Deserialize)]
pub struct Peer {
    #[serde(flatten)]
    pub timing: Timing,
    file: PathBuf,
}

impl Peer {
    pub fn result(&self) -> Result<Vec<f64>> {
        Ok(std::fs::read(&self.file)?
            .as_chunks()
            .0
            .iter()
            .map(|&bytes| f64::from_ne_bytes(bytes))
            .collect())
    }
}

pub fn scratch(name: &str) -> Result<PathBuf> {
    std::fs::create_dir_all(at("target/compare"))?;
    Ok(at("target/compare").join(name))
}

/// Runs a job, given as its name and arguments. It is in `compare.py`, unless named as `script:job`.
pub fn run(job: &[&str], input: Option<&Array2<f64>>) -> Result<Vec<Peer>> {
    let (script, name) = job[0].split_once(':').unwrap_or(("compare.py", job[0]));
    if let Some(input) = input {
        cladix::io::write_npy(&mut File::create(scratch("input.npy")?)?, input.view().into_dyn())?;
    }
    Ok(serde_json::from_str(&output(python(script)?.arg(name).arg(scratch("")?).args(&job[1..]))?)?)
}

/// Fails unless each of `theirs` is within the relative `tolerance` of ours.
pub fn check(work: &str, ours: &[f64], theirs: &[f64], tolerance: f64) -> Result<()> {
    ensure!(
        ours.len() == theirs.len(),
        "{work}: we have {} values and the peer {}",
        ours.len(),
        theirs.len()
    );
    for (at, (ours, theirs)) in ours.iter().zip(theirs).enumerate() {
        ensure!(
            (ours - theirs).abs() <= tolerance * theirs.abs(),
            "{work}: value {at} is {ours} for us and {theirs} for the peer"
        );
    }
    Ok(())
}

pub fn check_and_report(
    work: &str,
    (timing, ours): (&Timing, &[f64]),
    peers: &[Peer],
    tolerance: f64,
) -> Result<()> {
    peers.iter().try_for_each(|peer| check(work, ours, &peer.result()?, tolerance))?;
    report(work, timing, timings(peers));
    Ok(())
}

pub fn timings(peers: &[Peer]) -> impl Iterator<Item = &Timing> {
    peers.iter().map(|peer| &peer.timing)
}

/// A linkage matrix, row after row.
pub fn flat(merges: &Merges) -> Vec<f64> {
    merges.to_matrix().into_iter().collect()
}
