//! What the options ask of each column and each item, in any container.

use std::collections::HashSet;

use cladix_core::Setting;

use crate::directory::{Directory, match_columns, others};
use crate::{Error, Expected, Misfit, Options, Ordered};

/// What the options ask for one column.
#[derive(Clone, Copy, Default)]
pub struct Asked {
    pub usage: Use,
    pub scale: Option<Scale>,
    /// Whether it is named as an annotation.
    pub is_shown: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Use {
    #[default]
    Unstated,
    Cluster,
    /// Not among the chosen columns, or named as an annotation.
    SetAside,
    Ignore,
}

/// How a column is declared to hold categories.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scale {
    Factor,
    /// With the levels at this place in the options.
    Ordered(usize),
}

impl Asked {
    pub fn may_cluster(self) -> bool {
        matches!(self.usage, Use::Unstated | Use::Cluster)
    }

    pub fn may_label(self) -> bool {
        matches!(self.usage, Use::Unstated | Use::SetAside)
    }
}

pub struct Choice {
    pub columns: Vec<Asked>,
    /// The columns that were listed for clustering, in that order.
    listed: Vec<usize>,
    /// What was listed for clustering but is no column, and so should name rows.
    chosen_rows: Vec<String>,
    ignored_rows: Vec<String>,
}

/// What becomes of the rows.
pub struct Rows {
    /// Ascending.
    pub kept: Vec<usize>,
    /// Whether they were listed.
    pub are_chosen: bool,
}

impl Choice {
    pub fn of(names: &[String], options: &Options) -> Result<Self, Error> {
        let directory = Directory::of_columns(names);
        let chosen = directory.look_up(&options.columns, Setting::Columns)?;
        let ignored = directory.look_up(&options.ignore, Setting::Ignore)?;
        let usage = if chosen.places.is_empty() { Use::Unstated } else { Use::SetAside };
        let mut columns = vec![Asked { usage, ..Asked::default() }; names.len()];
        if let Some(expected) = &options.expected {
            follow(expected, names, &mut columns)?;
        }
        // Annotations that are not found may be those of a side file.
        for column in options.shown.iter().filter_map(|name| directory.only(name)) {
            columns[column].is_shown = true;
            columns[column].usage =
                if options.cluster_shown { Use::Cluster } else { Use::SetAside };
        }
        for &column in &chosen.places {
            columns[column].usage = Use::Cluster;
        }
        for (column, scale) in scales(&directory, options)? {
            columns[column].scale = Some(scale);
            if columns[column].usage == Use::Unstated {
                columns[column].usage = Use::Cluster;
            }
        }
        for &column in &ignored.places {
            columns[column].usage = Use::Ignore;
        }
        for column in options.annotations.iter().filter_map(|name| directory.only(name)) {
            columns[column] = Asked { usage: Use::SetAside, is_shown: true, ..columns[column] };
        }
        Ok(Self {
            columns,
            listed: chosen.places,
            chosen_rows: chosen.unknown,
            ignored_rows: ignored.unknown,
        })
    }

    /// Every column once: those that were listed in that order, and then the rest.
    pub fn in_order(&self) -> impl Iterator<Item = usize> + use<> {
        let mut is_given = vec![false; self.columns.len()];
        let all = self.listed.clone().into_iter().chain(0..self.columns.len());
        all.filter(move |&column| !std::mem::replace(&mut is_given[column], true))
    }

    /// Those of the `used` columns that hold ordered categories, each under its one of the `names`.
    pub fn ordered(&self, used: &[usize], names: &[String], options: &Options) -> Vec<Ordered> {
        let ordered = |&column: &usize| match self.columns[column].scale? {
            Scale::Ordered(at) => {
                Some(Ordered { column: names[column].clone(), ..options.ordered[at].clone() })
            }
            Scale::Factor => None,
        };
        used.iter().filter_map(ordered).collect()
    }

    /// Whether any name is left for the rows.
    pub fn names_rows(&self) -> bool {
        !self.chosen_rows.is_empty() || !self.ignored_rows.is_empty()
    }

