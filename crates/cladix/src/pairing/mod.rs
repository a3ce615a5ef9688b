//! Two trees, side by side.

mod error;
mod note;

pub use error::Error;
pub use note::Note;
