//! Checks the pages' script, and drives real pages in Chromium and Firefox.

use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::tools::{at, built_command};

pub fn run() -> Result<()> {
    let command = built_command("dev")?;
    for arguments in [&["ci", "--no-audit", "--no-fund"][..], &["run", "check"], &["test"]] {
        let mut npm = Command::new("npm");
        let status =
            npm.args(arguments).current_dir(at("crates/web")).env("CLADIX", &command).status();
        ensure!(
            status.context("cannot run npm; is it installed?")?.success(),
            "npm {arguments:?} failed"
        );
    }
    Ok(())
}
