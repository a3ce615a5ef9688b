//! How the tree is built, beyond the standard linkages.

mod connect;
mod device;
mod error;
mod method;
mod neighbours;
mod note;
mod pairs;
mod rules;
mod wait;
mod settings;

pub use cladix_linkage::Across;
pub use connect::Connect;
pub use error::Error;
pub use method::AnyMethod;
pub use note::Note;
pub use settings::Building;
pub use device::Device;

pub(crate) use method::Joining;
pub(crate) use neighbours::Neighbours;
pub(crate) use rules::{check, resolve};
pub(crate) use wait::forecast;
