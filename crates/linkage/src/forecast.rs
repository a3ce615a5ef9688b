//! How long each way to a tree would take.
//!
//! The constants are nanoseconds on two cores with AVX2, fitted to sentence embeddings, principal
//! components, letters, digits, Gaussian clouds and blobs, of 700 to 1,000,000 rows and 2 to 384
//! columns. They are the same on every machine, so that the choice is, and with it the tree under ties.

use std::cell::OnceCell;
use std::time::Instant;

use cladix_core::ndarray::{Array2, s};
use cladix_core::{Block, Bytes, Condensed, Distances, pair_count, parallel};
use cladix_metrics::{Geometry, Measure, Options, RowDistances};

use crate::cost::{Cost, has_geometry_for};
use crate::job::with_view;
use crate::passes::Budget;
use crate::{Method, Passes, Rows};

/// With fewer rows any engine takes microseconds, and the matrix breaks ties as R does.
const FEWEST_ROWS: usize = 100;
/// The most rows that are looked at to tell how crowded the data is, and at most a tenth of all.
const SAMPLE: usize = 256;
/// A row that is this many times as far as the nearest of the sample is taken to be ruled out.
const CLEAR: f64 = 1.7;
/// Below this crowding the data falls into groups, which a screen must look at more closely.
const SEPARATE: f64 = 0.11;
/// No one rate fits single linkage in the boxes both up to this many columns and beyond.
const FEW_COLUMNS: usize = 50;
/// What the matrix engine takes for a pair, besides computing it.
const MATRIX_PER_PAIR: f64 = 7.5;
/// The boxes gain the most from wider vectors, and so get the benefit of the doubt.
const BOXES_ON_OTHER_MACHINES: f64 = 0.7;

/// A way to a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Route {
    /// A stored matrix: see [`Matrix`](crate::Matrix).
    Matrix,
    /// A tree of boxes over the points: see [`Points::link_in_boxes`](crate::Points::link_in_boxes).
    Boxes,
    /// Lists from a screen: see [`Points::link_screened`](crate::Points::link_screened).
    Screen,
    /// Passes over any distances: see [`Passes`] and [`single_linkage`](crate::single_linkage).
    Passes,
}

/// What decides the time of a job.
pub struct Outlook<'a> {
    items: usize,
    /// The time of one distance.
    pub per_pair: f64,
    /// The rows, if their measure has a geometry.
    points: Option<(Rows<'a>, Measure)>,
    max_memory: Bytes,
    crowding: OnceCell<f64>,
}

/// A time that is linear in the columns.
#[derive(Clone, Copy)]
struct Rate(f64, f64);

impl Rate {
    const DISTANCE: Self = Self(1.0, 0.135);

    fn at(self, columns: usize) -> f64 {
        self.0 + self.1 * columns as f64
    }
}

impl<'a> Outlook<'a> {
    pub fn of_distances(distances: &dyn Distances<f64>, max_memory: Bytes) -> Self {
        let per_pair = time_of_pair(distances);
        let items = distances.items();
        Self { items, per_pair, points: None, max_memory, crowding: OnceCell::new() }
    }

    pub fn of_rows(rows: Rows<'a>, measure: Measure, max_memory: Bytes) -> Self {
        let (items, columns) = with_view!(rows, |view| view.dim());
        Self {
            items,
            per_pair: Rate::DISTANCE.at(columns),
            points: measure.geometry().map(|_| (rows, measure)),
            max_memory,
            crowding: OnceCell::new(),
        }
    }

    /// Whether `route` has an algorithm for `method`.
    pub fn serves(&self, route: Route, method: Method) -> bool {
        let by_points = self.points.is_some_and(|(_, measure)| has_geometry_for(measure, method));
        match route {
            Route::Matrix => true,
            Route::Boxes => by_points && method != Method::Weighted,
            Route::Screen => by_points,
            Route::Passes => method == Method::Single || Passes::supports(method),
        }
    }

