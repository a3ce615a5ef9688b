//! Files as people save them, and as this crate writes them.

mod bad_input;
mod distances;
mod doubts;
mod formats;
mod options;
mod round_trips;
mod support;
mod tables;
mod tools;
mod typed;
mod words;
mod writing;
