//! The choice of engine, and what it tells of the wait.

use cladix_linkage::ndarray::Array2;
use cladix_linkage::{
    Auto, Bytes, Engine, Job, Linker, Measure, Method, Precision, Route, Stage, Textbook,
    Workspace, link_rows, replay,
};
use cladix_testkit::*;

use crate::common::*;

fn route(rows: &Array2<f64>, measure: Measure, method: Method) -> Route {
    Auto::new(method).plan(&Job::of_rows(rows.view(), measure)).unwrap().route
}

#[test]
fn each_kind_of_data_gets_the_route_that_is_fastest_for_it() {
    use {Measure::*, Method::*};
    let sentences = embeddings(6000, 128, 1);
    for (measure, method) in [(Euclidean, Ward), (Euclidean, Single), (Cosine, Average)] {
        assert_eq!(route(&sentences, measure, method), Route::Screen);
    }
    let components = decaying(40_000, 50, 2);
    assert_eq!(route(&components, Euclidean, Average), Route::Screen);
    assert_eq!(route(&components, Cityblock, Average), Route::Passes);
    assert_eq!(route(&components, Cityblock, Ward), Route::Matrix);
    assert_eq!(route(&blobs(20_000, 2, 3), Euclidean, Ward), Route::Boxes);
    assert_eq!(route(&blobs(20_000, 16, 3), Euclidean, Ward), Route::Boxes);
    assert_eq!(route(&blobs(50, 2, 3), Euclidean, Ward), Route::Matrix);
}

#[test]
fn rows_of_either_precision_give_the_textbooks_tree() {
    let narrow = decaying(150, 3, 4).mapv(|cell| cell as f32);
    let wide = narrow.mapv(f64::from);
    for method in methods() {
        let merges = link_rows(narrow.view(), Measure::Euclidean, method).unwrap();
        assert_same_tree(&merges, &Textbook(method).link(&euclidean(&wide)).unwrap(), 1e-9);
        assert_eq!(link_rows(wide.view(), Measure::Euclidean, method).unwrap(), merges);
    }
}

#[test]
fn single_precision_serves_rows_and_other_distances() {
    let rows = decaying(200, 3, 5);
    let distances = euclidean(&rows);
    let auto =
        Auto { engine: Engine::Matrix, precision: Precision::Single, ..Auto::new(Method::Average) };
    for job in [Job::of_rows(rows.view(), Measure::Euclidean), (&distances).into()] {
        let merges =
            auto.link_with(job, &mut Workspace::default(), &cladix_linkage::Silent).unwrap();
        replay(&distances, Method::Average, &merges, 1e-4).unwrap();
        assert!(merges.heights().all(|height| f64::from(height as f32) == height));
    }
}

#[test]
fn every_route_reports_one_stage_that_rises_steadily_to_the_end() {
    let plane = blobs(1500, 2, 6);
    let sentences = embeddings(1500, 64, 6);
    let jobs = [
        (&plane, Measure::Euclidean),
        (&sentences, Measure::Euclidean),
        (&plane, Measure::Cityblock),
    ];
    let mut routes = Vec::new();
    for (rows, measure) in jobs {
        for method in [Method::Single, Method::Average, Method::Ward] {
            for max_memory in [Bytes(1 << 30), Bytes(500_000)] {
                let job = Job::of_rows(rows.view(), measure);
                let plan = Auto { max_memory, ..Auto::new(method) }.plan(&job).unwrap();
                let link = |progress: &dyn cladix_linkage::Progress| {
                    drop(plan.link(job, &mut Workspace::default(), progress).unwrap())
                };
                let (stages, done): (Vec<_>, Vec<_>) =
                    on_threads(1, || reports(link)).into_iter().unzip();
                assert!(stages.iter().all(|&stage| stage == Stage::Linkage));
                assert!(done.is_sorted() && done.last() == Some(&1.0), "{:?} {method}", plan.route);
                assert!(
                    done.iter().any(|done| (0.2..0.9).contains(done)),
                    "{:?} {method}",
                    plan.route
                );
                routes.push(plan.route);
            }
        }
    }
    assert!(
        [Route::Matrix, Route::Boxes, Route::Screen, Route::Passes]
            .iter()
            .all(|route| routes.contains(route))
    );
}

#[test]
fn a_long_job_is_known_beforehand_and_so_is_a_faster_method() {
    let plane = noise(2_000_000, 2, 7);
    let job = Job::of_rows(plane.view(), Measure::Euclidean);
    let average = Auto::new(Method::Average).forecast(&job).unwrap();
    let (method, time) = average.faster.unwrap();
    assert_eq!(method, Method::Ward);
    assert!(average.time > 100 * time);
    assert_eq!(Auto::new(Method::Ward).forecast(&job).unwrap().faster, None);
}

#[test]
fn a_job_with_no_route_but_the_matrix_is_refused_when_that_is_ruled_out() {
    let rows = noise(9, 2, 8);
    let job = Job::of_rows(rows.view(), Measure::Cityblock);
    let without_matrix = |method| Auto { engine: Engine::Points, ..Auto::new(method) };
    assert!(without_matrix(Method::Weighted).can_do(&job));
    assert!(!without_matrix(Method::Ward).can_do(&job));
    assert_fails(without_matrix(Method::Ward).plan(&job), &["needs a matrix"]);
}

#[test]
fn a_matrix_that_the_machine_cannot_hold_gives_way() {
    let rows = noise(3_000_000, 1, 9);
    let auto = Auto { max_memory: Bytes(u128::MAX), ..Auto::new(Method::Average) };
    let plan = auto.plan(&Job::of_rows(rows.view(), Measure::Cityblock)).unwrap();
    assert_eq!(
        (plan.route, plan.matrix_too_large),
        (Route::Passes, Some(auto.matrix_size(3_000_000)))
    );
}
