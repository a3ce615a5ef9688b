//! The programs that chores run.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// A path from the top of the workspace.
pub fn at(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path)
}

/// Runs `command` and returns what it printed.
pub fn output(command: &mut Command) -> Result<String> {
    let name = command.get_program().to_owned();
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| format!("cannot run {name:?}; is it installed?"))?;
    ensure!(output.status.success(), "{name:?} failed");
    Ok(String::from_utf8(output.stdout)?)
}

/// Builds the command in a `profile` of cargo's, and returns its path.
pub fn built_command(profile: &str) -> Result<PathBuf> {
    let arguments = [
        "build",
        "--quiet",
        "--package",
        "cladix-cli",
        "--profile",
        profile,
        "--message-format",
        "json",
    ];
    let messages = output(Command::new(env!("CARGO")).args(arguments).current_dir(at("")))?;
    let executable = |line: &str| {
        Some(serde_json::from_str::<serde_json::Value>(line).ok()?["executable"].as_str()?.into())
    };
    messages.lines().find_map(executable).context("cargo built no executable")
}

/// A script of `xtask/peers`, under a Python that has the peers, which are installed on first use.
pub fn python(script: &str) -> Result<Command> {
    let (home, wanted) = (at("target/peers"), at("xtask/peers/requirements.txt"));
    let installed = home.join("requirements.txt");
    if std::fs::read(&installed).ok() != Some(std::fs::read(&wanted)?) {
        eprintln!("installing the Python peers under target/peers");
        output(Command::new("python3").args(["-m", "venv"]).arg(&home))?;
        output(
            Command::new(home.join("bin/pip"))
                .args(["install", "--quiet", "--requirement"])
                .arg(&wanted),
        )?;
        std::fs::copy(wanted, installed)?;
    }
    let mut command = Command::new(home.join("bin/python"));
    // These would pin OpenBLAS to a slower kernel than the processor has.
    command
        .env_remove("OPENBLAS_CORETYPE")
        .env_remove("OPENBLAS_L2_SIZE")
        .arg(at("xtask/peers").join(script));
    Ok(command)
}

/// An R script of `xtask/peers`. docs/contributing.md lists the packages that R must have.
pub fn r(script: &str) -> Command {
    let mut command = Command::new("Rscript");
    command.arg(at("xtask/peers").join(script));
    command
}
