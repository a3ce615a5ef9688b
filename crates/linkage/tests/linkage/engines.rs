//! Laws that every engine for distances obeys, judged by the textbook engine and by replaying.

use std::panic::{AssertUnwindSafe, catch_unwind};

use cladix_linkage::ndarray::{Array2, array};
use cladix_linkage::{
    Bytes, Condensed, Distances, Items, Kind, Linker, Matrix, Merges, Method, Passes, Rule, Silent,
    Textbook, Workspace, replay,
};
use cladix_testkit::*;
use proptest::prelude::*;

use crate::common::methods;

/// Puts each engine that does `method` to a `law`. Add a line to have another judged.
fn each_engine(method: Method, law: impl Fn(&dyn Linker<f64>)) {
    let passes = Passes { max_memory: Bytes(200_000), ..Passes::new(method) };
    let engines: &[(_, &dyn Linker<f64>, _)] = &[
        // Its name, the engine, and whether it does this method.
        ("matrix", &Matrix(method), true),
        ("passes", &passes, Passes::supports(method)),
        #[cfg(feature = "kodama")]
        ("kodama", &cladix_linkage::Kodama(method), true),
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

proptest! {
    #![proptest_config(seeded(40))]

    /// The sizes span each switch between algorithms for small inputs.
    #[test]
    fn without_ties_every_engine_gives_the_textbook_tree(points in strategy::points(1..230, 1..12)) {
        let distances = euclidean(&points);
        for method in methods() {
            let expected = Textbook(method).link(&distances)?;
            each_engine(method, |engine| assert_same_tree(&engine.link(&distances).unwrap(), &expected, 1e-9));
        }
    }

    #[test]
    fn with_ties_every_merge_is_of_a_closest_pair(points in strategy::tied_points(1..230, 1..4, 1..7)) {
        let distances = euclidean(&points);
        for method in methods() {
            each_engine(method, |engine| replay(&distances, method, &engine.link(&distances).unwrap(), 1e-9).unwrap());
        }
        prop_assert_eq!(Matrix(Method::Complete).link(&distances)?, Textbook(Method::Complete).link(&distances)?);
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
                let may_invert = Rule::<f64>::kind(&method) == Kind::General;
                assert!(heights(&merges).is_sorted() || may_invert);
                let owned = || {
                    engine.link_with(distances.clone().into(), &mut Workspace::default(), &Silent)
                };
                assert_eq!(on_threads(3, owned).unwrap(), merges);
            });
        }
    }
}

#[test]
fn the_replay_refuses_a_wrong_tree() {
    let distances = euclidean(&line(&[0.0, 1.0, 3.0, 7.0]));
    let wrong_pair = array![[1.0, 2.0, 2.0, 2.0], [0.0, 4.0, 3.0, 3.0], [3.0, 5.0, 7.0, 4.0]];
    let wrong_height = array![[0.0, 1.0, 1.0, 2.0], [2.0, 4.0, 2.9, 3.0], [3.0, 5.0, 7.0, 4.0]];
    for wrong in [wrong_pair, wrong_height] {
        let merges = Merges::from_matrix(wrong.view()).unwrap();
        assert_fails(replay(&distances, Method::Complete, &merges, 1e-9), &["closest pair"]);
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
        let distances = Condensed::new(vec![scale, 3.0 * scale, 2.0 * scale]).unwrap();
        check_heights(&distances, Method::Ward, &[scale, 2.8867513 * scale]);
        check_heights(&distances, Method::Average, &[scale, 2.5 * scale]);
    }
    let triangle = euclidean(&array![[0.0, 0.0], [2.0, 0.0], [1.0, 1.8]]);
    check_heights(&triangle, Method::Centroid, &[2.0, 1.8]);
    let repeated = euclidean(&line(&[0.0, 0.0, 0.0, 1.0, 3.0]));
    check_heights(&repeated, Method::WardD, &[0.0, 0.0, 1.5, 4.1]);
    let even = Condensed::new(vec![0.7; 6]).unwrap();
    each_engine(Method::Average, |engine| {
        assert!(heights(&engine.link(&even).unwrap()).is_sorted())
    });
}

#[test]
fn bad_distances_are_refused_by_every_engine() {
    let rows = [0usize, 1, 2, 3, 4];
    let law = |engine: &dyn Linker<f64>| {
        for bad in [f64::NAN, f64::INFINITY, -1.0] {
            let metric = |a: &usize, b: &usize| if a * b == 6 { bad } else { 1.0 };
            assert_fails(engine.link(&Items::new(&rows, metric)), &["row 2 and row 3"]);
        }
        let none = Items::new(&rows[..0], |_: &usize, _: &usize| 1.0);
        assert_fails(engine.link(&none), &["no rows"]);
        let huge = Condensed::new(vec![1e300, 2e300, 3e300]).unwrap();
        assert_close(&heights(&engine.link(&huge).unwrap())[..1], &[1e300], 1e-15);
    };
    for method in methods() {
        law(&Textbook(method));
        each_engine(method, law);
    }
    assert_fails(Condensed::new(vec![1.0; 4]), &["4 distances"]);
}
