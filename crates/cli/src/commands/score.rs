use cladix::render::SilhouettePlot;
use cladix::{Cause, Scores, figures, listings};

use super::tabular::TabularArgs;
use crate::failure::Outcome;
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
    let run = args.shared.start(Needs::default())?;
    let session = &run.session;
    let tree = session.tree()?;
    let cuts = tree.cuts(&args.shared.cut.request().candidates(tree.items()))?;
    let scores = Scores::of(&session.analysis, tree, cuts)?;
    session.say_notes(&scores.notes);
    let listing = listings::scores(&scores, session.truth.as_ref());
    if !session.outputs.has_picture() || scores.len() > 1 && !args.silhouettes {
        return run.finish(&figures::curves(&scores, None), &listing);
    }
    let best = scores.best().ok_or(Cause::NoSilhouette)?;
    let figure = SilhouettePlot {
        widths: &scores.widths(best),
        clusters: &best.clusters.partition,
        labels: session.analysis.labels(),
    };
    run.finish(&figure, &listing)
}
