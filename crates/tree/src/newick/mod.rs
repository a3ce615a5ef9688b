//! The Newick format, and the NEXUS files that hold it.

mod heights;
mod nexus;
mod parsed;
mod read;
mod write;
