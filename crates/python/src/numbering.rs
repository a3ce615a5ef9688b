//! A linkage matrix as SciPy reads it, and the orders in which SciPy numbers its parts.

use std::collections::VecDeque;

use cladix::Merges;
use cladix::core::{Error, Merge};
use cladix::ndarray::ArrayView2;

use crate::error::Raised;

/// Merges, and which child of each is drawn first.
pub struct Drawn {
    pub merges: Merges,
    children: Vec<[usize; 2]>,
}

impl Drawn {
    /// Like SciPy, this takes any plausible number for a cluster's size, and counts for itself.
    pub fn of(matrix: ArrayView2<f64>) -> Result<Self, Raised> {
        Error::check_count("columns in a linkage matrix", 4, matrix.ncols())?;
        let items = matrix.nrows() + 1;
        let mut counted = matrix.to_owned();
        for row in 0..matrix.nrows() {
            let stated = matrix[[row, 3]];
            if items > 2 && (stated < 0.0 || stated > items as f64) {
                return Err(Raised::data(format!(
                    "row {row} of the linkage matrix has a negative count or excessive observations"
                )));
            }
            let size = |side: usize| match (matrix[[row, side]] as usize).checked_sub(items) {
                Some(below) if below < row => counted[[below, 3]],
                _ => 1.0,
            };
            counted[[row, 3]] = size(0) + size(1);
        }
        let children = matrix.rows().into_iter().map(|row| [row[0] as usize, row[1] as usize]);
        Ok(Self { merges: Merges::from_matrix(counted.view())?, children: children.collect() })
    }

    pub fn items(&self) -> usize {
        self.merges.items()
    }

    fn root(&self) -> usize {
        2 * self.items() - 2
    }

    fn children(&self, node: usize) -> Option<[usize; 2]> {
        node.checked_sub(self.items()).map(|row| self.children[row])
    }

    /// Whether the root's higher-numbered child is drawn first.
    pub fn is_mirrored(&self) -> bool {
        self.children.last().is_some_and(|[first, second]| first > second)
    }

    /// The items from left to right.
    pub fn leaves(&self) -> Vec<usize> {
        let mut leaves = Vec::with_capacity(self.items());
        let mut stack = vec![self.root()];
        while let Some(node) = stack.pop() {
            match self.children(node) {
                Some([first, second]) => stack.extend([second, first]),
                None => leaves.push(node),
            }
        }
        leaves
    }

    /// For each item, the highest node above it whose row `stands`, or else the item itself.
    pub fn heads(&self, stands: impl Fn(usize) -> bool) -> Vec<usize> {
        let items = self.items();
        let mut heads: Vec<_> = (0..=self.root()).collect();
        for (row, &Merge { left, right, .. }) in self.merges.iter().enumerate().rev() {
            let head = heads[items + row];
            if head != items + row || stands(row) {
                heads[left] = head;
                heads[right] = head;
            }
        }
        heads.truncate(items);
        heads
    }

    /// The clusters of [`Drawn::heads`] as `fcluster` numbers them: from 1 and depth first, but with a
    /// merge's single items after its larger children.
    pub fn flat_clusters(&self, stands: impl Fn(usize) -> bool) -> Vec<i32> {
        let items = self.items();
        let mut numbers = vec![0; self.root() + 1];
        let mut count = 0;
        let mut stack = vec![self.root()];
        while let Some(node) = stack.pop() {
            match self.children(node).filter(|_| !stands(node - items)) {
                Some([first, second]) if first < items && second >= items => {
                    stack.extend([first, second]);
                }
                Some([first, second]) => stack.extend([second, first]),
                None => {
                    count += 1;
                    numbers[node] = count;
                }
            }
        }
        self.heads(stands).into_iter().map(|head| numbers[head]).collect()
    }

    /// Each row's turn in `cut_tree`: by `heights`, and among equals the last in a search by breadth
    /// from the right comes first.
    pub fn turns(&self, heights: &[f64]) -> Vec<usize> {
        let mut rows = Vec::with_capacity(self.merges.len());
        let mut queue = VecDeque::from([self.root()]);
        while let Some(node) = queue.pop_front() {
            if let Some([first, second]) = self.children(node) {
                rows.push(node - self.items());
                queue.extend([second, first]);
            }
        }
        rows.reverse();
        rows.sort_by(|&a, &b| heights[a].total_cmp(&heights[b]));
        let mut turns = vec![0; rows.len()];
        for (turn, row) in rows.into_iter().enumerate() {
            turns[row] = turn;
        }
        turns
    }

    /// The lowest limit on the rows' `values` that leaves at most so many clusters, which are fewer
    /// than the items.
    pub fn lowest_threshold(&self, mut values: Vec<f64>, most: usize) -> f64 {
        let items = self.items();
        // A merge stands from the lowest value at or above it.
        for (row, children) in self.children.iter().enumerate().rev() {
            for below in children.iter().filter_map(|child| child.checked_sub(items)) {
                values[below] = values[below].min(values[row]);
            }
        }
        *values.select_nth_unstable_by(items - most - 1, f64::total_cmp).1
    }
}
