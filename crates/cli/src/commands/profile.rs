use cladix::{Profiles, figures, listings};

use super::tabular::TabularArgs;
use crate::failure::{Failure, Outcome, refuse_any};
use crate::session::Needs;

/// What sets each cluster apart: its columns, categories or words, and its most central item
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cladix profile cars.csv --scale z -k 4
  cladix profile novels/ --top 20")]
pub struct Args {
    /// How many columns, categories and words to give for each cluster [default: 5]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    #[command(flatten)]
    shared: TabularArgs,
}

pub fn run(args: &Args) -> Outcome {
    let mut run = args.shared.start(Needs::default())?;
    let session = &run.session;
    let analysis = &session.analysis;
    analysis.check_has_data()?;
    let has_only_medoids = !Profiles::can_describe(analysis);
    if session.outputs.has_picture() && has_only_medoids {
        return Err(Failure::usage("a figure of the profiles needs columns: a table or texts"));
    }
    refuse_any(&[("--top", args.top.is_some() && has_only_medoids)], "the input has no columns")?;
    let partition = session.cut(&args.shared.cut.request())?.partition;
    session.say_agreement(&partition);
    let profiles = Profiles::of(analysis, &partition, args.top.unwrap_or(Profiles::USUAL_TOP))?;
    session.say_notes(&profiles.notes);
    run.style.cluster_names = profiles.iter().flat_map(|profile| profile.name.clone()).collect();
    run.finish(&figures::profiles(analysis, &profiles), &listings::profiles(analysis, &profiles))
}
