//! The `cladix` command: arguments in, the facade called, results out.
//!
//! It is a library only so that the Python package can install the command, and be its [`Host`].

mod allocator;
mod args;
mod commands;
mod ending;
mod failure;
mod format;
mod host;
mod messages;
mod output;
mod picture;
mod progress;
mod session;
mod staging;
mod tree_file;
mod wording;

use std::ffi::OsString;
use std::io::Write;
use std::rc::Rc;

use clap::{Args, CommandFactory, FromArgMatches, Parser};

pub use allocator::Guarded;
pub use failure::Failure;
pub use host::{Host, Wanted};
pub use wording::flag;

use commands::Cli;

/// Runs the command with these `arguments` as the whole work of the process, and gives its exit status.
pub fn main(arguments: Vec<OsString>) -> u8 {
    allocator::start_guarding();
    let words = [vec!["cladix".into()], arguments].concat();
    host::set_command_line(&words);
    let outcome = Cli::parse_from(words).run();
    // Only a program written in Rust does this as it ends.
    let _ = std::io::stdout().flush();
    match outcome {
        Ok(()) => 0,
        Err(failure) => {
            messages::say(&format!("error: {}", failure.message));
            failure.status
        }
    }
}

/// Every command with its options.
pub fn grammar() -> clap::Command {
    Cli::command()
}

/// The options that say how an input is read, and those that say how it is clustered.
pub fn deciding_options() -> [clap::Command; 2] {
    [args::InputArgs::augment_args, args::SettingsArgs::augment_args]
        .map(|with_options| with_options(clap::Command::default()))
}

/// Runs the command that the [`grammar`] has `matched`, on the current pool of threads, for `host`.
pub fn run_for(host: Rc<dyn Host>, matched: &clap::ArgMatches) -> Result<(), Failure> {
    host::within(host, || Cli::from_arg_matches(matched).map_err(Failure::usage)?.run())
}
