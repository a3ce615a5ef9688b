//! The order with the least sum of distances between neighbouring leaves (Bar-Joseph, Gifford and
//! Jaakkola 2001).
//!
//! For leaves u and w, let best(u, w) be the least sum over their common ancestor's leaves with u at
//! one end and w at the other. It is the least best(u, m) + d(m, k) + best(k, w), where m and k are
//! the inner ends of the two children: two min-plus products for each node.

use std::ops::Range;

use cladix_core::memory::{Bytes, zeros};
use cladix_core::simd::lowest;
use cladix_core::{
    Block, Distances, Float, Progress, Stage, parallel, precompiled, unit_factor, vectorized,
};
use ndarray::{ArrayView2, ArrayViewMut2, s};

use super::min_plus::min_plus;
use crate::{Error, Layout, Misuse, NodeId, Tree};

const TASK_ROWS: usize = 16;
/// Rows that are mirrored at a time, so that both sides stay in cache.
const BAND_ROWS: usize = 16;

impl Tree {
    /// The same tree in its optimal leaf order: O(n³) time at worst, and 18n² bytes.
    ///
    /// ```
    /// use cladix_core::{Condensed, Silent};
    ///
    /// let tree = cladix_tree::Tree::from_newick("((a,b),c);")?;
    /// // a is nearer to c than b is, so it goes in the middle.
    /// let tree = tree.optimally_ordered(&Condensed::new(vec![1.0, 2.0, 3.0])?, &Silent)?;
    /// assert_eq!(tree.layout().order[1], 0);
    /// # Ok::<(), cladix_tree::Error>(())
    /// ```
    ///
    /// # Errors
    /// A node has more than two children, a distance is invalid, or memory runs out.
    pub fn optimally_ordered<T: Float>(
        self,
        distances: &dyn Distances<T>,
        progress: &dyn Progress,
    ) -> Result<Self, Error> {
        type Solve<T> = fn(Tree, &dyn Distances<T>, &dyn Progress) -> Result<Tree, Error>;
        precompiled!(in_optimal_order::<T> as Solve<T>)(self, distances, progress)
    }
}

fn in_optimal_order<T: Float>(
    tree: Tree,
    distances: &dyn Distances<T>,
    progress: &dyn Progress,
) -> Result<Tree, Error> {
    let items = tree.items();
    cladix_core::Error::check_count("items", items, distances.items())?;
    if tree.inner_nodes().any(|node| tree.children(node).count() != 2) {
        return Err(Error::BadParameter(Misuse::NotBinary));
    }
    let layout = tree.layout();
    let cells = items as u128 * items as u128;
    Bytes(18 * cells).check_available()?;
    let mut apart = zeros(cells)?;
    let mut best = zeros(cells)?;
    fill_by_place(distances, &layout, &mut apart, progress)?;
    let apart = ArrayView2::from_shape((items, items), &apart).expect("it is square");
    let mut best = ArrayViewMut2::from_shape((items, items), &mut best).expect("it is square");
    let problem = Problem { tree: &tree, layout: &layout, apart };
    parallel::enter(parallel::threads_for(items * items), || problem.solve(&mut best, progress))?;
    let keys = problem.trace_back(best.view());
    Ok(tree.sorted_by(&keys))
}

