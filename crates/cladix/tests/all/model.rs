//! Assigning new items.

use cladix::core::Silent;
use cladix::model::{self, Model, Placement};
use cladix::ndarray::{Array2, Axis, array, s};
use cladix::{
    Analysis, Cause, Cut, Data, Dataset, Distances, Input, Measure, Method, Missing, Partition,
    Scaling, Settings, Table,
};
use proptest::prelude::*;

use crate::common::peers::{matrix, numbers, partition, stored};
use crate::common::{analysis, assert_close, assert_fails, euclidean, methods, seeded, strategy};

fn model_of(analysis: &Analysis, count: usize) -> (Model, Partition) {
    let partition = analysis.cut(&Cut::Count(count).into()).unwrap().clusters.partition;
    (analysis.model(&partition).unwrap(), partition)
}

fn placed(model: &Model, cells: Array2<f64>) -> Vec<Placement> {
    model.assign(Table::new(cells, None, None).unwrap().into(), &Silent).unwrap().placements
}

fn saved(model: &Model) -> String {
    let mut json = Vec::new();
    model.write(&mut json).unwrap();
    String::from_utf8(json).unwrap()
}

/// Settings that fit something to the rows at each step.
fn any_settings() -> impl Strategy<Value = Settings> {
    use Measure::*;
    let measures = vec![Euclidean, Cityblock, Cosine, SEuclidean, EderDelta, Mahalanobis, Gower];
    let choices = (
        prop::sample::select(measures),
        prop::sample::select(Vec::from_iter(methods())),
        prop::sample::select(vec!["", "rank", "centre", "chord"]),
        any::<[bool; 3]>(),
    );
    choices.prop_map(|(measure, method, transform, [scales, chooses, projects])| {
        let is_plain = !measure.needs_all_rows();
        Settings {
            metric: Some(measure.into()),
            method: Some(method),
            missing: Some(Missing::Mean),
            transform: transform.parse().into_iter().collect(),
            top_features: chooses.then_some(3),
            scale: if scales && is_plain { Scaling::Z } else { Scaling::None },
            pca: (projects && is_plain).then_some(2),
            ..Settings::default()
        }
    })
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_fitted_preparation_gives_its_own_table_what_fitting_gave(rows in strategy::points(8..16, 4..6), settings in any_settings()) {
        let mut rows = rows;
        rows[[2, 1]] = f64::NAN;
        let analysis = analysis(rows.clone(), settings);
        let again = model_of(&analysis, 2).0.assign(Table::new(rows, None, None).unwrap().into(), &Silent).unwrap();
        prop_assert_eq!(again.dataset.table(), analysis.table());
    }

    #[test]
    fn an_item_s_place_does_not_depend_on_the_other_new_items(rows in strategy::points(12..20, 4..6), settings in any_settings()) {
        let (model, _) = model_of(&analysis(rows.slice(s![4.., ..]).to_owned(), settings), 3);
        let mut new = rows.slice(s![..4, ..]).to_owned();
        new[[0, 0]] = 1e4;
        new[[1, 2]] = f64::NAN;
        for (row, together) in placed(&model, new.clone()).into_iter().enumerate() {
            prop_assert_eq!(placed(&model, new.select(Axis(0), &[row])), [together]);
        }
    }

    #[test]
    fn a_model_survives_saving(rows in strategy::points(12..20, 4..6), settings in any_settings()) {
        let (model, _) = model_of(&analysis(rows.slice(s![4.., ..]).to_owned(), settings), 3);
        let opened = Model::from_json(&saved(&model)).unwrap();
        prop_assert_eq!(placed(&opened, rows.clone()), placed(&model, rows));
        prop_assert_eq!(opened, model);
    }
}

#[test]
fn rows_that_were_held_back_go_where_scikit_learn_puts_them() {
    let peer = stored("model_py");
    let settings = Settings {
        transform: vec!["log1p".parse().unwrap()],
        scale: Scaling::Z,
        pca: Some(3),
        method: Some(Method::Ward),
        ..Settings::default()
    };
    let (model, clusters) = model_of(&analysis(matrix(&peer["fitted"]), settings), 3);
    let placed = placed(&model, matrix(&peer["new"]));
    let all = clusters.iter().chain(placed.iter().map(|placement| placement.cluster));
    assert_eq!(Partition::from_optional_keys(all), partition(&peer["clusters"]));
    let column = |value: fn(&Placement) -> f64| Vec::from_iter(placed.iter().map(value));
    assert_close(&column(|placed| placed.distance), &numbers(&peer["distances"]), 1e-8);
    assert_eq!(column(|placed| placed.is_novel.into()), numbers(&peer["novel"]));
    assert!(model.notes().is_empty());
}

