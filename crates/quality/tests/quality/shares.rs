use cladix_quality::{Partition, Share, Shares, Weights, contrasts, fowlkes_mallows};
use cladix_testkit::peers::{numbers, partition, stored};
use cladix_testkit::{assert_close, line};

#[test]
fn shares_and_test_values_are_those_of_catdes() {
    let peer = stored("profiles_r");
    let clusters = partition(&peer["cluster"]);
    let colours = numbers(&peer["colour"]).into_iter().map(|colour| [colour as usize]);
    let shares = Shares::new(colours, &clusters, Weights::EQUAL).unwrap();
    for cluster in 0..3 {
        let found = shares.in_categories(cluster, &[1, 2, 3, 4, 5]);
        let check = |name: &str, field: fn(&Share) -> f64| {
            let found: Vec<_> = found.iter().map(field).collect();
            assert_close(&found, &numbers(&peer["colours"][cluster][name]), 1e-10);
        };
        check("share", |share| share.share);
        check("overall", |share| share.overall);
        check("test_value", |share| share.test_value);
    }

    let sizes = contrasts(&line(&numbers(&peer["size"])).into(), &clusters).unwrap();
    let found: Vec<_> = sizes.iter().map(|of_cluster| of_cluster[0].test_value).collect();
    assert_close(&found, &numbers(&peer["size_test_value"]), 1e-10);
}

/// The right values are from SciPy's `hypergeom.logpmf` and `ndtri_exp`.
#[test]
fn a_test_value_stays_finite_where_its_probability_underflows() {
    let test_value = |counts: [f64; 4]| {
        let clusters = Partition::from_numbers([0, 0, 1, 1]);
        let weights = counts.map(|count| count.max(1e-9));
        let shares = Shares::new([[0], [1], [0], [1]], &clusters, Some(&weights[..]).into());
        shares.unwrap().in_categories(0, &[0])[0].test_value
    };
    assert_close(&[test_value([5e3, 0.0, 0.0, 5e3])], &[117.65752995340347], 1e-9);
    assert_close(&[test_value([100.0, 900.0, 7e3, 2e3])], &[-43.08258830559437], 1e-9);
    assert_close(&[test_value([1003e4, 997e4, 997e4, 1003e4])], &[18.973679199501778], 1e-6);
}

#[test]
fn unassigned_items_and_a_category_that_all_have_are_left_out() {
    let clusters = Partition::from_optional_keys([Some(0), Some(0), None, Some(1)]);
    let shares = Shares::new([[0, 1], [0, 2], [3, 1], [0, 2]], &clusters, Weights::EQUAL).unwrap();
    let found = shares.in_categories(0, &[0, 1, 3, 9]);
    assert_eq!(found.len(), 1);
    assert_eq!((found[0].category, found[0].share, found[0].overall), (1, 0.5, 1.0 / 3.0));
}

#[test]
fn fowlkes_mallows_counts_the_pairs_that_both_keep() {
    let [halves, three, apart] =
        [[0, 0, 1, 1], [0, 0, 0, 1], [0, 1, 2, 3]].map(Partition::from_numbers);
    assert_eq!(fowlkes_mallows(&halves, &three), Ok(Some(1.0 / 6f64.sqrt())));
    assert_eq!(fowlkes_mallows(&halves, &apart), Ok(None));
}
