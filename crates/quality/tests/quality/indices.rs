use cladix_core::ndarray::{Array1, Array2, ArrayView1, Axis};
use cladix_quality::{Partition, height_gap, indices, silhouette};
use cladix_testkit::{
    assert_fails, at_each_level, average_linkage, cells, euclidean, line, noise, on_threads, seeded,
};
use proptest::prelude::*;

use crate::{are_close, clustered_points, groups};

fn apart(a: ArrayView1<f64>, b: ArrayView1<f64>) -> f64 {
    (&a - &b).mapv(|difference| difference * difference).sum().sqrt()
}

fn distances_to(point: ArrayView1<f64>, group: &Array2<f64>) -> Array1<f64> {
    group.map_axis(Axis(1), |member| apart(point, member))
}

fn centroid(group: &Array2<f64>) -> Array1<f64> {
    group.mean_axis(Axis(0)).unwrap()
}

fn item_count(groups: &[Array2<f64>]) -> usize {
    groups.iter().map(Array2::nrows).sum()
}

/// From two clusters to one fewer than the items.
fn is_proper(groups: &[Array2<f64>]) -> bool {
    (2..item_count(groups)).contains(&groups.len())
}

fn plain_width(point: ArrayView1<f64>, home: usize, groups: &[Array2<f64>]) -> f64 {
    if groups[home].nrows() == 1 {
        return 0.0;
    }
    let within = distances_to(point, &groups[home]).sum() / (groups[home].nrows() - 1) as f64;
    let others = (0..groups.len()).filter(|&other| other != home);
    let means = others.map(|other| distances_to(point, &groups[other]).mean().unwrap());
    let next = means.fold(f64::INFINITY, f64::min);
    (next - within) / next.max(within)
}

fn plain_dunn(groups: &[Array2<f64>]) -> f64 {
    let mut separation = f64::INFINITY;
    let mut diameter: f64 = 0.0;
    for (home, group) in groups.iter().enumerate() {
        for point in group.rows() {
            diameter = distances_to(point, group).into_iter().fold(diameter, f64::max);
            for other in &groups[..home] {
                separation = distances_to(point, other).into_iter().fold(separation, f64::min);
            }
        }
    }
    separation / diameter
}

fn plain_calinski_harabasz(groups: &[Array2<f64>]) -> f64 {
    let items = item_count(groups);
    let total = groups.iter().fold(Array1::zeros(2), |sum, group| sum + group.sum_axis(Axis(0)));
    let middle = total / items as f64;
    let mut between = 0.0;
    let mut within = 0.0;
    for group in groups {
        between += group.nrows() as f64 * apart(centroid(group).view(), middle.view()).powi(2);
        within += distances_to(centroid(group).view(), group).mapv(|to| to * to).sum();
    }
    (between / (groups.len() - 1) as f64) / (within / (items - groups.len()) as f64)
}

fn plain_davies_bouldin(groups: &[Array2<f64>]) -> f64 {
    let scatter =
        |at: usize| distances_to(centroid(&groups[at]).view(), &groups[at]).mean().unwrap();
    let overlap = |a: usize, b: usize| {
        (scatter(a) + scatter(b)) / apart(centroid(&groups[a]).view(), centroid(&groups[b]).view())
    };
    let count = groups.len();
    let worst =
        |a: usize| (0..count).filter(|&b| b != a).map(|b| overlap(a, b)).fold(0.0, f64::max);
    (0..count).map(worst).sum::<f64>() / count as f64
}

