use cladix::{Comparisons, figures, listings};

use super::tabular::TabularArgs;
use crate::failure::{Outcome, refuse_any};
use crate::session::Needs;

/// Which metric and linkage? One row for each combination, ranked within each metric
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cladix methods cars.csv --scale z
  cladix methods cars.csv --metric euclidean,cityblock --method average,complete -k 3")]
pub struct Args {
    #[command(flatten)]
    shared: TabularArgs,
}

pub fn run(args: &Args) -> Outcome {
    let listed = &args.shared.common.options.settings;
    refuse_any(&[("--device", listed.building.is_on_gpu())], "the methods share one matrix")?;
    let needs = Needs { lists: true, unused: &["metric", "method"], ..Needs::default() };
    let run = args.shared.start(needs)?;
    let analysis = &run.session.analysis;
    let cuts = args.shared.cut.request().candidates(analysis.labels().len());
    let comparisons = Comparisons::of_any(analysis, &listed.metrics()?, &listed.method, &cuts)?;
    run.session.say_notes(&comparisons.notes);
    let listing = listings::comparisons(&comparisons, run.session.truth.as_ref());
    run.finish(&figures::ranking(&comparisons), &listing)
}
