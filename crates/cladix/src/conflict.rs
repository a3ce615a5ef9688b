//! Settings that would undo each other, or come to nothing.

use cladix_core::{Explain, Names, Setting};
use cladix_metrics::Measure;

/// Why some settings do not go together.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Conflict {
    /// This preparation would take away the meaning of the measure.
    Meaningless(Setting, Measure),
}

impl Explain for Conflict {
    fn explain(&self, names: Names) -> String {
        let Self::Meaningless(setting, measure) = self;
        format!("{measure} takes its columns unscaled; leave out {}", names.remedy(*setting))
    }
}

cladix_core::display_by_index!(Conflict);
