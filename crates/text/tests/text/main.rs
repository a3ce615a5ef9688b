//! The tests of `cladix-text`.

mod languages;
mod laws;
mod settings;
mod vocabulary;
