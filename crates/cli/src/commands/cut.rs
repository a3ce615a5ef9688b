use std::path::PathBuf;

use cladix::CutRequest;
use cladix::io::Tabular;
use cladix::listings::{self, WithData};
use cladix::model::Model;

use crate::args::{Common, CutArgs};
use crate::failure::{Failure, Outcome};
use crate::format::Format::{Csv, Json, Text};
use crate::session::{Needs, Session};

/// Give each item its cluster
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cladix cut cars.csv --scale z -k 4
  cladix cut flowers.csv --truth species
  cladix cut customers.xlsx --metric gower -k 3,4,8 --with-data -o segments.xlsx
  cladix cut customers.csv --scale z --method ward -k 5 --save-model segments.json
  cladix cut tree.json --height 2.5 -o clusters.csv")]
pub struct Args {
    /// Give every row and column of the input as it was typed, then its cluster and silhouette
    #[arg(long)]
    with_data: bool,
    /// Give only the clusters of two or more, the largest first
    #[arg(long)]
    groups: bool,
    /// Save the preparation and the clusters, for `cladix assign`
    #[arg(long, value_name = "FILE")]
    save_model: Option<PathBuf>,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    cut: CutArgs,
}

pub fn run(args: &Args) -> Outcome {
    let request = args.cut.request();
    if matches!(request, CutRequest::Counts(_)) && (args.groups || args.save_model.is_some()) {
        return Err(Failure::usage("--groups and --save-model take one cut, not a list of counts"));
    }
    let needs = Needs {
        formats: &[Csv, Text],
        model: args.save_model.as_deref(),
        keeps_typed: args.with_data,
        ..Needs::default()
    };
    let session = Session::start(&args.common, &needs)?;
    let analysis = &session.analysis;
    if args.save_model.is_some() {
        Model::check(analysis)?;
    }
    if !args.groups {
        session.outputs.check_size(analysis.labels().len(), 2)?;
    }

    let cuttings = session.cuts(&request)?;
    let partition = &cuttings[0].clusters.partition;
    let mut model = args.save_model.as_ref().map(|_| analysis.model(partition)).transpose()?;
    if let Some(truth) = &session.truth {
        model = model.map(|model| model.with_truth(truth, partition));
    }
    session.say_notes(&model.as_ref().map_or_else(Vec::new, Model::notes));
    let table: Box<dyn Tabular> = if args.with_data {
        let table = WithData::of(analysis, &cuttings)?;
        session.say_notes(&table.notes);
        Box::new(if args.groups { table.in_groups(partition) } else { table })
    } else if args.groups {
        Box::new(listings::groups(analysis.labels(), partition))
    } else {
        Box::new(listings::cuts(analysis.labels(), &cuttings))
    };
    session.write(|target, out| match &model {
        Some(model) if target.format == Json => Ok(model.write(out)),
        _ => Ok(target.write_table(&*table, out)),
    })
}
