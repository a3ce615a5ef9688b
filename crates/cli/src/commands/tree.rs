use cladix::render::{Dendrogram, Orientation};

use crate::args::{Common, CutArgs, StyleArgs, TreeArgs};
use crate::failure::Outcome;
use crate::format::{
    Format::{self, *},
    and_pictures,
};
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
    let needs = Needs { formats, set_aside: &args.figure.set_aside(), ..Needs::default() };
    let session = Session::start(&args.common, &needs)?;
    let marks =
        args.figure.marks(session.analysis.dataset(), &args.common.options.input, &style)?;
    session.check_cut(&args.cut)?;

    let tree = session.tree()?;
    let clusters = args.cut.given().map(|request| session.cut(&request)).transpose()?;
    let partition = clusters.as_ref().map(|clusters| &clusters.partition);
    if let Some(partition) = partition {
        session.say_agreement(partition);
    }
    let record = session.analysis.record();
    let axis_title = record.height_title();
    let figure = Dendrogram {
        clusters: clusters.as_ref(),
        axis_title: axis_title.as_deref(),
        ..args.figure.dendrogram(tree, &marks, Orientation::Top)
    };
    session.draw(&figure, &style, |target, out| {
        tree_file::write(tree, partition, &record, target, out)
    })
}
