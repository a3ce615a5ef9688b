use crate::{NodeId, Tree};

/// Part of a tree, as a tree of its own.
#[derive(Clone, Debug)]
pub struct Pruned {
    /// The part.
    pub tree: Tree,
    /// For each of its nodes, the node of the whole tree.
    pub origins: Vec<NodeId>,
}

impl Tree {
    /// `node` and everything below it. The items keep their order.
    pub fn subtree(&self, node: NodeId) -> Pruned {
        let mut nodes: Vec<_> = self.preorder(node).collect();
        nodes.sort_unstable();
        self.pruned(nodes, self.size(node))
    }

    /// The top of the tree, down to at most `clusters` leaves. A leaf that stands for several items is
    /// labelled with their number, such as `(12)`. The root keeps all its children.
    ///
    /// ```
    /// let tree = cladix_tree::Tree::from_newick("((a:1,b:1):2,c:3);")?;
    /// assert_eq!(tree.top(2).tree.labels(), ["c", "(2)"]);
    /// # Ok::<(), cladix_tree::Error>(())
    /// ```
    pub fn top(&self, clusters: usize) -> Pruned {
        let mut inner = Vec::new();
        let mut count = 1;
        for node in self.inner_nodes().rev() {
            count += self.children(node).count() - 1;
            if count > clusters && (clusters < 2 || !inner.is_empty()) {
                break;
            }
            inner.push(node);
        }
        let Some(&lowest) = inner.last() else { return self.pruned(vec![self.root()], 1) };
        let mut nodes: Vec<_> = inner
            .iter()
            .flat_map(|&node| self.children(node))
            .filter(|&child| child < lowest)
            .collect();
        nodes.sort_unstable();
        let leaves = nodes.len();
        nodes.extend(inner.into_iter().rev());
        self.pruned(nodes, leaves)
    }

    /// The first of the `origins` are the `leaves`.
    fn pruned(&self, origins: Vec<NodeId>, leaves: usize) -> Pruned {
        let label = |&node: &NodeId| {
            self.labels
                .get(node.index())
                .cloned()
                .unwrap_or_else(|| format!("({})", self.size(node)))
        };
        let (leaves, inner) = origins.split_at(leaves);
        Pruned { tree: self.copy(leaves, leaves.iter().map(label).collect(), inner), origins }
    }
}
