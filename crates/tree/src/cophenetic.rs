use std::ops::Range;

use cladix_core::{Distances, Float, precompiled, vectorized};

use crate::{Error, NodeId, Tree, correlation};

/// The height at which each pair of items first shares a cluster, as [`Distances`] computed on
/// demand from linear memory.
#[derive(Clone, Debug)]
pub struct Cophenetic {
    /// Each item's place from left to right.
    places: Vec<u32>,
    nodes: Vec<Ancestor>,
}

#[derive(Clone, Debug)]
struct Ancestor {
    parent: Option<NodeId>,
    span: Range<usize>,
    height: f64,
}

impl Tree {
    /// The cophenetic distances, in linear time and memory.
    ///
    /// ```
    /// use cladix_core::Condensed;
    ///
    /// let tree = cladix_tree::Tree::from_newick("((a:1,b:1):2,c:3);")?;
    /// assert_eq!(Condensed::<f64>::of(&tree.cophenetic()?)?.as_slice(), [1.0, 3.0, 3.0]);
    /// # Ok::<(), cladix_tree::Error>(())
    /// ```
    ///
    /// # Errors
    /// The tree has no heights.
    pub fn cophenetic(&self) -> Result<Cophenetic, Error> {
        let layout = self.layout();
        let mut nodes = Vec::with_capacity(self.nodes().len());
        for node in self.nodes() {
            let height = self.height(node).ok_or(Error::NoHeights)?;
            nodes.push(Ancestor { parent: self.parent(node), span: layout.span(node), height });
        }
        Ok(Cophenetic::new(nodes, self.items()))
    }

    /// How faithful the tree is to `distances`: see [`correlation`].
    pub fn cophenetic_correlation<T: Float>(
        &self,
        distances: &dyn Distances<T>,
    ) -> Result<Option<f64>, Error> {
        correlation::<f64, T>(&self.cophenetic()?, distances)
    }
}

impl Cophenetic {
    /// The first `nodes` are the `items`.
    fn new(nodes: Vec<Ancestor>, items: usize) -> Self {
        let places = nodes[..items].iter().map(|leaf| leaf.span.start as u32).collect();
        Self { places, nodes }
    }

    fn ancestors(&self, item: usize) -> impl Iterator<Item = &Ancestor> {
        std::iter::successors(Some(&self.nodes[item]), |node| {
            Some(&self.nodes[node.parent?.index()])
        })
    }

    /// The distances of just these `items`, in time that follows the size of the tree.
    pub fn select(&self, items: &[usize]) -> Self {
        let mut before = vec![0; self.places.len() + 1];
        for &item in items {
            before[self.places[item] as usize + 1] = 1;
        }
        for place in 1..before.len() {
            before[place] += before[place - 1];
        }
        let span = |node: &Ancestor| before[node.span.start]..before[node.span.end];
        // From the root down, keep the inner nodes at which the chosen items part.
        let mut parts = vec![false; self.nodes.len()];
        for node in self.nodes.iter().filter(|node| !span(node).is_empty()) {
            if let Some(parent) = node.parent.map(NodeId::index) {
                parts[parent] |= span(node) != span(&self.nodes[parent]);
            }
        }
        let mut inner = Vec::new();
        let mut kept_above = vec![None; self.nodes.len()];
        for (at, node) in self.nodes.iter().enumerate().rev() {
            kept_above[at] = node.parent.and_then(|parent| kept_above[parent.index()]);
            if parts[at] {
                inner.push(Ancestor {
                    parent: kept_above[at],
                    span: span(node),
                    height: node.height,
                });
                kept_above[at] = Some(NodeId::new(items.len() + inner.len() - 1));
            }
        }
        let leaves = items.iter().map(|&item| Ancestor {
            parent: kept_above[item],
            span: span(&self.nodes[item]),
            height: 0.0,
        });
        Self::new(leaves.chain(inner).collect(), items.len())
    }
}

impl<T: Float> Distances<T> for Cophenetic {
    fn items(&self) -> usize {
        self.places.len()
    }

    fn pair(&self, i: usize, j: usize) -> T {
        let shared = self.ancestors(i).find(|node| node.span.contains(&(self.places[j] as usize)));
        T::of(shared.expect("the root spans all").height)
    }

    fn block(&self, first: usize, others: Range<usize>, out: &mut [&mut [T]]) {
        type Fill<T> = fn(&Cophenetic, usize, Range<usize>, &mut [&mut [T]]);
        precompiled!(fill_block::<T> as Fill<T>)(self, first, others, out);
    }

    fn cost(&self) -> usize {
        2
    }
}

fn fill_block<T: Float>(
    cophenetic: &Cophenetic,
    first: usize,
    others: Range<usize>,
    out: &mut [&mut [T]],
) {
    let mut by_place = vec![T::zero(); cophenetic.places.len()];
    for (i, row) in (first..).zip(out) {
        // Each ancestor adds a stretch of leaves on either side.
        let place = cophenetic.nodes[i].span.start;
        let mut done = place..place;
        vectorized!(|_| for Ancestor { span, height, .. } in cophenetic.ancestors(i) {
            by_place[span.start..done.start].fill(T::of(*height));
            by_place[done.end..span.end].fill(T::of(*height));
            done = span.clone();
        });
        let places = &cophenetic.places[others.end - row.len()..];
        for (out, &place) in row.iter_mut().zip(places) {
            *out = by_place[place as usize];
        }
    }
}
