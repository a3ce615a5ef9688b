//! One module for each command.

mod consensus;
mod cut;
mod distances;
mod heatmap;
mod methods;
mod profile;
mod report;
mod scatter;
mod score;
mod steps;
mod tabular;
mod terms;
mod tree;

use std::io::{Write, stdout};

use clap::CommandFactory;

use crate::failure::{Failure, Outcome};

const EXAMPLES: &str = "Examples:
  cladix report cars.csv --scale z -o report.html
  cladix tree cars.csv --scale z --method ward -o tree.png
  cladix cut cars.csv -k 4 -o clusters.csv
  cladix score cars.csv
  cladix consensus novels/ --vary bands -o consensus.nwk";

/// Fast, exact hierarchical clustering of tables, texts and distances
#[derive(clap::Parser)]
#[command(name = "cladix", version, after_help = EXAMPLES, max_term_width = 110)]
pub enum Cli {
    Tree(tree::Args),
    Cut(cut::Args),
    Distances(distances::Args),
    Score(score::Args),
    Methods(methods::Args),
    Profile(profile::Args),
    Heatmap(heatmap::Args),
    Scatter(scatter::Args),
    Consensus(consensus::Args),
    Steps(steps::Args),
    Terms(terms::Args),
    Report(report::Args),
    /// Print the completion script for a shell
    Completions {
        shell: clap_complete::Shell,
    },
    /// Print the manual page of cladix, or of one command
    Man {
        command: Option<String>,
    },
}

impl Cli {
    pub fn run(self) -> Outcome {
        let mut generated = Vec::new();
        match self {
            Self::Tree(args) => return tree::run(&args),
            Self::Cut(args) => return cut::run(&args),
            Self::Distances(args) => return distances::run(&args),
            Self::Score(args) => return score::run(&args),
            Self::Methods(args) => return methods::run(&args),
            Self::Profile(args) => return profile::run(&args),
            Self::Heatmap(args) => return heatmap::run(&args),
            Self::Report(args) => return report::run(&args),
            Self::Scatter(args) => return scatter::run(&args),
            Self::Consensus(args) => return consensus::run(args),
            Self::Steps(args) => return steps::run(&args),
            Self::Terms(args) => return terms::run(&args),
            Self::Completions { shell } => {
                clap_complete::generate(shell, &mut Self::command(), "cladix", &mut generated)
            }
            Self::Man { command } => {
                let mut all = Self::command();
                all.build();
                let page = command
                    .map_or(Some(&all), |name| all.find_subcommand(name))
                    .ok_or_else(|| Failure::usage("there is no such command"))?;
                clap_mangen::Man::new(page.clone())
                    .render(&mut generated)
                    .map_err(Failure::data)?;
            }
        }
        stdout().write_all(&generated).map_err(Failure::data)
    }
}
