use cladix_core::{Explain, Names};

/// What the data's owner should know about comparing two trees.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Note {}

impl Explain for Note {
    fn explain(&self, _: Names) -> String {
        match *self {}
    }
}
