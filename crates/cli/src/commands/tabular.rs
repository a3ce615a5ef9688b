//! What the commands share whose result is a listing about clusters, or a figure of it.

use cladix::io::Listing;
use cladix::render::Style;
use cladix::web::Interactive;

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
        let style = self.style.to_style()?;
        let formats = &and_pictures(&[Csv, Text]);
        let session = Session::start(&self.common, &Needs { formats, ..needs })?;
        session.check_cut(&self.cut)?;
        Ok(Tabular { session, style })
    }
}

impl Tabular {
    /// Draws `figure` for each picture among the outputs, and writes `listing` to the others.
    pub fn finish(&self, figure: &dyn Interactive, listing: &Listing) -> Outcome {
        self.session.draw(figure, &self.style, |target, out| Ok(target.write_listing(listing, out)))
    }
}
