//! The vector helpers agree with plain loops, with every instruction set.

use cladix_core::simd::{dot, lowest};
use cladix_core::{Float, vectorized};
use cladix_testkit::{assert_close, at_each_level, seeded};
use proptest::collection::vec;
use proptest::prelude::*;

fn check_lowest<T: Float>(values: &[f64]) {
    let values: Vec<_> = values.iter().copied().map(T::of).collect();
    let mut expected = (T::infinity(), 0);
    for (place, &value) in values.iter().enumerate() {
        if value < expected.0 {
            expected = (value, place);
        }
    }
    for found in at_each_level(|| vectorized!(|simd| lowest(simd, &values, |_, vector| vector))) {
        assert_eq!(found, expected);
    }
}

fn tied_or_special() -> impl Strategy<Value = f64> {
    prop_oneof![8 => (0..30).prop_map(f64::from), 1 => Just(f64::NAN), 1 => Just(f64::INFINITY)]
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn lowest_finds_the_first_of_the_least(values in vec(tied_or_special(), 0..80)) {
        check_lowest::<f32>(&values);
        check_lowest::<f64>(&values);
    }

    #[test]
    fn a_dot_product_has_the_same_bits_at_every_level(pairs in vec((0.0..1.0, 0.0..1.0), 0..80)) {
        let (a, b): (Vec<f64>, Vec<f64>) = pairs.iter().copied().unzip();
        let found = at_each_level(|| dot(&a, &b));
        prop_assert!(found.iter().all(|&product| product == found[0]));
        assert_close(&found[..1], &[pairs.iter().map(|(a, b)| a * b).sum()], 1e-14);
    }
}
