//! Finds the columns that the options name.

use cladix_core::Setting;

use crate::{Doubt, Error, Misfit, Options};

/// In the name of one column.
const MOST_COMMAS: usize = 4;

/// What the options ask for one column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Asked {
    Nothing,
    Cluster,
    /// Not among the chosen columns, or named as an annotation.
    SetAside,
    Ignore,
}

impl Asked {
    pub fn may_cluster(self) -> bool {
        matches!(self, Self::Nothing | Self::Cluster)
    }

    pub fn may_label(self) -> bool {
        matches!(self, Self::Nothing | Self::SetAside)
    }
}

pub fn asked(names: &[String], options: &Options) -> Result<Vec<Asked>, Error> {
    let usual = if options.columns.is_empty() { Asked::Nothing } else { Asked::SetAside };
    let mut asked = vec![usual; names.len()];
    for column in find_all(names, &options.columns, Setting::Columns)? {
        asked[column] = Asked::Cluster;
    }
    for column in find_all(names, &options.ignore, Setting::Ignore)? {
        asked[column] = Asked::Ignore;
    }
    for column in annotations(names, options) {
        asked[column] = Asked::SetAside;
    }
    Ok(asked)
}

/// The columns that are named as annotations. Other names may be those of a side file.
pub fn annotations(names: &[String], options: &Options) -> impl Iterator<Item = usize> {
    options.annotations.iter().filter_map(|name| only_match(names, name))
}

/// The column that is named for the labels: `Some(None)` for "none", and `None` if none is named.
pub fn label(names: &[String], options: &Options) -> Result<Option<Option<usize>>, Error> {
    let Some(name) = &options.label else { return Ok(None) };
    match find(names, name, Setting::Label) {
        Ok(column) => Ok(Some(Some(column))),
        Err(_) if name.eq_ignore_ascii_case("none") => Ok(Some(None)),
        Err(error) => Err(error),
    }
}

/// The position of `wanted` among `names`, which a `setting` asks for.
pub fn find(names: &[String], wanted: &str, setting: Setting) -> Result<usize, Error> {
    let name = wanted.to_owned();
    match matches(names, wanted)[..] {
        [only] => Ok(only),
        [] => Err(Misfit::Name { setting, name, known: names.to_vec() }.into()),
        ref several => {
            let positions = several.iter().map(|at| at + 1).collect();
            Err(Doubt::Name { setting, name, positions }.into())
        }
    }
}

/// The columns of a list that was split at its commas, which a name may have too.
fn find_all(
    names: &[String],
    mut listed: &[String],
    setting: Setting,
) -> Result<Vec<usize>, Error> {
    let mut columns = Vec::new();
    while let Some(first) = listed.first() {
        let joined = |parts: usize| Some((only_match(names, &listed[..parts].join(","))?, parts));
        let (column, parts) = match (1..=listed.len().min(MOST_COMMAS + 1)).find_map(joined) {
            Some(found) => found,
            None => (find(names, first, setting)?, 1),
        };
        columns.push(column);
        listed = &listed[parts..];
    }
    Ok(columns)
}

fn only_match(names: &[String], wanted: &str) -> Option<usize> {
    match matches(names, wanted)[..] {
        [only] => Some(only),
        _ => None,
    }
}

/// The names that are `wanted` exactly; or else but for case and outer spaces; or else at that position.
fn matches(names: &[String], wanted: &str) -> Vec<usize> {
    let plain = wanted.trim().to_lowercase();
    let mut matches: Vec<_> =
        (0..names.len()).filter(|&at| names[at].trim().to_lowercase() == plain).collect();
    if matches.iter().any(|&at| names[at] == wanted) {
        matches.retain(|&at| names[at] == wanted);
    }
    if matches.is_empty()
        && let Ok(position) = plain.parse::<usize>()
        && (1..=names.len()).contains(&position)
    {
        matches.push(position - 1);
    }
    matches
}
