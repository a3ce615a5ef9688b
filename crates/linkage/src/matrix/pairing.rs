//! Which clusters merge in one round.
//!
//! Two clusters that are each other's nearest stay so whatever else merges. Once such pairs are
//! taken, others become each other's nearest. The shortlists show which, without a look at the whole
//! matrix, and so they join the same round.

use cladix_core::Float;

use super::nearest::Neighbour;
use super::shortlist::Shortlist;
use super::triangle::Triangle;
use crate::Rule;
use crate::rule::Pair;

/// Looks through the clusters that are still alone. A fifth would add under one pair in a hundred.
const PASSES: usize = 4;

/// For each slot, the one that it merges with, at no more than the `ceiling`.
pub fn partners<T: Float>(
    triangle: &Triangle<T>,
    lists: &[Shortlist<T>],
    rule: &dyn Rule<T>,
    ceiling: T,
) -> Vec<Option<Neighbour<T>>> {
    let mut pairing = Pairing { triangle, lists, rule, ceiling, partners: vec![None; lists.len()] };
    let mut hopeful: Vec<_> = (0..lists.len()).collect();
    for _ in 0..PASSES {
        hopeful.retain(|&slot| pairing.try_to_pair(slot));
    }
    pairing.partners
}

struct Pairing<'a, 'b, T> {
    triangle: &'a Triangle<'b, T>,
    lists: &'a [Shortlist<T>],
    rule: &'a dyn Rule<T>,
    ceiling: T,
    partners: Vec<Option<Neighbour<T>>>,
}

impl<T: Float> Pairing<'_, '_, T> {
    /// Returns whether `a` is still alone and may yet be paired.
    fn try_to_pair(&mut self, a: usize) -> bool {
        let Some(to_b) = self.nearest_alone(a) else { return false };
        let Some(to_a) = self.nearest_alone(to_b.slot) else { return false };
        if to_a.slot != a {
            return true;
        }
        if to_b.distance <= self.ceiling
            && self.no_pair_is_nearer(a, to_b)
            && self.no_pair_is_nearer(to_b.slot, to_a)
        {
            self.partners[a] = Some(to_b);
            self.partners[to_b.slot] = Some(to_a);
        }
        false
    }

    /// The nearest cluster without a partner, if `slot` has none itself and its list tells.
    fn nearest_alone(&self, slot: usize) -> Option<Neighbour<T>> {
        let alone = |slot: usize| self.partners[slot].is_none();
        let listed = self.lists[slot].iter().take_while(|other| other.distance.is_finite());
        listed.copied().find(|other| alone(other.slot)).filter(|_| alone(slot))
    }

    /// A pair is no nearer than its nearer half, so only those listed before `chosen` could be.
    fn no_pair_is_nearer(&self, slot: usize, chosen: Neighbour<T>) -> bool {
        let sizes = &self.triangle.slots.sizes;
        self.lists[slot].iter().take_while(|other| other.slot != chosen.slot).all(|half| {
            let partner = self.partners[half.slot].expect("it was passed over");
            let (a, b) = (half.slot.min(partner.slot), half.slot.max(partner.slot));
            let pair = Pair { between: partner.distance, size_a: sizes[a], size_b: sizes[b] };
            let [to_a, to_b] = [a, b].map(|half| self.triangle.distance(slot, half));
            let distance = self.rule.update(pair.update(to_a, to_b, sizes[slot]));
            chosen < Neighbour { distance, slot: a }
        })
    }
}
