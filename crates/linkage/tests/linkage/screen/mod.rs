//! The processor as a screen.

mod laws;
mod spread;

use cladix_linkage::screen::{Detail, Processor};
use cladix_testkit::at_each_level;
use laws::Subject;

fn on_processor(law: impl FnOnce(&mut Subject)) {
    law(&mut Subject {
        screen: &mut Processor::default(),
        details: &[Detail::Coarse, Detail::Fine],
    });
}

#[test]
fn a_bound_never_exceeds_the_exact_cost() {
    on_processor(|screen| screen.a_bound_never_exceeds_the_exact_cost(80));
}

#[test]
fn lists_from_two_ranges_join_to_that_of_both() {
    on_processor(|screen| screen.lists_from_two_ranges_join_to_that_of_both(80));
}

#[test]
fn bounds_hold_on_hard_shapes_and_where_the_sums_are_greatest() {
    for columns in [1, 5, 128, 130, 4096] {
        on_processor(|screen| screen.bounds_hold_on_hard_shapes(columns));
        at_each_level(|| {
            on_processor(|screen| screen.bounds_hold_where_the_sums_are_greatest(columns))
        });
    }
}

#[test]
fn bounds_are_tight_at_every_vector_level() {
    at_each_level(|| on_processor(|screen| screen.bounds_are_tight()));
}

#[test]
fn a_list_does_not_depend_on_the_other_queries_or_on_threads() {
    on_processor(|screen| screen.a_list_does_not_depend_on_the_other_queries_or_on_threads());
}

#[test]
fn bounds_hold_as_clusters_merge_and_a_looser_screen_gives_the_same_tree() {
    on_processor(|screen| {
        screen.bounds_hold_as_clusters_merge_and_a_looser_screen_gives_the_same_tree()
    });
}
