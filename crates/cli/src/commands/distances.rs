use std::io::{self, Write};

use cladix::io::{Listing, Matrix, write_npy};
use cladix::render::{Clustermap, Margin, Pairs};
use cladix::{Condensed, Distances, ndarray};

use crate::args::{CellArgs, Common, CutArgs, StripArgs, StyleArgs};
use crate::failure::{Failure, Outcome};
use crate::format::{
    Format::{Csv, Npy, Text},
    PICTURES, and_pictures,
};
use crate::messages::say;
use crate::output::Outputs;
use crate::session::{Needs, Session};

/// The most items whose distances are shown as aligned text.
const MOST_TO_READ: usize = 100;

/// The pairwise distances: a labelled square as CSV, the condensed vector as NPY, or a heatmap
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cladix distances cars.csv --scale z -o distances.csv
  cladix distances survey.xlsx --metric gower -o distances.npy")]
pub struct Args {
    /// In a figure, keep the items in their order and draw no tree
    #[arg(long, conflicts_with = "CutArgs")]
    no_cluster: bool,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    cut: CutArgs,
    #[command(flatten)]
    strips: StripArgs,
    #[command(flatten)]
    cells: CellArgs,
    #[command(flatten)]
    style: StyleArgs,
}

pub fn run(args: &Args) -> Outcome {
    let mut style = args.style.to_style()?;
    args.cells.check()?;
    let formats = &and_pictures(&[Csv, Npy, Text]);
    let outputs = Outputs::plan(&args.common.options.output, formats)?;
    if args.cut.given().is_some() && !outputs.has_picture() {
        return Err(Failure::usage("a cut shows only in a figure, such as -o distances.png"));
    }
    let has_tree = outputs.has_picture() && !args.no_cluster;
    let needs = Needs {
        formats,
        set_aside: &args.strips.annotate,
        unused: if has_tree { &[] } else { &["method"] },
        ..Needs::default()
    };
    let session = Session::start(&args.common, &needs)?;
    session.check_cut(&args.cut)?;
    let analysis = &session.analysis;
    let labels = analysis.labels();
    session.outputs.check_size(labels.len(), labels.len() + 1)?;
    let strips = args.strips.strips(analysis.dataset(), &args.common.options.input)?;
    StyleArgs::check_palettes(&style, &strips)?;

    let computed = analysis.distances()?;
    let tree = has_tree.then(|| session.tree()).transpose()?;
    let clusters = args.cut.given().map(|request| session.cut(&request)).transpose()?;
    let clusters = clusters.as_ref().map(|clusters| &clusters.partition);
    style.cluster_names = clusters.and_then(|of| analysis.cluster_names(of)).unwrap_or_default();
    // A figure reads only what it has pixels for, and the tree's own matrix is gone by now.
    let has_numbers = outputs.formats().any(|format| !PICTURES.contains(&format));
    let copy =
        (has_numbers && computed.stored().is_none()).then(|| analysis.matrix()).transpose()?;
    let matrix = copy.as_ref().or(computed.stored());
    let items = Margin { tree, clusters, strips: &strips, ..Margin::new(labels) };
    let pairs = Pairs(matrix.map_or(computed, |matrix| matrix));
    let figure = args.cells.applied(Clustermap::of_distances(&pairs, items));
    session.draw(&figure, &style, |target, out| {
        let matrix = matrix.expect("the distances are stored if they are to be written");
        let fill = &|i, row: &mut [f64]| matrix.block(i, 0..labels.len(), &mut [row]);
        Ok(match target.format {
            Npy => write_npy(out, ndarray::aview1(matrix.as_slice()).into_dyn()),
            Text => write_text(matrix, labels, out),
            _ => target.write_table(&Matrix { labels, columns: labels, fill }, out),
        })
    })
}

fn write_text(matrix: &Condensed<f64>, labels: &[String], out: &mut dyn Write) -> io::Result<()> {
    let shown = &labels[..labels.len().min(MOST_TO_READ)];
    if shown.len() < labels.len() {
        say(&format!("note: as text, only the first {MOST_TO_READ} items are shown"));
    }
    Listing::matrix(shown, shown, |i, j| matrix.pair(i, j)).write_aligned(out)
}
