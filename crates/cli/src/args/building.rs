use std::path::PathBuf;

use cladix::building::{AnyMethod, Building, Connect, Device};

use crate::failure::Outcome;

#[derive(clap::Args)]
pub struct BuildingArgs {
    /// Merge only neighbours: in the order of the rows, among the N nearest, or as a file of pairs of labels lists them
    #[arg(long, value_name = "order|knn:N|FILE")]
    connect: Option<Connect>,
    /// Flexible linkage's parameter, from -1 to below 1 [default: -0.25]
    #[arg(long, value_name = "B", allow_negative_numbers = true, hide_short_help = true)]
    beta: Option<f64>,
    /// The items within a core distance under hdbscan, with the item itself [default: the cut's N, or else 5]
    #[arg(long, value_name = "N", hide_short_help = true)]
    min_samples: Option<usize>,
    /// Where neighbours are screened: cpu or gpu
    #[arg(long, value_name = "NAME", default_value_t, hide_short_help = true)]
    device: Device,
}

impl BuildingArgs {
    /// Each option, and whether it was given.
    pub fn given(&self) -> [(&'static str, bool); 4] {
        [
            ("--connect", self.connect.is_some()),
            ("--beta", self.beta.is_some()),
            ("--min-samples", self.min_samples.is_some()),
            ("--device", self.device != Device::default()),
        ]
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
        let Self { beta, min_samples, device, .. } = *self;
        let connect = self.connect.clone();
        let building = Building { method: None, beta, min_samples, connect, device };
        Ok(building.with_first_of(methods).map_err(cladix::Cause::from)?)
    }
}
