use cladix::core::memory::Buffer;
use cladix::io::{Listing, write_matrix_csv, write_npy};
use cladix::render::{Clustermap, Margin, Pairs};
use cladix::{Condensed, Distances, ndarray};

use crate::args::{CellArgs, Common, CutArgs, StripArgs, StyleArgs};
use crate::failure::Outcome;
use crate::format::{
    Format::{Csv, Npy, Text},
    and_pictures,
};
use crate::output::Outputs;
use crate::session::{Needs, Session, say};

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
    let (formats, set_aside) = (&and_pictures(&[Csv, Npy, Text]), &args.strips.annotate);
    // Only a figure has a tree.
    let drawn = Outputs::plan(&args.common.options.output, formats)?.has_picture();
    let unused: &[_] = if drawn { &[] } else { &["method"] };
    let session =
        Session::start(&args.common, &Needs { formats, set_aside, unused, ..Needs::default() })?;
    let (analysis, labels) = (&session.analysis, session.analysis.labels());
    let strips = args.strips.strips(analysis.dataset(), &args.common.options)?;
    StyleArgs::check_palettes(&style, &strips)?;
    let matrix = analysis.explained(Condensed::of_with(
        analysis.distances()?,
        Buffer::default(),
        analysis.progress(),
    ))?;
    let tree = (drawn && !args.no_cluster).then(|| analysis.tree()).transpose()?;
    let clusters =
        tree.as_ref().map(|tree| args.cut.if_given(analysis, tree)).transpose()?.flatten();
    let clusters = clusters.as_ref().map(|clusters| &clusters.partition);
    let items = Margin { tree: tree.as_ref(), clusters, strips: &strips, ..Margin::new(labels) };
    let pairs = Pairs(&matrix);
    let figure = args.cells.applied(Clustermap::of_distances(&pairs, items));
    session.draw(&figure, &style, |target, out| {
        Ok(match target.format {
            Npy => write_npy(out, ndarray::aview1(matrix.as_slice()).into_dyn()),
            Text => {
                let shown = &labels[..labels.len().min(MOST_TO_READ)];
                if shown.len() < labels.len() {
                    say(&format!("note: as text, only the first {MOST_TO_READ} items are shown"));
                }
                Listing::matrix(shown, shown, |i, j| matrix.pair(i, j)).write_aligned(out)
            }
            _ => write_matrix_csv(out, labels, labels, &|i, row| {
                matrix.block(i, 0..labels.len(), &mut [row])
            }),
        })
    })
}
