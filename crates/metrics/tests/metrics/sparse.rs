use cladix_core::sprs::CsMat;
use cladix_metrics::ndarray::Array2;
use cladix_metrics::{Condensed, SparseDistances};
use cladix_testkit::strategy::points;
use cladix_testkit::{assert_close, seeded};
use proptest::prelude::*;

use crate::{distances, measures};

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn sparse_rows_give_the_dense_distances(rows in points(3..90, 200..201)) {
        let dense = mostly_zeros(rows);
        let sparse = CsMat::csr_from_dense(dense.view(), 0.0);
        for measure in measures().filter(|&measure| SparseDistances::supports(measure)) {
            println!("{measure}");
            let found = Condensed::<f64>::of(&SparseDistances::new(sparse.view(), measure)?)?;
            assert_close(found.as_slice(), &distances(&dense, measure), 1e-9);
        }
    }
}

/// Some columns are full enough for the dense tile and most are not. The second row is a copy of
/// the first, and the third nearly so.
fn mostly_zeros(mut rows: Array2<f64>) -> Array2<f64> {
    for ((_, column), cell) in rows.indexed_iter_mut() {
        let zeros = if column < 8 { 0.1 } else { 0.96 };
        *cell = (*cell - zeros).max(0.0);
    }
    let mut twin = rows.row(0).to_owned();
    rows.row_mut(1).assign(&twin);
    twin[3] += 1e-4;
    rows.row_mut(2).assign(&twin);
    rows
}
