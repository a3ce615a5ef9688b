use std::io::{self, Write};

use cladix::io::{Listing, write_matrix_csv, write_npy};
use cladix::render::{Clustermap, Margin, Pairs};
use cladix::{Condensed, Distances, ndarray};

use crate::args::{CellArgs, Common, CutArgs, StripArgs, StyleArgs};
use crate::failure::Outcome;
use crate::format::{
    Format::{Csv, Npy, Text},
    and_pictures,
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
    let style = args.style.to_style()?;
    args.cells.check()?;
    let formats = &and_pictures(&[Csv, Npy, Text]);
    // Only a figure has a tree.
    let is_drawn = Outputs::plan(&args.common.options.output, formats)?.has_picture();
    let needs = Needs {
        formats,
        set_aside: &args.strips.annotate,
        unused: if is_drawn { &[] } else { &["method"] },
        ..Needs::default()
    };
    let session = Session::start(&args.common, &needs)?;
    let labels = session.analysis.labels();
    let strips = args.strips.strips(session.analysis.dataset(), &args.common.options.input)?;
    StyleArgs::check_palettes(&style, &strips)?;

    let matrix = session.analysis.matrix()?;
    let tree = (is_drawn && !args.no_cluster).then(|| session.tree()).transpose()?;
    let request = tree.and(args.cut.given());
    let clusters = request.map(|request| session.cut(&request)).transpose()?;
    let clusters = clusters.as_ref().map(|clusters| &clusters.partition);
    let items = Margin { tree, clusters, strips: &strips, ..Margin::new(labels) };
    let pairs = Pairs(&matrix);
    let figure = args.cells.applied(Clustermap::of_distances(&pairs, items));
    session.draw(&figure, &style, |target, out| {
        Ok(match target.format {
            Npy => write_npy(out, ndarray::aview1(matrix.as_slice()).into_dyn()),
            Text => write_text(&matrix, labels, out),
            _ => write_matrix_csv(out, labels, labels, &|i, row| {
                matrix.block(i, 0..labels.len(), &mut [row])
            }),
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
