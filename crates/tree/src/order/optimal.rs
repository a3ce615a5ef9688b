//! The order with the least sum of distances between neighbouring leaves (Bar-Joseph, Gifford and
//! Jaakkola 2001).
//!
//! For leaves u and w, let best(u, w) be the least sum over their common ancestor's leaves with u at
//! one end and w at the other. It is the least best(u, m) + d(m, k) + best(k, w), where m and k are
//! the inner ends of the two children: two min-plus products for each node.

use std::ops::Range;

use cladix_core::memory::{Bytes, zeros};
use cladix_core::simd::lowest;
use cladix_core::{Block, Distances, Float, Progress, Stage, parallel, unit_factor, vectorized};
use ndarray::{ArrayView2, ArrayViewMut2, s};

use super::min_plus::min_plus;
use crate::{Error, Layout, NodeId, Tree};

const TASK_ROWS: usize = 16;

impl Tree {
    /// The same tree in its optimal leaf order: O(n³) time at worst, and 18n² bytes.
    ///
    /// # Errors
    /// A node has more than two children, a distance is invalid, or memory runs out.
    pub fn optimally_ordered<T: Float>(
        self,
        distances: &dyn Distances<T>,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        let items = self.items();
        cladix_core::Error::check_count("items", items, distances.items())?;
        if self.inner_nodes().any(|node| self.children(node).count() != 2) {
            return Err(Error::BadParameter(
                "the optimal leaf order needs two children at every node",
            ));
        }
        let (layout, cells) = (self.layout(), items as u128 * items as u128);
        Bytes(18 * cells).check_available()?;
        let (mut apart, mut best) = (zeros(cells)?, zeros(cells)?);
        fill_by_place(distances, &layout, &mut apart)?;
        let apart = ArrayView2::from_shape((items, items), &apart).expect("it is square");
        let mut best = ArrayViewMut2::from_shape((items, items), &mut best).expect("it is square");
        let problem = Problem { tree: &self, layout: &layout, apart };
        parallel::enter(parallel::threads_for(items * items), || {
            problem.solve(&mut best, progress)
        })?;
        let keys = problem.trace_back(best.view());
        Ok(self.sorted_by(&keys))
    }
}

/// Writes the square matrix with the leaves in their present order, so that each clade is a block.
fn fill_by_place<T: Float>(
    distances: &dyn Distances<T>,
    layout: &Layout,
    square: &mut [f64],
) -> Result<(), Error> {
    let (items, factor) = (distances.items(), unit_factor(distances)?);
    let mut rows: Vec<_> = layout.order.iter().zip(square.chunks_mut(items)).collect();
    rows.sort_unstable_by_key(|&(item, _)| item);
    let mut team = vec![Block::default(); parallel::threads_for(items * items * distances.cost())];
    parallel::try_share(
        &mut team,
        (0..).step_by(TASK_ROWS).zip(rows.chunks_mut(TASK_ROWS)),
        |block, (first, rows)| {
            for (row, (_, out)) in block
                .rectangle(distances, first..first + rows.len(), 0..items)?
                .into_iter()
                .zip(rows)
            {
                out.iter_mut()
                    .zip(&layout.order)
                    .for_each(|(out, &item)| *out = row[item].widen() * factor);
            }
            Ok(())
        },
    )
}

struct Problem<'a> {
    tree: &'a Tree,
    layout: &'a Layout,
    apart: ArrayView2<'a, f64>,
}

