//! The groups of options that several commands share.

mod building;
mod cut;
mod figure;
mod input;
mod settings;

use std::path::PathBuf;

pub use cut::CutArgs;
pub use figure::{CellArgs, MarkArgs, Marks, StripArgs, StyleArgs, TreeArgs};
pub use input::InputArgs;
pub use settings::{SettingsArgs, Step};

use crate::failure::Outcome;
use crate::output::OutputArgs;

/// What every command with one input takes.
#[derive(clap::Args)]
pub struct Common {
    /// A file, a folder of texts, or - for standard input
    pub path: PathBuf,
    #[command(flatten)]
    pub options: Options,
}

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    pub output: OutputArgs,
    #[command(flatten)]
    pub settings: SettingsArgs,
    #[command(flatten)]
    pub input: InputArgs,
}

impl Options {
    /// How to read the input for these settings. `set_aside` names further columns that describe the
    /// items and must not be clustered.
    pub fn to_input(&self, set_aside: &[String]) -> Outcome<cladix::Input> {
        let metrics = self.settings.metrics()?;
        let input = self.input.to_input(set_aside)?.suited_to(&metrics);
        Ok(input.weighted_by(self.settings.row_weights.as_deref()))
    }
}
