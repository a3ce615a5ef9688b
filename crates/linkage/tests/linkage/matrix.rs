//! What only the engines that store a matrix do.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use cladix_linkage::{
    Items, Kind, Linker, Matrix, Measure, Method, Rule, Silent, Stage, Textbook, Update, Workspace,
    linkage, replay,
};
use cladix_metrics::pdist;
use cladix_testkit::*;

use crate::common::methods;

#[test]
fn complete_linkage_breaks_ties_as_the_textbook_does_in_rounds_too() {
    let distances = euclidean(&cells(1100, 3, 16, 4));
    assert_eq!(linkage(&distances, Method::Complete), Textbook(Method::Complete).link(&distances));
}

#[test]
fn rounds_that_look_past_the_nearest_neighbour_change_no_merge() {
    let distances = pdist(noise(6400, 12, 10).view(), Measure::Euclidean).unwrap();
    for method in [Method::Average, Method::Ward] {
        let merges = on_threads(3, || linkage(&distances, method).unwrap());
        replay(&distances, method, &merges, 1e-9).unwrap();
        assert_eq!(on_threads(1, || linkage(&distances, method).unwrap()), merges);
    }
    // A closure runs one closest pair at a time, and so breaks ties as the textbook does.
    let tied = pdist(cells(6400, 9, 4, 11).view(), Measure::Euclidean).unwrap();
    let farthest = |update: Update<f64>| update.to_a.max(update.to_b);
    assert_eq!(linkage(&tied, Method::Complete), linkage(&tied, farthest));
}

#[test]
fn every_vector_level_gives_a_legal_tree() {
    for items in [30, 150, 1100] {
        let distances = euclidean(&noise(items, 4, 12));
        for method in methods() {
            for merges in at_each_level(|| linkage(&distances, method).unwrap()) {
                replay(&distances, method, &merges, 1e-9).unwrap();
            }
        }
    }
}

#[test]
fn single_precision_gives_legal_trees() {
    for items in [30, 200, 1300] {
        let rows = noise(items, 4, 5).mapv(|cell| cell as f32);
        let distances = pdist(rows.view(), Measure::Euclidean).unwrap();
        for method in methods() {
            replay(&distances, method, &linkage(&distances, method).unwrap(), 1e-4).unwrap();
        }
    }
}

#[test]
fn a_users_rule_runs_in_the_order_of_the_definition() {
    struct Flexible(Kind);
    impl Rule<f64> for Flexible {
        fn update(&self, update: Update<f64>) -> f64 {
            0.625 * (update.to_a + update.to_b) - 0.25 * update.between
        }
        fn kind(&self) -> Kind {
            self.0
        }
    }
    for items in [30, 300] {
        let distances = euclidean(&noise(items, 3, 6));
        assert_same_tree(
            &linkage(&distances, Flexible(Kind::General)).unwrap(),
            &Textbook(Flexible(Kind::General)).link(&distances).unwrap(),
            1e-12,
        );
    }
    // Declared to be what it is not, the rule gives another tree.
    let distances = euclidean(&noise(1100, 3, 6));
    let is_legal = |kind| {
        let merges = linkage(&distances, Flexible(kind)).unwrap();
        replay(&distances, Flexible(Kind::General), &merges, 1e-9).is_ok()
    };
    assert_eq!([is_legal(Kind::General), is_legal(Kind::Reducible)], [true, false]);
}

#[test]
fn a_rule_that_gives_no_distance_is_an_error() {
    struct Broken(f64, Kind);
    impl Rule<f64> for Broken {
        fn update(&self, _: Update<f64>) -> f64 {
            self.0
        }
        fn kind(&self) -> Kind {
            self.1
        }
    }
    for items in [5, 100, 1100] {
        let distances = euclidean(&noise(items, 2, 7));
        for value in [f64::NAN, f64::INFINITY, -1.0] {
            for kind in [Kind::General, Kind::Reducible] {
                assert_fails(
                    linkage(&distances, Broken(value, kind)),
                    &["would merge at a height"],
                );
            }
        }
    }
}

#[test]
fn a_matrix_too_large_is_refused() {
    let rows: Vec<usize> = (0..3_000_000).collect();
    let distances = Items::new(&rows, |_: &usize, _: &usize| 1.0);
    for method in methods() {
        assert_fails(Textbook(method).link(&distances), &["36.0 TB"]);
        assert_fails(Matrix(method).link(&distances), &["36.0 TB"]);
        #[cfg(feature = "kodama")]
        assert_fails(cladix_linkage::Kodama(method).link(&distances), &["36.0 TB"]);
    }
}

#[test]
fn a_workspace_serves_jobs_of_any_size() {
    let mut workspace = Workspace::default();
    for items in [300, 10, 1200, 90] {
        let points = noise(items, 3, 8);
        let lazy = Measure::Euclidean.over(points.view()).unwrap();
        let stored = pdist(points.view(), Measure::Euclidean).unwrap();
        for job in [(&lazy).into(), (&stored).into()] {
            let merges = Matrix(Method::Ward).link_with(job, &mut workspace, &Silent);
            assert_eq!(merges, linkage(&stored, Method::Ward));
        }
    }
}

#[test]
fn long_work_reports_and_stops() {
    let points = noise(1200, 3, 9);
    let distances = Measure::Euclidean.over(points.view()).unwrap();
    for method in methods() {
        for stage in [Stage::Distances, Stage::Linkage] {
            let reports = AtomicUsize::new(0);
            let stop = |now, done| {
                reports.fetch_add(usize::from(now == stage), Relaxed);
                match now == stage && done > 0.5 {
                    true => ControlFlow::Break(()),
                    false => ControlFlow::Continue(()),
                }
            };
            let merges =
                Matrix(method).link_with((&distances).into(), &mut Workspace::default(), &stop);
            assert_fails(merges, &["stopped"]);
            assert!(reports.into_inner() > 2);
        }
    }
}
