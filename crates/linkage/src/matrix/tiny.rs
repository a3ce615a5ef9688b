//! The textbook algorithm with a vector search, for so few items that any bookkeeping costs more.

use cladix_core::simd::*;
use cladix_core::{Condensed, Distances, Float, vectorized};

use crate::record::Record;
use crate::rule::{Batch, Pair, Scale};
use crate::{Error, Rule};

/// From here the [square](super::square) is faster.
pub const MOST_ITEMS: usize = 48;

pub fn link<T: Float>(
    matrix: &Condensed<T>,
    scale: Scale<T>,
    rule: &dyn Rule<T>,
    record: &mut Record<T>,
) -> Result<(), Error> {
    // Even clearing the larger arrays would show in the time for a dozen items.
    match matrix.items() {
        ..=16 => link_within::<T, 16, 128>(matrix, scale, rule, record),
        _ => link_within::<T, MOST_ITEMS, { MOST_ITEMS * MOST_ITEMS / 2 }>(
            matrix, scale, rule, record,
        ),
    }
}

fn link_within<T: Float, const ITEMS: usize, const PAIRS: usize>(
    matrix: &Condensed<T>,
    scale: Scale<T>,
    rule: &dyn Rule<T>,
    record: &mut Record<T>,
) -> Result<(), Error> {
    let items = matrix.items();
    let mut values = [T::infinity(); PAIRS];
    let mut slots = [(0, 0); PAIRS];
    // The pair (i, j) is at `ends[i] + j - items`.
    let mut ends = [0; ITEMS];
    let mut pairs = 0;
    for (i, end) in ends[..items].iter_mut().enumerate() {
        for j in i + 1..items {
            slots[pairs] = (i as u8, j as u8);
            pairs += 1;
        }
        *end = pairs;
    }
    for (value, &distance) in values.iter_mut().zip(matrix.as_slice()) {
        *value = scale.enter(distance);
    }
    let place = |i: usize, j: usize| ends[i.min(j)] + i.max(j) - items;
    let [mut sizes, mut to_a, mut to_b, mut other_sizes] = [[T::one(); ITEMS]; 4];
    let mut places = [0; ITEMS];
    let mut alive = u64::MAX >> (64 - items);
    for others in (0..items - 1).rev() {
        let padded = &values[..pairs.next_multiple_of(8)];
        let (between, at) = vectorized!(|simd| lowest(simd, padded, |_, vector| vector));
        let (a, b) = (usize::from(slots[at].0), usize::from(slots[at].1));
        record.push(a, b, between)?;
        values[at] = T::infinity();
        alive &= !(1 << b);
        let mut rest = alive & !(1 << a);
        for other in 0..others {
            let k = rest.trailing_zeros() as usize;
            rest &= rest - 1;
            places[other] = place(k, a);
            to_a[other] = values[places[other]];
            other_sizes[other] = sizes[k];
            to_b[other] = std::mem::replace(&mut values[place(k, b)], T::infinity());
        }
        let to_a = &mut to_a[..others];
        let pair = Pair { between, size_a: sizes[a], size_b: sizes[b] };
        rule.update_all(Batch::Others { to_a, to_b: &to_b, pair, sizes: &other_sizes });
        for (&merged, &place) in to_a.iter().zip(&places) {
            values[place] = merged;
        }
        sizes[a] = pair.size_a + pair.size_b;
    }
    Ok(())
}
