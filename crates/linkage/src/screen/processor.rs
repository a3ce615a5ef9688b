use std::ops::Range;

use cladix_core::{Meter, Progress, parallel};

use super::code::{Coding, Terms};
use super::panels::{Panels, WIDTH};
use super::tile::{BLOCK, Sweep};
use super::{Batch, Bounded, Cost, Detail, Screen, Shortlist, Sites};
use crate::lowest::{Board, Key, Lowest};
use crate::{Error, NONE};

/// The panels are packed afresh when one place in so many is empty.
const EMPTY_ONE_IN: usize = 16;
/// The panels of a block of clusters.
const BLOCK_PANELS: usize = BLOCK / WIDTH;
/// The blocks of targets after which a sweep asks whether to stop. All of them may take seconds.
const BLOCKS_BETWEEN_CHECKS: usize = 64;

/// The [`Screen`] that runs on this processor's vectors and threads.
///
/// It rounds the centres to bytes, or for [`Detail::Fine`] to 16 bits, which is all the memory that
/// it takes. A search takes time in proportion to queries × targets × columns, and a pair of
/// queries is computed once for both. The bounds are the same on any number of threads.
#[derive(Clone, Debug, Default)]
pub struct Processor {
    /// The clusters, in ascending order.
    panels: Panels,
    /// The place of each cluster that is live.
    places: Vec<u32>,
    used_places: usize,
    empty_places: usize,
}

impl Screen for Processor {
    fn load(&mut self, sites: &Sites, detail: Detail) -> Result<(), Error> {
        let live = sites.live();
        // The old panels make room for the new.
        *self = Self::default();
        let panels = Panels::new(sites, &live, Coding::new(sites, &live, detail));
        *self = Self::of_panels(panels, live.len(), sites.count());
        Ok(())
    }

    fn update(&mut self, sites: &Sites, changed: &[u32]) -> Result<(), Error> {
        let (moved, gone): (Vec<u32>, Vec<u32>) =
            changed.iter().partition(|&&cluster| sites.is_live(cluster));
        let fresh = Panels::new(sites, &moved, self.coding());
        for (place, &cluster) in moved.iter().enumerate() {
            self.overwrite(cluster, fresh.terms(place), fresh.words(place));
        }
        self.remove(&gone);
        Ok(())
    }

    fn search(&self, batch: &Batch, progress: &dyn Progress) -> Result<Vec<Shortlist>, Error> {
        let search =
            Search::new(self, batch.queries, self.wishes(batch), batch.targets.clone(), batch.cost);
        search.run(progress)?;
        Ok(search.finish(|at, lowest| shortlist(batch.queries[at], lowest, self.coding())))
    }
}

impl Processor {
    /// Holds the `live` clusters of `panels`, of the `count` that there were at first.
    pub(super) fn of_panels(panels: Panels, live: usize, count: usize) -> Self {
        let mut processor = Self { places: vec![NONE; count], ..Self::default() };
        processor.adopt(panels, live);
        processor
    }

    pub(super) fn coding(&self) -> Coding {
        self.panels.coding
    }

    pub(super) fn count(&self) -> usize {
        self.places.len()
    }

    pub(super) fn live_count(&self) -> usize {
        self.used_places - self.empty_places
    }

    pub(super) fn live(&self) -> Vec<u32> {
        (0..self.count() as u32).filter(|&cluster| self.places[cluster as usize] != NONE).collect()
    }

    /// The terms and words of a cluster, unless it is gone.
    pub(super) fn rounded(&self, cluster: u32) -> Option<(Terms, impl Iterator<Item = u32>)> {
        let place = Some(self.places[cluster as usize]).filter(|&place| place != NONE)? as usize;
        Some((self.panels.terms(place), self.panels.words(place)))
    }

    pub(super) fn overwrite(
        &mut self,
        cluster: u32,
        terms: Terms,
        words: impl Iterator<Item = u32>,
    ) {
        self.panels.write(self.places[cluster as usize] as usize, cluster, terms, words);
    }

