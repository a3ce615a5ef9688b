//! Remakes the results of other programs that the tests compare with.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::tools::{at, output, python, r};

/// Runs the scripts of these `subjects`, or every script if none is named.
pub fn run(subjects: &[String]) -> Result<()> {
    if subjects.is_empty() {
        general()?;
    }
    let mut scripts = Vec::new();
    for entry in std::fs::read_dir(at("xtask/peers"))? {
        scripts.extend(Script::at(&entry?.path()));
    }
    for subject in subjects {
        ensure!(scripts.iter().any(|script| script.subject == *subject), "no script for {subject}");
    }
    scripts.retain(|script| subjects.is_empty() || subjects.contains(&script.subject));
    scripts.iter().try_for_each(Script::store)
}

/// The results that many crates share. R works on the data that Python made.
fn general() -> Result<()> {
    let files_to_read = at("crates/io/tests/files/fixtures");
    let python_results = at("crates/testkit/fixtures/python.json");
    let r_results = at("crates/testkit/fixtures/r.json");
    std::fs::write(&python_results, output(python("fixtures.py")?.arg(files_to_read))?)?;
    std::fs::write(r_results, output(r("fixtures.R").arg(python_results))?)?;
    Ok(())
}

/// `fixtures_<subject>.py` or `.R`, which prints JSON.
struct Script {
    subject: String,
    extension: String,
}

impl Script {
    fn at(path: &Path) -> Option<Self> {
        let subject = path.file_stem()?.to_str()?.strip_prefix("fixtures_")?;
        Some(Self { subject: subject.into(), extension: path.extension()?.to_str()?.into() })
    }

    fn store(&self) -> Result<()> {
        let Self { subject, extension } = self;
        let name = format!("fixtures_{subject}.{extension}");
        let mut command = if extension == "py" { python(&name)? } else { r(&name) };
        let file = format!("crates/testkit/fixtures/{subject}_{}.json", extension.to_lowercase());
        Ok(std::fs::write(at(&file), output(command.current_dir(at("")))?)?)
    }
}
