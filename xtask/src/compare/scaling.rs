//! The plot of time against the number of items in `docs/performance.md`.

use anyhow::Result;
use cladix::render::{Axis, Figure, LinePlot, Series, Style};
use cladix::{Engine, Measure, Method};
use cladix_testkit::blobs;

use super::peers::{self, check_and_report, flat, timings};
use super::points::automatic;
use crate::tools::at;

const SIZES: [usize; 7] = [1000, 3000, 10_000, 30_000, 100_000, 300_000, 1_000_000];
/// The peer's time grows with the square of the items.
const MOST_FOR_PEER: usize = 30_000;

pub fn run() -> Result<()> {
    let [mut ours, mut theirs] =
        ["cladix", "fastcluster"].map(|name| Series { name: name.into(), points: vec![] });
    for items in SIZES {
        let points = blobs(items, 2, 6);
        let (timing, merges) = automatic(&points, Measure::Euclidean, Method::Ward, Engine::Auto)?;
        let job = ["from_points", "ward", "euclidean", "matrix, vector"];
        let peers =
            if items <= MOST_FOR_PEER { peers::run(&job, Some(&points))? } else { Vec::new() };
        check_and_report(&format!("ward, {items} × 2"), (&timing, &flat(&merges)), &peers, 1e-8)?;
        ours.points.push([items as f64, timing.seconds]);
        let fastest = timings(&peers).map(|peer| peer.seconds).reduce(f64::min);
        theirs.points.extend(fastest.map(|seconds| [items as f64, seconds]));
    }
    let plot = LinePlot {
        x: Axis::logarithmic("Items"),
        y: Axis::logarithmic("Seconds"),
        series: vec![ours, theirs],
    };
    let style =
        Style { title: Some("Ward linkage of points in a plane".into()), ..Style::default() };
    Ok(plot.scene(&style)?.save(at("docs/scaling.svg"))?)
}
