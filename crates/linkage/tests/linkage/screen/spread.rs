//! A screen that is spread over workers.

use cladix_linkage::screen::spread::{Replica, Spread, Workers};
use cladix_linkage::screen::{Batch, Cost, Detail, Processor, Screen, Sites};
use cladix_linkage::{Error, Measure, Method, Points, Silent};
use cladix_testkit::*;

use super::laws::Subject;

/// Three workers that answer in any order, and now and then lose all that they hold.
struct Unreliable {
    random: Random,
    start: Vec<u32>,
    changes: Vec<Vec<u32>>,
    replicas: [Option<Replica>; 3],
    waiting: Vec<(usize, Vec<u32>)>,
    answered: usize,
}

fn spread() -> Spread<Unreliable> {
    let workers = Unreliable {
        random: Random::new(1),
        start: Vec::new(),
        changes: Vec::new(),
        replicas: Default::default(),
        waiting: Vec::new(),
        answered: 0,
    };
    Spread::new(workers).with_fewest_products(0)
}

impl Workers for Unreliable {
    fn threads(&mut self) -> Result<usize, Error> {
        Ok(self.replicas.len())
    }

    fn restart(&mut self, start: Vec<u32>) -> Result<(), Error> {
        self.start = start;
        self.changes.clear();
        self.replicas = Default::default();
        Ok(())
    }

    fn publish(&mut self, change: Vec<u32>) -> Result<(), Error> {
        self.changes.push(change);
        Ok(())
    }

    fn submit(&mut self, number: usize, task: Vec<u32>) -> Result<(), Error> {
        self.waiting.push((number, task));
        Ok(())
    }

    fn receive(&mut self) -> Result<Option<(usize, Vec<u32>)>, Error> {
        let replica = &mut self.replicas[self.random.below(3)];
        if self.random.below(20) == 0 {
            *replica = None;
            return Ok(None);
        }
        let (number, task) = self.waiting.swap_remove(self.random.below(self.waiting.len()));
        let changes: Vec<&[u32]> = self.changes.iter().map(Vec::as_slice).collect();
        let answer =
            replica.get_or_insert_with(|| Replica::new(&self.start)).answer(&changes, &task)?;
        self.answered += 1;
        Ok(Some((number, answer)))
    }
}

#[test]
fn it_keeps_the_laws() {
    let mut subject = Subject { screen: &mut spread(), details: &[Detail::Coarse, Detail::Fine] };
    subject.a_bound_never_exceeds_the_exact_cost(20);
    subject.lists_from_two_ranges_join_to_that_of_both(20);
    subject.a_list_does_not_depend_on_the_other_queries_or_on_threads();
    subject.bounds_hold_as_clusters_merge_and_a_looser_screen_gives_the_same_tree();
}

#[test]
fn its_lists_are_the_processors_even_where_bounds_tie() {
    let near_duplicates = hard_shapes(&decaying(1500, 20, 2)).swap_remove(1).1;
    let sites = Sites::new(near_duplicates, Cost::Ward);
    let queries = sites.live();
    let batch = Batch {
        queries: &queries,
        limits: &[f64::INFINITY; 1500],
        targets: 0..1500,
        keep: 9,
        cost: Cost::Ward,
    };
    let [expected, found] =
        [&mut Processor::default() as &mut dyn Screen, &mut spread()].map(|screen| {
            screen.load(&sites, Detail::Coarse).unwrap();
            screen.search(&batch, &Silent).unwrap()
        });
    assert_eq!(found, expected);
}

#[test]
fn trees_have_the_bits_of_a_local_run_and_each_centre_is_sent_once() {
    let rows = embeddings(1200, 40, 3);
    let jobs = [
        (Measure::Euclidean, Method::Ward),
        (Measure::Euclidean, Method::Single),
        (Measure::Cosine, Method::Average),
    ];
    for (measure, method) in jobs {
        let link = |screen: &mut dyn Screen| {
            Points::new(rows.view(), measure)?.link_screened(method, screen, &Silent)
        };
        let mut spread = spread();
        assert_eq!(link(&mut spread).unwrap(), link(&mut Processor::default()).unwrap());
        let workers = spread.into_workers();
        // The first search alone is four groups, each with itself and the later ones.
        assert!(workers.answered >= 10);
        // A merge changes one centre of 16 words. Single linkage changes marks in each of its rounds.
        let sent: usize = workers.changes.iter().map(Vec::len).sum();
        assert!(method == Method::Single || sent < 2 * 1200 * 17, "{sent}");
    }
}
