//! Laws that every engine obeys, judged by the textbook engine and by replaying the merges.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use cladix::core::{Silent, Stage};
use cladix::linkage::{
    Kind, Kodama, Linker, Matrix, Rule, Textbook, Update, Workspace, linkage, replay,
};
use cladix::metrics::{Items, pdist};
use cladix::ndarray::{Array2, array};
use cladix::{Condensed, Distances, Measure, Merges, Method, Scaling, Settings};
use proptest::prelude::*;

use crate::common::*;

/// Puts each engine that does `method` to a `law`. Add a line to have another judged.
fn each_engine(method: Method, law: impl Fn(&dyn Linker<f64>)) {
    let engines: &[(_, &dyn Linker<f64>, _)] = &[
        // Its name, the engine, and whether it does this method.
        ("matrix", &Matrix(method), true),
        ("kodama", &Kodama(method), true),
    ];
    for &(name, engine, _) in engines.iter().filter(|(.., does_it)| *does_it) {
        let obeyed = catch_unwind(AssertUnwindSafe(|| law(engine))).is_ok();
        assert!(obeyed, "the engine {name} breaks this law under {method} linkage, as above");
    }
}

fn check_heights(distances: &dyn Distances<f64>, method: Method, expected: &[f64]) {
    let law = |engine: &dyn Linker<f64>| {
        assert_close(&heights(&engine.link(distances).unwrap()), expected, 1e-7)
    };
    law(&Textbook(method));
    each_engine(method, law);
}

/// Sizes on both sides of each switch between algorithms for small inputs.
fn sizes() -> impl Strategy<Value = usize> {
    prop_oneof![1..20usize, 44..54usize, 125..135usize, 195..210usize]
}

proptest! {
    // Another seed is no simpler, so shrinking would only repeat the message.
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(24) })]

    #[test]
    fn without_ties_every_engine_gives_the_textbook_tree(items in sizes(), columns in 1..12usize, seed: u64) {
        let distances = euclidean(&noise(items, columns, seed));
        for method in methods() {
            let expected = Textbook(method).link(&distances).unwrap();
            each_engine(method, |engine| assert_same_tree(&engine.link(&distances).unwrap(), &expected, 1e-9));
        }
    }

    #[test]
    fn with_ties_every_merge_is_of_a_closest_pair(items in sizes(), columns in 1..4usize, values in 1..7usize, seed: u64) {
        let distances = euclidean(&cells(items, columns, values, seed));
        for method in methods() {
            each_engine(method, |engine| replay(&distances, method, &engine.link(&distances).unwrap(), 1e-9).unwrap());
        }
        prop_assert_eq!(linkage(&distances, Method::Complete)?, Textbook(Method::Complete).link(&distances)?);
    }
}

/// Large enough for rounds, for the chain and for walks shared between threads.
fn large_inputs() -> [Array2<f64>; 4] {
    let gaps: Vec<_> = (0..1700).rev().map(|at| f64::from(at * at)).collect();
    [noise(1800, 5, 1), cells(1500, 3, 16, 2), cells(1100, 1, 2, 3), line(&gaps)]
}

#[test]
fn large_trees_are_legal_and_the_same_on_any_thread_count() {
    for points in large_inputs() {
        let distances = euclidean(&points);
        for method in methods() {
            each_engine(method, |engine| {
                let merges = on_threads(1, || engine.link(&distances).unwrap());
                replay(&distances, method, &merges, 1e-9).unwrap();
                assert!(
                    heights(&merges).is_sorted() || Rule::<f64>::kind(&method) == Kind::General
                );
                let owned = || {
                    engine.link_with(distances.clone().into(), &mut Workspace::default(), &Silent)
                };
                assert_eq!(on_threads(3, owned).unwrap(), merges);
            });
        }
    }
}

#[test]
fn complete_linkage_breaks_ties_as_the_textbook_does_in_rounds_too() {
    let distances = euclidean(&cells(1100, 3, 16, 4));
    assert_eq!(
        linkage(&distances, Method::Complete).unwrap(),
        Textbook(Method::Complete).link(&distances).unwrap()
    );
}

