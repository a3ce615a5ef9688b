//! Finds the columns that the options name.

use cladix_core::some_of;

use crate::error::quoted;
use crate::{Error, Options};

/// In the name of one column.
const MOST_COMMAS: usize = 4;

/// What the options ask for one column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Asked {
    Nothing,
    Cluster,
    /// Not among `--columns`, or named as an annotation.
    SetAside,
    Ignore,
}

pub fn asked(names: &[String], options: &Options) -> Result<Vec<Asked>, Error> {
    let mut asked = vec![
        if options.columns.is_empty() { Asked::Nothing } else { Asked::SetAside };
        names.len()
    ];
    for (listed, option, wish) in [
        (&options.columns, "--columns", Asked::Cluster),
        (&options.ignore, "--ignore", Asked::Ignore),
    ] {
        let mut rest = &listed[..];
        while !rest.is_empty() {
            // A list was split at its commas, which a name may have too.
            let mut joined = (1..=rest.len().min(MOST_COMMAS + 1)).map(|count| {
                find(names, &rest[..count].join(","), option).map(|column| (column, count))
            });
            let alone = joined.next().expect("there is a name");
            let (column, count) =
                alone.or_else(|error| joined.find_map(Result::ok).ok_or(error))?;
            (asked[column], rest) = (wish, &rest[count..]);
        }
    }
    for column in options.annotations.iter().filter_map(|name| find(names, name, "").ok()) {
        asked[column] = Asked::SetAside;
    }
    Ok(asked)
}

/// The column that `--label` names: `Some(None)` for "none", and `None` if it is not given.
pub fn label(names: &[String], options: &Options) -> Result<Option<Option<usize>>, Error> {
    let found = options.label.as_ref().map(|name| match find(names, name, "--label") {
        Err(_) if name.eq_ignore_ascii_case("none") => Ok(None),
        found => found.map(Some),
    });
    found.transpose()
}

/// The position of `wanted` among `names`, which `option` asks for.
pub fn find(names: &[String], wanted: &str, option: &str) -> Result<usize, Error> {
    let plain = wanted.trim().to_lowercase();
    let mut matches: Vec<_> =
        (0..names.len()).filter(|&at| names[at].trim().to_lowercase() == plain).collect();
    if matches.iter().any(|&at| names[at] == wanted) {
        matches.retain(|&at| names[at] == wanted);
    }
    let position =
        plain.parse::<usize>().ok().filter(|position| (1..=names.len()).contains(position));
    match (matches.as_slice(), position) {
        (&[only], _) => Ok(only),
        ([], Some(position)) => Ok(position - 1),
        ([], None) => {
            let known = some_of(names.iter().map(|name| quoted(name)));
            Err(Error::invalid(format!("{option} {} is not one of {known}", quoted(wanted))))
        }
        (several, _) => {
            let positions = some_of(several.iter().map(|at| (at + 1).to_string()));
            Err(Error::ambiguous(format!(
                "{option} {} fits several; give one of the positions {positions}",
                quoted(wanted)
            )))
        }
    }
}
