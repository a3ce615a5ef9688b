//! Making trees, and turning them back into merges.

use cladix_core::{Merge, Merges, numbered};
use petgraph::graph::DiGraph;

use crate::{Branch, Error, Misuse, Node, NodeId, Tree};

/// Makes a [`Tree`] from the leaves up.
///
/// ```
/// use cladix_tree::{Builder, Node, NodeId};
///
/// let mut builder = Builder::new(vec!["a".into(), "b".into(), "c".into()]);
/// builder.join([0, 1, 2].map(|item| (NodeId::new(item), None)), Node::default())?;
/// assert_eq!(builder.finish()?.to_newick(), "[&R] (a,b,c);");
/// # Ok::<(), cladix_tree::Error>(())
/// ```
#[derive(Debug)]
pub struct Builder {
    tree: Tree,
    children: Vec<(NodeId, Option<f64>)>,
}

impl Builder {
    /// Starts with a leaf for each label.
    pub fn new(labels: Vec<String>) -> Self {
        let items = labels.len();
        let mut graph = DiGraph::with_capacity(2 * items, 2 * items);
        for _ in 0..items {
            graph.add_node(Node { height: Some(0.0), ..Node::default() });
        }
        let sizes = vec![1; items];
        let tree = Tree { graph, labels, sizes, root_length: None, rooted: true, weight: None };
        Self { tree, children: Vec::new() }
    }

    /// Adds `node` above `children`, each with the length of its branch. A branch without one gets the
    /// difference in height, if there are heights.
    pub fn join(
        &mut self,
        children: impl IntoIterator<Item = (NodeId, Option<f64>)>,
        node: Node,
    ) -> Result<NodeId, Error> {
        let tree = &mut self.tree;
        self.children.clear();
        self.children.extend(children);
        if self.children.is_empty()
            || node.height.is_some_and(|height| !(0.0..f64::INFINITY).contains(&height))
        {
            return Err(Error::BadParameter(Misuse::Node));
        }
        let height = node.height;
        let parent = tree.graph.add_node(node);
        let mut size = 0;
        // petgraph lists the latest edge first.
        for &(child, length) in self.children.iter().rev() {
            if child >= parent || tree.parent(child).is_some() {
                return Err(Error::BadParameter(Misuse::Child));
            }
            let length = length.or_else(|| Some(height? - tree.height(child)?));
            tree.graph.add_edge(parent, child, Branch { length });
            size += tree.sizes[child.index()];
        }
        tree.sizes.push(size);
        Ok(parent)
    }

    /// The tree, with its inner nodes numbered again from the lowest [level](Tree::levels) up.
    ///
    /// # Errors
    /// The nodes are not all joined.
    pub fn finish(self) -> Result<Tree, Error> {
        let tree = self.finish_as_numbered()?;
        let levels = tree.levels();
        if levels.is_sorted() {
            return Ok(tree);
        }
        let mut inner: Vec<_> = tree.inner_nodes().collect();
        inner.sort_by(|a, b| levels[a.index()].total_cmp(&levels[b.index()]));
        let leaves: Vec<_> = tree.nodes().take(tree.items()).collect();
        let sorted = tree.copy(&leaves, tree.labels.clone(), &inner);
        Ok(Tree { root_length: tree.root_length, ..sorted })
    }

    fn finish_as_numbered(self) -> Result<Tree, Error> {
        let mut tree = self.tree;
        if tree.graph.edge_count() + 1 != tree.graph.node_count() {
            return Err(Error::BadParameter(Misuse::Unjoined));
        }
        if tree.inner_nodes().any(|node| tree.height(node).is_none()) {
            for node in tree.graph.node_weights_mut() {
                node.height = None;
            }
        }
        Ok(tree)
    }
}

