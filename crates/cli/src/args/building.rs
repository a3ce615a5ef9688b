use std::path::PathBuf;

use cladix::building::{Across, AnyMethod, Building, Connect, Device};

use cladix::CutRequest;
use clap::{ArgMatches, FromArgMatches};

use super::CutArgs;
use crate::failure::Outcome;

#[derive(clap::Args)]
pub struct BuildingArgs {
    /// Merge only neighbours: in the order of the rows, among the N nearest, or as a file of pairs of labels lists them
    #[arg(long, value_name = "order|knn:N|FILE", hide_short_help = true)]
    connect: Option<Connect>,
    /// Measure two neighbouring clusters across all their members, or only across their edges, as scikit-learn does
    #[arg(long, value_name = "members|edges", default_value_t, hide_short_help = true)]
    across: Across,
    /// Flexible linkage's parameter, from -1 to below 1 [default: -0.25]
    #[arg(long, value_name = "B", allow_negative_numbers = true, hide_short_help = true)]
    beta: Option<f64>,
    /// The items within a core distance under hdbscan, with the item itself [default: the cut's N, or else 5]
    #[arg(long, value_name = "N", hide_short_help = true)]
    min_samples: Option<usize>,
    /// Where neighbours are screened: cpu or gpu
    #[arg(long, value_name = "NAME", default_value_t, hide_short_help = true)]
    device: Device,
    #[command(flatten)]
    cut: CutOfCommand,
}

/// The cut that the same command is given, if it takes one. It adds no option of its own.
struct CutOfCommand(Option<CutRequest>);

impl FromArgMatches for CutOfCommand {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let is_given = matches.try_contains_id("CutArgs").unwrap_or(false);
        Ok(Self(if is_given { CutArgs::from_arg_matches(matches)?.given() } else { None }))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|cut| *self = cut)
    }
}

impl clap::Args for CutOfCommand {
    fn augment_args(command: clap::Command) -> clap::Command {
        command
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        command
    }
}

impl BuildingArgs {
    /// Each option, and whether it was given.
    pub fn given(&self) -> [(&'static str, bool); 5] {
        [
            ("--connect", self.connect.is_some()),
            ("--across", self.across != Across::default()),
            ("--beta", self.beta.is_some()),
            ("--min-samples", self.min_samples.is_some()),
            ("--device", self.is_on_gpu()),
        ]
    }

    pub fn is_on_gpu(&self) -> bool {
        self.device == Device::Gpu
    }

    /// The file of neighbours, if there is one.
    pub fn file(&self) -> Option<&PathBuf> {
        match &self.connect {
            Some(Connect::File(path)) => Some(path),
            _ => None,
        }
    }

    /// The settings with the first of the `methods`.
    pub fn to_building(&self, methods: &[AnyMethod]) -> Outcome<Building> {
        let Self { across, beta, min_samples, device, .. } = *self;
        let connect = self.connect.clone();
        let building = Building { method: None, beta, min_samples, connect, across, device };
        let building = building.with_first_of(methods)?;
        Ok(building.suited_to(&self.cut.0.clone().unwrap_or_default()))
    }
}
