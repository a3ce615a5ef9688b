//! The `cladix` command: arguments in, the facade called, results out.

mod allocator;
mod args;
mod commands;
mod ending;
mod failure;
mod format;
mod messages;
mod output;
mod picture;
mod progress;
mod session;
mod staging;
mod tree_file;
mod wording;

use std::process::ExitCode;

use clap::Parser;

#[global_allocator]
static ALLOCATOR: allocator::Guarded = allocator::Guarded;

fn main() -> ExitCode {
    match commands::Cli::parse().run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            messages::say(&format!("error: {}", failure.message));
            ExitCode::from(failure.status)
        }
    }
}
