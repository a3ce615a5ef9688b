//! How the tree is built.

mod error;
mod note;

pub use error::Error;
pub use note::Note;
