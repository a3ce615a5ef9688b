use cladix::listings;

use crate::args::{Common, CutArgs};
use crate::failure::Outcome;
use crate::format::Format::{Csv, Text};
use crate::session::{Needs, Session};

/// Give each item its cluster
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cladix cut cars.csv --scale z -k 4
  cladix cut flowers.csv --truth species
  cladix cut tree.json --height 2.5 -o clusters.csv")]
pub struct Args {
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    cut: CutArgs,
}

pub fn run(args: &Args) -> Outcome {
    let session =
        Session::start(&args.common, &Needs { formats: &[Csv, Text], ..Needs::default() })?;
    let partition = session.cut(&args.cut.request())?.partition;
    session.say_agreement(&partition);
    let listing = listings::assignments(session.analysis.labels(), &partition);
    session.write(|target, out| Ok(target.write_listing(&listing, out)))
}
