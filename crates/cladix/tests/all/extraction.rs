//! The stable and the dynamic cut, from a table to its clusters.

use cladix::building::{AnyMethod, Building};
use cladix::core::Values;
use cladix::extraction::{Dynamic, Stable};
use cladix::ndarray::{Array2, Axis};
use cladix::{Analysis, Annotation, Cut, Cutting, Dataset, Partition, Settings, Table};
use cladix_testkit::peers::{matrix, numbers, stored};
use cladix_testkit::{assert_close, blobs, cells};

fn hdbscan(min_samples: usize) -> Settings {
    let method = Some(AnyMethod::Hdbscan);
    let building = Building { method, min_samples: Some(min_samples), ..Building::default() };
    Settings { building, ..Settings::default() }
}

fn dataset(rows: Array2<f64>) -> Dataset {
    Table::new(rows, None, None).unwrap().into()
}

fn cut(dataset: Dataset, settings: Settings, cut: Cut) -> Cutting {
    Analysis::new(dataset, settings).unwrap().cut(&cut.into()).unwrap()
}

/// With one sample the reachabilities are the distances, of which no two are equal.
#[test]
fn without_ties_clusters_and_strengths_are_scikit_learns() {
    let case = &stored("density_py")["single linkage"];
    let expected = &case["cuts"][1];
    let found = cut(dataset(matrix(&case["rows"])), hdbscan(1), Cut::Stable(Stable::new(10)));
    let labels = numbers(&expected["labels"]).into_iter();
    let labels = labels.map(|label| (label >= 0.0).then_some(label as usize));
    assert_eq!(found.clusters.partition, Partition::from_optional_keys(labels));
    assert_close(found.strengths().unwrap(), &numbers(&expected["strengths"]), 1e-7);
}

#[test]
fn the_dynamic_cut_of_a_table_is_that_of_r() {
    let case = &stored("dynamic_r")["earthquakes"];
    let found =
        cut(dataset(matrix(&case["rows"])), Settings::default(), Cut::Dynamic(Dynamic::new(5)));
    let labels = numbers(&case["cuts"][1]["labels"]).into_iter();
    let labels = labels.map(|label| (label > 0.0).then_some(label as usize));
    assert_eq!(found.clusters.partition, Partition::from_optional_keys(labels));
}

#[test]
fn the_order_of_tied_rows_does_not_decide_the_stable_clusters() {
    let rows = cells(300, 2, 40, 1);
    let clusters =
        |rows| cut(dataset(rows), hdbscan(5), Cut::Stable(Stable::new(5))).clusters.partition;
    let backwards = Vec::from_iter((0..300).rev());
    let found = clusters(rows.select(Axis(0), &backwards)).select(&backwards);
    assert!(found.count() > 1 && found.unassigned() > 0);
    assert_eq!(found, clusters(rows));
}

#[test]
fn whole_weights_give_the_stable_clusters_of_repeated_rows() {
    let rows = blobs(150, 2, 1);
    let copies = |row: usize| if row.is_multiple_of(4) { 1 + row % 7 } else { 1 };
    let originals =
        Vec::from_iter((0..150).chain((0..150).flat_map(|row| vec![row; copies(row) - 1])));
    let weighted = || {
        let values = Values::Numbers((0..150).map(|row| copies(row) as f64).collect());
        let mut dataset = dataset(rows.clone());
        dataset.annotations.push(Annotation { name: "n".into(), values });
        dataset
    };
    // In the last, some rows are heavy enough for a cluster but not for a core.
    for (min_samples, min_size) in [(4, 4), (3, 10), (6, 3)] {
        let stable = Cut::Stable(Stable::new(min_size));
        let settings = Settings { row_weights: Some("n".into()), ..hdbscan(min_samples) };
        let found = cut(weighted(), settings, stable);
        let expected = cut(dataset(rows.select(Axis(0), &originals)), hdbscan(min_samples), stable);
        assert!(found.clusters.partition.count() > 2);
        assert_eq!(found.clusters.partition, expected.clusters.partition.select(&originals[..150]));
        assert_close(found.strengths().unwrap(), &expected.strengths().unwrap()[..150], 1e-9);
    }
}
