use std::io::{self, Write};

use cladix::Table;
use cladix::io::{Listing, Matrix, write_npy};

use crate::args::{Common, Step};
use crate::failure::{Failure, Outcome, refuse_any};
use crate::format::Format::{Csv, Npy, Text};
use crate::messages::{say, say_note};
use crate::output::Outputs;
use crate::session::{read, set_up};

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
    let why = "terms are only counted";
    options.settings.refuse(&[Step::Measuring, Step::Linking, Step::Ordering], why)?;
    let input = &options.input;
    refuse_any(
        &[("--truth", input.truth.is_some()), ("--annotations", input.annotations.is_some())],
        why,
    )?;
    set_up(options)?;
    let dataset = read(path, options, &[], &outputs)?;
    let Some(table) = dataset.table().filter(|_| dataset.is_from_texts()) else {
        return Err(Failure::data(
            "terms are counted in a folder of texts, or with --as texts in a file of one text to a line",
        ));
    };
    say(&format!("{}: {}", path.display(), dataset.describe()));
    for note in &dataset.notes {
        say_note(note);
    }
    let cells = table.cells();
    let fill_row = |document: usize, row: &mut [f64]| {
        cells.select_rows(&[document]).for_each(|_, column, cell| row[column] = cell);
    };
    let matrix = Matrix { labels: table.labels(), columns: table.columns(), fill: &fill_row };
    outputs.check_size(table.labels().len(), table.columns().len() + 1)?;
    outputs.write(|target, out| match target.format {
        Npy => Ok(write_npy(out, cells.dense()?.view().into_dyn())),
        Text => write_text(table, out),
        _ => Ok(target.write_table(&matrix, out)),
    })
}

fn write_text(table: &Table, out: &mut dyn Write) -> Outcome<io::Result<()>> {
    let shown = table.columns().len().min(MOST_TO_READ);
    if shown < table.columns().len() {
        say(&format!("note: as text, only the {shown} most frequent terms are shown"));
    }
    let first = table.select_columns(&Vec::from_iter(0..shown));
    let cells = first.cells().dense()?;
    Ok(Listing::matrix(first.labels(), first.columns(), |i, j| cells[[i, j]]).write_aligned(out))
}
