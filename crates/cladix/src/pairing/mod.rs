//! Two trees, side by side.
//!
//! ```
//! use cladix::pairing::{Pairing, PairingSettings};
//! use cladix::{Analysis, Cut, Method, Settings, Table, ndarray::array};
//!
//! let table = Table::new(array![[0.0], [2.0], [5.0], [9.0], [13.5]], None, None)?;
//! let by = |method| {
//!     Analysis::new(table.clone().into(), Settings { method: Some(method), ..Settings::default() })
//! };
//! let settings = PairingSettings { cut: Some(Cut::Count(2).into()), ..PairingSettings::default() };
//! let pairing = Pairing::of([&by(Method::Single)?, &by(Method::Complete)?], &settings)?;
//! assert_eq!((pairing.robinson_foulds, pairing.entanglement), (4, 0.0));
//! assert!(pairing.adjusted_rand < Some(1.0));
//! # Ok::<(), cladix::Error>(())
//! ```

mod error;
mod note;
mod result;
mod settings;

pub use cladix_tree::compare::{Matched, Untangle};
pub use error::Error;
pub use note::Note;
pub use result::Pairing;
pub use settings::PairingSettings;

/// Which of the two trees a note is about.
const ORDINALS: [&str; 2] = ["first", "second"];
