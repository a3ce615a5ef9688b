//! The commands in the README and the manual run as printed.

use crate::common::{Folder, in_project};

#[test]
fn every_command_in_the_manual_runs() {
    let pages = in_project("docs")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_file());
    let mut commands = 0;
    for page in pages
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain([in_project("README.md")])
    {
        // A page's commands may build on each other's files.
        let (folder, text) = (Folder::new(), std::fs::read_to_string(page).unwrap());
        let blocks = text.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next());
        for line in blocks
            .flat_map(str::lines)
            .map(|line| line.replace("cargo run --release -- ", "cladix "))
        {
            if line.starts_with("cladix ") {
                folder.ok(&line);
                commands += 1;
            }
        }
    }
    assert!(commands > 0, "no command was found");
}

#[test]
fn completions_and_manual_pages_are_generated() {
    let out = Folder::new().ok("cladix completions bash; cladix man; cladix man cut").out;
    assert!(
        out.contains("--max-memory")
            && out.contains(".TH cladix 1")
            && out.contains(".TH cladix-cut 1")
    );
}
