/// Disjoint sets of rows, each known by its lowest row.
///
/// ```
/// let mut sets = cladix_core::UnionFind::new(3);
/// assert_eq!(sets.join(2, 1), Some((1, 2)));
/// assert_eq!(sets.find(2), 1);
/// assert_eq!(sets.join(1, 2), None);
/// ```
#[derive(Clone, Debug, Default)]
pub struct UnionFind {
    parent: Vec<usize>,
}

impl UnionFind {
    /// Every row in a set of its own.
    pub fn new(items: usize) -> Self {
        Self { parent: (0..items).collect() }
    }

    /// The lowest row in the set of `row`, in amortised logarithmic time.
    #[inline]
    pub fn find(&mut self, mut row: usize) -> usize {
        while self.parent[row] != row {
            self.parent[row] = self.parent[self.parent[row]];
            row = self.parent[row];
        }
        row
    }

    /// Joins two rows' sets and returns their former names, lower first; `None` if they were one.
    #[inline]
    pub fn join(&mut self, a: usize, b: usize) -> Option<(usize, usize)> {
        let a = self.find(a);
        let b = self.find(b);
        let (low, high) = (a.min(b), a.max(b));
        self.parent[high] = low;
        (low != high).then_some((low, high))
    }
}
