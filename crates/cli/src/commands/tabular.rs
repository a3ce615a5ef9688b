//! What the commands share whose result is a listing about clusters, or a figure of it.

use cladix::io::{Listing, Value};
use cladix::render::Style;
use cladix::web::Interactive;
use cladix::{Partition, Score};

use crate::args::{Common, CutArgs, StyleArgs};
use crate::failure::Outcome;
use crate::format::{
    Format::{Csv, Text},
    and_pictures,
};
use crate::session::{Needs, Session};

#[derive(clap::Args)]
pub struct TabularArgs {
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub cut: CutArgs,
    #[command(flatten)]
    style: StyleArgs,
}

/// One run of such a command.
pub struct Tabular {
    pub session: Session,
    pub style: Style,
}

impl TabularArgs {
    /// Checks the style and starts a session with these `needs`, whose formats it fills in.
    pub fn start(&self, needs: Needs) -> Outcome<Tabular> {
        let (style, formats) = (self.style.to_style()?, &and_pictures(&[Csv, Text]));
        Ok(Tabular { session: Session::start(&self.common, &Needs { formats, ..needs })?, style })
    }
}

impl Tabular {
    /// Draws `figure` for each picture among the outputs, and writes `listing` to the others.
    pub fn finish(&self, figure: &dyn Interactive, listing: &Listing) -> Outcome {
        self.session.draw(figure, &self.style, |target, out| Ok(target.write_listing(listing, out)))
    }
}

/// The clusters' sizes as one cell.
pub fn sizes(partition: &Partition) -> Value {
    partition.sizes().iter().map(usize::to_string).collect::<Vec<_>>().join(" ").into()
}

/// Adds a column for the agreement with the known groups, if there are any.
pub fn with_agreement<'a>(
    mut listing: Listing,
    session: &Session,
    scores: impl Iterator<Item = &'a Score>,
) -> Listing {
    if let Some(indices) =
        scores.map(|score| session.agreement(&score.clusters.partition)).collect::<Option<Vec<_>>>()
    {
        listing.push_column("adjusted_rand", indices);
    }
    listing
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use crate::commands::Cli;

    #[test]
    fn each_command_checks_its_style_and_formats_before_it_reads() {
        for command in ["methods", "profile", "scatter", "score"] {
            for (option, expected) in
                [("--dpi=0", "resolution"), ("--format=nwk", "csv, txt, svg, png, jpg, pdf, html")]
            {
                let words = ["cladix", command, "absent.csv", "-k2", option];
                let failure = Cli::try_parse_from(words).unwrap().run().unwrap_err();
                assert!(failure.status == 2 && failure.message.contains(expected), "{failure:?}");
            }
        }
    }
}
