//! Whole weights give what repeated rows give.

use cladix_core::ndarray::Axis;
use cladix_quality::{
    Cells, Contrasts, Distances, Nest, Partition, Shares, Verdict, Weights, adjusted_rand, medoids,
    silhouette, silhouette_widths, weighted_adjusted_rand, weighted_medoids,
};
use cladix_testkit::{assert_close, average_linkage, blobs, euclidean, seeded};
use cladix_tree::Cut;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::{are_close, clustered_points};

/// The weights of so many `items`, and each row as often as it counts.
fn repeated(copies: &[usize], items: usize) -> (Vec<f64>, Vec<usize>) {
    let weights = copies[..items].iter().map(|&copies| copies as f64).collect();
    (weights, (0..items).flat_map(|item| vec![item; copies[item]]).collect())
}

fn figures(Verdict { indices, .. }: &Verdict) -> Vec<Option<f64>> {
    let silhouette = indices.silhouette.as_ref();
    let mut figures = vec![indices.dunn, indices.calinski_harabasz];
    figures.push(indices.davies_bouldin);
    figures.push(silhouette.map(|silhouette| silhouette.mean));
    figures.extend(silhouette.iter().flat_map(|all| &all.clusters).copied().map(Some));
    figures
}

fn all_close(found: &[Option<f64>], expected: &[Option<f64>]) -> bool {
    found.len() == expected.len() && found.iter().zip(expected).all(|(&a, &b)| are_close(a, b))
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn in_the_indices_of_nested_cuts((points, _) in clustered_points(), copies in vec(prop_oneof![5 => 1..4usize, 1 => Just(120)], 14)) {
        let (weights, rows) = repeated(&copies, points.nrows());
        let distances = euclidean(&points);
        let merges = average_linkage(&distances);
        let cut = |count| Cut::Count(count).of(&merges).unwrap().partition;
        let cuts: Vec<_> = (1..=points.nrows().min(5)).map(cut).collect();
        let nest = |cuts: &[Partition]| {
            Nest::of_partitions(cuts[0].items(), &Vec::from_iter(cuts)).unwrap().remove(0)
        };
        let weighted = nest(&cuts).weighted(Some(&weights[..]).into()).unwrap();
        let found = weighted.judge(&distances, None).unwrap();
        let long_cuts: Vec<_> = cuts.iter().map(|cut| cut.select(&rows)).collect();
        let expected = nest(&long_cuts).judge(&*distances.subset(&rows).unwrap(), None).unwrap();
        for (found, expected) in found.iter().zip(&expected) {
            prop_assert!(all_close(&figures(found), &figures(expected)), "{found:?} {expected:?}");
        }
    }

    #[test]
    fn but_a_choice_leaves_out_an_items_own_copies((points, [clusters, _]) in clustered_points(), copies in vec(1..9usize, 14), scale in 1e-3..1e3) {
        let (weights, _) = repeated(&copies, points.nrows());
        let distances = euclidean(&points);
        let members = clusters.members();
        let mean_to = |item: usize, cluster: usize| {
            let others = members[cluster].iter().filter(|&&other| other != item);
            let sum: f64 = others.clone().map(|&other| weights[other] * distances.pair(item, other)).sum();
            sum / others.map(|&other| weights[other]).sum::<f64>()
        };
        let mut width_sum = 0.0;
        let mut total = 0.0;
        for (item, home) in clusters.iter().enumerate() {
            let Some(home) = home else { continue };
            let others = (0..members.len()).filter(|&other| other != home);
            let next = others.map(|other| mean_to(item, other)).fold(f64::INFINITY, f64::min);
            let width = (next - mean_to(item, home)) / next.max(mean_to(item, home));
            width_sum += if width.is_nan() { 0.0 } else { weights[item] * width };
            total += weights[item];
        }
        let expected = silhouette(&distances, &clusters).unwrap().map(|_| width_sum / total);

        let scaled: Vec<_> = weights.iter().map(|weight| weight * scale).collect();
        let nest = Nest::of_partitions(points.nrows(), &[&clusters]).unwrap().remove(0);
        let found = nest.weighted(Some(&scaled[..]).into()).unwrap().judge(&distances, None).unwrap();
        prop_assert!(are_close(found[0].distinct_silhouette, expected));
    }

    #[test]
    fn in_widths_medoids_and_agreement((points, [a, b]) in clustered_points(), copies in vec(1..4usize, 14)) {
        let (weights, rows) = repeated(&copies, points.nrows());
        let weights = Weights::from(Some(&weights[..]));
        let distances = euclidean(&points);
        let long = euclidean(&points.select(Axis(0), &rows));

        let widths = silhouette_widths(&distances, &a, weights, None).unwrap();
        let expected = silhouette(&long, &a.select(&rows)).unwrap();
        for (copy, &item) in rows.iter().enumerate() {
            let known = |width: f64| (!width.is_nan()).then_some(width);
            prop_assert!(are_close(known(widths[item]), expected.as_ref().and_then(|all| known(all.items[copy]))));
        }

        let total = |medoid: usize| -> f64 {
            let members = rows.iter().filter(|&&item| a.cluster_of(item) == a.cluster_of(medoid));
            members.map(|&item| distances.pair(item, medoid)).sum()
        };
        let expected = medoids(&long, &a.select(&rows)).unwrap();
        for (found, copy) in weighted_medoids(&distances, &a, weights).unwrap().into_iter().zip(expected) {
            prop_assert!(are_close(Some(total(found)), Some(total(rows[copy]))));
        }

        let expected = adjusted_rand(&a.select(&rows), &b.select(&rows)).ok();
        prop_assert!(are_close(weighted_adjusted_rand(&a, &b, weights).ok(), expected));
    }

    #[test]
    fn in_contrasts_and_shares((points, [clusters, _]) in clustered_points(), copies in vec(1..4usize, 14)) {
        let (weights, rows) = repeated(&copies, points.nrows());
        let points = points.mapv(|cell| if cell < 0.1 { f64::NAN } else { cell });
        let described = |rows: &[usize], weights: Weights| {
            let clusters = clusters.select(rows);
            let cells = Cells::from(points.select(Axis(0), rows));
            let contrasts = Contrasts::weighted(&cells, &clusters, weights).unwrap();
            let sides = rows.iter().map(|&row| [usize::from(points[[row, 0]] > 0.5)]);
            let shares = Shares::new(sides, &clusters, weights).unwrap();
            let mut figures = Vec::new();
            for cluster in 0..clusters.count() {
                for found in contrasts.in_columns(cluster, &[0, 1]) {
                    figures.extend([found.mean, found.overall, found.z, found.test_value].map(Some));
                }
                for found in shares.present_in(cluster) {
                    figures.extend([found.share, found.overall, found.z, found.test_value].map(Some));
                }
            }
            figures
        };
        let found = described(&Vec::from_iter(0..points.nrows()), Some(&weights[..]).into());
        prop_assert!(all_close(&found, &described(&rows, Weights::EQUAL)));
    }
}

