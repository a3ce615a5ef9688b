//! From points to a tree.

use anyhow::Result;
use cladix::core::Silent;
use cladix::linkage::screen::Processor;
use cladix::linkage::{Points, replay};
use cladix::ndarray::Array2;
use cladix::{
    Cells, Clustering, Engine, Measure, Merges, Method, Method::*, Prepared, Settings, Table,
};
use cladix_testkit::{awkward, blobs, decaying, embeddings, skewed};

use super::clock::{Timing, report, shape, time, time_once, time_prepared};
use super::peers::{self, check_and_report, flat};

/// The whole job as the command runs it, but for reading the file.
pub fn automatic(
    points: &Array2<f64>,
    measure: Measure,
    method: Method,
    engine: Engine,
) -> Result<(Timing, Merges)> {
    let work = |cells| merges_of(cells, measure, method, engine);
    time_prepared(&format!("cladix {engine}"), || Ok(points.clone().into()), work)
}

/// [`automatic`] for cells of any kind.
pub fn of_cells(
    cells: &Cells,
    measure: Measure,
    method: Method,
    engine: Engine,
) -> Result<(Timing, Merges)> {
    let work = |cells| merges_of(cells, measure, method, engine);
    time_prepared(&format!("cladix {engine}"), || Ok(cells.clone()), work)
}

/// For a job that is run once, and whose peak should hold only one copy of its input.
pub fn of_owned_cells(cells: Cells, measure: Measure, method: Method) -> Result<Timing> {
    Ok(time_once("cladix", || merges_of(cells, measure, method, Engine::Auto))?.0)
}

fn merges_of(cells: Cells, measure: Measure, method: Method, engine: Engine) -> Result<Merges> {
    let settings = Settings {
        metric: Some(measure.into()),
        method: Some(method),
        engine,
        ..Settings::default()
    };
    let table = Table::new(cells, None, None)?;
    Ok(Clustering::merges(&Prepared::new(table.into(), settings)?)?.0)
}

/// The points engine by itself.
fn direct(points: &Array2<f64>, measure: Measure, method: Method) -> Result<(Timing, Merges)> {
    time(|| Ok(Points::new(points.view(), measure)?.link(method, &Silent)?))
}

fn title(row: &str, points: &Array2<f64>, method: Method) -> String {
    format!("{row} {method}, {}", shape(points))
}

pub fn beside_fastcluster(
    row: &str,
    points: &Array2<f64>,
    measure: Measure,
    method: Method,
    forms: &str,
) -> Result<()> {
    let (timing, merges) = automatic(points, measure, method, Engine::Auto)?;
    let peers = peers::run(
        &["from_points", &method.to_string(), &measure.to_string(), forms],
        Some(points),
    )?;
    check_and_report(
        &format!("{}, {measure}", title(row, points, method)),
        (&timing, &flat(&merges)),
        &peers,
        1e-8,
    )
}

pub fn reducible() -> Result<()> {
    for points in [blobs(20_000, 16, 5), embeddings(10_000, 128, 5)] {
        for method in [Single, Complete, Average, Weighted, Ward] {
            beside_fastcluster("P1", &points, Measure::Euclidean, method, "matrix, vector")?;
        }
    }
    Ok(())
}

pub fn ward_in_a_plane() -> Result<()> {
    beside_fastcluster("P2", &blobs(100_000, 2, 6), Measure::Euclidean, Ward, "vector")
}

pub fn single() -> Result<()> {
    for points in [blobs(1_000_000, 2, 7), blobs(200_000, 5, 7), skewed(800_000, 3, 7)] {
        let (timing, merges) = direct(&points, Measure::Euclidean, Single)?;
        let peers = peers::run(&["spanning_tree"], Some(&points))?;
        check_and_report(
            &title("P3", &points, Single),
            (&timing, &merges.heights().collect::<Vec<_>>()),
            &peers,
            1e-9,
        )?;
    }
    Ok(())
}

/// No peer can do this, so the yardstick is a spanning tree of the same points.
pub fn ward_of_a_million() -> Result<()> {
    let points = blobs(1_000_000, 2, 7);
    let timing = direct(&points, Measure::Euclidean, Ward)?.0;
    report(
        &title("P4", &points, Ward),
        &timing,
        peers::timings(&peers::run(&["spanning_tree"], Some(&points))?),
    );
    Ok(())
}

/// No peer fits in memory, so the yardstick is Ward's method on the same points.
pub fn all_pairs_methods() -> Result<()> {
    let points = blobs(170_391, 2, 8);
    let peers = peers::run(&["from_points", "ward", "euclidean", "vector"], Some(&points))?;
    for method in [Average, Complete] {
        report(
            &title("P5", &points, method),
            &direct(&points, Measure::Euclidean, method)?.0,
            peers::timings(&peers),
        );
    }
    Ok(())
}

/// Awkward input beside blobs of the same shape. A smaller copy of each is replayed.
pub fn awkward_input() -> Result<()> {
    for (items, columns) in [(100_000, 2), (20_000, 16)] {
        for method in [Single, Complete, Average, Ward, Centroid] {
            let usual = Timing {
                name: "cladix on blobs".into(),
                ..automatic(&blobs(items, columns, 4), Measure::Euclidean, method, Engine::Auto)?.0
            };
            for ((name, points), (_, fewer)) in
                awkward(items, columns).into_iter().zip(awkward(3000, columns))
            {
                replay(
                    &Measure::Euclidean.over(fewer.view())?,
                    method,
                    &direct(&fewer, Measure::Euclidean, method)?.1,
                    1e-9,
                )?;
                report(
                    &format!("{}, {name}", title("P7", &points, method)),
                    &automatic(&points, Measure::Euclidean, method, Engine::Auto)?.0,
                    [&usual],
                );
            }
        }
    }
    Ok(())
}

/// The automatic choice beside the fastest of the routes, on data that is not in separate groups.
pub fn choice_of_engine() -> Result<()> {
    for items in [300, 2000, 10_000] {
        let clouds = [3, 8, 50].map(|columns| decaying(items, columns, 10));
        for points in clouds.into_iter().chain([skewed(items, 24, 10), embeddings(items, 128, 10)])
        {
            for method in [Single, Average, Ward, Centroid] {
                let new = || Points::new(points.view(), Measure::Euclidean);
                let boxes = || Ok(new()?.link_in_boxes(method, &Silent)?);
                let screen =
                    || Ok(new()?.link_screened(method, &mut Processor::default(), &Silent)?);
                let timed = |engine| automatic(&points, Measure::Euclidean, method, engine);
                let mut routes = vec![
                    timed(Engine::Matrix)?.0,
                    Timing { name: "cladix screen".into(), ..time(screen)?.0 },
                ];
                // In more columns the boxes take many times as long.
                if points.ncols() <= 24 {
                    routes.push(Timing { name: "cladix boxes".into(), ..time(boxes)?.0 });
                }
                report(&title("P8", &points, method), &timed(Engine::Auto)?.0, &routes);
            }
        }
    }
    Ok(())
}
