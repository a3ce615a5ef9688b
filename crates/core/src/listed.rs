use std::ops::Range;

use crate::condensed::check_row;
use crate::{Distances, Error, parallel};

/// The distances of some pairs, and one distance for all the others, in memory linear in the pairs.
///
/// ```
/// use cladix_core::{Distances, ListedDistances};
///
/// let listed = ListedDistances::new(3, [([2, 0], 0.25)], 1.0)?;
/// assert_eq!([listed.pair(0, 2), listed.pair(0, 1)], [0.25, 1.0]);
/// # Ok::<(), cladix_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct ListedDistances {
    /// Where each item's part of the other two begins, and where the last ends.
    starts: Vec<usize>,
    /// Each pair stands under both of its items, in ascending order.
    others: Vec<u32>,
    values: Vec<f64>,
    absent: f64,
}

impl ListedDistances {
    /// So many `items`, of which all but the listed `pairs` are `absent` apart. Of a pair that is
    /// listed twice the lesser distance counts, and an item's distance to itself is passed over.
    ///
    /// # Errors
    /// There are no items, a pair names one that does not exist, or a distance is negative, infinite
    /// or NaN.
    pub fn new(
        items: usize,
        pairs: impl IntoIterator<Item = ([usize; 2], f64)>,
        absent: f64,
    ) -> Result<Self, Error> {
        if items == 0 {
            return Err(Error::NoItems);
        }
        check_row(0, 1, &[absent], &|_, _| None)?;
        let pairs = pairs.into_iter();
        let mut sorted = Vec::with_capacity(pairs.size_hint().0);
        for ([a, b], distance) in pairs.filter(|([a, b], _)| a != b) {
            let higher = a.max(b);
            if higher >= items || u32::try_from(higher).is_err() {
                return Err(Error::Count { what: "items", expected: items, found: higher + 1 });
            }
            if !(0.0..f64::INFINITY).contains(&distance) {
                return Err(Error::BadDistance { rows: (a, b), value: distance, cause: None });
            }
            // Distances are not negative, so their bits sort as they do.
            sorted.push(([a.min(b) as u32, higher as u32], (distance + 0.0).to_bits()));
        }
        parallel::sort(&mut sorted);
        sorted.dedup_by_key(|(ends, _)| *ends);
        Ok(Self::of_sorted(items, &sorted, absent))
    }

    fn of_sorted(items: usize, pairs: &[([u32; 2], u64)], absent: f64) -> Self {
        let mut starts = vec![0; items + 1];
        for &end in pairs.iter().flat_map(|(ends, _)| ends) {
            starts[end as usize + 1] += 1;
        }
        for item in 0..items {
            starts[item + 1] += starts[item];
        }
        let mut free = starts.clone();
        let mut others = vec![0; 2 * pairs.len()];
        let mut values = vec![0.0; 2 * pairs.len()];
        for &([a, b], bits) in pairs {
            for (item, other) in [(a, b), (b, a)] {
                let place = &mut free[item as usize];
                others[*place] = other;
                values[*place] = f64::from_bits(bits);
                *place += 1;
            }
        }
        Self { starts, others, values, absent }
    }

    /// The distance of a pair that is not listed.
    pub fn absent(&self) -> f64 {
        self.absent
    }

    /// The number of pairs that are listed.
    pub fn pair_count(&self) -> usize {
        self.others.len() / 2
    }

    /// Each listed pair once, in ascending order and with its lower item first.
    pub fn pairs(&self) -> impl Iterator<Item = ([usize; 2], f64)> {
        (0..self.items()).flat_map(move |item| {
            let later = self.listed_from(item, item);
            later.map(move |(other, distance)| ([item, other], distance))
        })
    }

    /// The items that are listed with `item`, ascending, and their distances.
    pub fn row(&self, item: usize) -> (&[u32], &[f64]) {
        let places = self.starts[item]..self.starts[item + 1];
        (&self.others[places.clone()], &self.values[places])
    }

    /// The distances of just these `rows`, in this order, in time linear in their pairs.
    ///
    /// # Errors
    /// There are none.
    pub fn select(&self, rows: &[usize]) -> Result<Self, Error> {
        let mut places: Vec<_> = rows.iter().copied().zip(0..).collect();
        places.sort_unstable();
        let places_of = |row: usize| {
            let first = places.partition_point(|&(other, _)| other < row);
            places[first..].iter().take_while(move |(other, _)| *other == row)
        };
        let mut pairs = Vec::new();
        for &(row, place) in &places {
            // A row that is taken twice is at no distance from itself.
            for (other, distance) in self.listed_from(row, row).chain([(row, 0.0)]) {
                pairs.extend(places_of(other).map(|&(_, second)| ([place, second], distance)));
            }
        }
        Self::new(rows.len(), pairs, self.absent)
    }

    /// What is listed for `item` with the items from `first` on.
    fn listed_from(&self, item: usize, first: usize) -> impl Iterator<Item = (usize, f64)> {
        let (others, values) = self.row(item);
        let skipped = others.partition_point(|&other| (other as usize) < first);
        others[skipped..].iter().map(|&other| other as usize).zip(values[skipped..].iter().copied())
    }
}

impl Distances<f64> for ListedDistances {
    fn items(&self) -> usize {
        self.starts.len() - 1
    }

    fn pair(&self, i: usize, j: usize) -> f64 {
        let (others, values) = self.row(i);
        match others.binary_search(&(j as u32)) {
            Ok(place) => values[place],
            Err(_) if i == j => 0.0,
            Err(_) => self.absent,
        }
    }

    fn block(&self, first: usize, others: Range<usize>, out: &mut [&mut [f64]]) {
        for (item, row) in (first..).zip(out) {
            let start = others.end - row.len();
            row.fill(self.absent);
            let listed = self.listed_from(item, start).take_while(|&(other, _)| other < others.end);
            for (other, distance) in listed {
                row[other - start] = distance;
            }
            if (start..others.end).contains(&item) {
                row[item - start] = 0.0;
            }
        }
    }

    fn subset<'a>(&'a self, rows: &'a [usize]) -> Result<Box<dyn Distances<f64> + 'a>, Error> {
        Ok(Box::new(self.select(rows)?))
    }

    fn cost(&self) -> usize {
        1
    }

    fn listed(&self) -> Option<&ListedDistances> {
        Some(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Condensed, Subset};

    #[test]
    fn blocks_and_selections_agree_with_single_pairs() {
        let pairs = [([3, 0], 2.0), ([0, 3], 1.0), ([1, 2], 5.0), ([2, 2], 9.0), ([2, 3], 0.5)];
        let listed = ListedDistances::new(4, pairs, 7.0).unwrap();
        assert_eq!(Condensed::of(&listed).unwrap().as_slice(), [7.0, 7.0, 1.0, 5.0, 7.0, 0.5]);
        assert_eq!(Vec::from_iter(listed.pairs()), [([0, 3], 1.0), ([1, 2], 5.0), ([2, 3], 0.5)]);
        let rows = [3, 1, 3, 0, 2];
        let expected = Condensed::of(&Subset { distances: &listed, rows: &rows }).unwrap();
        let selected = Condensed::of(&listed.select(&rows).unwrap()).unwrap();
        assert_eq!(selected.as_slice(), expected.as_slice());
    }

    #[test]
    fn bad_pairs_are_refused() {
        assert!(ListedDistances::new(2, [([0, 2], 1.0)], 1.0).is_err());
        assert!(ListedDistances::new(2, [([0, 1], -1.0)], 1.0).is_err());
        assert!(ListedDistances::new(2, [], f64::NAN).is_err());
    }
}
