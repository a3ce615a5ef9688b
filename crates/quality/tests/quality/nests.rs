//! Many cuts of one tree at once: their outliers, and estimates from a sample.

use cladix_core::ndarray::{Array2, s};
use cladix_quality::{Nest, Partition, Verdict, indices, silhouette};
use cladix_testkit::{assert_close, assert_fails, average_linkage, euclidean, line, noise};
use cladix_tree::Cut;

/// Groups of these sizes, each of width 1 about its place on a line.
fn groups(places: &[(f64, usize)]) -> Array2<f64> {
    let centres: Vec<_> = places.iter().flat_map(|&(place, size)| vec![place; size]).collect();
    line(&centres) + noise(centres.len(), 1, 1)
}

fn judged(points: &Array2<f64>, counts: &[usize]) -> (Nest, Vec<Verdict>) {
    let distances = euclidean(points);
    let nest = Nest::of_merges(&average_linkage(&distances), counts.to_vec()).unwrap();
    let verdicts = nest.judge(&distances, None).unwrap();
    (nest, verdicts)
}

#[test]
fn a_nest_has_the_sizes_and_indices_of_each_cut_on_its_own() {
    let points = noise(60, 2, 3);
    let merges = average_linkage(&euclidean(&points));
    let counts = [60, 7, 1, 2, 30, 7, 59];
    let (nest, verdicts) = judged(&points, &counts);
    for (count, found) in counts.into_iter().zip(verdicts) {
        let partition = Cut::Count(count).of(&merges).unwrap().partition;
        assert_eq!(nest.sizes(count), partition.sizes());
        let alone = indices(&euclidean(&points), &[partition]).unwrap().remove(0);
        let [found, alone] = [found.indices, alone].map(|of| {
            let scalars = [of.dunn, of.calinski_harabasz, of.davies_bouldin].into_iter().flatten();
            scalars.chain(of.silhouette.into_iter().flat_map(|of| of.clusters)).collect::<Vec<_>>()
        });
        assert_close(&found, &alone, 1e-9);
    }
    assert_fails(Nest::of_merges(&merges, vec![2, 61]), &["from 1 to 60"]);
}

#[test]
fn outliers_neither_make_a_cut_nor_raise_its_score() {
    let points = groups(&[(0.0, 150), (10.0, 147), (14.0, 1), (1000.0, 2)]);
    let (nest, verdicts) = judged(&points, &[2, 3, 4]);
    let standings = nest.standings().into_iter();
    let standings: Vec<_> =
        standings.map(|of| (of.outliers, of.real_clusters, of.is_candidate)).collect();
    assert_eq!(standings, [(2, 1, false), (2, 2, true), (3, 2, false)]);
    assert!(verdicts[0].indices.silhouette.as_ref().unwrap().mean > 0.99);
    assert_eq!((verdicts[0].merit, verdicts[2].merit), (None, None));

    let halves = Partition::from_numbers((0..298).map(|item| usize::from(item >= 150)));
    let without = silhouette(&euclidean(&points.slice(s![..298, ..]).to_owned()), &halves);
    let expected = without.unwrap().unwrap().mean * 298.0 / 300.0;
    assert_close(verdicts[1].merit.as_slice(), &[expected], 1e-12);
}

#[test]
fn small_clusters_that_hold_most_items_are_no_outliers() {
    let places: Vec<_> = (0..120).map(|group| (10.0 * f64::from(group), 3)).collect();
    let (nest, verdicts) = judged(&groups(&places), &[120]);
    assert_eq!(nest.standings()[0].outliers, 0);
    assert!(verdicts[0].merit > Some(0.9));
}

#[test]
fn a_sample_within_the_parts_is_weighted_back_to_the_whole() {
    let points = groups(&[(0.0, 900), (1.5, 300), (9.0, 20), (30.0, 1)]);
    let (nest, exact) = judged(&points, &[2, 3, 4]);
    let members = nest.parts().members().into_iter();
    let sample: Vec<_> = members.flat_map(|members| members.into_iter().take(200)).collect();
    let estimated = nest.judge(&euclidean(&points), Some(&sample)).unwrap();
    for (estimated, exact) in estimated.into_iter().zip(exact) {
        assert!(estimated.indices.dunn.is_none() && exact.indices.dunn.is_some());
        let [estimated, exact] = [estimated.indices, exact.indices].map(|of| {
            [of.silhouette.unwrap().mean, of.calinski_harabasz.unwrap(), of.davies_bouldin.unwrap()]
        });
        for (estimated, exact) in estimated.into_iter().zip(exact) {
            assert!((estimated / exact - 1.0).abs() < 0.1, "{estimated} for {exact}");
        }
    }
    assert_fails(nest.judge(&euclidean(&points), Some(&[0, 1, 900])), &["in the sample"]);
}
