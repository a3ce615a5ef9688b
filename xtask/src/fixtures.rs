//! Remakes the results of other programs that the tests compare with.

use anyhow::Result;

use crate::tools::{at, output, python, r};

pub fn run() -> Result<()> {
    let files_to_read = at("crates/io/tests/files/fixtures");
    let python_results = at("crates/testkit/fixtures/python.json");
    let r_results = at("crates/testkit/fixtures/r.json");
    std::fs::write(&python_results, output(python("fixtures.py")?.arg(files_to_read))?)?;
    std::fs::write(r_results, output(r("fixtures.R").arg(python_results))?)?;
    Ok(())
}
