//! Values between items that come as a list: all the pairs, or so few that no matrix is made.

use cladix_core::{ListedDistances, pair_count};

use super::convert::Converter;
use super::values::in_order;
use crate::{Kind, MatrixFault, Options};

/// The matrix of so many items takes 4 MB.
const MOST_FOR_ANY_MATRIX: usize = 1000;
/// An entry takes about as much memory as so many cells of a matrix.
const CELLS_PER_ENTRY: u128 = 8;
/// From here on a matrix takes gigabytes. Self-similarities that differ by no more than this share of
/// the absent pairs' distance, as identities of 99.99 and 100 do, then give those pairs one distance.
const FEWEST_TO_EVEN_OUT: usize = 20_000;
const NEARLY_EVEN: f64 = 1e-3;

/// Two items and their value.
pub type Entry = ([usize; 2], f64);

/// Entries in the order of their pairs.
pub struct List {
    entries: Vec<Entry>,
    items: usize,
    converter: Converter,
}

impl List {
    /// A pair that is lacking is found here, since a short list of many `items` would need a matrix out
    /// of all proportion to it.
    pub fn new(
        mut entries: Vec<Entry>,
        items: usize,
        kind: Kind,
        options: &Options,
    ) -> Result<Self, MatrixFault> {
        for (pair, _) in &mut entries {
            *pair = [pair[0].min(pair[1]), pair[0].max(pair[1])];
        }
        entries.sort_by_key(|&([a, b], _)| (a as u128) << 64 | b as u128);
        if options.absent.is_none() {
            let mut given = by_pair(&entries).map(|same| same[0].0);
            if let Some(rows) = in_order(items).find(|&(i, j)| given.next() != Some([i, j])) {
                return Err(MatrixFault::Missing { rows });
            }
        }
        let mut diagonal = vec![f64::NAN; items];
        for &([item, _], value) in entries.iter().rev().filter(|([a, b], _)| a == b) {
            diagonal[item] = value;
        }
        let values = entries.iter().map(|&(_, value)| value);
        let converter = Converter::new(kind, &diagonal, values, options)?;
        Ok(Self { entries, items, converter })
    }

    /// The one distance of all absent pairs, if they have one and a matrix would be mostly that.
    pub fn absent_if_sparse(&self) -> Option<f64> {
        let [least, greatest] = self.converter.absent_distances()?;
        let is_sparse = self.items > MOST_FOR_ANY_MATRIX
            && pair_count(self.items) > CELLS_PER_ENTRY * self.entries.len() as u128;
        let leeway = if self.items >= FEWEST_TO_EVEN_OUT { NEARLY_EVEN * greatest } else { 0.0 };
        (is_sparse && greatest - least <= leeway).then_some(greatest)
    }

    /// The distances of the listed pairs, beside that of the `absent` ones.
    pub fn into_sparse(mut self, absent: f64) -> Result<ListedDistances, MatrixFault> {
        self.entries.retain(|(_, value)| !value.is_nan());
        let mut fault = None;
        let pairs = by_pair(&self.entries).map_while(|same| {
            let [i, j] = same[0].0;
            let distance = self.converter.distance((i, j), same.iter().map(|&(_, value)| value));
            Some(([i, j], distance.map_err(|found| fault = Some(found)).ok()?))
        });
        let listed = ListedDistances::new(self.items, pairs, absent);
        fault.map_or(listed.map_err(MatrixFault::Refused), Err)
    }

    /// Fills the condensed `distances`.
    pub fn gather(&self, distances: &mut [f64]) -> Result<(), MatrixFault> {
        let mut given = by_pair(&self.entries).peekable();
        for ((i, j), distance) in in_order(self.items).zip(distances) {
            let same = given.next_if(|same| same[0].0 == [i, j]).unwrap_or_default();
            *distance = self.converter.distance((i, j), same.iter().map(|&(_, value)| value))?;
        }
        Ok(())
    }
}

/// The sorted `entries` of each pair of two different items.
fn by_pair(entries: &[Entry]) -> impl Iterator<Item = &[Entry]> {
    entries.chunk_by(|a, b| a.0 == b.0).filter(|same| same[0].0[0] != same[0].0[1])
}
