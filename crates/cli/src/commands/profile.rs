use cladix::io::{Listing, Value};
use cladix::{Analysis, Profile};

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
    let (session, analysis) = (&run.session, &run.session.analysis);
    analysis.distances()?;
    if session.outputs.has_picture() && analysis.table().is_none() {
        return Err(Failure::usage("a figure of the profiles needs columns: a table or texts"));
    }
    let partition = args.shared.cut.clusters(analysis, &analysis.tree()?)?.partition;
    session.say_agreement(&partition);
    let profiles = analysis.profiles(&partition, args.top)?;
    run.finish(&analysis.profile_figure(&profiles), &listing(analysis, &profiles))
}

fn listing(analysis: &Analysis, profiles: &[Profile]) -> Listing {
    let whole = |(cluster, profile): (usize, &Profile)| -> [Value; 3] {
        [
            (cluster + 1).into(),
            profile.size.into(),
            analysis.labels()[profile.medoid].as_str().into(),
        ]
    };
    let Some(table) =
        analysis.table().filter(|_| profiles.iter().all(|profile| !profile.contrasts.is_empty()))
    else {
        return Listing::new(["cluster", "size", "medoid"], profiles.iter().enumerate().map(whole));
    };
    let rows = profiles.iter().enumerate().flat_map(|(cluster, profile)| {
        profile.contrasts.iter().map(move |contrast| {
            let [cluster, size, medoid] = whole((cluster, profile));
            [
                cluster,
                size,
                medoid,
                table.columns()[contrast.column].as_str().into(),
                contrast.mean.into(),
                contrast.overall.into(),
                contrast.z.into(),
            ]
        })
    });
    Listing::new(["cluster", "size", "medoid", "column", "mean", "overall_mean", "z"], rows)
}
