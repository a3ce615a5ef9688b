//! Each point's several nearest, from a screen. The same lists then start the spanning tree.

use cladix_core::{Pace, Progress, parallel};

use super::search::{Searcher, Seeker};
use super::{list_length, spanning};
use crate::Error;
use crate::density::{LONGEST_KEPT, Near, Neighbourhoods, write_nearest};
use crate::distinct::Distinct;
use crate::merging::Log;
use crate::screen::{Cost, Screen, Sites};

/// Lists that a thread takes at a time.
const TASK: usize = 128;

/// Points in a screen.
pub struct Screened<'a> {
    searcher: Searcher<'a>,
    /// What is known of each point so far.
    points: Vec<Seeker>,
}

impl<'a> Screened<'a> {
    pub fn new(
        Distinct { cells, columns, sizes }: Distinct,
        screen: &'a mut dyn Screen,
    ) -> Result<Self, Error> {
        let sites = Sites::of_sizes(cells, columns, &sizes, Cost::OtherGroup);
        let points = (0..sizes.len() as u32).map(Seeker::new).collect();
        Ok(Self { searcher: Searcher::new(sites, screen)?, points })
    }
}

impl Neighbourhoods for Screened<'_> {
    fn count(&self) -> usize {
        self.points.len()
    }

    fn nearest(
        &mut self,
        points: &[u32],
        rank: usize,
        progress: &dyn Progress,
    ) -> Result<Vec<Near>, Error> {
        // Loose bounds let others into a list. With this room, few lists of sentences fall short.
        let keep = 2 * rank + 14;
        let mut seekers: Vec<Seeker> =
            points.iter().map(|&point| Seeker { rank, ..Seeker::new(point) }).collect();
        let pace = Pace::new(progress);
        pace.begin(0.9);
        self.searcher.search(&mut seekers, keep, &pace)?;
        pace.begin(0.0);
        let unsatisfied = seekers.iter_mut().filter(|seeker| !seeker.is_satisfied()).collect();
        self.searcher.exhaust(unsatisfied, keep, &pace)?;
        let mut nearest = vec![Near::default(); points.len() * rank];
        let tasks = seekers.chunks_mut(TASK).zip(nearest.chunks_mut(TASK * rank));
        parallel::for_each(
            parallel::threads_for(50 * keep * points.len()),
            tasks,
            |(seekers, out)| {
                for (seeker, out) in seekers.iter_mut().zip(out.chunks_mut(rank)) {
                    write_nearest(&seeker.list, out);
                    seeker.list.shorten(LONGEST_KEPT, seeker.cluster);
                }
            },
        );
        for Seeker { cluster, list, .. } in seekers {
            self.points[cluster as usize].list = list;
        }
        Ok(nearest)
    }

    fn span(mut self: Box<Self>, floors: &[f64], log: &mut Log) -> Result<(), Error> {
        self.searcher.sites.set_floors(floors);
        for point in &mut self.points {
            point.raise(&self.searcher.sites);
        }
        let list_length = list_length(floors.len(), Cost::OtherGroup);
        spanning::link(self.searcher, self.points, list_length, log)
    }
}
