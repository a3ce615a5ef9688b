//! How far each merge stands above those just below it.

use cladix_core::{Float, Merges};

use crate::cut::rows_below;

/// A row of SciPy's `inconsistent`: the heights of a merge and of those within some levels below.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Inconsistency {
    /// Their mean.
    pub mean: f64,
    /// Their sample standard deviation, and 0 for one alone.
    pub deviation: f64,
    /// How many they are.
    pub count: usize,
    /// By how many deviations the merge is above the mean, and 0 if all are alike.
    pub coefficient: f64,
}

/// The inconsistency of each merge over `depth` levels, of which the merge itself is the first.
///
/// ```
/// let merges = cladix_tree::Tree::from_newick("((a:1,b:1):2,c:3);")?.merges()?;
/// let root = cladix_tree::inconsistencies(&merges, 2)[1];
/// assert_eq!((root.mean, root.count), (2.0, 2));
/// # Ok::<(), cladix_tree::Error>(())
/// ```
pub fn inconsistencies(merges: &Merges, depth: usize) -> Vec<Inconsistency> {
    let factor = merges.heights().fold(0.0, f64::max).factor_towards(0);
    let mut stack = Vec::new();
    let mut drops = Vec::new();
    let of_merge = |top: usize| {
        drops.clear();
        stack.push((top, 1));
        while let Some((row, level)) = stack.pop() {
            drops.push((merges[top].height - merges[row].height) * factor);
            if level < depth {
                let below = rows_below(&merges[row], merges.items());
                stack.extend(below.map(|below| (below, level + 1)));
            }
        }
        let count = drops.len();
        let mean_drop = drops.iter().sum::<f64>() / count as f64;
        let squares = drops.iter().map(|drop| (drop - mean_drop).powi(2)).sum::<f64>();
        let deviation = (squares / (count - 1).max(1) as f64).sqrt();
        Inconsistency {
            mean: merges[top].height - mean_drop / factor,
            deviation: deviation / factor,
            count,
            coefficient: if deviation > 0.0 { mean_drop / deviation } else { 0.0 },
        }
    };
    (0..merges.len()).map(of_merge).collect()
}
