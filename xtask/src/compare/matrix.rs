//! Linkage from a stored matrix, which each side may overwrite.

use std::time::Instant;

use anyhow::{Result, anyhow};
use cladix::linkage::{Silent, Workspace, linkage, replay};
use cladix::metrics::pdist;
use cladix::ndarray::Array2;
use cladix::{Condensed, Distances, Measure, Merges, Method, Method::*};
use cladix_testkit::{awkward, blobs};

use super::engines::engines;

use super::clock::{Timing, report, time, time_prepared};
use super::peers::{self, check, flat};

const ITEMS: usize = 20_000;
const COLUMNS: usize = 16;

pub fn reducible() -> Result<()> {
    [Complete, Average, Weighted, Ward].into_iter().try_for_each(|method| large("L1", method))
}

pub fn single() -> Result<()> {
    large("L2", Single)
}

pub fn inverting() -> Result<()> {
    [Centroid, Median].into_iter().try_for_each(|method| large("L3", method))
}

fn matrix(points: &Array2<f64>) -> Result<Condensed<f64>> {
    Ok(pdist(points.view(), Measure::Euclidean)?)
}

fn ours(points: &Array2<f64>, method: Method) -> Result<(Timing, Merges)> {
    time_prepared("cladix on blobs", || matrix(points), |matrix| Ok(linkage(matrix, method)?))
}

/// kodama gets memory with huge pages, as we do.
fn kodama(matrix: Condensed<f64>, method: Method) -> Result<Vec<f64>> {
    let (items, method) = (
        matrix.items(),
        method.to_string().parse().map_err(|_| anyhow!("kodama has no {method}"))?,
    );
    let steps = kodama::linkage(&mut matrix.into_buffer(), items, method);
    Ok(steps
        .steps()
        .iter()
        .flat_map(|step| {
            [step.cluster1 as f64, step.cluster2 as f64, step.dissimilarity, step.size as f64]
        })
        .collect())
}

fn large(row: &str, method: Method) -> Result<()> {
    let (work, points) = (format!("{row} {method}, n = {ITEMS}"), blobs(ITEMS, COLUMNS, 4));
    let (timing, merges) = ours(&points, method)?;
    let (kodama_timing, theirs) =
        time_prepared("kodama", || matrix(&points), |matrix| kodama(matrix, method))?;
    let peers = peers::run(&["from_matrix", &method.to_string()], Some(&points))?;
    check(&work, &flat(&merges), &theirs, 1e-9)?;
    peers.iter().try_for_each(|peer| check(&work, &flat(&merges), &peer.result()?, 1e-9))?;
    let all = || peers::timings(&peers).chain([&kodama_timing]);
    report(&work, &timing, all());
    for (name, engine) in engines(method).filter(|(name, _)| !["matrix", "kodama"].contains(name)) {
        let link = |matrix: Condensed<f64>| {
            Ok(engine.link_with(matrix.into(), &mut Workspace::default(), &Silent)?)
        };
        let (timing, merges) = time_prepared(name, || matrix(&points), link)?;
        check(name, &flat(&merges), &theirs, 1e-9)?;
        report(&format!("{work}, by {name}"), &timing, all());
    }
    if row == "L1" {
        report(
            &format!("{work}, one thread"),
            &rayon::ThreadPoolBuilder::new()
                .num_threads(1)
                .build()?
                .install(|| ours(&points, method))?
                .0,
            all(),
        );
    }
    if method == Average {
        let borrowed = matrix(&points)?;
        report(&format!("{work}, borrowed"), &time(|| Ok(linkage(&borrowed, method)?))?.0, all());
    }
    Ok(())
}

/// Each size is timed over many different inputs, so that the processor cannot learn one.
pub fn small() -> Result<()> {
    for items in [10, 20, 50, 100, 200, 500, 1000, 2000] {
        let inputs = (0..(1_000_000 / (items * items)).clamp(1, 500) as u64)
            .map(|seed| matrix(&blobs(items, COLUMNS, seed)));
        let inputs = inputs.collect::<Result<Vec<_>>>()?;
        for method in [Single, Complete, Average, Weighted, Ward, Centroid, Median] {
            let peer = method.to_string().parse().map_err(|_| anyhow!("kodama has no {method}"))?;
            let mut best = [f64::MAX; 2];
            for side in [0, 1].repeat(15) {
                let copies = inputs
                    .iter()
                    .map(|input| Condensed::of(input))
                    .collect::<Result<Vec<_>, _>>()?;
                let start = Instant::now();
                for copy in copies {
                    match side {
                        0 => drop(std::hint::black_box(linkage(copy, method)?)),
                        _ => drop(std::hint::black_box(kodama::linkage(
                            &mut copy.into_buffer(),
                            items,
                            peer,
                        ))),
                    }
                }
                best[side] = best[side].min(start.elapsed().as_secs_f64() / inputs.len() as f64);
            }
            let work = format!("L4 {method}, n = {items}");
            check(
                &work,
                &flat(&linkage(&inputs[0], method)?),
                &kodama(Condensed::of(&inputs[0])?, method)?,
                1e-9,
            )?;
            let [ours, theirs] =
                best.map(|seconds| Timing { name: "kodama".into(), seconds, peak: None });
            report(&work, &ours, [&theirs]);
        }
    }
    Ok(())
}

/// Awkward input beside blobs of the same size. With ties the judge is the replay of the merges.
pub fn awkward_input() -> Result<()> {
    for method in [Single, Complete, Average, Ward, Centroid] {
        let usual = ours(&blobs(ITEMS, COLUMNS, 4), method)?.0;
        for (name, points) in
            awkward(ITEMS, 2).into_iter().take(4).chain(awkward(ITEMS, 128).into_iter().skip(4))
        {
            let (timing, merges) = ours(&points, method)?;
            replay(&Measure::Euclidean.over(points.view())?, method, &merges, 1e-9)?;
            report(&format!("L5 {method}, {name}"), &timing, [&usual]);
        }
    }
    Ok(())
}