#[test]
fn rounds_that_look_past_the_nearest_neighbour_change_no_merge() {
    let distances = euclidean(&noise(6400, 12, 10));
    for method in [Method::Average, Method::Ward] {
        let merges = on_threads(3, || linkage(&distances, method).unwrap());
        assert_same_tree(&merges, &Kodama(method).link(&distances).unwrap(), 1e-9);
        assert_eq!(on_threads(1, || linkage(&distances, method).unwrap()), merges);
    }
    // A closure runs one closest pair at a time, and so breaks ties as the textbook does.
    let tied = euclidean(&cells(6400, 9, 4, 11));
    assert_eq!(
        linkage(&tied, Method::Complete),
        linkage(&tied, |u: Update<f64>| u.to_a.max(u.to_b))
    );
}

#[test]
fn single_precision_gives_legal_trees() {
    for items in [30, 200, 1300] {
        let distances =
            pdist(noise(items, 4, 5).mapv(|cell| cell as f32).view(), Measure::Euclidean).unwrap();
        methods().for_each(|method| {
            replay(&distances, method, &linkage(&distances, method).unwrap(), 1e-4).unwrap()
        });
    }
}

#[test]
fn the_replay_refuses_a_wrong_tree() {
    let distances = euclidean(&line(&[0.0, 1.0, 3.0, 7.0]));
    let wrong_pair = array![[1.0, 2.0, 2.0, 2.0], [0.0, 4.0, 3.0, 3.0], [3.0, 5.0, 7.0, 4.0]];
    let wrong_height = array![[0.0, 1.0, 1.0, 2.0], [2.0, 4.0, 2.9, 3.0], [3.0, 5.0, 7.0, 4.0]];
    for wrong in [wrong_pair, wrong_height] {
        assert_fails(
            replay(&distances, Method::Complete, &Merges::from_matrix(wrong.view()).unwrap(), 1e-9),
            &["closest pair"],
        );
    }
}

#[test]
fn worked_examples_have_their_heights() {
    for offset in [0.0, 1e9] {
        let distances = euclidean(&(line(&[0.0, 1.0, 3.0, 7.0]) + offset));
        check_heights(&distances, Method::Average, &[1.0, 2.5, 5.6666667]);
        check_heights(&distances, Method::Ward, &[1.0, 2.8867513, 6.9402209]);
        check_heights(&distances, Method::WardD, &[1.0, 3.0, 7.5]);
    }
    for scale in [1e160, 1e-170] {
        check_heights(
            &euclidean(&(line(&[0.0, 1.0, 3.0]) * scale)),
            Method::Ward,
            &[scale, 2.8867513 * scale],
        );
    }
    check_heights(
        &euclidean(&array![[0.0, 0.0], [2.0, 0.0], [1.0, 1.8]]),
        Method::Centroid,
        &[2.0, 1.8],
    );
    check_heights(
        &euclidean(&line(&[0.0, 0.0, 0.0, 1.0, 3.0])),
        Method::WardD,
        &[0.0, 0.0, 1.5, 4.1],
    );
    let even = Condensed::new(vec![0.7; 6]).unwrap();
    each_engine(Method::Average, |engine| {
        assert!(heights(&engine.link(&even).unwrap()).is_sorted())
    });
    let ten = [
        0.4135316702,
        0.4247225664,
        0.5307938702,
        0.6411201539,
        0.7295657553,
        1.0380267405,
        1.8771190143,
        3.4883951803,
        4.0637213905,
    ];
    check_heights(
        example("ten_points", Settings::default()).distances().unwrap(),
        Method::Average,
        &ten,
    );
}

