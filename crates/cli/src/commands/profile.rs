use cladix::{Profiles, figures, listings};

use super::tabular::TabularArgs;
use crate::failure::{Failure, Outcome};
use crate::session::Needs;

/// What sets each cluster apart: its columns or terms, and its most central item
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cladix profile cars.csv --scale z -k 4
  cladix profile novels/ --top 20")]
pub struct Args {
    /// How many columns or terms to give for each cluster
    #[arg(long, value_name = "N", default_value_t = 5)]
    top: usize,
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
    let partition = session.cut(&args.shared.cut.request())?.partition;
    session.say_agreement(&partition);
    let profiles = Profiles::of(analysis, &partition, args.top)?;
    session.say_notes(&profiles.notes);
    run.finish(&figures::profiles(analysis, &profiles), &listings::profiles(analysis, &profiles))
}
