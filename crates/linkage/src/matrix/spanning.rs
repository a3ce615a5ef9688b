//! Single linkage as a minimum spanning tree (Gower and Ross 1969), without writing to the matrix
//! or walking its columns.
//!
//! Borůvka's passes join every group of items to its nearest other group, until a square matrix
//! between the groups is small beside the original. Prim's algorithm finishes on that.
//! Where no matrix is stored, the passes go on to the end.

use cladix_core::memory::zeros;
use cladix_core::simd::*;
use cladix_core::{
    Block, Condensed, Distances, Float, Progress, Stage, UnionFind, parallel, vectorized,
};

use super::nearest::{Among, Neighbour, Search, TASK_ROWS};
use crate::Error;
use crate::record::Record;

/// With this many items to a group, the groups' square matrix is 8% of the condensed one.
const ITEMS_PER_GROUP: usize = 5;
/// The side of the tiles in which a square matrix meets its transpose.
const TILE: usize = 32;

/// Up to here Prim's algorithm on the items themselves is faster than grouping them first.
pub const MOST_FOR_PRIM: usize = 130;

pub fn link_small<T: Float>(matrix: &Condensed<T>, record: &mut Record<T>) -> Result<(), Error> {
    let items = matrix.items();
    let side = items.next_multiple_of(8);
    let mut square = vec![T::infinity(); items * side + 2 * (side + MAX_LANES)];
    for i in 0..items {
        for (j, &distance) in (i + 1..).zip(matrix.row(i)) {
            (square[i * side + j], square[j * side + i]) = (distance, distance);
        }
    }
    vectorized!(|simd| prim(simd, &mut square, items, side, |edge| {
        record.push(edge.from, edge.to, edge.distance)
    }))
}

pub fn link<T: Float>(distances: &dyn Distances<T>, record: &mut Record<T>) -> Result<(), Error> {
    let (items, stored) = (distances.items(), distances.stored());
    let mut sets = UnionFind::new(items);
    let mut groups = Groups::of(&mut sets, items);
    while groups.count() > 1 && (stored.is_none() || groups.count() * ITEMS_PER_GROUP > items) {
        // Among equal distances the groups' choices can form a cycle, of which any edge may go.
        for (item, Neighbour { distance, slot }) in
            groups.closest_outsiders(distances, record.progress())?
        {
            if sets.join(item, slot).is_some() {
                record.push(item, slot, distance)?;
            }
        }
        groups = Groups::of(&mut sets, items);
    }
    let Some(matrix) = stored.filter(|_| groups.count() > 1) else { return Ok(()) };
    let (mut square, mut edges) = (groups.contract(matrix)?, Vec::new());
    vectorized!(|simd| prim(simd, &mut square, groups.count(), groups.count(), |edge| {
        edges.push(edge);
        Ok(())
    }))?;
    let threads = parallel::threads_for(items * items / 2);
    for (a, b) in parallel::map(threads, edges.iter(), |&edge| groups.items_at(matrix, edge)) {
        record.push(a, b, matrix.pair(a, b))?;
    }
    Ok(())
}

struct Groups {
    group_of: Vec<u32>,
    /// The items, group by group and ascending in each, and where each group starts.
    members: Vec<usize>,
    starts: Vec<usize>,
}

impl Groups {
    fn of(sets: &mut UnionFind, items: usize) -> Self {
        let (mut group_of, mut starts) = (Vec::with_capacity(items), Vec::with_capacity(items + 1));
        for item in 0..items {
            let lowest = sets.find(item);
            if lowest == item {
                starts.push(0);
            }
            group_of.push(*group_of.get(lowest).unwrap_or(&(starts.len() as u32 - 1)));
            starts[group_of[item] as usize] += 1;
        }
        (1..starts.len()).for_each(|group| starts[group] += starts[group - 1]);
        let mut members = vec![0; items];
        for (item, &group) in group_of.iter().enumerate().rev() {
            starts[group as usize] -= 1;
            members[starts[group as usize]] = item;
        }
        starts.push(items);
        Self { group_of, members, starts }
    }

    fn count(&self) -> usize {
        self.starts.len() - 1
    }

    fn members(&self, group: usize) -> &[usize] {
        &self.members[self.starts[group]..self.starts[group + 1]]
    }

