//! Exact trees of points in many columns, where no index rules out much.
//!
//! A [`Screen`] goes over all pairs once, in cheap arithmetic, and leaves each point a short list of
//! candidates. The [lists](crate::lists) then survive most merges, and only the clusters whose lists
//! run dry are screened again. Every merge is decided on exact costs.

mod centres;
mod crowds;
mod neighbourhoods;
mod search;
mod spanning;

use cladix_core::{Pace, parallel};

use crate::distinct::Distinct;
use crate::lists::{History, List, Listed, Refill};
use crate::merging::{Log, greedy, reciprocal};
use crate::screen::{Cost, Screen, Sites};
use crate::{Error, Method};
use centres::Centres;
pub use neighbourhoods::Screened;
use search::{Searcher, Seeker};

/// A merged cluster keeps at most this many times the candidates of a new list.
const LONGEST: usize = 4;

/// How a job is screened.
pub struct Screening<'a> {
    pub screen: &'a mut dyn Screen,
    pub list_length: usize,
    pub pace: &'a Pace<'a>,
}

/// The length of the lists that is fastest for so many sentence embeddings or principal components.
/// Among few points a new list costs less than a long one.
pub fn list_length(points: usize, cost: Cost) -> usize {
    if cost == Cost::OtherGroup || points < 10_000 { 16 } else { 24 }
}

/// Builds the tree under a method whose `cost` follows from the clusters' centres.
pub fn link(
    points: Distinct,
    method: Method,
    cost: Cost,
    screening: Screening,
    log: &mut Log,
) -> Result<(), Error> {
    let Screening { list_length, pace, .. } = screening;
    let sizes = points.sizes.clone();
    // The shares of the time that the first search takes on sentence embeddings.
    let first_share = match cost {
        Cost::OtherGroup => 0.9,
        Cost::Squared => 0.15,
        _ => 0.6,
    };
    pace.begin(first_share);
    let (searcher, seekers) = first_search(points, cost, screening)?;
    pace.begin(1.0);
    if method == Method::Single {
        return spanning::link(searcher, seekers, list_length, log);
    }
    let source = Centres::new(searcher, list_length);
    let lists = seekers.into_iter().map(|seeker| (seeker.cluster, seeker.list)).collect();
    let mut clusters =
        Listed::new(source, History::new(&sizes, method), lists, LONGEST * list_length);
    match cost {
        Cost::Squared => greedy::link(&mut clusters, log),
        _ => reciprocal::link(&mut clusters, 1, log),
    }
}

/// Each point's list, with exact distances or their squares, and the points again.
pub fn exact_lists(
    points: Distinct,
    takes_roots: bool,
    screening: Screening,
) -> Result<(Refill, Distinct), Error> {
    let sizes = points.sizes.clone();
    let cost_of = |squared: f64| if takes_roots { squared.sqrt() } else { squared };
    let (Searcher { sites, .. }, mut seekers) = first_search(points, Cost::Squared, screening)?;
    let threads = parallel::threads_for(seekers.len() * 50 * sites.columns());
    parallel::for_each(threads, seekers.chunks_mut(64), |seekers| {
        for Seeker { cluster, list: List { candidates, radius }, .. } in seekers {
            for candidate in candidates {
                candidate.cost = cost_of(sites.squared_distance(*cluster, candidate.node));
                candidate.is_exact = true;
            }
            *radius = cost_of(*radius);
        }
    });
    let lists = seekers.into_iter().map(|seeker| (seeker.cluster, seeker.list)).collect();
    Ok((lists, Distinct { columns: sites.columns(), cells: sites.into_rows(), sizes }))
}

fn first_search<'a>(
    Distinct { cells, columns, sizes }: Distinct,
    cost: Cost,
    Screening { screen, list_length, pace }: Screening<'a>,
) -> Result<(Searcher<'a>, Vec<Seeker>), Error> {
    let searcher = Searcher::new(Sites::of_sizes(cells, columns, &sizes, cost), screen)?;
    let mut seekers: Vec<Seeker> = (0..sizes.len() as u32).map(Seeker::new).collect();
    searcher.search(&mut seekers, list_length, pace)?;
    Ok((searcher, seekers))
}
