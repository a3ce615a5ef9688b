//! Comparing the clades of trees over the same items.

use std::borrow::Cow;
use std::collections::HashMap;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::{Error, Mismatch, Tree};

/// A set of items as the wrapping sum of a pseudo-random 128-bit key for each.
///
/// Sets are then joined by adding and compared at once. Among a billion different sets, the chance
/// that any two get the same sum is below 10⁻²⁰.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Clade(u128);

impl Clade {
    /// The set of one item.
    pub fn of(item: usize) -> Self {
        // The finaliser of SplitMix64 (Steele, Lea and Flood 2014).
        let mix = |counter: u64| {
            let z = counter.wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
            u128::from(z ^ z >> 31)
        };
        Self(mix(2 * item as u64 + 1) << 64 | mix(2 * item as u64 + 2))
    }

    /// The union with a set that shares no item.
    pub fn join(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }

    /// The set without a subset of it.
    fn without(self, part: Self) -> Self {
        Self(self.0.wrapping_sub(part.0))
    }
}

impl Tree {
    /// The clade of each node, where leaf i stands for item `items[i]`, or `None` if every tree has it.
    ///
    /// Unless `rooted`, a node stands for a split, known by its side without item 0. Each clade or
    /// split is given once, at the lowest node that makes it.
    pub fn clades(&self, items: &[usize], rooted: bool) -> Vec<Option<Clade>> {
        let mut sets: Vec<_> = items.iter().map(|&item| (Clade::of(item), item == 0)).collect();
        for node in self.inner_nodes() {
            let mut set = Clade::default();
            let mut has_first = false;
            for child in self.children(node) {
                let (part, part_has_first) = sets[child.index()];
                set = set.join(part);
                has_first |= part_has_first;
            }
            sets.push((set, has_first));
        }
        let all = sets[self.root().index()].0;
        let most = self.items().saturating_sub(if rooted { 1 } else { 2 });
        // Both sides of a two-way root make the same split.
        let top = self.inner_nodes().rfind(|&node| self.children(node).count() > 1);
        let two_way_root = top.filter(|&top| !rooted && self.children(top).count() == 2);
        let second_side = two_way_root.and_then(|top| self.children(top).max());
        let repeat = second_side.map(|node| sets[node.index()].0);
        let clade = |node: crate::NodeId| {
            let (set, has_first) = sets[node.index()];
            let counts =
                self.children(node).count() > 1 && self.size(node) <= most && Some(set) != repeat;
            counts.then(|| if has_first && !rooted { all.without(set) } else { set })
        };
        self.nodes().map(clade).collect()
    }
}

/// For each of `labels`, its place in `reference`. Equal lists match by position, and two Unicode
/// forms of one label match each other.
///
/// # Errors
/// The lists differ, and a label repeats or is in only one of them.
pub fn match_labels(reference: &[String], labels: &[String]) -> Result<Vec<usize>, Error> {
    if reference == labels {
        return Ok((0..labels.len()).collect());
    }
    let unmatched = |label: &String, reason| Error::Unmatched { label: label.clone(), reason };
    let mut places = HashMap::new();
    for (place, label) in reference.iter().enumerate() {
        if places.insert(composed(label), Some(place)).is_some() {
            return Err(unmatched(label, Mismatch::Repeated));
        }
    }
    let mut matched = Vec::with_capacity(labels.len());
    for label in labels {
        let place =
            places.get_mut(&composed(label)).ok_or_else(|| unmatched(label, Mismatch::Extra))?;
        matched.push(place.take().ok_or_else(|| unmatched(label, Mismatch::Repeated))?);
    }
    match reference.iter().find(|label| places[&composed(label)].is_some()) {
        Some(label) => Err(unmatched(label, Mismatch::Missing)),
        None => Ok(matched),
    }
}

pub(crate) fn composed(label: &str) -> Cow<'_, str> {
    if label.is_ascii() || is_nfc(label) { label.into() } else { label.nfc().collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_forms_of_one_label_match() {
        let reference = ["Zürich", "Bern"].map(String::from);
        let labels = ["Bern", "Zu\u{308}rich"].map(String::from);
        assert_eq!(match_labels(&reference, &labels), Ok(vec![1, 0]));
    }
}
