//! The native half of the Python package: arrays in, the library called, arrays out.

mod command;
mod dask;
mod distance;
mod error;
mod estimators;
mod few;
mod frame;
mod given;
mod hierarchy;
mod items;
mod keywords;
mod matching;
mod numbering;
mod reserve;
mod table;
mod work;

use std::ffi::OsString;

use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: reserve::Reserving = reserve::Reserving;

/// Runs the `cladix` command, which takes over the process, and gives its exit status.
#[pyfunction]
fn main(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| cladix_cli::main(arguments))
}

// The cache of threads relies on the interpreter's lock.
#[pymodule(gil_used = true)]
mod _native {
    #[pymodule_export]
    use super::command::{Kept, run};
    #[pymodule_export]
    use super::dask::{Replica, spread_linkage};
    #[pymodule_export]
    use super::distance::{cdist, check_room, pdist};
    #[pymodule_export]
    use super::estimators::{Placer, agglomerate, hdbscan, hdbscan_of_graph, stable_clusters};
    #[pymodule_export]
    use super::hierarchy::{
        cophenet, cophenetic_correlation, cut_tree, flat_clusters, heads, highest_below,
        inconsistent, leaves_list, linkage, optimal_leaf_ordering,
    };
    #[pymodule_export]
    use super::keywords::{Keyword, check_words, grammar};
    #[pymodule_export]
    use super::main;
    #[pymodule_export]
    use super::work::limit_threads;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const EARTH_RADIUS: f64 = cladix::metrics::EARTH_RADIUS;
}
