//! The groups of items that [single linkage](super::spanning) has joined so far.

use cladix_core::memory::zeros;
use cladix_core::simd::MAX_LANES;
use cladix_core::{
    Block, Condensed, Distances, Float, Progress, Stage, UnionFind, parallel, vectorized,
};

use super::nearest::{Among, Neighbour, Search, TASK_ROWS};
use crate::Error;

/// The side of the tiles in which a square matrix meets its transpose.
const TILE: usize = 32;

/// The least distance between two groups.
#[derive(Clone, Copy)]
pub struct Edge<T> {
    pub from: usize,
    pub to: usize,
    pub distance: T,
}

pub struct Groups {
    group_of: Vec<u32>,
    /// The items, group by group and ascending in each, and where each group starts.
    members: Vec<usize>,
    starts: Vec<usize>,
}

impl Groups {
    pub fn of(sets: &mut UnionFind, items: usize) -> Self {
        let mut group_of = Vec::with_capacity(items);
        let mut starts = Vec::with_capacity(items + 1);
        for item in 0..items {
            let lowest = sets.find(item);
            if lowest == item {
                starts.push(0);
            }
            group_of.push(*group_of.get(lowest).unwrap_or(&(starts.len() as u32 - 1)));
            starts[group_of[item] as usize] += 1;
        }
        for group in 1..starts.len() {
            starts[group] += starts[group - 1];
        }
        let mut members = vec![0; items];
        for (item, &group) in group_of.iter().enumerate().rev() {
            starts[group as usize] -= 1;
            members[starts[group as usize]] = item;
        }
        starts.push(items);
        Self { group_of, members, starts }
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    fn members(&self, group: usize) -> &[usize] {
        &self.members[self.starts[group]..self.starts[group + 1]]
    }

    /// For each group, the member that is closest to another group, and its neighbour there.
    pub fn closest_outsiders<T: Float>(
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
        let tasks = (0..items).step_by(TASK_ROWS).rev();
        parallel::try_share(&mut team, tasks, |(search, block), start| {
            let rows = start..items.min(start + TASK_ROWS);
            if let Some(matrix) = distances.stored() {
                for i in rows.rev() {
                    search.scan(i, matrix.row(i), among, matrix.row(i.saturating_sub(1)));
                }
                return Ok(());
            }
            for (i, row) in rows.clone().zip(block.triangle(distances, rows)?).rev() {
                search.scan(i, row, among, row);
            }
            progress.check(Stage::Distances, (1.0 - start as f64 / items as f64).powi(2))
        })?;
        let nearest = Search::finish(team.iter().map(|(search, _)| search));
        let closer =
            |a: usize, b: usize| if nearest[b].distance < nearest[a].distance { b } else { a };
        let closest =
            (0..self.count()).filter_map(|g| self.members(g).iter().copied().reduce(closer));
        Ok(closest.map(|item| (item, nearest[item])).collect())
    }

    /// The square matrix of the least distances between groups.
    pub fn contract<T: Float>(&self, matrix: &Condensed<T>) -> Result<Vec<T>, Error> {
        let items = matrix.items();
        let count = self.count();
        let mut square = zeros((count * count + 2 * (count + MAX_LANES)) as u128)?;
        let mut team = vec![vec![T::zero(); items]; parallel::threads_for(items * items / 2)];
        let rows = square.chunks_mut(count).take(count).enumerate();
        parallel::share(&mut team, rows, |least, (group, out)| {
            self.contract_row(matrix, group, least, out);
        });
        // So far a row covers only the pairs whose lower item is its own.
        for top in (0..count).step_by(TILE) {
            for left in (top..count).step_by(TILE) {
                mirror_least(&mut square, count, (top, left));
            }
        }
        Ok(square)
    }

    /// The least distance from the items of `group` to later items of each group. `least` is scratch
    /// space with a place for each item.
    fn contract_row<T: Float>(
        &self,
        matrix: &Condensed<T>,
        group: usize,
        least: &mut [T],
        out: &mut [T],
    ) {
        let (&first, others) = self.members(group).split_first().expect("no group is empty");
        least[first + 1..].copy_from_slice(matrix.row(first));
        for &item in others {
            vectorized!(|_| lower_to(&mut least[item + 1..], matrix.row(item)));
        }
        out.fill(T::infinity());
        for (&distance, &other) in least.iter().zip(&self.group_of).skip(first + 1) {
            let known = &mut out[other as usize];
            *known = if distance < *known { distance } else { *known };
        }
    }

    /// The two items that make an edge between groups.
    pub fn items_at<T: Float>(&self, matrix: &Condensed<T>, edge: Edge<T>) -> (usize, usize) {
        let along_rows = |from: usize, to: usize| {
            self.members(from).iter().find_map(|&a| {
                let row = matrix.row(a);
                let to = self.members(to);
                let mut later = to[to.partition_point(|&b| b < a)..].iter();
                later.find(|&&b| row[b - a - 1] == edge.distance).map(|&b| (a, b))
            })
        };
        let found = along_rows(edge.from, edge.to).or_else(|| along_rows(edge.to, edge.from));
        found.expect("the distance came from these groups")
    }
}

/// Gives each cell of a tile, and its mirror image, the lesser of the two.
#[inline]
fn mirror_least<T: Float>(square: &mut [T], side: usize, (top, left): (usize, usize)) {
    for i in top..side.min(top + TILE) {
        for j in left..side.min(left + TILE) {
            let upper = square[i * side + j];
            let lower = square[j * side + i];
            let least = if upper < lower { upper } else { lower };
            square[i * side + j] = least;
            square[j * side + i] = least;
        }
    }
}

#[inline(always)]
fn lower_to<T: Float>(least: &mut [T], row: &[T]) {
    for (least, &distance) in least.iter_mut().zip(row) {
        *least = if distance < *least { distance } else { *least };
    }
}
