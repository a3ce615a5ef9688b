//! Agreement with the results that `cargo xtask fixtures` stores from R.

use cladix::io::{Options as Reading, TextColumns};
use cladix::{Analysis, Condensed, Measure, Settings};
use cladix_testkit::peers::{R, numbers};

use crate::common::*;

#[test]
fn mixed_cells_are_as_in_r() {
    let dataset = read(
        R["mixed"].as_str().unwrap(),
        Reading { text_columns: TextColumns::Categories, ..Reading::default() },
    )
    .unwrap();
    let analysis = Analysis::new(
        dataset,
        Settings { metric: Some(Measure::Gower.into()), ..Settings::default() },
    )
    .unwrap();
    assert_close(
        Condensed::of(analysis.distances().unwrap()).unwrap().as_slice(),
        &numbers(&R["gower"]),
        1e-12,
    );
}
