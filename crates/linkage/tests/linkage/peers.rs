//! Agreement with the stored trees of SciPy and R.

use cladix_linkage::{Link, Merges, Method, linkage};
use cladix_testkit::peers::{PYTHON, R, Value, entries, matrix, merges, numbers};
use cladix_testkit::{assert_same_tree, at_each_level, euclidean};

fn check(method: &str, expected: &Merges) {
    let method: Method = method.parse().unwrap();
    let distances = euclidean(&matrix(&PYTHON["points"]));
    for found in at_each_level(|| linkage(&distances, method).unwrap()) {
        assert_same_tree(&found, expected, 1e-12);
    }
}

/// In R's form, −i is item i and t is the result of merge t, both from 1.
fn merges_of_hclust(hclust: &Value) -> Merges {
    let mut links: Vec<Link> = Vec::new();
    for (parts, height) in numbers(&hclust["merge"]).chunks(2).zip(numbers(&hclust["height"])) {
        let item = |part: f64| match part.abs() as usize - 1 {
            item if part < 0.0 => item,
            row => links[row].a,
        };
        links.push(Link { a: item(parts[0]), b: item(parts[1]), height });
    }
    Merges::from_links(&links).unwrap()
}

#[test]
fn trees_are_scipys() {
    for (method, expected) in entries(&PYTHON["trees"]) {
        check(method, &merges(expected));
    }
}

#[test]
fn trees_are_rs() {
    for (method, expected) in entries(&R["trees"]) {
        check(method, &merges_of_hclust(expected));
    }
}
