//! The command as scripts and people use it.

mod common;
mod contract;
mod figures;
mod manual;
mod reading;
mod safety;
