//! The laws of a screen. The tests of `cladix-gpu` read this file too.

use std::ops::Range;

use cladix_linkage::ndarray::Array2;
use cladix_linkage::screen::{Batch, Bounded, Cost, Detail, Screen, Shortlist, Sites};
use cladix_linkage::{Error, Measure, Method, Points, Progress, Silent, linkage};
use cladix_testkit::*;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

/// A screen, and the details that make a difference to it.
pub struct Subject<'a> {
    pub screen: &'a mut dyn Screen,
    pub details: &'a [Detail],
}

fn search(
    screen: &dyn Screen,
    cost: Cost,
    queries: &[u32],
    targets: Range<u32>,
    keep: usize,
) -> Vec<Shortlist> {
    let limits = vec![f64::INFINITY; queries.len()];
    screen.search(&Batch { queries, limits: &limits, targets, keep, cost }, &Silent).unwrap()
}

/// Checks that no bound or radius is above the exact cost of what it stands for.
fn check_bounds(sites: &Sites, batch: &Batch, shortlists: &[Shortlist]) {
    assert_eq!(shortlists.len(), batch.queries.len());
    for ((&query, &limit), list) in batch.queries.iter().zip(batch.limits).zip(shortlists) {
        assert!(list.nearest.len() == batch.keep || list.radius >= limit);
        assert!(list.nearest.is_sorted_by(|a, b| a.target < b.target));
        assert!(
            list.nearest.iter().all(|found| found.target != query && sites.is_live(found.target))
        );
        for target in sites.live().into_iter().filter(|&target| target != query) {
            let listed = list.nearest.iter().find(|found| found.target == target);
            let bound = listed.map_or(list.radius, |found| found.bound);
            let cost = sites.cost_of(query, target);
            assert!(
                bound <= cost || cost.is_infinite(),
                "{bound} bounds {cost} from {query} to {target}"
            );
        }
    }
}

/// Cells of either sign and any magnitude, or from a few values.
fn cell() -> impl Strategy<Value = f64> {
    let any_magnitude =
        (-1.0..1.0, -40..40).prop_map(|(cell, power): (f64, _)| cell * 10f64.powi(power));
    prop_oneof![8 => -1.0..1.0, 2 => prop::sample::select(vec![0.0, 1.0, -1.0]), 1 => any_magnitude]
}

/// Tries `law` on so many `cases` from `inputs`.
fn for_all<S: Strategy>(cases: u32, inputs: S, law: impl FnMut(S::Value)) {
    let law = std::cell::RefCell::new(law);
    let checked = TestRunner::new(seeded(cases)).run(&inputs, |input| {
        law.borrow_mut()(input);
        Ok(())
    });
    checked.unwrap();
}

