//! The `cladix` command as a program of its own.

use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: cladix_cli::Guarded = cladix_cli::Guarded;

fn main() -> ExitCode {
    cladix_cli::main(std::env::args_os().skip(1).collect()).into()
}
