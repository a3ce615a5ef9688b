//! Chores behind `cargo xtask`.

mod browser;
mod compare;
mod fixtures;
mod fuzz;
mod gallery;
mod tools;

use anyhow::{Result, bail};

const USAGE: &str = "usage: cargo xtask CHORE
  browser                     check the pages' script, and drive pages in Chromium
  compare [ROW...] [FILE...]  time cladix beside its peers
  fixtures [SUBJECT...]       remake the stored SciPy, scikit-learn and R results
  fuzz [ROUNDS] [SEED]        feed the readers mutated files
  gallery                     draw docs/gallery.md
  scaling                     draw docs/scaling.svg";

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    match args.split_first().map(|(chore, rest)| (chore.as_str(), rest)) {
        Some(("compare", rows)) => compare::run(rows),
        Some(("compare-one", [row])) => compare::run_one(row),
        Some(("fixtures", subjects)) => fixtures::run(subjects),
        Some(("fuzz", rest)) => fuzz::run(rest),
        Some(("browser", [])) => browser::run(),
        Some(("gallery", [])) => gallery::run(),
        Some(("scaling", [])) => compare::scaling::run(),
        _ => bail!(USAGE),
    }
}