    pub(super) fn remove(&mut self, gone: &[u32]) {
        for &cluster in gone {
            self.panels.remove(self.places[cluster as usize] as usize);
            self.places[cluster as usize] = NONE;
        }
        self.empty_places += gone.len();
        if self.empty_places * EMPTY_ONE_IN > self.used_places {
            let kept: Vec<u32> = self.live_places(0..self.places.len() as u32).collect();
            self.adopt(self.panels.select(&kept), kept.len());
        }
    }

    /// What each query of `batch` wants, with nothing found yet.
    pub(super) fn wishes(&self, batch: &Batch) -> impl Iterator<Item = Lowest<u64>> {
        batch.limits.iter().map(|&limit| Lowest::new(batch.keep, self.coding().encode_limit(limit)))
    }

    fn adopt(&mut self, panels: Panels, count: usize) {
        for place in 0..count {
            self.places[panels.cluster(place) as usize] = place as u32;
        }
        self.panels = panels;
        self.used_places = count;
        self.empty_places = 0;
    }

    fn live_places(&self, clusters: Range<u32>) -> impl Iterator<Item = u32> {
        let places = &self.places[clusters.start as usize..clusters.end as usize];
        places.iter().copied().filter(|&place| place != NONE)
    }
}

/// Queries on their way over a processor's clusters.
pub(super) struct Search<'a> {
    processor: &'a Processor,
    /// Where each query is in the processor's panels.
    places: Vec<u32>,
    among_targets: bool,
    targets: Range<u32>,
    cost: Cost,
    board: Board<u64>,
}

impl<'a> Search<'a> {
    pub fn new(
        processor: &'a Processor,
        queries: &[u32],
        mut wishes: impl Iterator<Item = Lowest<u64>>,
        targets: Range<u32>,
        cost: Cost,
    ) -> Self {
        Self {
            processor,
            places: queries.iter().map(|&query| processor.places[query as usize]).collect(),
            among_targets: queries.iter().all(|query| targets.contains(query)),
            targets,
            cost,
            board: Board::new(queries.chunks(BLOCK).map(|_| wishes.by_ref().take(BLOCK).collect())),
        }
    }

    /// Takes every query over all the targets.
    pub fn run(&self, progress: &dyn Progress) -> Result<(), Error> {
        if self.places.len() > 2 * BLOCK && self.among_targets {
            self.both_ways(progress)
        } else {
            self.one_way(progress)
        }
    }

    /// Compares the first queries, a whole number of blocks, with the rest, for the lists of both.
    pub fn between_groups(&self, first_group: usize, progress: &dyn Progress) -> Result<(), Error> {
        let targets = self.processor.panels.select(&self.places);
        let blocks = first_group / BLOCK;
        let meter = Meter::new(progress, blocks);
        parallel::try_share(
            &mut vec![(); self.threads(targets.heads.len())],
            0..blocks,
            |(), block| {
                let mut sweep = self.start(block);
                self.over_queries(&mut sweep, &targets, blocks, &meter)?;
                self.board.put_back(block, sweep.found);
                Ok(meter.advance(1)?)
            },
        )
    }

    /// What `finish` makes of each query's position and findings, in order.
    pub fn finish<R: Send>(self, finish: impl Fn(usize, Lowest<u64>) -> R + Sync) -> Vec<R> {
        self.board.finish(parallel::threads_for(2000 * self.places.len()), finish)
    }

    /// Each block of queries goes over the targets, in parts if there are few blocks.
    fn one_way(&self, progress: &dyn Progress) -> Result<(), Error> {
        let targets = &self.processor.panels;
        let wanted = &self.targets;
        let first = targets.heads.partition_point(|head| head.clusters[WIDTH - 1] < wanted.start);
        let end = targets.heads.partition_point(|head| head.clusters[0] < wanted.end).max(first);
        let blocks = self.places.len().div_ceil(BLOCK);
        let threads = self.threads(end - first);
        let parts = if blocks < 4 * threads { threads } else { 1 };
        let part = |number: usize| first + (end - first) * number / parts;
        let meter = Meter::new(progress, blocks * parts);
        parallel::try_share(&mut vec![(); threads], 0..blocks * parts, |(), task| {
            let block = task / parts;
            let mut sweep = self.start(block);
            over_others(&mut sweep, targets, part(task % parts)..part(task % parts + 1), &meter)?;
            self.board.put_back(block, sweep.found);
            Ok::<(), Error>(meter.advance(1)?)
        })
    }