impl Tree {
    /// The dendrogram of `merges`, in linear time. Without `labels` the items are numbered from 1.
    ///
    /// ```
    /// use cladix_tree::{Merges, Tree};
    ///
    /// let merges = Merges::new(vec![(0, 2, 1.0, 2).into(), (1, 3, 4.0, 3).into()])?;
    /// assert_eq!(Tree::from_merges(&merges, None)?.to_newick(), "(2:4,(1:1,3:1):3);");
    /// # Ok::<(), cladix_tree::Error>(())
    /// ```
    ///
    /// # Errors
    /// There is not one label for each item.
    pub fn from_merges(merges: &Merges, labels: Option<Vec<String>>) -> Result<Self, Error> {
        let labels = labels.unwrap_or_else(|| numbered(merges.items()));
        cladix_core::Error::check_count("labels", merges.items(), labels.len())?;
        let mut builder = Builder::new(labels);
        for merge in merges.iter() {
            let children = [merge.left, merge.right].map(|child| (NodeId::new(child), None));
            builder.join(children, Node { height: Some(merge.height), ..Node::default() })?;
        }
        builder.finish_as_numbered()
    }

    /// The linkage matrix. A node with more than two children becomes several merges of one height.
    ///
    /// # Errors
    /// The tree has no heights.
    pub fn merges(&self) -> Result<Merges, Error> {
        Ok(Merges::new(self.merges_as_drawn()?).expect("a tree's merges are legal"))
    }

    /// The rows of [`Tree::merges`] with the child that is drawn first on the left, which is how
    /// SciPy's linkage matrix carries an order of the leaves.
    ///
    /// ```
    /// let merges = cladix_tree::Tree::from_newick("((a:1,b:1):2,c:3);")?.merges_as_drawn()?;
    /// assert_eq!((merges[1].left, merges[1].right), (3, 2));
    /// # Ok::<(), cladix_tree::Error>(())
    /// ```
    ///
    /// # Errors
    /// The tree has no heights.
    pub fn merges_as_drawn(&self) -> Result<Vec<Merge>, Error> {
        self.height(self.root()).ok_or(Error::NoHeights)?;
        Ok(self.joins(|node| self.height(node).expect("all nodes have one")))
    }

    pub(crate) fn merges_at(&self, height: impl Fn(NodeId) -> f64) -> Merges {
        Merges::new(self.joins(height)).expect("a tree's merges are legal")
    }

    fn joins(&self, height: impl Fn(NodeId) -> f64) -> Vec<Merge> {
        let mut numbers: Vec<usize> = (0..self.items()).collect();
        let mut merges = Vec::with_capacity(self.items());
        for node in self.inner_nodes() {
            let mut children = self.children(node);
            let first = children.next().expect("an inner node has children");
            let mut left = numbers[first.index()];
            let mut size = self.size(first);
            for child in children {
                size += self.size(child);
                merges.push(Merge {
                    left,
                    right: numbers[child.index()],
                    height: height(node),
                    size,
                });
                left = self.items() + merges.len() - 1;
            }
            numbers.push(left);
        }
        merges
    }

    /// A tree with some nodes as its `leaves`, and these `inner` nodes in this order.
    pub(crate) fn copy(&self, leaves: &[NodeId], labels: Vec<String>, inner: &[NodeId]) -> Self {
        let mut renumbered = vec![NodeId::end(); self.graph.node_count()];
        for (new, old) in leaves.iter().chain(inner).enumerate() {
            renumbered[old.index()] = NodeId::new(new);
        }
        // A clade that becomes a leaf takes its depth into its branch, by the default length.
        let length = |child: NodeId| {
            let collapses =
                !self.is_leaf(child) && renumbered[child.index()].index() < leaves.len();
            self.length(child).filter(|_| !collapses || self.height(child).is_none())
        };
        let mut builder = Builder::new(labels);
        for &node in inner {
            let children =
                self.children(node).map(|child| (renumbered[child.index()], length(child)));
            builder.join(children, self.node(node).clone()).expect("children come first");
        }
        Self { rooted: self.rooted, ..builder.finish_as_numbered().expect("the nodes make a tree") }
    }
}
