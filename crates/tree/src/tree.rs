use std::ops::Range;

use petgraph::Direction::Incoming;
use petgraph::graph::{DiGraph, NodeIndex};

/// A node of a [`Tree`]. Item i is node i; the inner nodes follow, children before parents.
pub type NodeId = NodeIndex<u32>;

/// What a node carries, besides a leaf's label.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    /// The name of an inner node.
    pub name: Option<Box<str>>,
    /// The distance at which its children merge, and 0 for a leaf. All nodes have one, or none.
    pub height: Option<f64>,
    /// How well the clade is supported, in percent for the trees that cladix makes.
    pub support: Option<f64>,
}

/// The edge from a parent to a child.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Branch {
    /// In a dendrogram the difference in height, which is negative at an inversion.
    pub length: Option<f64>,
}

/// A rooted tree whose nodes may have any number of children, in order.
///
/// Inner nodes are numbered in the order of merging, so the root is the last.
///
/// ```
/// use cladix_tree::{NodeId, Tree};
///
/// let tree = Tree::from_newick("((a:1,b:1):2,c:3);")?;
/// let pair = tree.common_ancestor(NodeId::new(0), NodeId::new(1));
/// assert_eq!(tree.leaves(pair).collect::<Vec<_>>(), [0, 1]);
/// assert_eq!(tree.height(pair), Some(1.0));
/// assert_eq!(tree.parent(pair), Some(tree.root()));
/// # Ok::<(), cladix_tree::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tree {
    pub(crate) graph: DiGraph<Node, Branch>,
    pub(crate) labels: Vec<String>,
    pub(crate) sizes: Vec<u32>,
    pub(crate) root_length: Option<f64>,
    pub(crate) rooted: bool,
    pub(crate) weight: Option<f64>,
}

/// The leaves from left to right, and the stretch of them below each node.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    /// The items in order.
    pub order: Vec<usize>,
    spans: Vec<Range<u32>>,
}

impl Layout {
    /// The places in `order` of the leaves below `node`.
    #[inline]
    pub fn span(&self, node: NodeId) -> Range<usize> {
        let span = &self.spans[node.index()];
        span.start as usize..span.end as usize
    }

    /// The items below `node`, in order.
    pub fn items(&self, node: NodeId) -> &[usize] {
        &self.order[self.span(node)]
    }
}

impl Tree {
    /// The graph, for petgraph's algorithms. Edges run from parent to child, and `neighbors` gives
    /// the children from left to right.
    pub fn graph(&self) -> &DiGraph<Node, Branch> {
        &self.graph
    }

    /// The number of leaves.
    pub fn items(&self) -> usize {
        self.labels.len()
    }

    /// The label of each item.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// The same tree with a new label for each item.
    pub fn with_labels(self, labels: Vec<String>) -> Result<Self, crate::Error> {
        cladix_core::Error::check_count("labels", self.items(), labels.len())?;
        Ok(Self { labels, ..self })
    }

    /// Whether the root means anything. In an unrooted tree it is only where the drawing starts.
    pub fn is_rooted(&self) -> bool {
        self.rooted
    }

    /// The same tree, taken as rooted or as unrooted.
    pub fn with_rooted(self, rooted: bool) -> Self {
        Self { rooted, ..self }
    }

    /// How much the tree counts among others, if its file says so by `[&W 0.9]` or `[&W 1/3]`.
    pub fn weight(&self) -> Option<f64> {
        self.weight
    }

    /// The node above all others.
    pub fn root(&self) -> NodeId {
        NodeId::new(self.graph.node_count() - 1)
    }

