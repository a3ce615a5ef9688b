//! The command as scripts and people use it.

mod building;
mod common;
mod contract;
mod defaults;
mod extraction;
mod figures;
#[cfg(target_os = "linux")]
mod limits;
mod manual;
mod pairing;
mod preparing;
mod reading;
mod results;
mod safety;