    /// For each group, the member that is closest to another group, and its neighbour there.
    fn closest_outsiders<T: Float>(
        &self,
        distances: &dyn Distances<T>,
        progress: &dyn Progress,
    ) -> Result<Vec<(usize, Neighbour<T>)>, Error> {
        let items = distances.items();
        let mut labels: Vec<T> = self.group_of.iter().map(|&g| T::of_count(g as usize)).collect();
        labels.resize(items + MAX_LANES, T::zero());
        let among = if self.count() == items { Among::All } else { Among::OtherGroups(&labels) };
        let mut team: Vec<_> =
            Search::team(items).into_iter().map(|search| (search, Block::default())).collect();
        parallel::try_share(
            &mut team,
            (0..items).step_by(TASK_ROWS).rev(),
            |(search, block), start| {
                let rows = start..items.min(start + TASK_ROWS);
                if let Some(matrix) = distances.stored() {
                    rows.rev().for_each(|i| {
                        search.scan(i, matrix.row(i), among, matrix.row(i.saturating_sub(1)))
                    });
                    return Ok(());
                }
                rows.clone()
                    .zip(block.triangle(distances, rows)?)
                    .rev()
                    .for_each(|(i, row)| search.scan(i, row, among, row));
                progress.check(Stage::Distances, (1.0 - start as f64 / items as f64).powi(2))
            },
        )?;
        let nearest = Search::finish(team.iter().map(|(search, _)| search));
        let closer =
            |a: usize, b: usize| if nearest[b].distance < nearest[a].distance { b } else { a };
        let closest =
            (0..self.count()).filter_map(|g| self.members(g).iter().copied().reduce(closer));
        Ok(closest.map(|item| (item, nearest[item])).collect())
    }

    /// The square matrix of the least distances between groups.
    fn contract<T: Float>(&self, matrix: &Condensed<T>) -> Result<Vec<T>, Error> {
        let (items, count) = (matrix.items(), self.count());
        let mut square = zeros((count * count + 2 * (count + MAX_LANES)) as u128)?;
        let mut team = vec![vec![T::zero(); items]; parallel::threads_for(items * items / 2)];
        parallel::share(
            &mut team,
            square.chunks_mut(count).take(count).enumerate(),
            |least, (group, out)| {
                let (&first, others) =
                    self.members(group).split_first().expect("no group is empty");
                least[first + 1..].copy_from_slice(matrix.row(first));
                for &item in others {
                    vectorized!(|_| lower_to(&mut least[item + 1..], matrix.row(item)));
                }
                out.fill(T::infinity());
                for (&distance, &other) in least.iter().zip(&self.group_of).skip(first + 1) {
                    let known = &mut out[other as usize];
                    *known = if distance < *known { distance } else { *known };
                }
            },
        );
        // So far a row covers only the pairs whose lower item is its own.
        for top in (0..count).step_by(TILE) {
            for left in (top..count).step_by(TILE) {
                for i in top..count.min(top + TILE) {
                    for j in left..count.min(left + TILE) {
                        let (upper, lower) = (square[i * count + j], square[j * count + i]);
                        let least = if upper < lower { upper } else { lower };
                        (square[i * count + j], square[j * count + i]) = (least, least);
                    }
                }
            }
        }
        Ok(square)
    }

    /// The two items that make an edge between groups.
    fn items_at<T: Float>(&self, matrix: &Condensed<T>, edge: Edge<T>) -> (usize, usize) {
        let along_rows = |from: usize, to: usize| {
            self.members(from).iter().find_map(|&a| {
                let (row, to) = (matrix.row(a), self.members(to));
                let mut later = to[to.partition_point(|&b| b < a)..].iter();
                later.find(|&&b| row[b - a - 1] == edge.distance).map(|&b| (a, b))
            })
        };
        let found = along_rows(edge.from, edge.to).or_else(|| along_rows(edge.to, edge.from));
        found.expect("the distance came from these groups")
    }
}

#[inline(always)]
fn lower_to<T: Float>(least: &mut [T], row: &[T]) {
    for (least, &distance) in least.iter_mut().zip(row) {
        *least = if distance < *least { distance } else { *least };
    }
}

#[derive(Clone, Copy)]
struct Edge<T> {
    from: usize,
    to: usize,
    distance: T,
}

/// Reports the edges of a minimum spanning tree. `memory` holds `count` rows of `side` distances,
/// padded with infinity, and then room for two more rows and [`MAX_LANES`] after each.
#[inline(always)]
fn prim<T: Float, S: Simd>(
    simd: S,
    memory: &mut [T],
    count: usize,
    side: usize,
    mut found: impl FnMut(Edge<T>) -> Result<(), Error>,
) -> Result<(), Error> {
    // How far each vertex is from the tree, and from where. NaN marks those in it: it is never
    // lowered and never the lowest.
    let (square, rest) = memory.split_at_mut(count * side);
    let (reach, sources) = rest.split_at_mut(side + MAX_LANES);
    reach.fill(T::infinity());
    let lane_numbers: Vector<T, S> = SimdBase::from_fn(simd, T::of_count);
    let mut newest = 0;
    for _ in 1..count {
        let own = splat(simd, T::of_count(newest));
        let (distance, to) = lowest(
            simd,
            &square[newest * side..][..side],
            #[inline(always)]
            |at, vector| {
                let joins = (lane_numbers + T::of_count(at)).simd_eq(own);
                let known = joins.select(splat(simd, T::nan()), load(simd, reach, at));
                let closer = vector.simd_lt(known);
                store::<T, S>(closer.select(own, load(simd, sources, at)), sources, at);
                store::<T, S>(closer.select(vector, known), reach, at);
                closer.select(vector, known)
            },
        );
        found(Edge { from: sources[to].widen() as usize, to, distance })?;
        newest = to;
    }
    Ok(())
}
