//! Distances and trees for the crates that take them, made without the crates that make them.

use cladix_core::{Condensed, Distances, Link, Merges};
use ndarray::Array2;

/// The Euclidean distances of `points`, by the definition.
pub fn euclidean(points: &Array2<f64>) -> Condensed<f64> {
    let mut distances = Vec::new();
    for (i, a) in points.rows().into_iter().enumerate() {
        for b in points.rows().into_iter().skip(i + 1) {
            let squares = a.iter().zip(b).map(|(a, b)| (a - b).powi(2));
            distances.push(squares.sum::<f64>().sqrt());
        }
    }
    Condensed::new(distances).expect("the points are finite")
}

/// The average-linkage tree of `distances`, by following nearest neighbours until two clusters
/// point at each other.
pub fn average_linkage(distances: &Condensed<f64>) -> Merges {
    let mut square = distances.to_square().expect("the matrix fits");
    let mut sizes = vec![1.0; distances.items()];
    let mut clusters: Vec<_> = (0..distances.items()).collect();
    let mut links = Vec::new();
    while clusters.len() > 1 {
        let (a, b) = reciprocal_pair(&square, &clusters);
        links.push(Link { a, b, height: square[[a, b]] });
        clusters.retain(|&cluster| cluster != b);
        let share = sizes[b] / (sizes[a] + sizes[b]);
        for &other in &clusters {
            square[[a, other]] += (square[[b, other]] - square[[a, other]]) * share;
            square[[other, a]] = square[[a, other]];
        }
        sizes[a] += sizes[b];
    }
    links.sort_by(|x, y| x.height.total_cmp(&y.height));
    Merges::from_links(&links).expect("the links span the items")
}

fn reciprocal_pair(square: &Array2<f64>, clusters: &[usize]) -> (usize, usize) {
    let nearest = |from: usize| {
        let others = clusters.iter().copied().filter(|&other| other != from);
        others.min_by(|&a, &b| square[[from, a]].total_cmp(&square[[from, b]])).expect("two remain")
    };
    let mut a = clusters[0];
    let mut b = nearest(a);
    loop {
        let next = nearest(b);
        if next == a {
            return (a, b);
        }
        a = b;
        b = next;
    }
}