    /// Looks up what is left among the `labels` of so many rows, which are none if the rows have no
    /// names. An error lists the `names` of the columns.
    pub fn rows(&self, labels: &[String], count: usize, names: &[String]) -> Result<Rows, Error> {
        let directory = Directory::of_items(labels);
        let find = |list: &[String], setting| {
            let mut listed = directory.look_up(list, setting)?;
            listed.places.sort_unstable();
            listed.places.dedup();
            match listed.unknown.first() {
                Some(name) => Err(Directory::of_columns(names).lacks(name, setting)),
                None => Ok::<_, Error>(listed.places),
            }
        };
        let chosen = find(&self.chosen_rows, Setting::Columns)?;
        let ignored = find(&self.ignored_rows, Setting::Ignore)?;
        let are_chosen = !chosen.is_empty();
        let mut kept = if are_chosen { chosen } else { others(count, &[]) };
        kept.retain(|row| ignored.binary_search(row).is_err());
        Ok(Rows { kept, are_chosen })
    }
}

/// Chooses the `expected` ones among the `columns` of these `names`, if there are any.
fn follow(expected: &Expected, names: &[String], columns: &mut [Asked]) -> Result<(), Error> {
    let mut found: Vec<_> = match_columns(names, &expected.columns).into_iter().flatten().collect();
    found.sort_unstable();
    let taken: HashSet<_> = found.iter().map(|&column| &names[column]).collect();
    let mut left_over = others(names.len(), &found).into_iter().map(|column| &names[column]);
    if let Some(name) = left_over.find(|name| taken.contains(name)) {
        return Err(Misfit::Twice(name.clone()).into());
    }
    // Numbers in place of names say nothing of which other columns there may be.
    if expected.are_named && !found.is_empty() {
        columns.fill(Asked { usage: Use::SetAside, ..Asked::default() });
        for column in found {
            columns[column].usage = Use::Cluster;
        }
    }
    for column in match_columns(names, &expected.factors).into_iter().flatten() {
        columns[column].scale = Some(Scale::Factor);
    }
    Ok(())
}

fn scales(directory: &Directory, options: &Options) -> Result<Vec<(usize, Scale)>, Error> {
    let factors = directory.find_all(&options.factors, Setting::Factors)?;
    let mut scales: Vec<_> = factors.into_iter().map(|column| (column, Scale::Factor)).collect();
    for (at, ordered) in options.ordered.iter().enumerate() {
        // Whoever expects the column will say that it is lacking.
        if options.expected.is_some() && directory.only(&ordered.column).is_none() {
            continue;
        }
        let columns =
            directory.find_all(std::slice::from_ref(&ordered.column), Setting::Ordered)?;
        scales.extend(columns.into_iter().map(|column| (column, Scale::Ordered(at))));
    }
    Ok(scales)
}

/// The column that is named for the labels: `Some(None)` for "none", and `None` if none is named.
pub fn label(columns: &Directory, options: &Options) -> Result<Option<Option<usize>>, Error> {
    let Some(name) = &options.label else {
        let expected = options.expected.as_ref().and_then(|expected| expected.label.as_ref());
        return Ok(expected.and_then(|name| columns.only(name)).map(Some));
    };
    match columns.find(name, Setting::Label) {
        Ok(column) => Ok(Some(Some(column))),
        Err(_) if name.eq_ignore_ascii_case("none") => Ok(Some(None)),
        Err(error) => Err(error),
    }
}

/// The labels that the options give for so many items.
pub fn given_labels(expected: usize, options: &Options) -> Result<Option<Vec<String>>, Error> {
    match &options.labels {
        Some(labels) if labels.len() != expected => {
            Err(Misfit::LabelCount { expected, found: labels.len() }.into())
        }
        labels => Ok(labels.clone()),
    }
}

/// The items that are to be dropped, ascending.
pub fn dropped(labels: &[String], options: &Options) -> Result<Vec<usize>, Error> {
    let mut dropped = Directory::of_items(labels).find_all(&options.drop, Setting::Drop)?;
    dropped.sort_unstable();
    dropped.dedup();
    if !dropped.is_empty() && dropped.len() == labels.len() {
        return Err(cladix_core::Error::NoItems.into());
    }
    Ok(dropped)
}
