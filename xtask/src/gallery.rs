//! Draws `docs/gallery.md` by running the commands that it shows.

use std::fmt::Write;
use std::process::Command;

use anyhow::{Context, Result};

use crate::tools::{at, built_command, output};

/// A heading, the image's file, and the arguments that draw it. `DATA` is the example data.
const FIGURES: &[(&str, &str, &str)] = &[
    (
        "Dendrogram with a cut",
        "dendrogram.png",
        "tree DATA/USArrests.csv --scale z --method ward -k 4 --dpi 130",
    ),
    (
        "Clustermap",
        "clustermap.png",
        "heatmap DATA/mtcars.csv --scale z --method ward -k 4 --annotate cyl,hp --dpi 130",
    ),
    (
        "Split by an annotation, with chosen labels",
        "split.png",
        "heatmap DATA/mtcars.csv --scale z --method ward --split-by cyl --column-k 2 \
         --label-rows 'Fiat 128,Honda Civic,Valiant,Maserati Bora' --dpi 130",
    ),
    (
        "Fan, with labels coloured by a column",
        "fan.svg",
        "tree DATA/mtcars.csv --scale z --method ward --colour-by cyl --orientation fan",
    ),
    (
        "The top of a tree",
        "truncated.svg",
        "tree DATA/USArrests.csv --truncate 8 -k 3 --branch-text length",
    ),
    (
        "Consensus tree",
        "consensus.svg",
        "consensus DATA/words.csv --as words --title 'Nine languages'",
    ),
    (
        "AU p-values and bootstrap support",
        "au.svg",
        "consensus DATA/mtcars.csv --scale z --method ward --au",
    ),
    (
        "How often two items are in one cluster",
        "together.png",
        "consensus DATA/mtcars.csv --scale z --method ward -k 4 --together --dpi 130",
    ),
    ("Tanglegram", "tanglegram.svg", "compare DATA/USArrests.csv --scale z --method average,ward"),
    (
        "The condensed tree of a stable cut",
        "condensed.svg",
        "tree DATA/USArrests.csv --scale z --method hdbscan --stable 3 --condensed",
    ),
    (
        "Unassigned items",
        "unassigned.svg",
        "tree DATA/USArrests.csv --scale z --method hdbscan --stable 3",
    ),
    ("Distances", "distances.svg", "distances DATA/words.csv --as words --values"),
    ("Scatter", "scatter.svg", "scatter DATA/eurodist.csv -k 5"),
    ("How many clusters?", "score.svg", "score DATA/USArrests.csv --scale z --method ward"),
    ("Silhouettes", "silhouettes.svg", "score DATA/eurodist.csv -k 3"),
    ("Methods", "methods.svg", "methods DATA/mtcars.csv --scale z"),
    ("Profiles", "profile.svg", "profile DATA/mtcars.csv --scale z --method ward -k 4"),
    ("Steps", "steps.svg", "steps DATA/birds.csv --method single"),
];

pub fn run() -> Result<()> {
    let command = built_command("dev")?;
    std::fs::create_dir_all(at("docs/gallery"))?;
    let mut page = String::from(
        "# Gallery\n\nEach figure is what its command draws from the example data. [Figures](figures.md) has the \
         options,\nand `cargo xtask gallery` makes this page.\n",
    );
    for (heading, file, arguments) in FIGURES {
        let arguments = arguments.replace("DATA", "examples/data");
        let words = shlex::split(&arguments).context("unbalanced quotes")?;
        output(
            Command::new(&command)
                .current_dir(at(""))
                .args(words)
                .arg("-o")
                .arg(at("docs/gallery").join(file)),
        )?;
        write!(
            page,
            "\n## {heading}\n\n```sh\ncladix {arguments} -o {file}\n```\n\n![{heading}](gallery/{file})\n"
        )?;
    }
    Ok(std::fs::write(at("docs/gallery.md"), page)?)
}
