use cladix::Score;
use cladix::io::Listing;

use super::sizes;
use crate::args::{Common, CutArgs};
use crate::failure::Outcome;
use crate::output::Format::{Csv, Text};
use crate::session::{Needs, Session};

/// How many clusters? One row of indices for each k
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cladix score cars.csv --scale z --method ward
  cladix score flowers.csv -k 2..6 --truth species")]
pub struct Args {
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    cut: CutArgs,
}

pub fn run(args: &Args) -> Outcome {
    let session =
        Session::start(&args.common, &Needs { formats: &[Csv, Text], ..Needs::default() })?;
    let analysis = &session.analysis;
    let scores = analysis.score_cuts(&analysis.tree()?, &args.cut.candidates(analysis))?;
    let listing = listing(&session, &scores);
    session.write(|target, out| Ok(target.write_listing(&listing, out)))
}

pub fn listing(session: &Session, scores: &[Score]) -> Listing {
    let rows = scores.iter().map(|score @ Score { clusters, indices, height_gap }| {
        let (count, silhouette) = (clusters.partition.count().into(), score.silhouette().into());
        [
            count,
            silhouette,
            indices.dunn.into(),
            indices.calinski_harabasz.into(),
            indices.davies_bouldin.into(),
            (*height_gap).into(),
            sizes(&clusters.partition),
        ]
    });
    let listing = Listing::new(
        ["k", "silhouette", "dunn", "calinski_harabasz", "davies_bouldin", "height_gap", "sizes"],
        rows,
    );
    with_agreement(listing, session, scores.iter())
}

/// Adds a column for the agreement with the known groups, if there are any.
pub fn with_agreement<'a>(
    mut listing: Listing,
    session: &Session,
    scores: impl Iterator<Item = &'a Score>,
) -> Listing {
    if let Some(indices) =
        scores.map(|score| session.agreement(&score.clusters.partition)).collect::<Option<Vec<_>>>()
    {
        listing.push_column("adjusted_rand", indices);
    }
    listing
}
