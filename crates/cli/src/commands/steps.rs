use std::io::{self, Write};

use cladix::core::{numbered, rounded, visible};
use cladix::io::Listing;
use cladix::linkage::Step;
use cladix::{figures, listings};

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
    let steps = session.analysis.steps()?;
    session.say_notes(&session.analysis.clustering()?.notes);
    let labels = session.analysis.labels();
    session.draw(&figures::steps(&steps, labels), &style, |target, out| {
        Ok(match target.format {
            Text => write_text(&steps, labels, out),
            _ => target.write_listing(&listings::steps(&steps, labels), out),
        })
    })
}

fn write_text(steps: &[Step], labels: &[String], out: &mut dyn Write) -> io::Result<()> {
    for (merge, step) in (1..).zip(steps) {
        let Some((a, b)) = step.next else { break };
        let names = listings::cluster_names(step, labels);
        // Numbers head the columns, since the names grow long.
        let numbers = numbered(names.len());
        let rows: Vec<_> = numbers
            .iter()
            .zip(&names)
            .map(|(number, name)| format!("{number:>2} {name}"))
            .collect();
        Listing::matrix(&rows, &numbers, |i, j| step.distances[[i, j]]).write_aligned(out)?;
        let height = rounded(step.distances[[a, b]], 4);
        let [first, second] = [a, b].map(|cluster| visible(&names[cluster]));
        writeln!(out, "\nMerge {merge}: {first} with {second}, at {height}\n")?;
    }
    Ok(())
}
