use cladix::View;
use cladix::io::Listing;

use crate::args::{Common, CutArgs};
use crate::failure::Outcome;
use crate::output::Format::{Csv, Text};
use crate::session::{Needs, Session, say};

/// The clusters in two dimensions
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cladix scatter cars.csv --scale z -k 4
  cladix scatter road-distances.csv --view pcoa -o map.csv")]
pub struct Args {
    /// pca, factors, pcoa or columns [default: by the kind of data]
    #[arg(long, value_name = "NAME")]
    view: Option<View>,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    cut: CutArgs,
}

pub fn run(args: &Args) -> Outcome {
    let session =
        Session::start(&args.common, &Needs { formats: &[Csv, Text], ..Needs::default() })?;
    let analysis = &session.analysis;
    let scatter = analysis.scatter(args.view)?;
    let partition = args.cut.clusters(analysis, &analysis.tree()?)?.partition;
    session.say_agreement(&partition);
    let ([x, y], [x_share, y_share]) =
        (&scatter.axes, scatter.ordination.shares.map(|share| 100.0 * share));
    say(&format!(
        "x is {x}, with {x_share:.1}% of the variance; y is {}, with {y_share:.1}%",
        if y.is_empty() { "0" } else { y }
    ));
    let items = analysis.labels().iter().zip(partition.clusters()).zip(&scatter.ordination.points);
    let rows = items.map(|((label, cluster), &[x, y])| {
        [label.as_str().into(), (cluster + 1).into(), x.into(), y.into()]
    });
    let listing = Listing::new(["label", "cluster", "x", "y"], rows);
    session.write(|target, out| Ok(target.write_listing(&listing, out)))
}
