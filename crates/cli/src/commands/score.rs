use cladix::io::Listing;
use cladix::render::SilhouettePlot;
use cladix::{Score, figures};

use super::tabular::{TabularArgs, sizes, with_agreement};
use crate::failure::{Failure, Outcome};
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
    shared: TabularArgs,
}

pub fn run(args: &Args) -> Outcome {
    let run = args.shared.start(Needs::default())?;
    let (session, analysis) = (&run.session, &run.session.analysis);
    let scores = analysis.score_cuts(&analysis.tree()?, &args.shared.cut.candidates(analysis))?;
    let listing = listing(session, &scores);
    if !session.outputs.has_picture() || scores.len() > 1 && !args.silhouettes {
        return run.finish(&figures::curves(&scores, None), &listing);
    }
    let best = Score::best(&scores).ok_or_else(|| {
        Failure::data("a silhouette plot needs the data, and from 2 to n - 1 clusters")
    })?;
    let (widths, clusters) = (&analysis.silhouette_widths(best), &best.clusters.partition);
    run.finish(&SilhouettePlot { widths, clusters, labels: analysis.labels() }, &listing)
}

fn listing(session: &Session, scores: &[Score]) -> Listing {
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