impl Subject<'_> {
    pub fn check_all_bounds(&mut self, points: &Array2<f64>, keep: usize, limit: f64) {
        for cost in [Cost::Squared, Cost::Ward, Cost::MeanSquare, Cost::OtherGroup] {
            let sites = Sites::new(points.clone(), cost);
            let queries = sites.live();
            let limits = vec![limit; queries.len()];
            let targets = 0..queries.len() as u32;
            let batch = Batch { queries: &queries, limits: &limits, targets, keep, cost };
            for &detail in self.details {
                self.screen.load(&sites, detail).unwrap();
                check_bounds(&sites, &batch, &self.screen.search(&batch, &Silent).unwrap());
            }
        }
    }

    pub fn a_bound_never_exceeds_the_exact_cost(&mut self, cases: u32) {
        let points = prop_oneof![
            strategy::tables(1..50, 1..6, cell()),
            strategy::tables(1..40, 1..300, -1.0..1.0)
        ];
        let limit = prop_oneof![Just(f64::INFINITY), 0.0..100.0];
        for_all(cases, (points, 1..50usize, limit), |(points, keep, limit)| {
            self.check_all_bounds(&points, keep, limit);
        });
    }

    pub fn lists_from_two_ranges_join_to_that_of_both(&mut self, cases: u32) {
        let inputs = (strategy::points(2..90, 3..20), any::<prop::sample::Index>(), 1..12usize);
        for_all(cases, inputs, |(points, middle, keep)| {
            let sites = Sites::new(points, Cost::Ward);
            self.screen.load(&sites, Detail::Fine).unwrap();
            let queries = sites.live();
            let end = queries.len() as u32;
            let middle = middle.index(queries.len()) as u32;
            let [first, second, both] = [0..middle, middle..end, 0..end]
                .map(|targets| search(self.screen, Cost::Ward, &queries, targets, keep));
            for (((first, second), both), query) in first.into_iter().zip(second).zip(both).zip(0..)
            {
                assert_eq!(first.join(second, query, keep), both);
            }
        });
    }

    pub fn bounds_hold_on_hard_shapes(&mut self, columns: usize) {
        for (_, points) in hard_shapes(&decaying(24, columns, 1)) {
            self.check_all_bounds(&points, 24, f64::INFINITY);
        }
    }

    pub fn bounds_hold_where_the_sums_are_greatest(&mut self, columns: usize) {
        // Rows that are all one sign, in every column or in the first few.
        let widths = [1, 2, 4, 8, 64, columns];
        let sign = |row: usize| [1.0, -1.0, 0.0, 1.01][row % 4];
        let extreme = |(row, column)| if column < widths[row / 4] { sign(row) } else { 0.0 };
        let points = Array2::from_shape_fn((4 * widths.len(), columns), extreme);
        self.check_all_bounds(&points, 24, f64::INFINITY);
    }

    pub fn bounds_are_tight(&mut self) {
        let sites = Sites::new(embeddings(100, 384, 2), Cost::Squared);
        for &detail in self.details {
            let slack = if detail == Detail::Coarse { 0.08 } else { 0.001 };
            self.screen.load(&sites, detail).unwrap();
            for (list, query) in
                search(self.screen, Cost::Squared, &[0, 1, 2], 0..100, 99).iter().zip(0..)
            {
                assert_eq!(list.nearest.len(), 99);
                for &Bounded { target, bound } in &list.nearest {
                    assert!((0.0..slack).contains(&(sites.cost_of(query, target) - bound)));
                }
            }
        }
    }

    pub fn a_list_does_not_depend_on_the_other_queries_or_on_threads(&mut self) {
        let sites = Sites::new(cells(1000, 30, 3, 3), Cost::Ward);
        let queries = sites.live();
        for &detail in self.details {
            self.screen.load(&sites, detail).unwrap();
            let screen = &*self.screen;
            let all = on_threads(1, || search(screen, Cost::Ward, &queries, 0..1000, 7));
            for step in [1, 2, 9, 1000] {
                let some: Vec<u32> = queries.iter().copied().step_by(step).collect();
                let found = on_threads(3, || search(screen, Cost::Ward, &some, 0..1000, 7));
                assert!(found.iter().eq(all.iter().step_by(step)), "every {step}");
            }
        }
    }

    pub fn bounds_hold_as_clusters_merge_and_a_looser_screen_gives_the_same_tree(&mut self) {
        let rows = embeddings(260, 40, 4);
        let euclidean = [Method::Single, Method::Ward, Method::Centroid, Method::Median];
        let jobs = euclidean.map(|method| (Measure::Euclidean, method));
        for (measure, method) in jobs.into_iter().chain([(Measure::Cosine, Method::Average)]) {
            let expected = linkage(&measure.over(rows.view()).unwrap(), method).unwrap();
            for factor in [1.0, 0.5] {
                let mut screen = Checked { inner: self.screen, sites: None, factor };
                let points = Points::new(rows.view(), measure).unwrap().with_list_length(4);
                let merges = points.link_screened(method, &mut screen, &Silent).unwrap();
                assert_same_tree(&merges, &expected, 1e-9);
            }
        }
    }
}

/// A screen that checks another's answers, and loosens them by a factor.
struct Checked<'a> {
    inner: &'a mut dyn Screen,
    sites: Option<Sites>,
    factor: f64,
}

impl Screen for Checked<'_> {
    fn load(&mut self, sites: &Sites, detail: Detail) -> Result<(), Error> {
        self.sites = Some(sites.clone());
        self.inner.load(sites, detail)
    }

    fn update(&mut self, sites: &Sites, changed: &[u32]) -> Result<(), Error> {
        self.sites = Some(sites.clone());
        self.inner.update(sites, changed)
    }

    fn search(&self, batch: &Batch, progress: &dyn Progress) -> Result<Vec<Shortlist>, Error> {
        let limits: Vec<f64> =
            batch.limits.iter().map(|limit| limit / self.factor * 1.001).collect();
        let mut lists = self.inner.search(&Batch { limits: &limits, ..batch.clone() }, progress)?;
        let sites = self.sites.as_ref().unwrap();
        if batch.cost == sites.cost() {
            check_bounds(sites, batch, &lists);
        }
        for list in &mut lists {
            list.radius *= self.factor;
            for found in &mut list.nearest {
                found.bound *= self.factor;
            }
        }
        Ok(lists)
    }
}
