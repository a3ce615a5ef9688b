//! Cells of text, as the readers of formats hand them on, and what one of them says on its own.

pub mod grid;
pub mod markers;
pub mod number;
pub mod text;
