use std::ops::ControlFlow;
use std::sync::Mutex;

use cladix_linkage::{Method, Progress, Stage};

pub fn methods() -> impl Iterator<Item = Method> {
    Method::NAMES.iter().map(|&(_, method)| method)
}

/// Asks to stop once half of the merging is reported.
pub fn stop_halfway(stage: Stage, done: f64) -> ControlFlow<()> {
    match stage == Stage::Linkage && done > 0.5 {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    }
}

/// All that `work` reports.
pub fn reports(work: impl FnOnce(&dyn Progress)) -> Vec<(Stage, f64)> {
    let heard = Mutex::new(Vec::new());
    work(&|stage, done| {
        heard.lock().unwrap().push((stage, done));
        ControlFlow::Continue(())
    });
    heard.into_inner().unwrap()
}
