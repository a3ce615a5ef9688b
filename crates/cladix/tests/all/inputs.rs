//! From files to datasets. How files are read is tested in `cladix-io`.

use cladix::core::Values;
use cladix::io::{Kind, Options, write_npy};
use cladix::ndarray::{Array2, array};
use cladix::{Analysis, Dataset, Measure, Missing, Settings};

use crate::common::*;

fn plain() -> Options {
    Options::default()
}

fn cells_of(dataset: &Dataset) -> Array2<f64> {
    dataset.table().unwrap().cells().dense().unwrap().into_owned()
}

#[test]
fn a_dataset_finds_its_annotations_and_describes_itself() {
    let dataset = read("id,kind,x\n007,None,1\n7,NA,2\nNA,None,4\n", plain()).unwrap();
    assert_eq!(dataset.labels(), ["007", "7", "NA"]);
    assert_eq!(
        dataset.annotation(" KIND").unwrap().values,
        Values::Categories(vec![Some("None".into()), None, Some("None".into())])
    );
    assert_eq!(
        dataset.describe(),
        "3 rows × 1 column (x); labels from \"id\"; not clustered: kind"
    );
}

#[test]
fn arrays_of_distances_and_of_merges_give_their_tree() {
    let linkage = array![[0.0, 1.0, 1.0, 2.0], [2.0, 3.0, 2.5, 3.0]];
    for (array, kind) in
        [(array![1.0, 3.0, 2.0].into_dyn(), Kind::Distances), (linkage.into_dyn(), Kind::Trees)]
    {
        let mut bytes = Vec::new();
        write_npy(&mut bytes, array.view()).unwrap();
        let dataset = read(bytes, Options { kind: Some(kind), ..plain() }).unwrap();
        let merges =
            Analysis::new(dataset, Settings::default()).unwrap().tree().unwrap().merges().unwrap();
        assert_eq!(merges[1].height, 2.5);
    }
}

#[test]
fn a_damaged_saved_tree_is_refused_with_its_place() {
    let text = "// saved\n{\"version\":1,\"order\":[0,1,2]}\n";
    assert_fails(read(text, plain()), &["line 1, column 1"]);
}

#[test]
fn each_way_with_missing_cells_does_what_it_says() {
    let with = |missing, max_missing| {
        let dataset = read("n,g,x,y,z\na,p,1,NA,\nb,q,2,4,1\nc,q,4,8,3\n", plain()).unwrap();
        Analysis::new(dataset, Settings { missing, max_missing, ..Settings::default() })
    };
    assert_fails(
        with(None, 0.5),
        &["row 1 (\"a\"), column \"y\"", "drop-rows", "drop-columns", "pairwise", "mean"],
    );
    assert_fails(with(Some(Missing::Pairwise), 0.5), &["\"a\"", "2 of its 3", "`max_missing`"]);
    assert_close(
        &[with(Some(Missing::Pairwise), 0.7).unwrap().distances().unwrap().pair(0, 1)],
        &[3f64.sqrt()],
        1e-15,
    );
    let cells = |missing| cells_of(with(Some(missing), 0.5).unwrap().dataset());
    assert_eq!(cells(Missing::Mean).row(0).to_vec(), [1.0, 6.0, 2.0]);
    assert_eq!(cells(Missing::DropColumns), array![[1.0], [2.0], [4.0]]);
    let dropped = with(Some(Missing::DropRows), 0.5).unwrap();
    assert_eq!(
        (dropped.labels().concat(), dropped.dataset().annotation("g").unwrap().texts()),
        ("bc".into(), vec![Some("q".into()); 2])
    );
}

#[test]
fn a_row_without_values_is_never_filled_in_and_a_whole_table_needs_no_pairwise() {
    let with = |text: &str, missing, metric: Measure| {
        Analysis::new(
            read(text, plain()).unwrap(),
            Settings { missing, metric: Some(metric.into()), ..Settings::default() },
        )
    };
    let sections = "n,x,y\na,1,2\nSouth,,\nb,3,4\nc,4,9\n";
    for missing in [None, Some(Missing::Mean)] {
        assert_fails(
            with(sections, missing, Measure::Euclidean),
            &["\"South\"", "no values", "drop-rows"],
        );
    }
    with(&sections.replace("South,,\n", ""), Some(Missing::Pairwise), Measure::Mahalanobis)
        .unwrap();
}

#[test]
fn what_describes_the_columns_follows_those_that_are_kept() {
    let dataset = read("n,x,y,z\nunit,cm,g,s\na,1,NA,2\nb,2,4,1\n", plain()).unwrap();
    let settings = Settings { missing: Some(Missing::DropColumns), ..Settings::default() };
    let analysis = Analysis::new(dataset, settings).unwrap();
    let units = &analysis.dataset().column_annotations[0];
    assert_eq!(units.texts(), [Some("cm".into()), Some("s".into())]);
}

#[test]
fn letter_case_is_refused_where_there_is_no_text() {
    let options = Options { case: Some(cladix::io::Case::Fold), ..plain() };
    assert_fails(read("2\na 0 1\nb 1 0\n", options), &["`fold_case`"]);
}
