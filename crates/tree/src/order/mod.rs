//! Leaf order, which changes the picture but never the merges or the clusters.

mod like;
mod min_plus;
mod optimal;

use petgraph::visit::EdgeRef;

use crate::{Error, NodeId, Tree};

/// How to arrange the children of each node. [`Tree::optimally_ordered`] is a further way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order<'a> {
    /// Items first and then clusters as they were made, as in SciPy and R.
    Merge,
    /// The smaller child first.
    Count,
    /// The lower child first.
    Distance,
    /// As near as the tree allows to this list of all items: with the fewest pairs out of order. More
    /// than two children go by their items' mean place in the list.
    Like(&'a [usize]),
}

impl Tree {
    /// The same tree with its children rearranged, in linear time, or O(n log² n) for a list.
    ///
    /// ```
    /// use cladix_tree::{Order, Tree};
    ///
    /// let tree = Tree::from_newick("((a,b),c);")?;
    /// assert_eq!(tree.ordered(Order::Count)?.to_newick(), "(c,(a,b));");
    /// # Ok::<(), cladix_tree::Error>(())
    /// ```
    ///
    /// # Errors
    /// A list does not have each item exactly once.
    pub fn ordered(self, order: Order) -> Result<Self, Error> {
        let keys = match order {
            Order::Merge => vec![0.0; self.graph.node_count()],
            Order::Count => self.sizes.iter().map(|&size| size.into()).collect(),
            Order::Distance => self.levels(),
            Order::Like(list) => like::keys(&self, list)?,
        };
        Ok(self.sorted_by(&keys))
    }

    /// Sorts the children of each node by `keys`, and then by number.
    fn sorted_by(mut self, keys: &[f64]) -> Self {
        let mut edges = Vec::with_capacity(self.graph.edge_count());
        for node in self.inner_nodes() {
            let start = edges.len();
            edges.extend(self.graph.edges(node).map(|edge| (node, edge.target(), *edge.weight())));
            let key = |child: NodeId| keys[child.index()];
            edges[start..]
                .sort_unstable_by(|a, b| key(b.1).total_cmp(&key(a.1)).then(b.1.cmp(&a.1)));
        }
        self.graph.clear_edges();
        for (parent, child, branch) in edges {
            self.graph.add_edge(parent, child, branch);
        }
        self
    }
}
