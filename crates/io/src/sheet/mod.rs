//! The third stage: the table in a grid of cells, without its margins and with its numbers read.

mod margins;
mod notation;
mod outline;
mod rectangle;
mod tools;
mod values;

pub use notation::SAMPLE_CELLS;
pub use rectangle::{Part, Sheet};
pub use values::is_text;
