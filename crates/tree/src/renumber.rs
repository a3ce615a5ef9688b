use crate::{Builder, Error, NodeId, Tree, match_labels};

impl Tree {
    /// The same tree with its items numbered as their `labels` are, so that it can order a table
    /// with those rows. Linear time.
    ///
    /// # Errors
    /// The labels differ from the tree's, or are in another order and repeat.
    ///
    /// ```
    /// use cladix_tree::Tree;
    ///
    /// let tree = Tree::from_newick("((a,b),c);")?;
    /// let renumbered = tree.numbered_as(&["c", "a", "b"].map(String::from))?;
    /// assert_eq!(renumbered.layout().order, [1, 2, 0]);
    /// assert_eq!(renumbered.to_newick(), tree.to_newick());
    /// # Ok::<(), cladix_tree::Error>(())
    /// ```
    pub fn numbered_as(&self, labels: &[String]) -> Result<Self, Error> {
        if self.labels() == labels {
            return Ok(self.clone());
        }
        let items = match_labels(labels, self.labels())?;
        let renumbered =
            |node: NodeId| items.get(node.index()).map_or(node, |&item| NodeId::new(item));
        let mut builder = Builder::new(labels.into());
        for node in self.inner_nodes() {
            let children = self.children(node).map(|child| (renumbered(child), self.length(child)));
            builder.join(children, self.node(node).clone())?;
        }
        Ok(Self { weight: self.weight, ..builder.finish()? })
    }
}
