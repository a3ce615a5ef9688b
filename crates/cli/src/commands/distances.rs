use cladix::core::memory::Buffer;
use cladix::io::{Listing, write_matrix_csv, write_npy};
use cladix::{Condensed, Distances, ndarray};

use crate::args::Common;
use crate::failure::Outcome;
use crate::output::Format::{Csv, Npy, Text};
use crate::session::{Needs, Session, say};

/// The most items whose distances are shown as aligned text.
const MOST_TO_READ: usize = 100;

/// The pairwise distances: a labelled square as CSV, or the condensed vector as NPY
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cladix distances cars.csv --scale z -o distances.csv
  cladix distances survey.xlsx --metric gower -o distances.npy")]
pub struct Args {
    #[command(flatten)]
    common: Common,
}

pub fn run(args: &Args) -> Outcome {
    let session = Session::start(
        &args.common,
        &Needs { formats: &[Csv, Npy, Text], unused: &["method"], ..Needs::default() },
    )?;
    let (analysis, labels) = (&session.analysis, session.analysis.labels());
    let matrix = analysis.explained(Condensed::of_with(
        analysis.distances()?,
        Buffer::default(),
        analysis.progress(),
    ))?;
    session.write(|target, out| {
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
