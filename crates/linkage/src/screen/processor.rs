use std::ops::Range;

use cladix_core::{Meter, Progress, parallel};

use super::code::Coding;
use super::panels::{Panels, WIDTH};
use super::tile::{BLOCK, Sweep};
use super::{Batch, Bounded, Detail, Screen, Shortlist, Sites};
use crate::lowest::{Board, Key, Lowest};
use crate::{Error, NONE};

/// The panels are packed afresh when one place in so many is empty.
const EMPTY_ONE_IN: usize = 16;
/// The panels of a block of clusters.
const BLOCK_PANELS: usize = BLOCK / WIDTH;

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
        self.places = vec![NONE; sites.count()];
        self.panels = Panels::default();
        self.adopt(Panels::new(sites, &live, Coding::new(sites, &live, detail)), live.len());
        Ok(())
    }

    fn update(&mut self, sites: &Sites, changed: &[u32]) -> Result<(), Error> {
        let (moved, gone): (Vec<u32>, Vec<u32>) =
            changed.iter().partition(|&&cluster| sites.is_live(cluster));
        let fresh = Panels::new(sites, &moved, self.panels.coding);
        for (fresh_place, &cluster) in moved.iter().enumerate() {
            self.panels.copy(self.places[cluster as usize] as usize, &fresh, fresh_place);
        }
        for &cluster in &gone {
            self.panels.remove(self.places[cluster as usize] as usize);
            self.places[cluster as usize] = NONE;
        }
        self.empty_places += gone.len();
        if self.empty_places * EMPTY_ONE_IN > self.used_places {
            let kept: Vec<u32> = self.live_places(0..self.places.len() as u32).collect();
            self.adopt(self.panels.select(&kept), kept.len());
        }
        Ok(())
    }

    fn search(&self, batch: &Batch, progress: &dyn Progress) -> Result<Vec<Shortlist>, Error> {
        let coding = self.panels.coding;
        let wish = |&limit: &f64| Lowest::new(batch.keep, coding.encode_limit(limit));
        let blocks = batch.limits.chunks(BLOCK).map(|limits| limits.iter().map(wish).collect());
        let search = Search {
            processor: self,
            batch,
            places: batch.queries.iter().map(|&query| self.places[query as usize]).collect(),
            board: Board::new(blocks),
        };
        let among_targets = batch.queries.iter().all(|query| batch.targets.contains(query));
        if batch.queries.len() > 2 * BLOCK && among_targets {
            search.both_ways(progress)?;
        } else {
            search.one_way(progress)?;
        }
        let threads = parallel::threads_for(2000 * batch.queries.len());
        Ok(search.board.finish(threads, |at, lowest| shortlist(batch.queries[at], lowest, coding)))
    }
}

impl Processor {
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

struct Search<'a> {
    processor: &'a Processor,
    batch: &'a Batch<'a>,
    /// Where each query is in the processor's panels.
    places: Vec<u32>,
    board: Board<u64>,
}

impl Search<'_> {
    /// Each block of queries goes over the targets, in parts if there are few blocks.
    fn one_way(&self, progress: &dyn Progress) -> Result<(), Error> {
        let targets = &self.processor.panels;
        let wanted = &self.batch.targets;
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
            sweep.over(targets, part(task % parts)..part(task % parts + 1), &[]);
            self.board.put_back(block, sweep.found);
            Ok::<(), Error>(meter.advance(1)?)
        })
    }

    /// With the queries packed first, each block of them goes over itself and what follows. It posts
    /// the bounds that later queries want, and so they need not look back.
    fn both_ways(&self, progress: &dyn Progress) -> Result<(), Error> {
        let others = self.processor.live_places(self.batch.targets.clone());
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
            for later in block + 1..blocks {
                let mut limits = [f32::NEG_INFINITY; BLOCK];
                self.board.read_limits(later, &mut limits);
                sweep.over(targets, start_of(later)..start_of(later + 1), &limits);
                self.board.post(later, sweep.posts.drain(..));
            }
            sweep.over(targets, start_of(blocks)..end, &[]);
            self.board.put_back(block, sweep.found);
            Ok(meter.advance(end - start_of(block))?)
        })
    }

    fn start(&self, block: usize) -> Sweep {
        let places = &self.places[block * BLOCK..self.places.len().min((block + 1) * BLOCK)];
        let Batch { cost, targets, .. } = self.batch;
        Sweep::new(&self.processor.panels, places, self.board.take(block), *cost, targets.clone())
    }

    fn threads(&self, target_panels: usize) -> usize {
        let cycles_per_panel = 4 * (self.processor.panels.coding.words + 10);
        // Fetching the targets costs as much as a few more queries.
        parallel::threads_for((self.places.len() + 3) * target_panels * cycles_per_panel)
    }
}

fn shortlist(query: u32, lowest: Lowest<u64>, coding: Coding) -> Shortlist {
    let bounded =
        |key: &u64| Bounded { target: key.tie() ^ query, bound: coding.decode(key.cost()) };
    let mut nearest: Vec<Bounded> = lowest.keys.iter().map(bounded).collect();
    nearest.sort_unstable_by_key(|found| found.target);
    Shortlist { nearest, radius: coding.decode(lowest.limit.cost()) }
}
