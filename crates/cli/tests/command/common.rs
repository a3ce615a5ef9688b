//! Runs the command in a scratch folder that has a copy of the example data.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::SIGINT;
use signal_hook::flag::register_conditional_default;

pub struct Folder(tempfile::TempDir);

pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

pub fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// Tests that a script starts in the background ignore interrupts, and so would their children.
/// A child does not inherit a handler: it gets the default.
fn heed_interrupts() {
    register_conditional_default(SIGINT, Arc::new(AtomicBool::new(true))).unwrap();
}

impl Folder {
    /// `$DATA` in a script is the example data.
    pub fn new() -> Self {
        heed_interrupts();
        let folder = Self(tempfile::tempdir().unwrap());
        folder.ok(&format!(
            "mkdir examples && cp -R '{}' examples/",
            in_project("examples/data").display()
        ));
        folder
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.0.path().join(name), content).unwrap();
    }

    pub fn run(&self, script: &str) -> Ran {
        let built = Path::new(env!("CARGO_BIN_EXE_cladix")).parent().unwrap();
        let path = format!("{}:{}", built.display(), std::env::var("PATH").unwrap());
        let output = Command::new("bash")
            .args(["-eo", "pipefail", "-c", script])
            .current_dir(&self.0)
            .env("PATH", path)
            .env("DATA", "examples/data")
            .output()
            .unwrap();
        let [out, err] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        assert!(!err.contains("panicked"), "{script}: {err}");
        Ran { status: output.status.code(), out, err }
    }

    #[track_caller]
    pub fn ok(&self, script: &str) -> Ran {
        let ran = self.run(script);
        assert_eq!(ran.status, Some(0), "{script}: {}", ran.err);
        ran
    }

    #[track_caller]
    pub fn fails(&self, script: &str, status: i32, message: &str) {
        let ran = self.run(script);
        assert!(
            ran.status == Some(status) && ran.err.contains(message),
            "{script}: {:?}, {}",
            ran.status,
            ran.err
        );
    }
}