fn check_definitions(points: &Array2<f64>, partitions: &[Partition]) -> Result<(), TestCaseError> {
    let distances = euclidean(points);
    for (partition, found) in partitions.iter().zip(indices(&distances, partitions).unwrap()) {
        let groups = groups(points, partition);
        let expected =
            |index: fn(&[Array2<f64>]) -> f64| is_proper(&groups).then(|| index(&groups));
        prop_assert!(are_close(found.dunn, expected(plain_dunn)), "Dunn");
        prop_assert!(are_close(found.calinski_harabasz, expected(plain_calinski_harabasz)), "CH");
        prop_assert!(are_close(found.davies_bouldin, expected(plain_davies_bouldin)), "DB");

        for found in [found.silhouette, silhouette(&distances, partition).unwrap()] {
            prop_assert_eq!(found.is_some(), is_proper(&groups));
            let Some(found) = found else { continue };
            let mut sums = vec![0.0; groups.len()];
            for (item, &width) in found.items.iter().enumerate() {
                let Some(home) = partition.cluster_of(item) else {
                    prop_assert!(width.is_nan());
                    continue;
                };
                prop_assert!(are_close(
                    Some(width),
                    Some(plain_width(points.row(item), home, &groups))
                ));
                sums[home] += width;
            }
            let mean = sums.iter().sum::<f64>() / item_count(&groups) as f64;
            prop_assert!(are_close(Some(found.mean), Some(mean)));
            for ((sum, group), mean) in sums.iter().zip(&groups).zip(found.clusters) {
                prop_assert!(are_close(Some(mean), Some(sum / group.nrows() as f64)));
            }
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn indices_follow_their_definitions((points, partitions) in clustered_points()) {
        check_definitions(&points, &partitions)?;
    }

    #[test]
    fn all_the_cuts_of_a_tree_follow_the_definitions_together((points, _) in clustered_points()) {
        let merges = average_linkage(&euclidean(&points));
        let cut = |count| cladix_tree::Cut::Count(count).of(&merges).unwrap().partition;
        for step in [1, 3] {
            check_definitions(&points, &Vec::from_iter((1..=points.nrows()).step_by(step).map(cut)))?;
        }
    }
}

#[test]
fn several_stripes_follow_the_definitions_at_every_vector_level() {
    let keys = (0..530).map(|item| (item % 7 != 0).then_some(item % 3));
    let partitions = [Partition::from_optional_keys(keys)];
    at_each_level(|| check_definitions(&noise(530, 2, 1), &partitions).unwrap());
}

#[test]
fn indices_without_a_value_are_none() {
    let partitions = [[0, 0, 0, 0], [0, 0, 1, 1], [0, 1, 2, 3]].map(Partition::from_numbers);
    let found = indices(&euclidean(&line(&[5.0; 4])), &partitions).unwrap();
    for (found, silhouette) in found.into_iter().zip([None, Some(0.0), None]) {
        assert_eq!([found.dunn, found.calinski_harabasz, found.davies_bouldin], [None; 3]);
        assert_eq!(found.silhouette.map(|silhouette| silhouette.mean), silhouette);
    }
}

#[test]
fn indices_ignore_offset_scale_and_threads() {
    let points = cells(700, 2, 64, 1);
    let thirds = [Partition::from_numbers((0..700).map(|item| item % 3))];
    let expected = on_threads(1, || indices(&euclidean(&points), &thirds).unwrap());
    assert_eq!(on_threads(3, || indices(&euclidean(&(&points + 1e9)), &thirds).unwrap()), expected);

    let huge =
        euclidean(&points).as_slice().iter().map(|near| near * 2f64.powi(600)).collect::<Vec<_>>();
    assert_eq!(indices(&cladix_quality::Condensed::new(huge).unwrap(), &thirds).unwrap(), expected);
}

#[test]
fn a_partition_of_other_items_is_refused() {
    let distances = euclidean(&line(&[0.0, 1.0, 2.0]));
    assert_fails(
        indices(&distances, &[Partition::from_numbers([0, 1])]),
        &["expected 3", "found 2"],
    );
    assert_fails(silhouette(&distances, &Partition::from_numbers([0, 1])), &["expected 3"]);
}

#[test]
fn the_height_gap_is_that_above_the_last_merge_kept() {
    let merges = average_linkage(&euclidean(&line(&[0.0, 1.0, 3.0])));
    let gaps = [0, 1, 2, 3, 4].map(|clusters| height_gap(&merges, clusters));
    assert_eq!(gaps, [None, None, Some(1.5), Some(1.0), None]);
}
