use std::ops::Range;

use cladix_core::simd::sums;
use cladix_core::{Block, Distances, Float, parallel, unit_factor, vectorized};

use crate::{Error, NodeId, Tree};

/// Rows that are compared as one task. Both blocks should stay in cache.
const TASK_ROWS: usize = 8;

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
    /// The cophenetic distances.
    ///
    /// # Errors
    /// The tree has no heights.
    pub fn cophenetic(&self) -> Result<Cophenetic, Error> {
        let layout = self.layout();
        let ancestor = |node| {
            Some(Ancestor {
                parent: self.parent(node),
                span: layout.span(node),
                height: self.height(node)?,
            })
        };
        let nodes: Vec<_> =
            self.nodes().map(ancestor).collect::<Option<_>>().ok_or(Error::NoHeights)?;
        Ok(Cophenetic {
            places: nodes[..self.items()].iter().map(|leaf| leaf.span.start as u32).collect(),
            nodes,
        })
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
    fn ancestors(&self, item: usize) -> impl Iterator<Item = &Ancestor> {
        std::iter::successors(Some(&self.nodes[item]), |node| {
            Some(&self.nodes[node.parent?.index()])
        })
    }

    /// The distances of just these `items`, in time that follows the size of the tree.
    pub fn select(&self, items: &[usize]) -> Self {
        let mut before = vec![0; self.places.len() + 1];
        items.iter().for_each(|&item| before[self.places[item] as usize + 1] = 1);
        (1..before.len()).for_each(|place| before[place] += before[place - 1]);
        let span = |node: &Ancestor| before[node.span.start]..before[node.span.end];
        // From the root down, keep the inner nodes at which the chosen items part.
        let mut parts = vec![false; self.nodes.len()];
        for node in self.nodes.iter().filter(|node| !span(node).is_empty()) {
            if let Some(parent) = node.parent.map(NodeId::index) {
                parts[parent] |= span(node) != span(&self.nodes[parent]);
            }
        }
        let (mut inner, mut kept_above) = (Vec::new(), vec![None; self.nodes.len()]);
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
        let nodes: Vec<_> = leaves.chain(inner).collect();
        Self {
            places: nodes[..items.len()].iter().map(|leaf| leaf.span.start as u32).collect(),
            nodes,
        }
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
        let mut by_place = vec![T::zero(); self.places.len()];
        for (i, row) in (first..).zip(out) {
            // Each ancestor adds a stretch of leaves on either side.
            let mut done = self.nodes[i].span.start..self.nodes[i].span.start;
            vectorized!(|_| for Ancestor { span, height, .. } in self.ancestors(i) {
                by_place[span.start..done.start].fill(T::of(*height));
                by_place[done.end..span.end].fill(T::of(*height));
                done = span.clone();
            });
            let places = &self.places[others.end - row.len()..];
            row.iter_mut().zip(places).for_each(|(out, &place)| *out = by_place[place as usize]);
        }
    }

    fn cost(&self) -> usize {
        2
    }
}

/// Pearson's correlation of two sets of distances over all pairs, in O(n²) time and linear memory.
/// `None` if either is constant, as the one distance of two items is.
///
/// # Errors
/// The numbers of items differ, or a distance is invalid.
pub fn correlation<A: Float, B: Float>(
    a: &dyn Distances<A>,
    b: &dyn Distances<B>,
) -> Result<Option<f64>, Error> {
    let items = a.items();
    cladix_core::Error::check_count("items", items, b.items())?;
    if items < 3 {
        return Ok(None);
    }
    let (factor_a, factor_b) = (unit_factor(a)?, unit_factor(b)?);
    // Sums are taken about one pair's values, so that an offset cancels before they are squared.
    let (origin_a, origin_b) = (a.pair(0, 1).widen() * factor_a, b.pair(0, 1).widen() * factor_b);
    let mut partial = vec![[0.0; 5]; items.div_ceil(TASK_ROWS)];
    let threads = parallel::threads_for(items * items / 2 * (a.cost() + b.cost()));
    let mut team = vec![(Block::default(), Block::default()); threads];
    parallel::try_share(
        &mut team,
        (0..).step_by(TASK_ROWS).zip(&mut partial),
        |(block_a, block_b), (first, total)| {
            let rows = first..items.min(first + TASK_ROWS);
            for (row_a, row_b) in
                block_a.triangle(a, rows.clone())?.into_iter().zip(block_b.triangle(b, rows)?)
            {
                let moments = vectorized!(|_| sums(
                    row_a,
                    row_b,
                    #[inline(always)]
                    |a, b| {
                        let (a, b) = (a * factor_a - origin_a, b * factor_b - origin_b);
                        [a, b, a * a, b * b, a * b]
                    }
                ));
                total.iter_mut().zip(moments).for_each(|(total, moment)| *total += moment);
            }
            Ok::<(), Error>(())
        },
    )?;
    let pairs = cladix_core::pair_count(items) as f64;
    let [a, b, aa, bb, ab] =
        std::array::from_fn(|at| partial.iter().map(|sums| sums[at]).sum::<f64>() / pairs);
    let (variance_a, variance_b) = (aa - a * a, bb - b * b);
    Ok((variance_a > 0.0 && variance_b > 0.0)
        .then(|| ((ab - a * b) / (variance_a * variance_b).sqrt()).clamp(-1.0, 1.0)))
}