#[test]
fn a_member_is_at_its_own_metric_s_distance_from_the_others() {
    let rows = cladix_testkit::noise(12, 5, 3);
    for measure in
        [Measure::BurrowsDelta, Measure::CosineDelta, Measure::Mahalanobis, Measure::Gower]
    {
        let method = Some(Method::Complete);
        let analysis = analysis(
            rows.clone(),
            Settings { metric: Some(measure.into()), method, ..Settings::default() },
        );
        let distances = analysis.matrix().unwrap();
        let farthest = |row| (0..12).map(|other| distances.pair(row, other)).fold(0.0, f64::max);
        let found = placed(&model_of(&analysis, 1).0, rows.slice(s![..3, ..]).to_owned());
        let found: Vec<_> = found.iter().map(|placement| placement.distance).collect();
        assert_close(&found, &[0, 1, 2].map(farthest), 1e-10);
    }
}

fn fixture(name: &str) -> String {
    let path = format!("{}/tests/all/fixtures/{name}", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(path).unwrap()
}

/// The places of the items in a file of this `content`.
fn assigned(json: &str, content: &str) -> Result<Vec<Placement>, cladix::Error> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, content).unwrap();
    let model = Model::from_json(json)?;
    Ok(model.assign(model.read_items(file.path(), &Input::default())?, &Silent)?.placements)
}

type Placed = (usize, f64);

/// Each file of version 1, with new items and their clusters and distances, worked out by hand.
const VERSION_1: [(&str, &str, [Placed; 2]); 3] = [
    // Gower and average linkage of (0, red), (2, red), (8, blue) and (10, blue).
    ("model_1_members.json", "colour,size\nred,1\ngreen,9\n", [(0, 0.05), (1, 0.55)]),
    // Ward of the roots of (0, 0), (4, 0), (64, 100) and (100, 100), scaled to their ranges.
    ("model_1_centroids.json", "y,x\n0,1\n25,81\n", [(0, 0.0), (1, 0.5)]),
    // Cityblock and single linkage of the counts in "a a b", "a a a", "c c b" and "c c c".
    ("model_1_texts.json", "A a b z\nc\n", [(0, 0.0), (1, 2.0)]),
];

#[test]
fn models_of_version_1_keep_opening() {
    for (name, content, expected) in VERSION_1 {
        let found = assigned(&fixture(name), content).unwrap();
        assert_eq!(found.len(), 2);
        for (found, (cluster, distance)) in found.into_iter().zip(expected) {
            assert_eq!(found.cluster, Some(cluster), "{name}");
            assert!((found.distance - distance).abs() < 1e-12, "{name}: {found:?}");
        }
    }
}

#[test]
fn another_file_or_a_later_version_is_refused() {
    let json = fixture("model_1_members.json");
    let cause = |json: &str| Model::from_json(json).unwrap_err().cause().clone();
    assert_eq!(
        cause(&json.replace("\"version\":1", "\"version\":2")),
        Cause::Model(model::Error::Version(2))
    );
    assert_eq!(cause(r#"{"version":1,"labels":["a"]}"#), Cause::Model(model::Error::NotAModel));
    assert_fails(Model::from_json(&json[..json.len() / 2]), &["damaged"]);
}

#[test]
fn no_damage_to_a_model_makes_it_panic() {
    for (name, content, _) in VERSION_1 {
        let json = fixture(name);
        let mut refused = 0;
        for (at, _) in json.match_indices(|digit: char| digit.is_ascii_digit()) {
            for other in ["0", "7", "99999"] {
                let damaged = format!("{}{other}{}", &json[..at], &json[at + 1..]);
                refused += usize::from(assigned(&damaged, content).is_err());
            }
        }
        for (at, _) in json.match_indices('[') {
            let Some(length) = json[at..].find(',') else { continue };
            refused += usize::from(
                assigned(&format!("{}{}", &json[..=at], &json[at + length + 1..]), content)
                    .is_err(),
            );
        }
        assert!(refused > 10, "{name}");
    }
}

#[test]
fn without_rows_there_is_no_model() {
    let matrix = euclidean(&array![[0.0], [1.0], [5.0]]);
    let dataset = Dataset::from(Data::Distances { matrix, labels: cladix::core::numbered(3) });
    let error = Model::check(&Analysis::new(dataset, Settings::default()).unwrap()).unwrap_err();
    assert_eq!(error.cause(), &Cause::Model(model::Error::NeedsRows));
}
