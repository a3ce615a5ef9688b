//! The tests of `cladix-gpu`. Those that need an adapter run with `--include-ignored`.

#[path = "../../../linkage/tests/linkage/screen/laws.rs"]
mod laws;

use std::ops::ControlFlow;
use std::sync::LazyLock;

use cladix_gpu::Gpu;
use cladix_linkage::screen::{Batch, Cost, Detail, Screen, Sites};
use cladix_linkage::{Auto, DeviceFault, Error, Job, Measure, Method, Silent, linkage};
use cladix_testkit::*;
use laws::Subject;

fn gpu() -> Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new().unwrap());
    GPU.share()
}

fn on_gpu(law: impl FnOnce(&mut Subject)) {
    law(&mut Subject { screen: &mut gpu(), details: &[Detail::Fine] });
}

#[test]
fn an_adapter_that_is_not_there_is_an_error() {
    let error = Gpu::named("no such adapter").unwrap_err();
    assert!(matches!(error, Error::Device { fault: DeviceFault::Absent, .. }), "{error}");
}

#[test]
#[ignore = "needs an adapter"]
fn bounds_are_honest_and_tight() {
    on_gpu(|gpu| {
        gpu.a_bound_never_exceeds_the_exact_cost(30);
        gpu.bounds_are_tight();
        for columns in [1, 17, 130, 4096] {
            gpu.bounds_hold_on_hard_shapes(columns);
            gpu.bounds_hold_where_the_sums_are_greatest(columns);
        }
    });
}

#[test]
#[ignore = "needs an adapter"]
fn lists_do_not_depend_on_how_the_work_is_split() {
    on_gpu(|gpu| {
        gpu.lists_from_two_ranges_join_to_that_of_both(20);
        gpu.a_list_does_not_depend_on_the_other_queries_or_on_threads();
    });
}

#[test]
#[ignore = "needs an adapter"]
fn bounds_hold_as_clusters_merge() {
    on_gpu(|gpu| gpu.bounds_hold_as_clusters_merge_and_a_looser_screen_gives_the_same_tree());
}

#[test]
#[ignore = "needs an adapter"]
fn a_list_may_hold_every_target() {
    on_gpu(|gpu| gpu.check_all_bounds(&decaying(300, 8, 5), usize::MAX, f64::INFINITY));
}

#[test]
#[ignore = "needs an adapter"]
fn trees_of_hard_shapes_are_exact_when_the_clusters_go_through_in_parts() {
    let jobs = [
        (Measure::Euclidean, Method::Ward),
        (Measure::Euclidean, Method::Single),
        (Measure::SqEuclidean, Method::Average),
    ];
    let mut gpu = gpu().with_largest_buffer(25_000);
    for (_, rows) in hard_shapes(&decaying(600, 20, 6)) {
        for (measure, method) in jobs {
            let expected = linkage(&measure.over(rows.view()).unwrap(), method).unwrap();
            let job = Job::of_rows(rows.view(), measure);
            assert_same_tree(
                &Auto::new(method).link_screened(job, &mut gpu, &Silent).unwrap(),
                &expected,
                1e-9,
            );
        }
    }
}

#[test]
#[ignore = "needs an adapter"]
fn a_search_can_be_stopped() {
    let sites = Sites::new(decaying(300, 8, 7), Cost::Ward);
    let mut gpu = gpu();
    gpu.load(&sites, Detail::Fine).unwrap();
    let batch = Batch { queries: &[0], limits: &[1.0], targets: 0..300, keep: 4, cost: Cost::Ward };
    let stopped = gpu.search(&batch, &|_, _| ControlFlow::Break(()));
    assert_eq!(stopped, Err(cladix_core::Error::Stopped.into()));
}
