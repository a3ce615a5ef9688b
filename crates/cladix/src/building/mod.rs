//! How the tree is built, beyond the standard linkages.

mod connect;
mod device;
mod error;
mod method;
mod neighbours;
mod note;
mod pairs;
mod rules;
mod settings;
mod wait;

pub use cladix_linkage::Across;
pub use connect::Connect;
pub use device::Device;
pub use error::Error;
pub use method::AnyMethod;
pub use note::Note;
pub use settings::Building;

pub(crate) use method::Joining;
pub(crate) use neighbours::Neighbours;
pub(crate) use rules::{check, resolve};
pub(crate) use wait::forecast;
