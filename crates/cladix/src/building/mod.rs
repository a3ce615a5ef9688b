//! How the tree is built, beyond the standard linkages.

mod connect;
mod error;
mod method;
mod neighbours;
mod note;
mod rules;
mod settings;

pub use connect::Connect;
pub use error::Error;
pub use method::AnyMethod;
pub use note::Note;
pub use settings::{Building, Device};

pub(crate) use method::Joining;
pub(crate) use neighbours::Neighbours;
pub(crate) use rules::resolve;
