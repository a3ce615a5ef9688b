//! A caller can tell one failure from another, and word its remedies.

use std::ops::ControlFlow;
use std::sync::Arc;

use cladix::core::{Bytes, Explain, Names, Remedy, Setting};
use cladix::linkage::{self, Linker};
use cladix::ndarray::array;
use cladix::{
    Analysis, Cause, ConsensusSettings, Cut, Distances, Error, ErrorClass, Measure, Merges,
    OwnLinker, Place, Settings, core, metrics,
};

use crate::common::*;

#[test]
fn a_request_to_stop_has_one_cause_whichever_step_hears_it() {
    let stop = |_, _| ControlFlow::Break(());
    let analysis = analysis(noise(20, 5, 1), Settings::default()).with_progress(Arc::new(stop));
    let shown = analysis.shown(usize::MAX).unwrap();
    for error in [
        analysis.tree().unwrap_err(),
        analysis.matrix().unwrap_err(),
        analysis.compare(&[], &[], &[Cut::Count(2)]).unwrap_err(),
        analysis.consensus(&ConsensusSettings::default()).unwrap_err(),
        analysis.column_tree(&shown, None, None).unwrap_err(),
    ] {
        assert_eq!(error.cause(), &Cause::Core(core::Error::Stopped));
        assert_eq!((error.class(), error.place()), (ErrorClass::Stopped, None));
    }
}

#[test]
fn a_bad_row_keeps_its_index_its_label_and_its_place() {
    let cosine = Settings { metric: Some(Measure::Cosine.into()), ..Settings::default() };
    let error = analysis(array![[1.0, 2.0], [0.0, 0.0]], cosine.clone()).tree().unwrap_err();
    assert!(matches!(error.cause(), Cause::Metric(metrics::Error::UndefinedRow { row: 1, .. })));
    assert_eq!(error.class(), ErrorClass::Data);
    assert!(error.to_string().starts_with("row 2 is all zeros"));

    let analysis = analysis(array![[1.0, 0.0], [2.0, 0.0]], cosine);
    let error = analysis.column_tree(&analysis.shown(2).unwrap(), None, None).unwrap_err();
    assert_eq!(error.place(), Some(&Place::ColumnTree));
    let others = [Setting::ColumnMetric.into(), Setting::NoCluster.to("columns")];
    assert_eq!(error.remedies(), [&[Setting::Ignore.naming("2")][..], &others].concat());
}

#[test]
fn a_full_memory_in_a_replicate_is_still_a_full_memory() {
    struct Greedy;

    impl Linker<f64> for Greedy {
        fn link(&self, _: &dyn Distances<f64>) -> Result<Merges, linkage::Error> {
            Err(core::Error::OutOfMemory { needed: Bytes(1 << 60), available: None }.into())
        }
    }

    let settings =
        Settings { linker: Some(OwnLinker::new("greedy", Greedy)), ..Settings::default() };
    let error = analysis(noise(5, 5, 1), settings).consensus(&Default::default()).unwrap_err();
    assert_eq!((error.class(), error.place()), (ErrorClass::Memory, Some(&Place::Replicate(0))));
}

#[test]
fn a_value_out_of_range_is_a_setting_unless_a_file_holds_it() {
    let cut = analysis(line(&[0.0, 1.0]), Settings::default()).cut(&Cut::Count(3).into());
    assert_eq!(cut.unwrap_err().class(), ErrorClass::Settings);

    let mut saved = Vec::new();
    let tree = analysis(line(&[0.0, 1.0, 3.0]), Settings::default()).tree().unwrap();
    cladix::tree::Saved::write(&tree, &Default::default(), &mut saved).unwrap();
    let broken = String::from_utf8(saved).unwrap().replace("[2,0,1]", "[2,2,1]");
    let error = read(broken, Default::default()).unwrap_err();
    assert!(error.class() == ErrorClass::Data && matches!(error.place(), Some(Place::File(_))));
}

#[test]
fn a_front_end_words_the_remedies_and_the_labels_stay() {
    let dataset = read("name,x,y\nOslo,1,2\nRome,3,\nBern,4,5\n", Default::default()).unwrap();
    let error: Error = Analysis::new(dataset, Settings::default()).unwrap_err();
    let keyword = |remedy: &Remedy| format!("{}={:?}", remedy.setting, remedy.value.text());
    let message = error.explain(Names::default().worded(&keyword));
    let start = r#"row 2 ("Rome"), column "y" is missing (1 in all); give missing="pairwise" or "#;
    assert!(message.starts_with(start), "{message}");
}