    /// With the queries packed first, each block of them goes over itself and what follows. It posts
    /// the bounds that later queries want, and so they need not look back.
    fn both_ways(&self, progress: &dyn Progress) -> Result<(), Error> {
        let others = self.processor.live_places(self.targets.clone());
        let others = others.filter(|place| self.places.binary_search(place).is_err());
        let order: Vec<u32> = self.places.iter().copied().chain(others).collect();
        let repacked = (!order.iter().copied().eq(0..self.processor.used_places as u32))
            .then(|| self.processor.panels.select(&order));
        let targets = repacked.as_ref().unwrap_or(&self.processor.panels);
        let end = targets.heads.len();
        let blocks = self.places.len().div_ceil(BLOCK);
        let start_of = |block: usize| end.min(block * BLOCK_PANELS);
        let meter = Meter::new(progress, (0..blocks).map(|block| end - start_of(block)).sum());
        parallel::try_share(&mut vec![(); self.threads(end)], 0..blocks, |(), block| {
            let mut sweep = self.start(block);
            sweep.over(targets, start_of(block)..start_of(block + 1), &[]);
            self.over_queries(&mut sweep, targets, block + 1, &meter)?;
            over_others(&mut sweep, targets, start_of(blocks)..end, &meter)?;
            self.board.put_back(block, sweep.found);
            Ok(meter.advance(end - start_of(block))?)
        })
    }

    /// Takes `sweep` over the blocks of queries from the `first` on, with which `targets` begin.
    fn over_queries(
        &self,
        sweep: &mut Sweep,
        targets: &Panels,
        first: usize,
        meter: &Meter,
    ) -> Result<(), Error> {
        let start_of = |block: usize| targets.heads.len().min(block * BLOCK_PANELS);
        for block in first..self.places.len().div_ceil(BLOCK) {
            let mut limits = [f32::NEG_INFINITY; BLOCK];
            self.board.read_limits(block, &mut limits);
            sweep.over(targets, start_of(block)..start_of(block + 1), &limits);
            self.board.post(block, sweep.posts.drain(..));
            if (block + 1).is_multiple_of(BLOCKS_BETWEEN_CHECKS) {
                meter.advance(0)?;
            }
        }
        Ok(())
    }

    fn start(&self, block: usize) -> Sweep {
        let places = &self.places[block * BLOCK..self.places.len().min((block + 1) * BLOCK)];
        Sweep::new(
            &self.processor.panels,
            places,
            self.board.take(block),
            self.cost,
            self.targets.clone(),
        )
    }

    fn threads(&self, target_panels: usize) -> usize {
        let cycles_per_panel = 4 * (self.processor.panels.coding.words + 10);
        // Fetching the targets costs as much as a few more queries.
        parallel::threads_for((self.places.len() + 3) * target_panels * cycles_per_panel)
    }
}

/// Takes `sweep` over `panels` whose clusters want nothing from it.
fn over_others(
    sweep: &mut Sweep,
    targets: &Panels,
    panels: Range<usize>,
    meter: &Meter,
) -> Result<(), Error> {
    let stretch = BLOCKS_BETWEEN_CHECKS * BLOCK_PANELS;
    for first in panels.clone().step_by(stretch) {
        sweep.over(targets, first..panels.end.min(first + stretch), &[]);
        meter.advance(0)?;
    }
    Ok(())
}

pub(super) fn shortlist(query: u32, lowest: Lowest<u64>, coding: Coding) -> Shortlist {
    let bounded =
        |key: &u64| Bounded { target: key.tie() ^ query, bound: coding.decode(key.cost()) };
    let mut nearest: Vec<Bounded> = lowest.keys.iter().map(bounded).collect();
    nearest.sort_unstable_by_key(|found| found.target);
    Shortlist { nearest, radius: coding.decode(lowest.limit.cost()) }
}
