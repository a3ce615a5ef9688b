use cladix::io::Listing;
use cladix::{Comparison, figures};

use super::tabular::{TabularArgs, sizes, with_agreement};
use crate::failure::Outcome;
use crate::session::{Needs, Session};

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
    let run = args.shared.start(Needs {
        lists: true,
        unused: &["metric", "method"],
        ..Needs::default()
    })?;
    let (analysis, settings) = (&run.session.analysis, &args.shared.common.options.settings);
    let cuts = args.shared.cut.candidates(analysis);
    let comparisons = analysis.compare(&settings.metrics()?, &settings.method, &cuts)?;
    run.finish(&figures::ranking(&comparisons), &listing(&run.session, &comparisons))
}

fn listing(session: &Session, comparisons: &[Comparison]) -> Listing {
    let rows = comparisons.iter().map(|Comparison { metric, method, cophenetic, score }| {
        let (metric, partition) =
            (metric.map_or("given".into(), |metric| metric.to_string()), &score.clusters.partition);
        [
            metric.into(),
            method.to_string().into(),
            (*cophenetic).into(),
            partition.count().into(),
            score.silhouette().into(),
            sizes(partition),
        ]
    });
    let listing =
        Listing::new(["metric", "method", "cophenetic", "k", "silhouette", "sizes"], rows);
    with_agreement(listing, session, comparisons.iter().map(|comparison| &comparison.score))
}
