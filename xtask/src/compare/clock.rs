//! Times and peak memory, and the line that reports them. Memory is read from Linux's `/proc`.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use cladix::core::memory::Bytes;
use cladix::core::rounded;
use cladix::ndarray::Array2;

/// As for the peers: the best of three runs, or of as many as begin within five seconds.
const RUNS: usize = 3;
const ENOUGH_SECONDS: f64 = 5.0;

#[derive(Clone, serde::Deserialize)]
pub struct Timing {
    pub name: String,
    pub seconds: f64,
    /// The most bytes that the process held, its input included.
    pub peak: Option<u64>,
}

/// Times `work` on what `prepare` makes off the clock.
pub fn time_prepared<A, R>(
    name: &str,
    prepare: impl Fn() -> Result<A>,
    work: impl Fn(A) -> Result<R>,
) -> Result<(Timing, R)> {
    let mut times = Vec::new();
    loop {
        let argument = prepare()?;
        let (timing, result) = time_once(name, || work(argument))?;
        times.push(timing.seconds);
        if times.len() == RUNS || times.iter().sum::<f64>() > ENOUGH_SECONDS {
            let seconds = times.into_iter().fold(f64::MAX, f64::min);
            return Ok((Timing { seconds, ..timing }, result));
        }
    }
}

/// Times one run of `work`.
pub fn time_once<R>(name: &str, work: impl FnOnce() -> Result<R>) -> Result<(Timing, R)> {
    std::fs::write("/proc/self/clear_refs", "5")?;
    let start = Instant::now();
    let result = work()?;
    let seconds = start.elapsed().as_secs_f64();
    let status = std::fs::read_to_string("/proc/self/status")?;
    let peak = status.split("VmHWM:").nth(1).and_then(|rest| rest.split_whitespace().next());
    let kilobytes: u64 = peak.context("no peak")?.parse()?;
    Ok((Timing { name: name.into(), seconds, peak: Some(1024 * kilobytes) }, result))
}

/// Times work of ours.
pub fn time<R>(work: impl Fn() -> Result<R>) -> Result<(Timing, R)> {
    time_prepared("cladix", || Ok(()), |()| work())
}

/// Prints a line that sets `ours` beside the fastest of `peers`.
pub fn report<'a>(work: &str, ours: &Timing, peers: impl IntoIterator<Item = &'a Timing>) {
    let time = |own: &Timing| format!("{:.1?}", Duration::from_secs_f64(own.seconds));
    let peak = |own: &Timing| own.peak.map_or(String::new(), |peak| Bytes(peak.into()).to_string());
    match peers.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds)) {
        Some(peer) => {
            let ratio = rounded(peer.seconds / ours.seconds, 3);
            println!(
                "| {work} | {} | {} | {} | {ratio}× | {} | {} |",
                peer.name,
                time(peer),
                time(ours),
                peak(peer),
                peak(ours)
            );
        }
        None => println!("| {work} | | | {} | | | {} |", time(ours), peak(ours)),
    }
}

/// The size of a table, for the name of a job.
pub fn shape(cells: &Array2<f64>) -> String {
    format!("{} × {}", cells.nrows(), cells.ncols())
}
