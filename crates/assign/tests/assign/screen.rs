//! The screen in single precision never decides.

use cladix_assign::ndarray::{Array2, Axis};
use cladix_assign::{Cells, Closeness, Measure, Options, Partition};
use cladix_testkit::{at_each_level, awkward, noise};

use crate::{fit, placed};

/// Each of the `centroids` is a cluster, and each new row gets the first of the nearest.
fn check(centroids: &Array2<f64>, new: &Array2<f64>, unit: f64) {
    let apart = Partition::from_numbers(0..centroids.nrows());
    let assigner =
        fit(centroids * unit, &apart, Measure::Euclidean, Options::default(), Closeness::Centroid);
    for found in at_each_level(|| placed(&assigner, new * unit)) {
        for (row, found) in new.rows().into_iter().zip(found) {
            let distances =
                centroids.map_axis(Axis(1), |centroid| (&centroid - &row).pow2().sum().sqrt());
            let least = distances.fold(f64::INFINITY, |least, &distance| least.min(distance));
            let cluster = found.cluster.unwrap();
            assert!(
                distances[cluster] <= least * (1.0 + 1e-14),
                "{row} is not nearest to {cluster}"
            );
            assert!((0..cluster).all(|earlier| centroids.row(earlier) != centroids.row(cluster)));
            assert!((found.distance / unit - least).abs() <= 1e-13 * least);
        }
    }
}

#[test]
fn the_nearest_centroid_is_exact_at_any_size_and_scale() {
    for (count, columns) in [(1, 3), (2, 1), (7, 8), (17, 13), (50, 70)] {
        for power in [0, 600, -600] {
            check(&noise(count, columns, 1), &noise(131, columns, 2), 2f64.powi(power));
        }
    }
    for (_, points) in awkward(40, 5) {
        let [centroids, new] =
            [0, 1].map(|first| points.select(Axis(0), &Vec::from_iter((first..40).step_by(2))));
        check(&centroids, &new, 1.0);
    }
}

#[test]
fn centroids_that_single_precision_cannot_tell_apart_are_told_apart() {
    let mut centroids = noise(20, 30, 1) * 1e-8;
    centroids.row_mut(19).fill(1.0);
    check(&centroids, &(noise(200, 30, 2) * 1e-8), 1.0);
    check(&centroids, &noise(200, 30, 3), 1.0);
    check(&centroids, &(noise(200, 30, 4) * 1e9), 1.0);
}

#[test]
fn narrow_rows_are_placed_as_their_wide_copies() {
    let clusters = Partition::from_numbers((0..60).map(|item| item % 9));
    let assigner = fit(
        noise(60, 21, 1),
        &clusters,
        Measure::Euclidean,
        Options::default(),
        Closeness::Centroid,
    );
    let new = noise(100, 21, 2).mapv(|cell| cell as f32);
    assert_eq!(
        placed(&assigner, Cells::narrow(new.clone())),
        placed(&assigner, new.mapv(f64::from))
    );
}
