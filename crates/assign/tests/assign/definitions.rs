//! Each closeness, beside its slow and obvious version.

use cladix_assign::ndarray::{Array1, ArrayView1, Axis, array};
use cladix_assign::{
    Closeness, Measure, Membership, Merges, Options, Partition, Placement, Silent,
};
use cladix_testkit::{average_linkage, euclidean, line, seeded};
use proptest::prelude::*;

use crate::{Case, assert_alike, cases, fit, placed};

type Row<'a> = ArrayView1<'a, f64>;

fn distance(measure: Measure, a: Row, b: Row) -> f64 {
    match measure {
        Measure::Euclidean => (&a - &b).pow2().sum().sqrt(),
        Measure::Cityblock => (&a - &b).abs().sum(),
        _ => 1.0 - unit(measure, a).dot(&unit(measure, b)),
    }
}

fn unit(measure: Measure, row: Row) -> Array1<f64> {
    let row = match measure {
        Measure::Cosine => row.to_owned(),
        Measure::Correlation => &row - row.mean().unwrap(),
        _ => return row.to_owned(),
    };
    &row / row.dot(&row).sqrt()
}

/// `apart` gives the distance of a row from some members, and `radius` how far those reach.
fn expected(
    case: &Case,
    apart: impl Fn(Row, &[usize]) -> f64,
    radius: impl Fn(&[usize]) -> f64,
) -> Vec<Placement> {
    let members = case.partition.members();
    let place = |row: Row| {
        let distances = members.iter().map(|members| apart(row, members)).enumerate();
        let (cluster, distance) = distances.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
        let is_novel = distance > radius(&members[cluster]) * (1.0 + 1e-9);
        let is_left_out = is_novel && case.partition.unassigned() > 0;
        Placement { cluster: (!is_left_out).then_some(cluster), distance, is_novel }
    };
    case.new.rows().into_iter().map(place).collect()
}

/// The greatest distance of a member from the others.
fn farthest_from_the_rest(
    case: &Case,
    members: &[usize],
    apart: impl Fn(Row, &[usize]) -> f64,
) -> f64 {
    let from_the_rest = |&item: &usize| {
        let rest: Vec<_> = members.iter().copied().filter(|&other| other != item).collect();
        if rest.is_empty() { 0.0 } else { apart(case.rows.row(item), &rest) }
    };
    members.iter().map(from_the_rest).fold(0.0, f64::max)
}

/// Lance and Williams's update from the items up to `node`, for those that have a distance.
fn updated(
    merges: &Merges,
    beta: f64,
    node: usize,
    of_item: &dyn Fn(usize) -> Option<f64>,
) -> Option<f64> {
    let Some(row) = node.checked_sub(merges.items()) else { return of_item(node) };
    let merge = merges[row];
    match [merge.left, merge.right].map(|side| updated(merges, beta, side, of_item)) {
        [Some(a), Some(b)] => Some((1.0 - beta) / 2.0 * (a + b) + beta * merge.height),
        [a, b] => a.or(b),
    }
}

