use cladix_core::Distances;
use cladix_ordination::ndarray::{Array2, array};
use cladix_ordination::{Error, Ordination, pca, pcoa};
use cladix_testkit::strategy::points;
use cladix_testkit::{assert_close, at_each_level, euclidean, noise, on_threads, seeded};
use proptest::prelude::*;

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn points_in_a_plane_keep_their_distances(points in points(2..60, 1..3)) {
        let distances = euclidean(&points);
        for view in [pca(&points.clone().into())?, pcoa(&distances)?] {
            let kept = euclidean(&Array2::from(view.points));
            for (kept, given) in kept.as_slice().iter().zip(distances.as_slice()) {
                prop_assert!((kept - given).abs() < 1e-7, "{} for {}", kept, given);
            }
            prop_assert_eq!(kept.items(), distances.items());
            assert_close(&[view.shares[0] + view.shares[1]], &[1.0], 1e-9);
        }
    }

    #[test]
    fn principal_components_and_coordinates_agree(points in points(3..60, 2..20)) {
        assert_same_view(&pca(&points.clone().into())?, &pcoa(&euclidean(&points))?);
    }
}

/// The same but for the directions of the axes.
#[track_caller]
fn assert_same_view(found: &Ordination, expected: &Ordination) {
    assert_close(&found.shares, &expected.shares, 1e-10);
    for (found, expected) in found.points.as_flattened().iter().zip(expected.points.as_flattened())
    {
        assert!((found.abs() - expected.abs()).abs() < 1e-6, "{found} for {expected}");
    }
}

#[test]
fn they_agree_on_wide_and_sparse_tables() {
    let dense = noise(120, 300, 2).mapv(|cell| (cell - 0.8).max(0.0));
    let expected = pcoa(&euclidean(&dense)).unwrap();
    #[cfg(feature = "sparse")]
    {
        let sparse = cladix_core::sprs::CsMat::csr_from_dense(dense.view(), 0.0);
        assert_same_view(&pca(&sparse.into()).unwrap(), &expected);
    }
    assert_same_view(&pca(&dense.into()).unwrap(), &expected);
}

#[test]
fn threads_and_instruction_sets_change_no_bit() {
    let points = noise(2000, 210, 1) + noise(2000, 1, 2) + noise(2000, 1, 3) * noise(1, 210, 4);
    let cells = points.into();
    let expected = on_threads(1, || pca(&cells).unwrap());
    for found in at_each_level(|| on_threads(3, || pca(&cells).unwrap())) {
        assert!(found == expected);
    }
}

#[test]
fn a_missing_cell_is_named() {
    let cells = array![[1.0, 2.0], [f64::NAN, 4.0]].into();
    assert_eq!(pca(&cells), Err(Error::BadCell { row: 1, column: 0 }));
}

#[cfg(feature = "sparse")]
#[test]
fn empty_columns_change_no_view_and_no_column_number() {
    use cladix_core::sprs::CsMat;

    let spread_out = |dense: &Array2<f64>| {
        let rows = CsMat::csr_from_dense(dense.view(), 0.0);
        let columns = rows.indices().iter().map(|column| 1000 * column + 7).collect();
        let starts = rows.proper_indptr().to_vec();
        CsMat::new((dense.nrows(), 100_000), starts, columns, rows.data().to_vec()).into()
    };
    for width in [9, 70] {
        let mut dense = noise(30, width, 2).mapv(|cell| (cell - 0.5).max(0.0));
        for view in [pca, cladix_ordination::factors] {
            let found = view(&spread_out(&dense)).unwrap();
            let expected = view(&dense.clone().into()).unwrap();
            let pairs = found.points.as_flattened().iter().zip(expected.points.as_flattened());
            assert!(pairs.into_iter().all(|(found, expected)| (found - expected).abs() < 1e-6));
        }
        dense[[4, 2]] = f64::INFINITY;
        assert_eq!(pca(&spread_out(&dense)), Err(Error::BadCell { row: 4, column: 2007 }));
    }
}