    /// All nodes, children before parents.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = NodeId> + ExactSizeIterator + use<> {
        self.graph.node_indices()
    }

    /// The nodes that have children, in the order of merging.
    pub fn inner_nodes(
        &self,
    ) -> impl DoubleEndedIterator<Item = NodeId> + ExactSizeIterator + use<> {
        (self.items()..self.graph.node_count()).map(NodeId::new)
    }

    /// What `node` carries.
    pub fn node(&self, node: NodeId) -> &Node {
        &self.graph[node]
    }

    /// The label of a leaf, or the name of an inner node if it has one.
    pub(crate) fn name(&self, node: NodeId) -> Option<&str> {
        self.labels.get(node.index()).map(String::as_str).or(self.graph[node].name.as_deref())
    }

    /// Sets the support of `node`, which takes the place of any name in Newick.
    pub fn set_support(&mut self, node: NodeId, support: Option<f64>) {
        self.graph[node] = Node { name: None, support, ..self.graph[node] };
    }

    /// Whether `node` is an item.
    pub fn is_leaf(&self, node: NodeId) -> bool {
        node.index() < self.items()
    }

    /// The node above, unless this is the root.
    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.graph.neighbors_directed(node, Incoming).next()
    }

    /// The nodes below, from left to right.
    pub fn children(&self, node: NodeId) -> impl Iterator<Item = NodeId> + Clone {
        self.graph.neighbors(node)
    }

    /// `node`, its parent, and so on to the root.
    pub fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| self.parent(node))
    }

    /// The number of leaves below `node`.
    pub fn size(&self, node: NodeId) -> usize {
        self.sizes[node.index()] as usize
    }

    /// The height of `node`, in a dendrogram or another ultrametric tree.
    pub fn height(&self, node: NodeId) -> Option<f64> {
        self.graph[node].height
    }

    /// The length of the branch above `node`.
    pub fn length(&self, node: NodeId) -> Option<f64> {
        self.graph
            .first_edge(node, Incoming)
            .map_or(self.root_length, |edge| self.graph[edge].length)
    }

    /// The lowest node above both `a` and `b`, in time that follows their depth below it.
    pub fn common_ancestor(&self, mut a: NodeId, mut b: NodeId) -> NodeId {
        while a != b {
            (a, b) = (self.parent(a.min(b)).expect("the root is the highest"), a.max(b));
        }
        a
    }

    /// `node` and all below it, parents first and from left to right.
    pub fn preorder(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        self.walk(node).filter_map(|(node, entering)| entering.then_some(node))
    }

    /// `node` and all below it, children first and from left to right.
    pub fn postorder(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        self.walk(node).filter_map(|(node, entering)| (!entering).then_some(node))
    }

    /// The items below `node`, from left to right.
    pub fn leaves(&self, node: NodeId) -> impl Iterator<Item = usize> {
        self.preorder(node).filter(|&node| self.is_leaf(node)).map(NodeId::index)
    }

    /// Each node twice: with true on the way down, and with false on the way back.
    pub(crate) fn walk(&self, node: NodeId) -> impl Iterator<Item = (NodeId, bool)> {
        let mut stack = vec![(node, true)];
        std::iter::from_fn(move || {
            let (node, entering) = stack.pop()?;
            if entering {
                stack.push((node, false));
                let start = stack.len();
                stack.extend(self.children(node).map(|child| (child, true)));
                stack[start..].reverse();
            }
            Some((node, entering))
        })
    }

    /// The order of the leaves, in linear time.
    pub fn layout(&self) -> Layout {
        let mut spans = vec![0..self.items() as u32; self.graph.node_count()];
        for node in self.inner_nodes().rev() {
            let mut start = spans[node.index()].start;
            for child in self.children(node) {
                spans[child.index()] = start..start + self.sizes[child.index()];
                start += self.sizes[child.index()];
            }
        }
        let mut order = vec![0; self.items()];
        for (item, span) in spans[..self.items()].iter().enumerate() {
            order[span.start as usize] = item;
        }
        Layout { order, spans }
    }

    /// For each node, its height; or in a tree without heights, how far its farthest leaf is, with a
    /// branch of no length counting as 1. No node is below its children, even at an inversion.
    pub fn levels(&self) -> Vec<f64> {
        let mut levels = vec![0.0; self.graph.node_count()];
        for node in self.inner_nodes() {
            let through = |child: NodeId| match self.height(node) {
                Some(height) => height.max(levels[child.index()]),
                None => levels[child.index()] + self.length(child).unwrap_or(1.0).max(0.0),
            };
            levels[node.index()] = self.children(node).map(through).fold(0.0, f64::max);
        }
        levels
    }
}