    /// The fastest of the `routes` that serve `method`, the first of which is taken for few items.
    pub fn fastest(&self, method: Method, routes: &[Route]) -> Option<Route> {
        let serving = || routes.iter().copied().filter(|&route| self.serves(route, method));
        if self.items < FEWEST_ROWS {
            return serving().next();
        }
        let fastest_at = |crowding: f64| {
            let time = |&route: &Route| {
                let doubt = if route == Route::Boxes { BOXES_ON_OTHER_MACHINES } else { 1.0 };
                doubt * self.nanoseconds(route, method, crowding)
            };
            serving().min_by(|a, b| time(a).total_cmp(&time(b)))
        };
        // The data is only looked at if it matters.
        let if_crowded = fastest_at(1.0);
        if if_crowded == fastest_at(0.0) { if_crowded } else { fastest_at(self.crowding()) }
    }

    /// The seconds that `route` would take on the machine of the constants.
    pub fn seconds(&self, route: Route, method: Method) -> f64 {
        self.nanoseconds(route, method, self.crowding()) / 1e9
    }

    /// The share of the matrix engine's time that goes to the distances.
    pub fn share_of_distances(&self, method: Method) -> f64 {
        self.per_pair / (self.per_pair + matrix_per_pair(method))
    }

    fn nanoseconds(&self, route: Route, method: Method, crowding: f64) -> f64 {
        let pairs = pair_count(self.items) as f64;
        match (route, self.points) {
            (Route::Boxes | Route::Screen, Some((rows, measure))) => {
                let columns = with_view!(rows, |view| view.ncols());
                let cost = Cost::of_centres(measure, method);
                let search = match route {
                    Route::Boxes => in_boxes(self.items, columns, cost, crowding),
                    _ => screened(self.items, columns, cost, crowding),
                };
                let passes = match (cost, route) {
                    (Some(_), _) => 0.0,
                    (None, Route::Boxes) => 1.0,
                    (None, _) => self.list_passes(),
                };
                search + passes * pairs * (self.per_pair + 0.5)
            }
            (Route::Passes, _) if method == Method::Single => 5.0 * pairs * (self.per_pair + 0.5),
            (Route::Passes, _) => {
                let passes = self.list_passes() + 1.0;
                passes * (pairs * (self.per_pair + 1.0) + 50_000.0 * self.items as f64)
            }
            _ => 300.0 * self.items as f64 + pairs * (self.per_pair + matrix_per_pair(method)),
        }
    }

    fn list_passes(&self) -> f64 {
        Budget::new(self.items, self.max_memory, None).passes_for(self.items)
    }

    fn crowding(&self) -> f64 {
        let of_sample = || self.points.and_then(|(rows, measure)| crowding(rows, measure));
        *self.crowding.get_or_init(|| of_sample().unwrap_or(0.3))
    }
}

fn matrix_per_pair(method: Method) -> f64 {
    if method == Method::Single { 2.5 } else { MATRIX_PER_PAIR }
}

/// The time of the searches in a tree of boxes, under a `cost` or else between members.
fn in_boxes(items: usize, columns: usize, cost: Option<Cost>, crowding: f64) -> f64 {
    // A row, a pair that is not ruled out, and how many times the crowding those pairs are.
    let (row, pair, spread) = match cost {
        Some(Cost::OtherGroup) if columns <= FEW_COLUMNS => {
            (Rate(500.0, 60.0), Rate(2.0, 0.16), 5.0)
        }
        Some(Cost::OtherGroup) => (Rate(500.0, 60.0), Rate(1.5, 0.6), 7.0),
        Some(Cost::Squared) => (Rate(1200.0, 150.0), Rate(4.0, 2.0), 2.0),
        Some(_) => (Rate(500.0, 80.0), Rate(0.5, 0.6), 3.0),
        None => (Rate(3000.0, 300.0), Rate(3.0, 1.3), 4.0),
    };
    // In few columns even a cloud is mostly ruled out.
    let in_cloud = 15.0 * 2.2f64.powi(columns.min(40) as i32);
    let seen = (items as f64 * (spread * crowding).min(1.0)).min(in_cloud);
    items as f64 * (row.at(columns) + seen / 2.0 * pair.at(columns))
}

