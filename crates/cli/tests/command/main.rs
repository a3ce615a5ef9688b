//! The command as scripts and people use it.

mod common;
mod contract;
mod manual;
mod safety;
