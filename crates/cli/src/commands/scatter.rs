use cladix::{Scatter, View, figures, listings, render};

use super::tabular::TabularArgs;
use crate::args::StyleArgs;
use crate::failure::Outcome;
use crate::messages::say;
use crate::session::Needs;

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
    let mut run =
        args.shared.start(Needs { set_aside: args.colour_by.as_slice(), ..Needs::default() })?;
    let session = &run.session;
    let analysis = &session.analysis;
    let colour_by =
        args.colour_by.as_ref().map(|name| analysis.dataset().annotation(name)).transpose()?;
    StyleArgs::check_palettes(&run.style, colour_by)?;

    let scatter = Scatter::of(analysis, args.view)?;
    let partition = session.cut(&args.shared.cut.request())?.partition;
    session.say_agreement(&partition);
    say(&scatter.summary());
    run.style.cluster_names = analysis.cluster_names(&partition).unwrap_or_default();
    let titles = scatter.axis_titles();
    let figure = render::ScatterPlot {
        labels: (!args.no_labels).then(|| analysis.labels()),
        clusters: Some(&partition),
        colour_by,
        ..figures::scatter(&scatter, &titles)
    };
    run.finish(&figure, &listings::scatter(analysis.labels(), &partition, &scatter))
}
