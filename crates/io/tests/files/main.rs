//! Files as people save them, and as this crate writes them.

mod bad_input;
mod distances;
mod doubts;
mod formats;
mod round_trips;
mod support;
mod tables;
mod words;
