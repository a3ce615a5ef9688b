use cladix::io::{Listing, write_matrix_csv, write_npy};
use cladix::{Cells, Data};

use crate::args::Common;
use crate::failure::{Failure, Outcome};
use crate::format::Format::{Csv, Npy, Text};
use crate::output::Outputs;
use crate::session::{prepare, read, say};

/// The terms that are shown as aligned text.
const MOST_TO_READ: usize = 10;

/// The document-term matrix of a folder of texts
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cladix terms novels/ -o terms.csv
  cladix terms novels/ --ngrams 3 --weighting counts --most-frequent all -o trigrams.csv")]
pub struct Args {
    #[command(flatten)]
    common: Common,
}

pub fn run(Args { common: Common { path, options } }: &Args) -> Outcome {
    let outputs = Outputs::plan(&options.output, &[Csv, Npy, Text])?;
    prepare(options)?;
    let dataset = read(path, options, &[], &outputs)?;
    let Data::Terms { table, .. } = &dataset.data else {
        return Err(Failure::data(
            "terms are counted in a folder of texts, or with --as texts in a file of one text to a line",
        ));
    };
    say(&format!("{}: {}", path.display(), dataset.describe()));
    crate::session::say_reading_notes(&dataset);
    dataset.notes.iter().for_each(|note| say(&format!("note: {note}")));
    let (labels, terms, cells) = (table.labels(), table.columns(), table.cells());
    outputs.write(|target, out| {
        Ok(match target.format {
            Npy => write_npy(out, cells.dense()?.view().into_dyn()),
            Text => {
                let shown = terms.len().min(MOST_TO_READ);
                if shown < terms.len() {
                    say(&format!("note: as text, only the {shown} most frequent terms are shown"));
                }
                let first: Cells = cells.select_columns(&(0..shown).collect::<Vec<_>>());
                let first = first.dense()?;
                Listing::matrix(labels, &terms[..shown], |i, j| first[[i, j]]).write_aligned(out)
            }
            _ => write_matrix_csv(out, labels, terms, &|i, row| {
                cells.select_rows(&[i]).for_each(|_, column, cell| row[column] = cell)
            }),
        })
    })
}