fn measures() -> impl Strategy<Value = Measure> {
    use Measure::*;
    prop::sample::select(vec![Euclidean, Cityblock, Cosine, Correlation])
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn single_complete_and_average_follow_their_definitions(case in cases(), measure in measures()) {
        type Reduce = fn(Array1<f64>) -> f64;
        let methods: [(_, Reduce); 3] = [
            (Closeness::Single, |all| all.into_iter().fold(f64::INFINITY, f64::min)),
            (Closeness::Complete, |all| all.into_iter().fold(0.0, f64::max)),
            (Closeness::Average, |all| all.mean().unwrap()),
        ];
        for (closeness, reduce) in methods {
            let apart = |row: Row, members: &[usize]| {
                reduce(members.iter().map(|&item| distance(measure, row, case.rows.row(item))).collect())
            };
            let expected = expected(&case, apart, |members| farthest_from_the_rest(&case, members, apart));
            let assigner = fit(case.rows.clone(), &case.partition, measure, Options::default(), closeness);
            assert_alike(&placed(&assigner, case.new.clone()), &expected, closeness);
        }
    }

    #[test]
    fn a_centroid_is_the_mean_of_the_rows_or_their_directions(case in cases(), measure in measures()) {
        let apart = |row: Row, members: &[usize]| {
            let sum = members.iter().fold(Array1::zeros(4), |sum, &item| sum + unit(measure, case.rows.row(item)));
            distance(measure, row, (sum / members.len() as f64).view())
        };
        let radius = |members: &[usize]| {
            members.iter().map(|&item| apart(case.rows.row(item), members)).fold(0.0, f64::max)
        };
        let expected = expected(&case, apart, radius);
        let assigner = fit(case.rows.clone(), &case.partition, measure, Options::default(), Closeness::Centroid);
        assert_alike(&placed(&assigner, case.new.clone()), &expected, measure);

        if measure == Measure::Euclidean {
            let implied = Membership::fit(&euclidean(&case.rows), &case.partition, None, Closeness::Centroid, &Silent).unwrap();
            let place = |row: Row| {
                let distances = case.rows.map_axis(Axis(1), |other| distance(measure, row, other));
                implied.place(&distances.to_vec()).unwrap()
            };
            assert_alike(&Vec::from_iter(case.new.rows().into_iter().map(place)), &expected, "implied");
        }
    }

    #[test]
    fn weighted_and_flexible_linkage_follow_the_merges(case in cases(), measure in measures(), beta in prop_oneof![Just(0.0), Just(-0.25), Just(0.5)]) {
        let merges = &average_linkage(&euclidean(&case.rows));
        let apart = |row: Row, members: &[usize]| {
            let of_item = |item| members.contains(&item).then(|| distance(measure, row, case.rows.row(item)));
            updated(merges, beta, 2 * merges.items() - 2, &of_item).unwrap()
        };
        let assigner = fit(case.rows.clone(), &case.partition, measure, Options::default(), Closeness::Merged { merges, beta });
        for (found, nearest) in placed(&assigner, case.new.clone()).iter().zip(expected(&case, apart, |_| f64::MAX / 2.0)) {
            prop_assert!((found.distance - nearest.distance.max(0.0)).abs() < 1e-9);
            prop_assert!(found.cluster.is_none() || found.cluster == nearest.cluster);
        }
    }
}

#[test]
fn mutual_reachability_leaves_out_what_lies_in_thin_places() {
    let points = line(&[0.0, 1.0, 2.0, 10.0, 11.0, 12.0, 6.0]);
    let partition =
        Partition::from_optional_keys([0, 0, 0, 1, 1, 1].map(Some).into_iter().chain([None]));
    let cores = &[2.0, 1.0, 2.0, 2.0, 1.0, 2.0, 4.0];
    let closeness = Closeness::Reachability { cores, min_samples: 3 };
    let assigner = fit(points, &partition, Measure::Euclidean, Options::default(), closeness);
    let expected = [(Some(1), 1.0), (Some(0), 1.5), (None, 3.5), (None, 9.0)]
        .map(|(cluster, distance)| Placement { cluster, distance, is_novel: cluster.is_none() });
    assert_eq!(placed(&assigner, line(&[11.25, 2.5, 5.5, 20.0])), expected);
}

#[test]
fn gower_keeps_the_fitted_ranges_and_skips_gaps() {
    let rows = array![[0.0, 0.0], [10.0, 1.0]];
    let options = Options { categories: &[1], ..Options::default() };
    let assigner =
        fit(rows, &Partition::from_numbers([0, 1]), Measure::Gower, options, Closeness::Average);
    let found = placed(&assigner, array![[2.0, 0.0], [f64::NAN, 1.0], [9.0, 7.0], [1000.0, 1.0]]);
    let expected = [(0, 0.1), (1, 0.0), (1, 0.55), (1, 0.5)].map(|(cluster, distance)| Placement {
        cluster: Some(cluster),
        distance,
        is_novel: distance > 0.0,
    });
    assert_alike(&found, &expected, "gower");
}
