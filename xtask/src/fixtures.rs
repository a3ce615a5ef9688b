//! Remakes the results of other programs that the tests compare with.

use anyhow::Result;

use crate::tools::{at, output, python, r};

pub fn run() -> Result<()> {
    let folder = at("crates/cladix/tests/all/fixtures");
    std::fs::write(folder.join("python.json"), output(python("fixtures.py")?.arg(&folder))?)?;
    std::fs::write(
        folder.join("r.json"),
        output(r("fixtures.R").arg(folder.join("python.json")))?,
    )?;
    Ok(())
}
