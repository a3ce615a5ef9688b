use cladix::View;
use cladix::io::Listing;
use cladix::render::Scatter;

use super::tabular::TabularArgs;
use crate::args::StyleArgs;
use crate::failure::Outcome;
use crate::session::{Needs, say};

/// The clusters in two dimensions
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cladix scatter cars.csv --scale z -k 4
  cladix scatter road-distances.csv --view pcoa -o map.csv")]
pub struct Args {
    /// pca, factors, pcoa or columns [default: by the kind of data]
    #[arg(long, value_name = "NAME")]
    view: Option<View>,
    /// Colour the points by this column, which is not clustered; clusters then show as shapes
    #[arg(long, value_name = "COL", alias = "color-by")]
    colour_by: Option<String>,
    /// Leave the labels out of the figure
    #[arg(long)]
    no_labels: bool,
    #[command(flatten)]
    shared: TabularArgs,
}

pub fn run(args: &Args) -> Outcome {
    let run =
        args.shared.start(Needs { set_aside: args.colour_by.as_slice(), ..Needs::default() })?;
    let (session, analysis) = (&run.session, &run.session.analysis);
    let colour_by =
        args.colour_by.as_ref().map(|name| analysis.dataset().annotation(name)).transpose()?;
    StyleArgs::check_palettes(&run.style, colour_by)?;
    let scatter = analysis.scatter(args.view)?;
    let partition = args.shared.cut.clusters(analysis, &analysis.tree()?)?.partition;
    session.say_agreement(&partition);
    let ([x, y], [x_share, y_share]) = (&scatter.axes, [0, 1].map(|axis| scatter.share_text(axis)));
    say(&format!(
        "x is {x}, with {x_share} of the variance; y is {}, with {y_share}",
        if y.is_empty() { "0" } else { y }
    ));
    let titles = scatter.axis_titles();
    let figure = Scatter {
        labels: (!args.no_labels).then(|| analysis.labels()),
        clusters: Some(&partition),
        colour_by,
        ..scatter.figure(&titles)
    };
    let items = analysis.labels().iter().zip(partition.clusters()).zip(&scatter.ordination.points);
    let rows = items.map(|((label, cluster), &[x, y])| {
        [label.as_str().into(), (cluster + 1).into(), x.into(), y.into()]
    });
    run.finish(&figure, &Listing::new(["label", "cluster", "x", "y"], rows))
}
