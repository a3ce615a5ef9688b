use cladix_core::{Explain, Names};

/// What the data's owner should know about a cut that may leave items unassigned.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Note {}

impl Explain for Note {
    fn explain(&self, _: Names) -> String {
        match *self {}
    }
}
