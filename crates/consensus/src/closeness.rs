//! How closely items lie in given trees, which orders the branches that a consensus leaves unresolved.

use cladix_core::{Condensed, pair_count, split_rows};

use crate::{Error, Given, Replicate};

/// The pairs that are visited: this many for each leaf that was read, or else the least allowance,
/// which takes a few hundredths of a second.
const PAIRS_PER_LEAF: usize = 20;
const LEAST_ALLOWANCE: usize = 20_000_000;
/// The most items, whose matrix takes 100 MB.
const MOST_ITEMS: usize = 5000;

impl Given {
    /// The number of branches between each two items, summed by weight over the trees. Of many large
    /// trees it takes an evenly spaced few, so that time stays linear in their size. `None` if not
    /// even two can be taken in that time.
    ///
    /// ```
    /// use cladix_consensus::{Given, Tree};
    ///
    /// let trees = Tree::all_from_newick("((a,b),c); ((a,c),b);").collect::<Result<_, _>>()?;
    /// let paths = Given::new(trees, None)?.path_lengths()?.unwrap();
    /// assert_eq!(paths.as_slice(), [5.0, 5.0, 6.0]);
    /// # Ok::<(), cladix_consensus::Error>(())
    /// ```
    ///
    /// # Errors
    /// The sums are too large to represent.
    pub fn path_lengths(&self) -> Result<Option<Condensed<f64>>, Error> {
        let items = self.labels.len();
        let trees = self.replicates.len();
        let pairs = pair_count(items) as usize;
        let allowance = LEAST_ALLOWANCE.max(PAIRS_PER_LEAF * items * trees);
        let taken = (allowance / pairs.max(1)).min(trees);
        if taken < 2 || items > MOST_ITEMS {
            return Ok(None);
        }
        let mut sums = vec![0.0; pairs];
        let mut rows = split_rows(&mut sums, items);
        for number in (0..taken).map(|at| at * trees / taken) {
            add_paths(&mut rows, &self.replicates[number], self.weights[number]);
        }
        Ok(Some(Condensed::new(sums)?))
    }

    /// The items as they stand in the tree of the greatest weight, the first of equal ones.
    pub fn leading_order(&self) -> Vec<usize> {
        let by_weight = self.replicates.iter().zip(&self.weights).rev();
        let heaviest = by_weight.max_by(|a, b| a.1.total_cmp(b.1));
        heaviest.map_or_else(Vec::new, |(Replicate { tree, items, .. }, _)| {
            tree.leaves(tree.root()).map(|leaf| items[leaf]).collect()
        })
    }
}

/// `rows[i]` holds the sums from item i to those after it.
fn add_paths(rows: &mut [&mut [f64]], Replicate { tree, items, .. }: &Replicate, weight: f64) {
    let layout = tree.layout();
    let mut depths = vec![0; tree.nodes().len()];
    // The depth at which each leaf parts from the one before it.
    let mut partings = vec![0; tree.items()];
    for node in tree.inner_nodes().rev() {
        for child in tree.children(node) {
            depths[child.index()] = depths[node.index()] + 1;
        }
        for child in tree.children(node).skip(1) {
            partings[layout.span(child).start] = depths[node.index()];
        }
    }
    for (place, &leaf) in layout.order.iter().enumerate() {
        let mut shared = u32::MAX;
        for (&other, &parting) in layout.order.iter().zip(&partings).skip(place + 1) {
            shared = shared.min(parting);
            let low = items[leaf].min(items[other]);
            let high = items[leaf].max(items[other]);
            let branches = depths[leaf] + depths[other] - 2 * shared;
            rows[low][high - low - 1] += weight * f64::from(branches);
        }
    }
}
