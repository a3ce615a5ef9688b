use std::io::{self, Write};

use cladix::core::{rounded, visible};
use cladix::figures;
use cladix::io::Listing;
use cladix::linkage::Step;

use crate::args::{Common, StyleArgs};
use crate::failure::Outcome;
use crate::format::{
    Format::{Csv, Text},
    and_pictures,
};
use crate::session::{Needs, Session};

/// Each merge with the distance matrix after it, for learning; at most 30 items
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cladix steps birds.csv --method single")]
pub struct Args {
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    style: StyleArgs,
}

pub fn run(args: &Args) -> Outcome {
    let style = args.style.to_style()?;
    let needs = Needs { formats: &and_pictures(&[Csv, Text]), ..Needs::default() };
    let session = Session::start(&args.common, &needs)?;
    let (steps, labels) = (session.analysis.steps()?, session.analysis.labels());
    session.draw(&figures::steps(&steps, labels), &style, |target, out| {
        Ok(if target.format == Text {
            write_text(&steps, labels, out)
        } else {
            listing(&steps, labels).write_csv(out)
        })
    })
}

/// Each cluster by its members.
fn names(step: &Step, labels: &[String]) -> Vec<String> {
    step.clusters
        .iter()
        .map(|items| {
            items.iter().map(|&item| labels[item].as_str()).collect::<Vec<_>>().join(" + ")
        })
        .collect()
}

fn write_text(steps: &[Step], labels: &[String], out: &mut dyn Write) -> io::Result<()> {
    for (number, step) in (1..).zip(steps) {
        let Some((a, b)) = step.next else { break };
        // Numbers head the columns, since the names grow long.
        let (names, numbers) = (names(step, labels), cladix::core::numbered(step.clusters.len()));
        let rows: Vec<_> = numbers
            .iter()
            .zip(&names)
            .map(|(number, name)| format!("{number:>2} {name}"))
            .collect();
        Listing::matrix(&rows, &numbers, |i, j| step.distances[[i, j]]).write_aligned(out)?;
        let height = rounded(step.distances[[a, b]], 4);
        writeln!(
            out,
            "\nMerge {number}: {} with {}, at {height}\n",
            visible(&names[a]),
            visible(&names[b])
        )?;
    }
    Ok(())
}

/// One row for each pair of clusters after each number of merges.
fn listing(steps: &[Step], labels: &[String]) -> Listing {
    let rows = steps.iter().enumerate().flat_map(|(done, step)| {
        let names = names(step, labels);
        step.distances.indexed_iter().filter(|((a, b), _)| a < b).map(move |((a, b), &distance)| {
            let next = if step.next == Some((a, b)) { "yes" } else { "no" };
            [
                done.into(),
                names[a].as_str().into(),
                names[b].as_str().into(),
                distance.into(),
                next.into(),
            ]
        })
    });
    Listing::new(["step", "a", "b", "distance", "merges_next"], rows)
}
