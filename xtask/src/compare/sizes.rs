//! The entry points and the commands at sizes ten times apart, on data unlike the blobs.

use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use cladix::{Measure, Method};
use cladix_testkit::{csv, documents, skewed};

use super::clock::{report, time};
use super::peers::scratch;
use super::{consensus, distances, files, points, trees};
use crate::tools::built_command;

const COLUMNS: usize = 24;
/// Above this many rows the peers take many minutes over these jobs.
const MOST_FOR_SLOW_JOBS: usize = 2000;

pub fn entry_points() -> Result<()> {
    for rows in [20, 200, 2000, 20_000] {
        let table = skewed(rows, COLUMNS, 21);
        distances::one("S1", &table, Measure::Cityblock)?;
        for method in [Method::Single, Method::Average, Method::Ward, Method::Centroid] {
            points::beside_fastcluster("S1", &table, Measure::Euclidean, method, "matrix, vector")?;
        }
        trees::cut_of("S1", &table)?;
        trees::indices_of("S1", &table)?;
        trees::components_of("S1", &table)?;
        files::csv_of("S1", &table)?;
        if rows <= MOST_FOR_SLOW_JOBS {
            trees::optimal_order_of("S1", &table)?;
            consensus::subsamples_of("S1", &table)?;
            files::texts_of("S1", rows)?;
        }
    }
    Ok(())
}

/// Each command from start to exit, with the number of rows that is a tenth of its largest job.
const COMMANDS: &[(&str, usize)] = &[
    ("tree TABLE", 3000),
    ("tree TABLE -o out.png", 3000),
    ("tree TABLE -o out.html", 3000),
    ("cut TABLE", 3000),
    ("cut TABLE -k 5 --with-data -o out.xlsx", 3000),
    ("cut TABLE --height 3 --groups", 3000),
    ("cut TABLE --method hdbscan --stable 20", 3000),
    ("cut TABLE --dynamic 20", 3000),
    ("cut TABLE -k 5 --method ward --connect knn:10", 3000),
    ("cut TABLE -k 5 --save-model out.json", 3000),
    ("assign MODEL.json TABLE", 3000),
    ("compare TABLE --method ward,average -o out.png", 3000),
    ("score TABLE", 3000),
    ("methods TABLE", 3000),
    ("profile TABLE", 3000),
    ("heatmap TABLE -o out.png", 3000),
    ("scatter TABLE -o out.png", 3000),
    ("report TABLE -o out.html", 3000),
    ("distances TABLE -o out.csv", 300),
    ("consensus TABLE", 300),
    ("consensus TABLE -k 5 --together -o out.png", 300),
    ("tree TABLE --method flexible", 300),
    ("steps TABLE", 3),
    ("terms TEXTS", 300),
    ("tree TEXTS --word-ngrams 2", 300),
    ("consensus TEXTS", 300),
];

pub fn commands() -> Result<()> {
    let (program, folder) = (built_command("release")?, scratch("commands")?);
    for &(line, tenth) in COMMANDS {
        for rows in [50.min(tenth), tenth, 10 * tenth].into_iter().skip(usize::from(tenth < 50)) {
            let _ = std::fs::remove_dir_all(&folder);
            std::fs::create_dir_all(&folder)?;
            if line.contains("TEXTS") {
                files::write_texts(&folder.join("TEXTS"), &documents(rows, 3000))?;
            } else {
                std::fs::write(folder.join("TABLE"), csv(&skewed(rows, COLUMNS, 22)))?;
            }
            let run = |line: &str| {
                let mut command = Command::new(&program);
                command.args(line.split(' ')).current_dir(&folder).stdout(Stdio::null());
                let ran = command.output()?;
                ensure!(ran.status.success(), "{line}: {}", String::from_utf8_lossy(&ran.stderr));
                Ok(())
            };
            if line.contains("MODEL") {
                run("cut TABLE -k 5 --method ward --save-model MODEL.json")?;
            }
            let timing = super::clock::Timing { peak: None, ..time(|| run(line))?.0 };
            report(&format!("S2 {line}, {rows}"), &timing, []);
        }
    }
    Ok(())
}
