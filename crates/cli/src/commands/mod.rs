//! One module for each command.

mod assign;
mod compare;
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
    Assign(assign::Args),
    Distances(distances::Args),
    Score(score::Args),
    Methods(methods::Args),
    Profile(profile::Args),
    Heatmap(heatmap::Args),
    Scatter(scatter::Args),
    Consensus(consensus::Args),
    Compare(compare::Args),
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
        match self {
            Self::Tree(args) => tree::run(&args),
            Self::Cut(args) => cut::run(&args),
            Self::Assign(args) => assign::run(args),
            Self::Distances(args) => distances::run(&args),
            Self::Score(args) => score::run(&args),
            Self::Methods(args) => methods::run(&args),
            Self::Profile(args) => profile::run(&args),
            Self::Heatmap(args) => heatmap::run(&args),
            Self::Report(args) => report::run(&args),
            Self::Scatter(args) => scatter::run(&args),
            Self::Consensus(args) => consensus::run(args),
            Self::Compare(args) => compare::run(&args),
            Self::Steps(args) => steps::run(&args),
            Self::Terms(args) => terms::run(&args),
            Self::Completions { shell } => print_completions(shell),
            Self::Man { command } => print_manual(command),
        }
    }
}

fn print_completions(shell: clap_complete::Shell) -> Outcome {
    // The generator would panic on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "cladix", &mut script);
    stdout().write_all(&script).map_err(Failure::data)
}

fn print_manual(command: Option<String>) -> Outcome {
    let mut all = Cli::command();
    all.build();
    let page = match command {
        Some(name) => {
            all.find_subcommand(name).ok_or(Failure::usage("there is no such command"))?
        }
        None => &all,
    };
    clap_mangen::Man::new(page.clone()).render(&mut stdout()).map_err(Failure::data)
}

#[cfg(test)]
mod tests {
    use cladix::core::Setting;
    use clap::{CommandFactory, Parser};

    use super::Cli;
    use crate::wording::option;

    #[test]
    fn every_setting_that_a_message_may_name_is_an_option() {
        let mut flags = Vec::new();
        for argument in Cli::command().get_subcommands().flat_map(clap::Command::get_arguments) {
            flags.extend(argument.get_long().map(|long| format!("--{long}")));
            flags.extend(argument.get_short().map(|short| format!("-{short}")));
        }
        for &(_, setting) in Setting::NAMES.iter().filter(|(_, setting)| *setting != Setting::Step)
        {
            assert!(flags.contains(&option(&setting.into())), "{setting} has no option");
        }
    }

    #[test]
    fn each_command_checks_its_style_and_formats_before_it_reads() {
        for command in ["methods", "profile", "scatter", "score"] {
            for (option, expected) in [
                ("--dpi=0", "resolution"),
                ("--format=nwk", "csv, tsv, xlsx, txt, svg, png, jpg, pdf, html"),
            ] {
                let words = ["cladix", command, "absent.csv", "-k2", option];
                let failure = Cli::try_parse_from(words).unwrap().run().unwrap_err();
                assert!(failure.status == 2 && failure.message.contains(expected), "{failure:?}");
            }
        }
    }
}
