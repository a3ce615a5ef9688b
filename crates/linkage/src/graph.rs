use cladix_core::{UnionFind, parallel};

use crate::Error;

/// Which items are neighbours. An edge has no direction.
///
/// ```
/// use cladix_linkage::Graph;
///
/// let graph = Graph::new(3, [[2, 0], [0, 2], [1, 1]])?;
/// assert_eq!(graph.edges().collect::<Vec<_>>(), [[0, 2]]);
/// # Ok::<(), cladix_linkage::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph {
    items: usize,
    /// Ascending and all different, with the lower end first.
    edges: Vec<[u32; 2]>,
}

impl Graph {
    /// The graph of these `edges` between so many `items`. An edge may be given twice or both ways,
    /// and one from an item to itself says nothing.
    ///
    /// # Errors
    /// An edge ends at no item.
    pub fn new(items: usize, edges: impl IntoIterator<Item = [usize; 2]>) -> Result<Self, Error> {
        let edges = edges.into_iter();
        let mut kept = Vec::with_capacity(edges.size_hint().0);
        for [a, b] in edges {
            let higher = a.max(b);
            if higher >= items || u32::try_from(higher).is_err() {
                return Err(Error::BadEdge { ends: [a, b], items });
            }
            if a != b {
                kept.push([a.min(b) as u32, higher as u32]);
            }
        }
        parallel::sort(&mut kept);
        kept.dedup();
        Ok(Self { items, edges: kept })
    }

    /// Each item beside the next, as in a sediment core or a time series.
    pub fn in_order(items: usize) -> Self {
        Self { items, edges: (1..items as u32).map(|item| [item - 1, item]).collect() }
    }

    /// The number of items.
    pub fn items(&self) -> usize {
        self.items
    }

    /// The number of parts that no edge connects.
    pub fn parts(&self) -> usize {
        let mut parts = UnionFind::new(self.items);
        self.items - self.edges().filter_map(|[a, b]| parts.join(a, b)).count()
    }

    /// The graph among just these `rows`, which all differ, with the items in their order.
    #[must_use]
    pub fn select(&self, rows: &[usize]) -> Self {
        let mut places = vec![None; self.items];
        for (place, &row) in rows.iter().enumerate() {
            places[row] = Some(place);
        }
        let edges = self.edges().filter_map(|[a, b]| Some([places[a]?, places[b]?]));
        Self::new(rows.len(), edges).expect("every place is that of a row")
    }

    pub(crate) fn ends(&self) -> &[[u32; 2]] {
        &self.edges
    }

    /// Each edge once, in ascending order and with its lower end first.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = [usize; 2]> + Clone {
        self.edges.iter().map(|ends| ends.map(|end| end as usize))
    }
}
