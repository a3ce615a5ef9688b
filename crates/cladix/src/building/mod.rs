//! How the tree is built, beyond the standard linkages.

mod connect;
mod error;
mod method;
mod note;
mod settings;

pub use connect::Connect;
pub use error::Error;
pub use method::AnyMethod;
pub use note::Note;
pub use settings::{Building, Device};
