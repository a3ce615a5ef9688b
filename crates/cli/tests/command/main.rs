//! The command as scripts and people use it.

mod common;
mod contract;
mod defaults;
mod figures;
#[cfg(target_os = "linux")]
mod limits;
mod manual;
mod reading;
mod safety;
