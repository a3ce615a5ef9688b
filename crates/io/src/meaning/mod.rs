//! The fourth stage: what the cells mean. [`kind`] decides that, and each kind has its reader.

pub mod between;
mod choice;
mod columns;
mod header;
pub mod kind;
pub mod linkage;
mod names;
pub mod table;
pub mod words;
