//! A metric, a rule or a linker of one's own gives, in every step, what its standard twin gives.

use cladix::linkage::{Textbook, Update};
use cladix::ndarray::Array2;
use cladix::{
    Analysis, Cause, ConsensusSettings, Cut, CutRequest, Engine, Measure, Method, OwnLinker,
    OwnMetric, Settings, Table, Target,
};
use cladix_testkit::strategy;
use proptest::prelude::*;

use crate::common::*;

fn taxi() -> OwnMetric {
    OwnMetric::new("taxi", |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum())
}

fn farthest() -> OwnLinker {
    OwnLinker::of_rule("farthest", |update: Update<f64>| update.to_a.max(update.to_b))
}

fn with(cells: &Array2<f64>, linker: OwnLinker) -> Analysis {
    let settings =
        Settings { metric: Some(taxi().into()), linker: Some(linker), ..Settings::default() };
    analysis(cells.clone(), settings)
}

fn standard(cells: &Array2<f64>) -> Analysis {
    let metric = Some(Measure::Cityblock.into());
    analysis(
        cells.clone(),
        Settings { metric, method: Some(Method::Complete), ..Settings::default() },
    )
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn trees_cuts_and_support_are_those_of_the_standard_parts(cells in strategy::points(3..10, 6..9)) {
        let twin = standard(&cells);
        // Draws of a few columns tie distances on paper, and rounding would then decide.
        let support = ConsensusSettings {
            vary: cladix::Vary::columns(Some(0.9), false),
            iterations: Some(5),
            target: Target::Support,
            ..ConsensusSettings::default()
        };
        let supports = |analysis: &Analysis| {
            let tree = analysis.consensus(&support).unwrap().tree;
            tree.inner_nodes().map(|node| tree.node(node).support).collect::<Vec<_>>()
        };
        let best = |analysis: &Analysis| analysis.cut(&CutRequest::Best).unwrap().clusters.partition;
        let merges = |analysis: &Analysis| analysis.tree().unwrap().merges().unwrap();
        for linker in [farthest(), OwnLinker::new("plain", Textbook(Method::Complete))] {
            let ours = with(&cells, linker);
            assert_same_tree(&merges(&ours), &merges(&twin), 1e-12);
            prop_assert_eq!(best(&ours), best(&twin));
            prop_assert_eq!(supports(&ours), supports(&twin));
        }
    }
}

#[test]
fn own_parts_are_recorded_and_compared_by_name() {
    let ours = with(&noise(12, 3, 1), farthest());
    assert_eq!(ours.record().height_title().unwrap(), "Height (taxi, farthest)");
    let metrics = [taxi().into(), Measure::Cityblock.into()];
    let compared = ours.compare(&metrics, &[Method::Average], &[Cut::Count(3)]).unwrap();
    assert_eq!(compared[0].metric.as_ref().unwrap().to_string(), "taxi");
    assert_close(compared[0].cophenetic.as_slice(), compared[1].cophenetic.as_slice(), 1e-12);
}

#[test]
fn only_a_rule_can_show_its_steps() {
    let cells = line(&[0.0, 1.0, 3.0, 7.0]);
    assert_eq!(with(&cells, farthest()).steps().unwrap(), standard(&cells).steps().unwrap());
    let bare = with(&cells, OwnLinker::new("plain", Textbook(Method::Complete)));
    assert_eq!(bare.steps().unwrap_err().cause(), &Cause::StepsNeedRule);
}

#[test]
fn a_bad_distance_is_refused_with_its_rows() {
    let signed = OwnMetric::new("signed", |a: &[f64], b: &[f64]| a[0] - b[0]);
    let settings = Settings { metric: Some(signed.into()), ..Settings::default() };
    assert_fails(analysis(line(&[0.0, 1.0]), settings).tree(), &["row 1 and row 2 is -1"]);
}

#[test]
fn a_method_or_an_engine_beside_a_linker_is_refused() {
    let ours = Settings { linker: Some(farthest()), ..Settings::default() };
    for settings in [
        Settings { method: Some(Method::Ward), ..ours.clone() },
        Settings { engine: Engine::Points, ..ours },
    ] {
        let table = Table::new(line(&[0.0, 1.0]), None, None).unwrap();
        let error = Analysis::new(table.into(), settings).unwrap_err();
        assert_eq!(error.cause(), &Cause::BesideOwnLinker);
    }
}
