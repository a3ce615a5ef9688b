use std::ops::ControlFlow;
use std::sync::Mutex;

use cladix_linkage::{Merges, Method, Progress, Stage};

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

/// The height at which each pair of items first meets, as in a condensed matrix. It tells a tree
/// whatever the order of its merges.
pub fn cophenetic(merges: &Merges) -> Vec<f64> {
    let items = merges.items();
    let mut members: Vec<_> = (0..items).map(|item| vec![item]).collect();
    let mut square = vec![vec![0.0; items]; items];
    for merge in merges {
        for &a in &members[merge.left] {
            for &b in &members[merge.right] {
                square[a.min(b)][a.max(b)] = merge.height;
            }
        }
        members.push([&members[merge.left][..], &members[merge.right]].concat());
    }
    (0..items).flat_map(|item| square[item].split_off(item + 1)).collect()
}
