use cladix::{Profiles, figures, listings};

use super::tabular::TabularArgs;
use crate::failure::{Failure, Outcome, refuse_any};
use crate::session::Needs;

const USUAL_TOP: usize = 5;

/// What sets each cluster apart: its columns or terms, and its most central item
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cladix profile cars.csv --scale z -k 4
  cladix profile novels/ --top 20")]
pub struct Args {
    /// How many columns or terms to give for each cluster [default: 5]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    #[command(flatten)]
    shared: TabularArgs,
}

pub fn run(args: &Args) -> Outcome {
    let run = args.shared.start(Needs::default())?;
    let session = &run.session;
    let analysis = &session.analysis;
    analysis.check_has_data()?;
    if session.outputs.has_picture() && analysis.table().is_none() {
        return Err(Failure::usage("a figure of the profiles needs columns: a table or texts"));
    }
    refuse_any(
        &[("--top", args.top.is_some() && analysis.table().is_none())],
        "the input has no columns",
    )?;
    let partition = session.cut(&args.shared.cut.request())?.partition;
    session.say_agreement(&partition);
    let profiles = Profiles::of(analysis, &partition, args.top.unwrap_or(USUAL_TOP))?;
    session.say_notes(&profiles.notes);
    run.finish(&figures::profiles(analysis, &profiles), &listings::profiles(analysis, &profiles))
}