/// The time of a screen and its lists, under a `cost` or else between members.
fn screened(items: usize, columns: usize, cost: Option<Cost>, crowding: f64) -> f64 {
    // A row, a pair, and how many times longer separate groups take.
    let (row, pair, if_separate) = match cost {
        Some(Cost::OtherGroup) => (Rate(4500.0, 12.0), Rate(0.55, 0.0165), 2.7),
        Some(Cost::Squared) => (Rate(17_000.0, 60.0), Rate(3.2, 0.04), 1.2),
        Some(_) => (Rate(14_000.0, 35.0), Rate(1.2, 0.025), 1.4),
        None => (Rate(45_000.0, 180.0), Rate(1.2, 0.025), 1.4),
    };
    let time = items as f64 * row.at(columns) + pair_count(items) as f64 * pair.at(columns);
    if crowding < SEPARATE { if_separate * time } else { time }
}

/// The share of complete or average linkage in the boxes that comes before its pass over all pairs.
pub fn share_before_pass(items: usize, columns: usize) -> f64 {
    // The larger the clusters must grow for their matrix to fit, the more their members cost.
    let search = in_boxes(items, columns, None, 0.3) * (items as f64 / 100_000.0).max(1.0);
    search / (search + pair_count(items) as f64 * Rate::DISTANCE.at(columns))
}

fn time_of_pair(distances: &dyn Distances<f64>) -> f64 {
    if distances.stored().is_some() { 0.0 } else { 2.0 * distances.cost() as f64 }
}

/// The share of a sample's pairs that are about as close as nearest neighbours are, besides those.
fn crowding(rows: Rows, measure: Measure) -> Option<f64> {
    let step = with_view!(rows, |view| view.nrows().div_ceil(SAMPLE)).max(10);
    let plain = if measure == Measure::Mahalanobis { Measure::SEuclidean } else { measure };
    let sample: RowDistances<f64> = with_view!(rows, |view| {
        RowDistances::new(view.slice(s![..;step, ..]), plain, Options::default())
    })
    .ok()?;
    let square = Condensed::of(&sample).ok()?.to_square().ok()?;
    let clear = if measure.geometry() == Some(Geometry::Squared) { CLEAR * CLEAR } else { CLEAR };
    let close = square.rows().into_iter().map(|row| {
        // Equal rows are merged beforehand, and so crowd nothing.
        let others = || row.iter().copied().filter(|&distance| distance > 0.0);
        let nearest = others().fold(f64::MAX, f64::min);
        others().filter(|&distance| distance <= clear * nearest).count().saturating_sub(1)
    });
    Some(close.sum::<usize>() as f64 / square.len() as f64)
}

/// How many times longer work takes here than on the machine of the constants.
pub fn slowness() -> f64 {
    const COLUMNS: usize = 64;
    let rows = Array2::from_shape_fn((512, COLUMNS), |(row, column)| (row ^ column) as f64);
    let distances = Measure::Euclidean.over(rows.view()).expect("the cells are finite");
    measured_pair(&distances) / Rate::DISTANCE.at(COLUMNS)
}

/// The nanoseconds that a pair takes here on all threads, going by the best of a few blocks.
pub fn measured_pair(distances: &dyn Distances<f64>) -> f64 {
    let rows = distances.items().min(32);
    let columns = distances.items().min(512);
    let mut block = Block::default();
    let mut time_block = |_| {
        let start = Instant::now();
        // An invalid distance is for the job itself to report.
        let _ = block.rectangle(distances, 0..rows, 0..columns);
        start.elapsed()
    };
    let best = (0..3).map(&mut time_block).min().unwrap_or_default();
    best.as_secs_f64() * 1e9 / (rows * columns * parallel::threads_for(usize::MAX)).max(1) as f64
}
