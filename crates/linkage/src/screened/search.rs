//! Turns a screen's bounds into lists that show the nearest cluster.
//!
//! Bounds are loose by a share of the centres' distance from the middle of the data. Where that hides
//! which of many close neighbours is the nearest, as among near-duplicates, those neighbours are
//! screened again from a point in their midst. What is left are ties and near-ties, which only
//! exact costs can tell apart.

use std::collections::BinaryHeap;

use cladix_core::{Progress, Silent, parallel};

use crate::Error;
use crate::lists::{Candidate, List};
use crate::screen::{Batch, Bounded, Cost, Detail, Processor, Screen, Shortlist, Sites};

/// Queries, and the length of their lists, that show which detail the data needs.
const TRIAL: (usize, usize) = (15, 32);
/// Coarse bounds serve if this share of a list lies within its radius. On sentence embeddings over
/// half does, and on separate blobs none.
const USEFUL_SHARE: f64 = 0.15;
/// A closer look takes in what is within this many times the distance of a query's candidates.
const REACH: f64 = 4.0;
/// A list that falls short of several nearest is made this many times as long.
const LENGTHENING: usize = 4;
/// Queries for which every hopeful target is measured at a time. Each may have them all.
const EXHAUSTIVE_BATCH: usize = 160;
/// The most new lists that a thread takes at a time.
const LONGEST_TASK: usize = 128;

/// A cluster that wants its nearest.
#[derive(Clone, Debug)]
pub struct Seeker {
    pub cluster: u32,
    /// Its candidates go by cluster.
    pub list: List,
    /// A nearest that costs more is of no interest.
    pub limit: f64,
    /// It also wants all whose cost has a root within this much of the nearest's.
    pub slack: f64,
    /// How many of its nearest it wants. A list must have room for them.
    pub rank: usize,
}

impl Seeker {
    pub fn new(cluster: u32) -> Self {
        Self { cluster, list: List::default(), limit: f64::INFINITY, slack: 0.0, rank: 1 }
    }

    /// The lowest exact cost in the list.
    pub fn best_cost(&self) -> f64 {
        self.list.best(self.cluster).map_or(f64::INFINITY, |best| best.cost)
    }

    /// The highest exact cost among as many of the list's lowest as are wanted.
    fn last_cost(&self) -> f64 {
        if self.rank == 1 {
            return self.best_cost();
        }
        let exact = self.list.candidates.iter().filter(|candidate| candidate.is_exact);
        let mut costs: Vec<f64> = exact.map(|candidate| candidate.cost).collect();
        costs.resize(costs.len().max(self.rank), f64::INFINITY);
        *costs.select_nth_unstable_by(self.rank - 1, f64::total_cmp).1
    }

    /// The radius that the list needs.
    fn needed(&self) -> f64 {
        let to_beat = self.last_cost().min(self.limit);
        if self.slack == 0.0 {
            to_beat
        } else {
            (to_beat.sqrt() + self.slack).powi(2) * (1.0 + 1e-12)
        }
    }

    pub fn is_satisfied(&self) -> bool {
        self.needed() <= self.list.radius
    }

    /// Takes the exact cost of each candidate that may be the nearest.
    pub fn measure(&mut self, cost_of: impl Fn(u32, u32) -> f64) {
        let cluster = self.cluster;
        let measure = &mut |candidates: &mut [Candidate]| {
            for candidate in candidates {
                candidate.cost = cost_of(cluster, candidate.node);
            }
            Ok(())
        };
        self.list.nearest(cluster, 1, measure).expect("these costs are always there");
    }

    /// [`Seeker::measure`] for several nearest, in a new list.
    fn measure_several(&mut self, sites: &Sites) {
        let mut open: Vec<&mut Candidate> = self.list.candidates.iter_mut().collect();
        open.sort_unstable_by_key(|candidate| candidate.cost.to_bits());
        let mut lowest = BinaryHeap::from(vec![f64::INFINITY.to_bits(); self.rank]);
        for candidate in open {
            let mut last = lowest.peek_mut().expect("some are wanted");
            if candidate.cost.to_bits() >= *last {
                break;
            }
            candidate.cost = sites.cost_of(self.cluster, candidate.node);
            candidate.is_exact = true;
            *last = candidate.cost.to_bits().min(*last);
        }
    }

    /// Raises the list to the floors of the `sites`.
    pub fn raise(&mut self, sites: &Sites) {
        for candidate in &mut self.list.candidates {
            candidate.cost = sites.raised(candidate.cost, self.cluster, candidate.node);
        }
        self.list.radius = sites.raised(self.list.radius, self.cluster, self.cluster);
    }