/// Writes the square matrix with the leaves in their present order, so that each clade is a block.
fn fill_by_place<T: Float>(
    distances: &dyn Distances<T>,
    layout: &Layout,
    square: &mut [f64],
    progress: &dyn Progress,
) -> Result<(), Error> {
    let items = distances.items();
    let factor = unit_factor(distances)?;
    let mut rows: Vec<_> = layout.order.iter().zip(square.chunks_mut(items)).collect();
    rows.sort_unstable_by_key(|&(item, _)| item);
    let mut team = vec![Block::default(); parallel::threads_for(items * items * distances.cost())];
    let tasks = (0..).step_by(TASK_ROWS).zip(rows.chunks_mut(TASK_ROWS));
    parallel::try_share(&mut team, tasks, |block, (first, rows)| {
        let by_item = block.rectangle(distances, first..first + rows.len(), 0..items)?;
        for (row, (_, out)) in by_item.into_iter().zip(rows) {
            for (out, &item) in out.iter_mut().zip(&layout.order) {
                *out = row[item].widen() * factor;
            }
        }
        Ok(progress.check(Stage::Ordering, 0.0)?)
    })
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
        let total: f64 = self.tree.inner_nodes().map(work).sum();
        let mut done = 0.0;
        let mut scratch = zeros(self.tree.inner_nodes().map(pairs).max().unwrap_or(0) as u128)?;
        for node in self.tree.inner_nodes() {
            let go_on = || progress.check(Stage::Ordering, done / total);
            go_on()?;
            self.solve_node(node, best, &mut scratch[..pairs(node)], &go_on)?;
            done += work(node);
        }
        Ok(())
    }

    /// Fills in `best` for the pairs that part at `node`. `scratch` has a place for each.
    fn solve_node(
        &self,
        node: NodeId,
        best: &mut ArrayViewMut2<f64>,
        scratch: &mut [f64],
        go_on: &(dyn Fn() -> Result<(), cladix_core::Error> + Sync),
    ) -> Result<(), Error> {
        let [a, b] = self.children(node);
        let [left, right] = [a, b].map(|child| self.layout.span(child));
        let within = |span: &Range<usize>, whole: &Range<usize>| {
            span.start - whole.start..span.end - whole.start
        };
        // From each outer end of the left child, through it and across to each leaf of the right.
        let mut reach =
            ArrayViewMut2::from_shape((left.len(), right.len()), scratch).expect("it fits");
        for (outer, inner) in self.ends(a) {
            let out = reach.slice_mut(s![within(&outer, &left), ..]);
            let through = best.slice(s![outer, inner.clone()]);
            min_plus(through, self.apart.slice(s![inner, right.clone()]), out, go_on)?;
        }
        let (mut above, mut below) =
            best.multi_slice_mut((s![left.clone(), ..], s![right.clone(), ..]));
        for (outer, inner) in self.ends(b) {
            let inner = within(&inner, &right);
            let through = below.slice(s![inner.clone(), outer.clone()]);
            min_plus(reach.slice(s![.., inner]), through, above.slice_mut(s![.., outer]), go_on)?;
        }
        for start in left.clone().step_by(BAND_ROWS) {
            let band = start..left.end.min(start + BAND_ROWS);
            let rows = above.slice(s![within(&band, &left), right.clone()]);
            below.slice_mut(s![.., band]).assign(&rows.t());
        }
        Ok(())
    }

    /// A key for each node that puts the child holding its parent's first end first.
    fn trace_back(&self, best: ArrayView2<f64>) -> Vec<f64> {
        let mut keys = vec![0.0; self.tree.nodes().len()];
        let Some(root) = self.tree.inner_nodes().next_back() else { return keys };
        let (left, right) = self.ends(root).swap_remove(0);
        let nothing = vec![0.0; self.tree.items()];
        let mut stack = vec![(root, least_sum(best, left, right, [&nothing; 2]))];
        while let Some((node, (first, last))) = stack.pop() {
            if self.tree.is_leaf(node) {
                continue;
            }
            let [mut a, mut b] = self.children(node);
            if !self.layout.span(a).contains(&first) {
                std::mem::swap(&mut a, &mut b);
            }
            keys[b.index()] = 1.0;
            let to_ends = [first, last].map(|end| best.row(end).to_slice().expect("contiguous"));
            let (m, k) =
                least_sum(self.apart, self.opposite(a, first), self.opposite(b, last), to_ends);
            stack.push((a, (first, m)));
            stack.push((b, (k, last)));
        }
        keys
    }

    /// The places where the other end of `node` may be, given one `end`.
    fn opposite(&self, node: NodeId, end: usize) -> Range<usize> {
        let mut ends = self.ends(node).into_iter();
        ends.find(|(places, _)| places.contains(&end)).expect("the end is below the node").1
    }
}

/// Where `by_row[i] + matrix[i, j] + by_column[j]` is least within a block.
fn least_sum(
    matrix: ArrayView2<f64>,
    rows: Range<usize>,
    columns: Range<usize>,
    [by_row, by_column]: [&[f64]; 2],
) -> (usize, usize) {
    let mut sums = vec![0.0; columns.len()];
    let least_in_row = |i: usize| {
        let row = &matrix.row(i).to_slice().expect("contiguous")[columns.clone()];
        for ((sum, cell), extra) in sums.iter_mut().zip(row).zip(&by_column[columns.clone()]) {
            *sum = cell + extra;
        }
        let (sum, at) = vectorized!(|simd| lowest(simd, &sums, |_, vector| vector));
        (by_row[i] + sum, (i, columns.start + at))
    };
    rows.map(least_in_row).min_by(|a, b| a.0.total_cmp(&b.0)).expect("a block is not empty").1
}
