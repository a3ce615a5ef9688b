//! Consensus trees and AU p-values.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use cladix::consensus::Scheme;
use cladix::ndarray::Array2;
use cladix::{
    Analysis, ConsensusSettings, Dataset, Input, Measure, Missing, Settings, Table, Target, Vary,
};
use cladix_testkit::{Random, blobs};

use super::clock::{Timing, report, shape, time};
use super::peers::{self, check_and_report};
use crate::tools::{output, r};

const REPLICATES: usize = 1000;

pub fn subsamples() -> Result<()> {
    subsamples_within("C1", &blobs(200, 2000, 15), 1e-2)
}

/// With few columns the root varies more from draw to draw, and so does its mean.
pub fn subsamples_of(row: &str, points: &Array2<f64>) -> Result<()> {
    subsamples_within(row, points, 5e-2)
}

fn subsamples_within(row: &str, points: &Array2<f64>, tolerance: f64) -> Result<()> {
    let settings = ConsensusSettings {
        vary: Vary::Columns(Scheme::Subsample(0.8)),
        ..ConsensusSettings::default()
    };
    let (timing, tree) = time(|| {
        Ok(Analysis::new(Table::new(points.clone(), None, None)?.into(), Settings::default())?
            .consensus(&settings)?
            .tree)
    })?;
    // The two sides draw different columns, so only the mean height of the root can be compared.
    let root = [tree.height(tree.root()).context("no height")?];
    check_and_report(
        &format!("{row} 100 subsamples of 80%, {}", shape(points)),
        (&timing, &root),
        &peers::run(&["subsamples", "100", "0.8"], Some(points))?,
        tolerance,
    )
}

/// A table with the shape and the gaps of a gene expression study.
pub fn unbiased() -> Result<()> {
    let (cells, mut random) = (blobs(73, 916, 16), Random::new(16));
    let mut text = (0..73).map(|sample| format!(",s{sample}")).collect::<String>() + "\n";
    for (gene, cells) in cells.columns().into_iter().enumerate() {
        let cell = |cell: &f64| {
            if random.below(40) == 0 {
                ",NA".into()
            } else {
                format!(",{:.2}", cell + 8.0 * random.normal())
            }
        };
        text += &format!("g{gene}{}\n", cells.iter().map(cell).collect::<String>());
    }
    let path = peers::scratch("expression.csv")?;
    std::fs::write(&path, text)?;
    unbiased_of(&path)
}

#[derive(serde::Deserialize)]
struct Pvclust {
    seconds: f64,
    au: Vec<f64>,
    errors: Vec<f64>,
}

/// The AU p-values of a table's columns, beside pvclust on two processes.
pub fn unbiased_of(path: &Path) -> Result<()> {
    let input = Input {
        options: cladix::io::Options { transpose: true, ..Default::default() },
        ..Input::default()
    };
    let settings = Settings {
        metric: Some(Measure::Correlation.into()),
        missing: Some(Missing::Pairwise),
        ..Settings::default()
    };
    let run = ConsensusSettings {
        iterations: Some(REPLICATES),
        target: Target::Unbiased,
        ..ConsensusSettings::default()
    };
    let (timing, ours) = time(|| {
        Ok(Analysis::new(Dataset::read(path, &input)?, settings.clone())?.consensus(&run)?)
    })?;
    let printed = output(r("unbiased.R").arg(path).arg(REPLICATES.to_string()))?;
    let theirs: Pvclust =
        serde_json::from_str(&printed[printed.find('{').context("no result")?..])?;
    // Both list the clades in the order of merging. A clade without a fit has no error to go by.
    let ours = ours.unbiased.context("no p-values")?.into_iter().flatten();
    let fitted = ours
        .zip(theirs.au.iter().zip(&theirs.errors))
        .filter(|(ours, (_, error))| ours.au_error > 0.0 && **error > 0.0);
    let scores: Vec<_> =
        fitted.map(|(ours, (au, &error))| (ours.au - au) / ours.au_error.hypot(error)).collect();
    let spread = (scores.iter().map(|z| z * z).sum::<f64>() / scores.len() as f64).sqrt();
    ensure!(spread < 1.5, "the AU values are {spread} standard errors from pvclust's");
    let work = format!(
        "C2 AU p-values, 10 × {REPLICATES} replicates ({} clades differ by {spread:.2} standard errors, RMS)",
        scores.len()
    );
    report(
        &work,
        &timing,
        [&Timing { name: "pvclust".into(), seconds: theirs.seconds, peak: None }],
    );
    Ok(())
}
