//! The Newick format.

mod read;
mod write;
