use cladix::render::SilhouettePlot;
use cladix::{Cause, Cutting, Scores, figures, listings};

use super::tabular::TabularArgs;
use crate::failure::{Outcome, refuse_any};
use crate::session::Needs;

/// How many clusters? One row of indices for each k
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cladix score cars.csv --scale z --method ward
  cladix score flowers.csv -k 2..6 --truth species")]
pub struct Args {
    /// Draw the silhouette plot of the best k, not curves over k; a single cut always does
    #[arg(long)]
    silhouettes: bool,
    #[command(flatten)]
    shared: TabularArgs,
}

pub fn run(args: &Args) -> Outcome {
    let mut run = args.shared.start(Needs::default())?;
    let session = &run.session;
    let is_drawn = session.outputs.has_picture();
    refuse_any(&[("--silhouettes", args.silhouettes && !is_drawn)], "no output is a figure")?;
    let tree = session.tree()?;
    let cuts = args.shared.cut.request().candidates(tree.items());
    let scores = Scores::of_cuts(&session.analysis, tree, &cuts)?;
    session.say_notes(&scores.notes);
    // A tree without heights has sizes to list, though nothing to choose by.
    if scores.len() > 1
        && let Ok((_, reasons)) = Cutting::choice(&session.analysis, tree, &scores)
    {
        session.say_notes(&reasons);
    }
    let listing = listings::scores(&scores, session.truth.as_ref());
    if !is_drawn || scores.len() > 1 && !args.silhouettes {
        return run
            .finish(&figures::curves_with_truth(&scores, None, session.truth.as_ref()), &listing);
    }
    let best = scores.best().ok_or(Cause::NoSilhouette)?;
    let mut widths = scores.widths(best);
    // A long range keeps no item's own width.
    if widths.iter().all(|width| width.is_nan()) {
        let alone = Scores::of(&session.analysis, tree, vec![best.clusters.get().into_owned()])?;
        widths = alone.widths(&alone[0]);
    }
    let names = session.analysis.cluster_names(&best.clusters.partition);
    run.style.cluster_names = names.unwrap_or_default();
    let figure = SilhouettePlot {
        widths: &widths,
        clusters: &best.clusters.partition,
        labels: session.analysis.labels(),
    };
    run.finish(&figure, &listing)
}
