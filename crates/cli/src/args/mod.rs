//! The groups of options that several commands share.

mod building;
mod cut;
mod figure;
mod input;
mod settings;

use std::path::PathBuf;

pub use cut::CutArgs;
pub use figure::{CellArgs, Marks, StripArgs, StyleArgs, TreeArgs};
pub use input::InputArgs;
pub use settings::{SettingsArgs, Step};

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
