//! Cuts that may leave items unassigned.

mod error;
mod note;

pub use error::Error;
pub use note::Note;
