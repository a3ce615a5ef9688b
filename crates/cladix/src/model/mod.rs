//! Clusters that new items can be assigned to.

mod error;
mod note;

pub use error::Error;
pub use note::Note;
