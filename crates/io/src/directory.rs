//! Finds the columns, items and sheets that options name.

use std::cell::OnceCell;
use std::collections::HashMap;

use cladix_core::Setting;

use crate::cells::text::composed;
use crate::{Doubt, Error, Misfit};

/// In one name.
const MOST_COMMAS: usize = 4;

/// Names to look up: exactly, or else but for case, outer spaces and Unicode form.
pub struct Directory<'a> {
    names: &'a [String],
    /// Columns may be given by position, and a name must fit only one. Items are the other way.
    is_of_columns: bool,
    places: OnceCell<HashMap<String, Vec<usize>>>,
}

/// What a list names, in its order.
#[derive(Default)]
pub struct Listed {
    pub places: Vec<usize>,
    pub unknown: Vec<String>,
}

impl<'a> Directory<'a> {
    pub fn of_columns(names: &'a [String]) -> Self {
        Self { names, is_of_columns: true, places: OnceCell::new() }
    }

    pub fn of_items(labels: &'a [String]) -> Self {
        Self { is_of_columns: false, ..Self::of_columns(labels) }
    }

    /// The one place of `wanted`, which a `setting` asks for.
    pub fn find(&self, wanted: &str, setting: Setting) -> Result<usize, Error> {
        match self.matches(wanted)[..] {
            [only] => Ok(only),
            [] => Err(self.lacks(wanted, setting)),
            ref several => {
                let positions = several.iter().map(|at| at + 1).collect();
                Err(Doubt::Name { setting, name: wanted.into(), positions }.into())
            }
        }
    }

    /// The place of `wanted`, if it has exactly one.
    pub fn only(&self, wanted: &str) -> Option<usize> {
        only(self.matches(wanted))
    }

    /// The error for a name that is not here.
    pub fn lacks(&self, name: &str, setting: Setting) -> Error {
        Misfit::Name { setting, name: name.into(), known: self.names.to_vec() }.into()
    }

    /// Looks up a list of names and ranges that was split at its commas, which a name may have too.
    pub fn look_up(&self, mut list: &[String], setting: Setting) -> Result<Listed, Error> {
        let mut listed = Listed::default();
        while let Some(first) = list.first() {
            let joined = |parts: usize| Some((self.entry(&list[..parts].join(","))?, parts));
            let found = (1..=list.len().min(MOST_COMMAS + 1)).rev().find_map(joined);
            list = &list[found.as_ref().map_or(1, |(_, parts)| *parts)..];
            match found {
                Some((places, _)) => listed.places.extend(places),
                None if self.matches(first).is_empty() => listed.unknown.push(first.clone()),
                None => listed.places.push(self.find(first, setting)?),
            }
        }
        Ok(listed)
    }

    /// [`Directory::look_up`] for a list whose every name must be here.
    pub fn find_all(&self, list: &[String], setting: Setting) -> Result<Vec<usize>, Error> {
        let Listed { places, unknown } = self.look_up(list, setting)?;
        unknown.first().map_or(Ok(places), |name| Err(self.lacks(name, setting)))
    }

    fn entry(&self, wanted: &str) -> Option<Vec<usize>> {
        match self.matches(wanted) {
            places if places.is_empty() => self.range(wanted),
            places => (places.len() == 1 || !self.is_of_columns).then_some(places),
        }
    }

    /// `jan..dec` or `2..101`, with both ends.
    fn range(&self, wanted: &str) -> Option<Vec<usize>> {
        let ends_at = |dots: usize| {
            let ends = [wanted.get(..dots)?, wanted.get(dots..)?.strip_prefix("..")?];
            ends.iter().all(|end| !end.is_empty()).then_some(())?;
            let both = |find: &dyn Fn(&str) -> Option<usize>| find(ends[0]).zip(find(ends[1]));
            // Among columns that numbers name, one end must not be a name and the other a position.
            both(&|end| only(self.named(end)))
                .or_else(|| both(&|end| self.position(end)))
                .or_else(|| both(&|end| self.only(end)))
        };
        let (first, last) = (0..wanted.len()).find_map(ends_at)?;
        Some(if first <= last { (first..=last).collect() } else { (last..=first).rev().collect() })
    }

    fn matches(&self, wanted: &str) -> Vec<usize> {
        let named = self.named(wanted);
        if named.is_empty() { self.position(wanted).into_iter().collect() } else { named }
    }

    fn named(&self, wanted: &str) -> Vec<usize> {
        let places = self.places.get_or_init(|| {
            let mut places = HashMap::<_, Vec<_>>::new();
            for (place, name) in self.names.iter().enumerate() {
                places.entry(plain(name)).or_default().push(place);
            }
            places
        });
        let mut named = places.get(&plain(wanted)).cloned().unwrap_or_default();
        let is_exact = |&place: &usize| composed(&self.names[place]) == composed(wanted);
        if named.iter().any(is_exact) {
            named.retain(is_exact);
        }
        named
    }

    fn position(&self, wanted: &str) -> Option<usize> {
        let place = wanted.trim().parse::<usize>().ok()?.checked_sub(1)?;
        (self.is_of_columns && place < self.names.len()).then_some(place)
    }
}

/// The places among the `names` of columns of one that is `wanted` by a `setting`, or of a range of them,
/// as [`Options`](crate::Options) takes those.
///
/// ```
/// let names = ["jan", "feb", "mar"].map(String::from);
/// assert_eq!(cladix_io::find_columns(&names, "Feb..3", cladix_core::Setting::Columns)?, [1, 2]);
/// # Ok::<(), cladix_io::Error>(())
/// ```
///
/// # Errors
/// No column has that name, or several have.
pub fn find_columns(names: &[String], wanted: &str, setting: Setting) -> Result<Vec<usize>, Error> {
    Directory::of_columns(names).find_all(&[wanted.into()], setting)
}

/// Whether two names differ only in case, outer spaces and Unicode form.
///
/// ```
/// assert!(cladix_io::same_name(" Zu\u{308}rich", "zürich"));
/// ```
pub fn same_name(a: &str, b: &str) -> bool {
    plain(a) == plain(b)
}

/// For each of the `wanted` names, its place among the `names` of columns, if it has one. Of several with
/// one name, the first goes to the first, and so on.
///
/// ```
/// let names = ["b", "A", "b"].map(String::from);
/// let wanted = ["a", "b", "b", "c"].map(String::from);
/// assert_eq!(cladix_io::match_columns(&names, &wanted), [Some(1), Some(0), Some(2), None]);
/// ```
pub fn match_columns(names: &[String], wanted: &[String]) -> Vec<Option<usize>> {
    if names == wanted {
        return (0..names.len()).map(Some).collect();
    }
    let directory = Directory::of_columns(names);
    let mut is_taken = vec![false; names.len()];
    let place = |name: &String| {
        let place = directory.named(name).into_iter().find(|&place| !is_taken[place])?;
        is_taken[place] = true;
        Some(place)
    };
    wanted.iter().map(place).collect()
}

fn plain(name: &str) -> String {
    composed(name.trim()).to_lowercase()
}

fn only(places: Vec<usize>) -> Option<usize> {
    (places.len() == 1).then(|| places[0])
}

/// The numbers below `count` that are not among the ascending ones that are `gone`.
pub fn others(count: usize, gone: &[usize]) -> Vec<usize> {
    (0..count).filter(|at| gone.binary_search(at).is_err()).collect()
}
