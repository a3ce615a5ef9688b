use std::io::Write;

use cladix::io::Listing;
use cladix::render::SilhouettePlot;
use cladix::{Score, figures};

use super::sizes;
use crate::args::{Common, CutArgs, StyleArgs};
use crate::failure::{Failure, Outcome};
use crate::output::Format::{Csv, Text};
use crate::output::Target;
use crate::picture::and_pictures;
use crate::session::{Needs, Session};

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
    common: Common,
    #[command(flatten)]
    cut: CutArgs,
    #[command(flatten)]
    style: StyleArgs,
}

pub fn run(args: &Args) -> Outcome {
    let style = args.style.to_style()?;
    let needs = Needs { formats: &and_pictures(&[Csv, Text]), ..Needs::default() };
    let session = Session::start(&args.common, &needs)?;
    let analysis = &session.analysis;
    let scores = analysis.score_cuts(&analysis.tree()?, &args.cut.candidates(analysis))?;
    let listing = listing(&session, &scores);
    let write = |target: &Target, out: &mut dyn Write| Ok(target.write_listing(&listing, out));
    if !session.outputs.has_picture() || scores.len() > 1 && !args.silhouettes {
        return session.draw(&figures::curves(&scores, None), &style, write);
    }
    let best = Score::best(&scores).ok_or_else(|| {
        Failure::data("a silhouette plot needs the data, and from 2 to n - 1 clusters")
    })?;
    let (widths, clusters) = (&analysis.silhouette_widths(best), &best.clusters.partition);
    session.draw(&SilhouettePlot { widths, clusters, labels: analysis.labels() }, &style, write)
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