#[test]
fn equal_weights_that_sum_to_one_change_nothing() {
    let points = blobs(64, 3, 1);
    let distances = euclidean(&points);
    let clusters = Cut::Count(4).of(&average_linkage(&distances)).unwrap().partition;
    let cells = points.into();
    let all_figures = |weights: Weights| {
        let nest = Nest::of_partitions(64, &[&clusters]).unwrap().remove(0);
        let verdicts = nest.weighted(weights).unwrap().judge(&distances, None).unwrap();
        let contrast =
            Contrasts::weighted(&cells, &clusters, weights).unwrap().leading(0, 1, &[])[0];
        [figures(&verdicts[0]), vec![Some(contrast.z), Some(contrast.test_value)]].concat()
    };
    let shares = [1.0 / 64.0; 64];
    assert!(all_close(&all_figures(Some(&shares[..]).into()), &all_figures(Weights::EQUAL)));
}

#[test]
fn against_a_sample_every_item_has_the_width_of_its_definition() {
    let distances = euclidean(&blobs(300, 3, 2));
    let clusters = Partition::from_numbers((0..300).map(|item| item % 3));
    let sample: Vec<_> = (0..300).rev().step_by(7).collect();
    let width = |item: usize| {
        let mean_to = |cluster: usize| {
            let others = sample.iter().filter(|&&other| other != item && other % 3 == cluster % 3);
            others.clone().map(|&other| distances.pair(item, other)).sum::<f64>()
                / others.count() as f64
        };
        let next = mean_to(item + 1).min(mean_to(item + 2));
        (next - mean_to(item)) / next.max(mean_to(item))
    };
    let found = silhouette_widths(&distances, &clusters, Weights::EQUAL, Some(&sample)).unwrap();
    assert_close(&found, &Vec::from_iter((0..300).map(width)), 1e-9);
}

#[test]
fn equal_weights_of_any_size_give_the_merits_of_none() {
    let distances = euclidean(&blobs(200, 3, 1));
    let nest = Nest::of_merges(&average_linkage(&distances), (2..40).collect()).unwrap();
    let members = nest.parts().members();
    let sample: Vec<_> = members.iter().flat_map(|all| all.iter().take(3)).copied().collect();
    for sample in [None, Some(&sample[..])] {
        let merits = |weights: Weights| {
            let verdicts = nest.clone().weighted(weights).unwrap().judge(&distances, sample);
            Vec::from_iter(verdicts.unwrap().iter().map(|verdict| verdict.merit))
        };
        for weight in [0.1, 2.0, 1e6] {
            assert!(all_close(&merits(Some(&[weight; 200][..]).into()), &merits(Weights::EQUAL)));
        }
    }
}