impl Problem<'_> {
    fn children(&self, node: NodeId) -> [NodeId; 2] {
        let mut children = self.tree.children(node);
        [(); 2].map(|()| children.next().expect("there are two"))
    }

    /// The places where one end of `node` may be, each with those where the other end then is.
    fn ends(&self, node: NodeId) -> Vec<(Range<usize>, Range<usize>)> {
        if self.tree.is_leaf(node) {
            return vec![(self.layout.span(node), self.layout.span(node))];
        }
        let [a, b] = self.children(node).map(|child| self.layout.span(child));
        vec![(a.clone(), b.clone()), (b, a)]
    }

    fn solve(&self, best: &mut ArrayViewMut2<f64>, progress: &dyn Progress) -> Result<(), Error> {
        let pairs =
            |node| self.children(node).map(|child| self.tree.size(child)).iter().product::<usize>();
        let work = |node| (pairs(node) * self.tree.size(node)) as f64;
        let (total, mut done): (f64, f64) = (self.tree.inner_nodes().map(work).sum(), 0.0);
        let mut scratch = zeros(self.tree.inner_nodes().map(pairs).max().unwrap_or(0) as u128)?;
        for node in self.tree.inner_nodes() {
            progress.check(Stage::Ordering, done / total)?;
            let [a, b] = self.children(node);
            let (left, right) = (self.layout.span(a), self.layout.span(b));
            let mut reach =
                ArrayViewMut2::from_shape((left.len(), right.len()), &mut scratch[..pairs(node)])
                    .expect("it fits");
            for (outer, inner) in self.ends(a) {
                let out = reach.slice_mut(s![outer.start - left.start..outer.end - left.start, ..]);
                min_plus(
                    best.slice(s![outer, inner.clone()]),
                    self.apart.slice(s![inner, right.clone()]),
                    out,
                );
            }
            let (mut above, mut below) =
                best.multi_slice_mut((s![left.clone(), ..], s![right.clone(), ..]));
            for (outer, inner) in self.ends(b) {
                let inner = inner.start - right.start..inner.end - right.start;
                min_plus(
                    reach.slice(s![.., inner.clone()]),
                    below.slice(s![inner, outer.clone()]),
                    above.slice_mut(s![.., outer]),
                );
            }
            for start in left.clone().step_by(16) {
                let band = start..left.end.min(start + 16);
                let rows =
                    above.slice(s![band.start - left.start..band.end - left.start, right.clone()]);
                below.slice_mut(s![.., band]).assign(&rows.t());
            }
            done += work(node);
        }
        Ok(())
    }

    /// A key for each node that puts the child holding its parent's first end first.
    fn trace_back(&self, best: ArrayView2<f64>) -> Vec<f64> {
        let mut keys = vec![0.0; self.tree.nodes().len()];
        let Some(root) = self.tree.inner_nodes().next_back() else { return keys };
        // The least of offset(i) + matrix[i, j] + extra[j] over a block, and where it is.
        let least = |matrix: ArrayView2<f64>,
                     rows: Range<usize>,
                     columns: Range<usize>,
                     offset: &dyn Fn(usize) -> f64,
                     extra: &[f64]| {
            let mut sums = vec![0.0; columns.len()];
            let in_row = |i: usize| {
                let row = &matrix.row(i).to_slice().expect("contiguous")[columns.clone()];
                sums.iter_mut()
                    .zip(row)
                    .zip(&extra[columns.clone()])
                    .for_each(|((sum, cell), extra)| *sum = cell + extra);
                let (sum, at) = vectorized!(|simd| lowest(simd, &sums, |_, vector| vector));
                (offset(i) + sum, i, columns.start + at)
            };
            rows.map(in_row)
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .map(|(_, i, j)| (i, j))
                .expect("a block is not empty")
        };
        let (left, right) = self.ends(root).swap_remove(0);
        let mut stack = vec![(root, least(best, left, right, &|_| 0.0, &keys))];
        while let Some((node, (first, last))) = stack.pop() {
            let [mut a, mut b] = self.children(node);
            if !self.layout.span(a).contains(&first) {
                (a, b) = (b, a);
            }
            keys[b.index()] = 1.0;
            let opposite = |child, end| {
                self.ends(child)
                    .into_iter()
                    .find(|(own, _)| own.contains(&end))
                    .expect("it is there")
                    .1
            };
            let to_last = best.row(last).to_slice().expect("contiguous");
            let (m, k) = least(
                self.apart,
                opposite(a, first),
                opposite(b, last),
                &|m| best[[first, m]],
                to_last,
            );
            stack.extend(
                [(a, (first, m)), (b, (k, last))]
                    .into_iter()
                    .filter(|&(child, _)| !self.tree.is_leaf(child)),
            );
        }
        keys
    }
}