    /// Shortens a list whose hopeful candidates have all been measured, and stays satisfied.
    fn shorten(&mut self, keep: usize) {
        if self.slack == 0.0 {
            let bounds = self.list.candidates.extract_if(.., |candidate| !candidate.is_exact);
            let lowest_bound = bounds.fold(f64::INFINITY, |lowest, bound| bound.cost.min(lowest));
            self.list.radius = self.list.radius.min(lowest_bound);
            self.list.shorten(keep, self.cluster);
        }
    }

    fn adopt(&mut self, Shortlist { nearest, radius }: Shortlist, sites: &Sites) {
        let candidate =
            |Bounded { target, bound }| Candidate { node: target, is_exact: false, cost: bound };
        self.list = List { candidates: nearest.into_iter().map(candidate).collect(), radius };
        if sites.cost() == Cost::OtherGroup {
            self.raise(sites);
        }
        match self.rank {
            1 => self.measure(|a, b| sites.cost_of(a, b)),
            _ => self.measure_several(sites),
        }
    }
}

/// Sites, and a screen that has them.
pub struct Searcher<'a> {
    pub sites: Sites,
    screen: &'a mut dyn Screen,
}

impl<'a> Searcher<'a> {
    /// Loads the screen with the least detail that serves.
    pub fn new(sites: Sites, screen: &'a mut dyn Screen) -> Result<Self, Error> {
        let mut searcher = Self { sites, screen };
        let coarse = searcher.try_detail(Detail::Coarse)?;
        // Where neither serves, the closer looks will do the work.
        if coarse < USEFUL_SHARE && searcher.try_detail(Detail::Fine)? < USEFUL_SHARE {
            searcher.screen.load(&searcher.sites, Detail::Coarse)?;
        }
        Ok(searcher)
    }

    /// The share of some lists that lies within their radii.
    fn try_detail(&mut self, detail: Detail) -> Result<f64, Error> {
        self.screen.load(&self.sites, detail)?;
        let count = self.sites.count();
        let (queries, keep) = TRIAL;
        let queries: Vec<u32> = (0..count as u32).step_by(count.div_ceil(queries)).collect();
        let limits = vec![f64::INFINITY; queries.len()];
        let shortlists = self.screen.search(&self.batch(&queries, &limits, keep), &Silent)?;
        let mut useful = 1;
        let mut listed = 1;
        for (&query, Shortlist { nearest, radius }) in queries.iter().zip(shortlists) {
            let costs = nearest.iter().map(|found| self.sites.cost_of(query, found.target));
            useful += costs.filter(|&cost| cost <= radius).count();
            listed += nearest.len();
        }
        Ok(useful as f64 / listed as f64)
    }

    /// Tells the screen of the clusters that have `changed`, and empties that list.
    pub fn update(&mut self, changed: &mut Vec<u32>) -> Result<(), Error> {
        changed.sort_unstable();
        changed.dedup();
        self.screen.update(&self.sites, changed)?;
        changed.clear();
        Ok(())
    }

    /// Gives each of the `seekers`, which ascend, a new list. It satisfies all but a few.
    pub fn search(
        &self,
        seekers: &mut [Seeker],
        keep: usize,
        progress: &dyn Progress,
    ) -> Result<(), Error> {
        let mut all: Vec<&mut Seeker> = seekers.iter_mut().collect();
        self.screen_for(&mut all, keep, progress, |_| f64::INFINITY)?;
        all.retain(|seeker| !seeker.is_satisfied());
        // Several nearest mostly end among ties, which a longer list takes in and no closer look can part.
        let wants_several = all.first().is_some_and(|seeker| seeker.rank > 1);
        if wants_several {
            self.screen_for(&mut all, LENGTHENING * keep, progress, Seeker::needed)?;
            all.retain(|seeker| !seeker.is_satisfied());
        }
        let mut is_given_up = vec![false; all.len()];
        for at in 0..all.len() {
            if !is_given_up[at] && !all[at].is_satisfied() {
                for served in self.look_closer(all[at].clone(), &mut all, keep)? {
                    is_given_up[served] = wants_several;
                }
                progress.check(cladix_core::Stage::Linkage, 1.0)?;
            }
        }
        Ok(())
    }

    /// Satisfies `seekers`, by measuring every target that may beat what they have.
    pub fn exhaust(
        &self,
        mut seekers: Vec<&mut Seeker>,
        keep: usize,
        progress: &dyn Progress,
    ) -> Result<(), Error> {
        for seekers in seekers.chunks_mut(EXHAUSTIVE_BATCH) {
            self.screen_for(seekers, usize::MAX, progress, Seeker::needed)?;
            for seeker in seekers {
                seeker.shorten(keep);
            }
        }
        Ok(())
    }

