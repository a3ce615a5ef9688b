//! The engines that the comparison times, and a tree to time other work on.

use cladix::linkage::{Kodama, Linker, Matrix, linkage};
use cladix::ndarray::Array2;
use cladix::{Measure, Method, Tree};

/// The engines that do `method`, by name. Add a line to time another, here and beside the peers.
pub fn engines(method: Method) -> impl Iterator<Item = (&'static str, Box<dyn Linker<f64>>)> {
    let engines: Vec<(_, Box<dyn Linker<f64>>, _)> = vec![
        // Its name, the engine, and whether it does this method.
        ("matrix", Box::new(Matrix(method)), true),
        ("kodama", Box::new(Kodama(method)), true),
    ];
    engines.into_iter().filter_map(|(name, engine, does_it)| does_it.then_some((name, engine)))
}

/// The average-linkage tree of `points`.
pub fn tree_of(points: &Array2<f64>) -> Tree {
    let distances = Measure::Euclidean.over(points.view()).expect("the points are finite");
    Tree::from_merges(&linkage(&distances, Method::Average).expect("they fit"), None)
        .expect("no labels")
}