#[test]
fn shipped_tables_have_their_trees() {
    let birds = example("birds", Settings { method: Some(Method::Single), ..Settings::default() })
        .tree()
        .unwrap()
        .merges()
        .unwrap();
    let expected = array![
        [1.0, 2.0, 0.05040794, 2.0],
        [0.0, 6.0, 0.15013015, 3.0],
        [3.0, 4.0, 0.20024984, 2.0],
        [5.0, 7.0, 0.50262991, 4.0],
        [8.0, 9.0, 0.80175370, 6.0]
    ];
    assert_same_tree(&birds, &Merges::from_matrix(expected.view()).unwrap(), 1e-7);
    let cars = Settings { method: Some(Method::Ward), scale: Scaling::Z, ..Settings::default() };
    let roots =
        [("USArrests", Settings::default()), ("mtcars", cars), ("eurodist", Settings::default())]
            .map(|(name, settings)| {
                example(name, settings).tree().unwrap().merges().unwrap().last().unwrap().height
            });
    assert_close(&roots, &[152.3139994, 17.6812146352, 2374.2631579], 1e-9);
}

#[test]
fn a_users_rule_runs_in_the_order_of_the_definition() {
    struct Flexible(Kind);
    impl Rule<f64> for Flexible {
        fn update(&self, u: Update<f64>) -> f64 {
            0.625 * (u.to_a + u.to_b) - 0.25 * u.between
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
    let judged = |kind| {
        replay(
            &distances,
            Flexible(Kind::General),
            &linkage(&distances, Flexible(kind)).unwrap(),
            1e-9,
        )
        .is_ok()
    };
    assert_eq!([judged(Kind::General), judged(Kind::Reducible)], [true, false]);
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
        for (value, kind) in [f64::NAN, f64::INFINITY, -1.0]
            .into_iter()
            .flat_map(|value| [(value, Kind::General), (value, Kind::Reducible)])
        {
            assert_fails(linkage(&distances, Broken(value, kind)), &["would merge at a height"]);
        }
    }
}

#[test]
fn bad_distances_are_refused_by_every_engine() {
    let rows: Vec<usize> = (0..3_000_000).collect();
    let law = |engine: &dyn Linker<f64>| {
        for bad in [f64::NAN, f64::INFINITY, -1.0] {
            let metric = |a: &usize, b: &usize| if a * b == 6 { bad } else { 1.0 };
            assert_fails(engine.link(&Items::new(&rows[..5], metric)), &["row 2 and row 3"]);
        }
        assert_fails(
            engine.link(&Items::new(&rows[..0], |_: &usize, _: &usize| 1.0)),
            &["no rows"],
        );
        assert_fails(engine.link(&Items::new(&rows, |_: &usize, _: &usize| 1.0)), &["36.0 TB"]);
        let huge = Condensed::new(vec![1e300, 2e300, 3e300]).unwrap();
        assert_close(&heights(&engine.link(&huge).unwrap())[..1], &[1e300], 1e-15);
    };
    for method in methods() {
        law(&Textbook(method));
        each_engine(method, law);
    }
    assert_fails(Condensed::new(vec![1.0; 4]), &["4 distances"]);
}

#[test]
fn a_workspace_serves_jobs_of_any_size() {
    let mut workspace = Workspace::default();
    for items in [300, 10, 1200, 90] {
        let points = noise(items, 3, 8);
        let (lazy, stored) = (Measure::Euclidean.over(points.view()).unwrap(), euclidean(&points));
        for input in [(&lazy).into(), (&stored).into()] {
            assert_eq!(
                Matrix(Method::Ward).link_with(input, &mut workspace, &Silent),
                linkage(&stored, Method::Ward)
            );
        }
    }
}

#[test]
fn long_work_reports_and_stops() {
    let points = noise(1200, 3, 9);
    let distances = Measure::Euclidean.over(points.view()).unwrap();
    for (method, stage) in
        methods().flat_map(|method| [(method, Stage::Distances), (method, Stage::Linkage)])
    {
        let reports = AtomicUsize::new(0);
        let stop = |now, done| {
            reports.fetch_add(usize::from(now == stage), Relaxed);
            if now == stage && done > 0.5 {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        assert_fails(
            Matrix(method).link_with((&distances).into(), &mut Workspace::default(), &stop),
            &["stopped"],
        );
        assert!(reports.into_inner() > 2);
    }
}
