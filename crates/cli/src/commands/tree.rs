use cladix::render::{CondensedPlot, Dendrogram};
use cladix::web::Interactive;
use cladix::{Cut, CutRequest, figures};

use crate::args::{Common, CutArgs, StyleArgs, TreeArgs};
use crate::failure::{Outcome, refuse_any};
use crate::format::{
    Format::{self, *},
    and_pictures,
};
use crate::output::Outputs;
use crate::session::{Needs, Session};
use crate::tree_file;

const FORMATS: [Format; 7] = [Csv, Npy, Json, Newick, Dot, Hclust, Text];

/// Build the tree; print it, draw it or export it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cladix tree cars.csv --scale z --method ward -k 4 -o tree.pdf -o tree.html
  cladix tree genes.csv --transpose --metric correlation -o tree.nwk -o tree.json
  cladix tree words.csv --as words --format dot | dot -Tpdf > languages.pdf")]
pub struct Args {
    /// Draw the condensed tree of the stable cut in place of the dendrogram
    #[arg(long)]
    condensed: bool,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    cut: CutArgs,
    #[command(flatten)]
    figure: TreeArgs,
    #[command(flatten)]
    style: StyleArgs,
}

pub fn run(args: &Args) -> Outcome {
    let style = args.style.to_style()?;
    let formats = &and_pictures(&FORMATS);
    if args.condensed {
        let is_stable = matches!(args.cut.given(), Some(CutRequest::Exactly(Cut::Stable(_))));
        refuse_any(&[("--condensed", !is_stable)], "only --stable N condenses the tree")?;
        let has_picture = Outputs::plan(&args.common.options.output, formats)?.has_picture();
        refuse_any(&[("--condensed", !has_picture)], "no output is a figure")?;
        refuse_any(&args.figure.given(), "a condensed tree has no leaves")?;
    }
    let needs = Needs { formats, set_aside: &args.figure.marks.set_aside(), ..Needs::default() };
    let session = Session::start(&args.common, &needs)?;
    let marks =
        args.figure.marks.find(session.analysis.dataset(), &args.common.options.input, &style)?;
    session.check_cut(&args.cut)?;

    let tree = session.tree()?;
    let cutting = args.cut.given().map(|request| session.cutting(&request)).transpose()?;
    let clusters = cutting.as_ref().map(|cutting| &cutting.clusters);
    let partition = clusters.map(|clusters| &clusters.partition);
    if let Some(partition) = partition {
        session.say_agreement(partition);
    }
    let record = session.analysis.record();
    let axis_title = record.height_title();
    let dendrogram = Dendrogram {
        clusters,
        axis_title: axis_title.as_deref(),
        ..args.figure.applied(figures::dendrogram(&session.analysis, tree), &marks)
    };
    let condensed = cutting.as_ref().and_then(|cutting| cutting.condensed.as_ref());
    let figure: &dyn Interactive = match condensed.filter(|_| args.condensed) {
        Some(condensed) => &CondensedPlot::new(condensed),
        None => &dendrogram,
    };
    let named = partition.filter(|_| session.outputs.has_picture());
    session.draw(figure, &figures::named(&style, &session.analysis, named), |target, out| {
        tree_file::write(tree, partition, &record, target, out)
    })
}
