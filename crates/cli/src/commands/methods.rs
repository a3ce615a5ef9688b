use cladix::io::Listing;
use cladix::{Comparison, figures};

use super::score::with_agreement;
use super::sizes;
use crate::args::{Common, CutArgs, StyleArgs};
use crate::failure::Outcome;
use crate::output::Format::{Csv, Text};
use crate::picture::and_pictures;
use crate::session::{Needs, Session};

/// Which metric and linkage? One row for each combination, ranked within each metric
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cladix methods cars.csv --scale z
  cladix methods cars.csv --metric euclidean,cityblock --method average,complete -k 3")]
pub struct Args {
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    cut: CutArgs,
    #[command(flatten)]
    style: StyleArgs,
}

pub fn run(args: &Args) -> Outcome {
    let style = args.style.to_style()?;
    let session = Session::start(
        &args.common,
        &Needs {
            formats: &and_pictures(&[Csv, Text]),
            lists: true,
            unused: &["metric", "method"],
            ..Needs::default()
        },
    )?;
    let (analysis, settings) = (&session.analysis, &args.common.options.settings);
    let comparisons =
        analysis.compare(&settings.metrics()?, &settings.method, &args.cut.candidates(analysis))?;
    let listing = listing(&session, &comparisons);
    session.draw(&figures::ranking(&comparisons), &style, |target, out| {
        Ok(target.write_listing(&listing, out))
    })
}

pub fn listing(session: &Session, comparisons: &[Comparison]) -> Listing {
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
