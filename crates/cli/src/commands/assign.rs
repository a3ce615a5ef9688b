use std::collections::BTreeSet;
use std::path::PathBuf;

use cladix::Missing;
use cladix::core::counted;
use cladix::io::Tabular;
use cladix::listings::{self, WithData};
use cladix::model::Model;
use cladix::quality::agreement;

use crate::args::{Common, Step};
use crate::failure::Outcome;
use crate::format::Format::{Csv, Text};
use crate::messages::{say, say_note};
use crate::output::Outputs;
use crate::progress;
use crate::session::{MOST_NAMED, described, read_for, say_index, set_up, warn};

/// Give new items their clusters, by a model that `cut --save-model` has saved
#[derive(clap::Args)]
#[command(mut_args = hide_decided, after_help = "Examples:
  cladix assign segments.json new-customers.csv
  cladix assign segments.json new-customers.xlsx --with-data -o assigned.xlsx
  cladix assign authors.json disputed/")]
pub struct Args {
    /// The saved model
    model: PathBuf,
    /// Give every row and column of the input as it was typed, then the results
    #[arg(long)]
    with_data: bool,
    #[command(flatten)]
    common: Common,
}

/// Hides the options that are the model's to decide.
fn hide_decided(option: clap::Arg) -> clap::Arg {
    match (option.get_id().as_str(), option.get_help_heading()) {
        ("missing", _) => option.help("drop-rows leaves out the rows with a missing cell"),
        ("threads", _) => option,
        (_, Some("Clustering" | "Texts")) => option.hide(true),
        _ => option,
    }
}

pub fn run(mut args: Args) -> Outcome {
    let missing = &mut args.common.options.settings.missing;
    let drops_rows = missing.take_if(|missing| *missing == Missing::DropRows).is_some();
    let Common { path, options } = &args.common;
    let outputs = Outputs::plan(&options.output, &[Csv, Text])?;
    outputs.spare([&args.model].into_iter())?;
    let why = "the model decides";
    options.settings.refuse(&[Step::Measuring, Step::Linking, Step::Ordering], why)?;
    set_up(options)?;
    let mut model = Model::read(&args.model)?;
    if drops_rows {
        model = model.dropping_rows();
    }
    let clusters = format!("a model of {}", counted(model.clusters(), "cluster"));
    say(&described(&args.model, &clusters, model.record(), &[]));

    let dataset = read_for(&model, path, options, args.with_data, &outputs)?;
    outputs.check_size(dataset.labels().len(), 4)?;
    let assignments = model.assign(dataset, &*progress::progress(warn))?;
    for note in &assignments.dataset.notes {
        say_note(note);
    }
    say(&assignments.describe());
    let chosen: BTreeSet<_> =
        assignments.placements.iter().filter_map(|placed| placed.cluster).collect();
    for cluster in chosen.into_iter().take(MOST_NAMED) {
        if let Some(majority) = model.majority(cluster) {
            say(&format!("cluster {} is mostly {majority}", cluster + 1));
        }
    }
    if let Some(name) = &options.input.truth {
        let truth = assignments.dataset.annotation(name)?;
        let partition = assignments.partition();
        say_index(agreement(&partition, truth), &partition, truth);
    }
    let table: Box<dyn Tabular> = match args.with_data {
        true => Box::new(WithData::assigned(&assignments)),
        false => Box::new(listings::assigned(&assignments)),
    };
    outputs.write(|target, out| Ok(target.write_table(&*table, out)))
}
