//! Single linkage as a minimum spanning tree (Gower and Ross 1969), without writing to the matrix
//! or walking its columns.
//!
//! Borůvka's passes join every group of items to its nearest other group, until a square matrix
//! between the groups is small beside the original. Prim's algorithm finishes on that.
//! Where no matrix is stored, the passes go on to the end.

use cladix_core::simd::*;
use cladix_core::{Condensed, Distances, Float, UnionFind, parallel, vectorized};

use super::groups::{Edge, Groups};
use super::nearest::Neighbour;
use crate::Error;
use crate::record::Record;

/// With this many items to a group, the groups' square matrix is 8% of the condensed one.
const ITEMS_PER_GROUP: usize = 5;

/// Up to here Prim's algorithm on the items themselves is faster than grouping them first.
pub const MOST_FOR_PRIM: usize = 130;

pub fn link_small<T: Float>(matrix: &Condensed<T>, record: &mut Record<T>) -> Result<(), Error> {
    let items = matrix.items();
    let side = items.next_multiple_of(8);
    let mut square = vec![T::infinity(); items * side + 2 * (side + MAX_LANES)];
    for i in 0..items {
        for (j, &distance) in (i + 1..).zip(matrix.row(i)) {
            square[i * side + j] = distance;
            square[j * side + i] = distance;
        }
    }
    vectorized!(|simd| prim(simd, &mut square, items, side, |edge| {
        record.push(edge.from, edge.to, edge.distance)
    }))
}

/// `before_pass` hears how many groups each pass starts with.
pub fn link<T: Float>(
    distances: &dyn Distances<T>,
    record: &mut Record<T>,
    before_pass: &dyn Fn(usize),
) -> Result<(), Error> {
    let items = distances.items();
    let stored = distances.stored();
    let mut sets = UnionFind::new(items);
    let mut groups = Groups::of(&mut sets, items);
    while groups.count() > 1 && (stored.is_none() || groups.count() * ITEMS_PER_GROUP > items) {
        before_pass(groups.count());
        // Among equal distances the groups' choices can form a cycle, of which any edge may go.
        let outsiders = groups.closest_outsiders(distances, record.progress())?;
        for (item, Neighbour { distance, slot }) in outsiders {
            if sets.join(item, slot).is_some() {
                record.push(item, slot, distance)?;
            }
        }
        groups = Groups::of(&mut sets, items);
    }
    let Some(matrix) = stored.filter(|_| groups.count() > 1) else { return Ok(()) };
    let mut square = groups.contract(matrix)?;
    let mut edges = Vec::new();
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
        let newest_lanes = splat(simd, T::of_count(newest));
        let (distance, to) = lowest(
            simd,
            &square[newest * side..][..side],
            #[inline(always)]
            |at, vector| {
                let joins = (lane_numbers + T::of_count(at)).simd_eq(newest_lanes);
                let known = joins.select(splat(simd, T::nan()), load(simd, reach, at));
                let closer = vector.simd_lt(known);
                store::<T, S>(closer.select(newest_lanes, load(simd, sources, at)), sources, at);
                store::<T, S>(closer.select(vector, known), reach, at);
                closer.select(vector, known)
            },
        );
        found(Edge { from: sources[to].widen() as usize, to, distance })?;
        newest = to;
    }
    Ok(())
}