    fn screen_for(
        &self,
        seekers: &mut [&mut Seeker],
        keep: usize,
        progress: &dyn Progress,
        limit_of: impl Fn(&Seeker) -> f64,
    ) -> Result<(), Error> {
        let queries: Vec<u32> = seekers.iter().map(|seeker| seeker.cluster).collect();
        let limits: Vec<f64> = seekers.iter().map(|seeker| limit_of(seeker)).collect();
        let mut shortlists = self.screen.search(&self.batch(&queries, &limits, keep), progress)?;
        let listed: usize = shortlists.iter().map(|shortlist| shortlist.nearest.len()).sum();
        let threads = parallel::threads_for(listed * (50 + self.sites.columns() / 4));
        let task = seekers.len().div_ceil(8 * threads).clamp(1, LONGEST_TASK);
        let tasks = seekers.chunks_mut(task).zip(shortlists.chunks_mut(task));
        parallel::for_each(threads, tasks, |(seekers, shortlists)| {
            for (seeker, shortlist) in seekers.iter_mut().zip(shortlists) {
                seeker.adopt(std::mem::take(shortlist), &self.sites);
            }
        });
        Ok(())
    }

    /// Screens the surroundings of `viewpoint` again from there, for those of the `seekers` that
    /// are well inside, unless they are so wide that it would gain little. Returns their places.
    fn look_closer(
        &self,
        viewpoint: Seeker,
        seekers: &mut [&mut Seeker],
        keep: usize,
    ) -> Result<Vec<usize>, Error> {
        let sites = &self.sites;
        let distance = |cluster: u32| sites.squared_distance(viewpoint.cluster, cluster).sqrt();
        // The surroundings must hold as many as are wanted.
        let candidates = viewpoint.list.candidates.iter().take(3 + viewpoint.rank);
        let reach = REACH * candidates.fold(0.0, |far, found| distance(found.node).max(far));
        let from_origin = sites.squared_distance_from_origin(viewpoint.cluster).sqrt();
        if reach == 0.0 || 2.0 * reach > from_origin {
            return Ok(Vec::new());
        }
        let near = self.within(viewpoint.cluster, reach)?;
        let mut places = Vec::new();
        let mut inner = Vec::new();
        for (number, &cluster) in (0..).zip(&near) {
            if let Ok(at) = seekers.binary_search_by_key(&cluster, |seeker| seeker.cluster)
                && !seekers[at].is_satisfied()
                && 2.0 * distance(cluster) <= reach
            {
                places.push(at);
                let Seeker { slack, rank, .. } = *seekers[at];
                inner.push(Seeker { slack, rank, ..Seeker::new(number) });
            }
        }
        let mut screen = Processor::default();
        let closer = Searcher::new(sites.around(viewpoint.cluster, reach, &near), &mut screen)?;
        closer.search(&mut inner, keep, &Silent)?;
        for (&at, Seeker { mut list, .. }) in places.iter().zip(inner) {
            let cluster = seekers[at].cluster;
            let clearance = reach - distance(cluster);
            let cheapest = sites.cost().cheapest_of_all();
            let outside = sites.cost().of(clearance * clearance, sites.mark(cluster), cheapest);
            list.radius = list.radius.min(outside);
            for candidate in &mut list.candidates {
                candidate.node = near[candidate.node as usize];
            }
            if list.radius > seekers[at].list.radius {
                seekers[at].list = list;
            }
        }
        Ok(places)
    }

    /// The clusters whose centres are within `reach` of that of `cluster`, ascending.
    fn within(&self, cluster: u32, reach: f64) -> Result<Vec<u32>, Error> {
        let queries = [cluster];
        let limits = [reach * reach];
        let batch = Batch { cost: Cost::Squared, ..self.batch(&queries, &limits, usize::MAX) };
        let found = self.screen.search(&batch, &Silent)?.remove(0).nearest;
        let mut near: Vec<u32> = found.iter().map(|found| found.target).collect();
        near.retain(|&other| self.sites.squared_distance(cluster, other) <= reach * reach);
        near.insert(near.partition_point(|&other| other < cluster), cluster);
        Ok(near)
    }

    fn batch<'b>(&self, queries: &'b [u32], limits: &'b [f64], keep: usize) -> Batch<'b> {
        let targets = 0..self.sites.count() as u32;
        Batch { queries, limits, targets, keep, cost: self.sites.cost() }
    }
}
