//! Putting names to rows, columns and options in messages.

use std::borrow::Cow;
use std::cell::RefCell;
use std::fmt;

use crate::{Remedy, Wording};

/// How a message refers to rows, columns and settings. The default gives Rust's indices, from 0.
#[derive(Clone, Copy, Debug, Default)]
pub struct Names<'a> {
    first: usize,
    /// Whether the rows are out of their order, so that only their labels mean anything.
    shuffled: bool,
    rows: &'a [String],
    columns: &'a [String],
    wording: Option<&'a dyn Wording>,
}

impl<'a> Names<'a> {
    /// Counts from 1, and adds the label where there is one.
    pub fn new(rows: &'a [String], columns: &'a [String]) -> Self {
        Self { first: 1, shuffled: false, rows, columns, wording: None }
    }

    /// Calls rows by their labels alone.
    pub fn by_label(rows: &'a [String]) -> Self {
        Self { shuffled: true, ..Self::new(rows, &[]) }
    }

    /// Counts as this does, for rows that are not the items.
    pub fn without_labels(self) -> Self {
        Self { rows: &[], ..self }
    }

    /// Words remedies as a front end does.
    pub fn worded(self, wording: &'a dyn Wording) -> Self {
        Self { wording: Some(wording), ..self }
    }

    /// Words remedies as `other` does, for a message that brings its own labels.
    pub fn worded_as(self, other: Self) -> Self {
        Self { wording: other.wording, ..self }
    }

    /// A [`Remedy`], or the mention of a [`Setting`](crate::Setting), as the reader would type it.
    pub fn remedy(&self, remedy: impl Into<Remedy>) -> String {
        let remedy = remedy.into();
        match self.wording {
            Some(wording) => wording.remedy(&remedy),
            None => remedy.to_string(),
        }
    }

    /// Any one of several `remedies`, as in "a, b or c".
    pub fn either(&self, remedies: impl IntoIterator<Item = Remedy>) -> String {
        let worded: Vec<_> = remedies.into_iter().map(|remedy| self.remedy(remedy)).collect();
        match worded.split_last() {
            Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
            _ => worded.concat(),
        }
    }

    /// Such as `row 3 ("Arizona")`.
    pub fn row(&self, index: usize) -> String {
        let number = (index + self.first).to_string();
        match self.rows.get(index).filter(|label| **label != number) {
            Some(label) if self.shuffled => format!("row \"{}\"", visible(label)),
            Some(label) => format!("row {number} (\"{}\")", visible(label)),
            None => format!("row {number}"),
        }
    }

    /// The label of a row, if it is known.
    pub fn label(&self, index: usize) -> Option<&'a str> {
        self.rows.get(index).map(String::as_str)
    }

    /// Such as `column "Murder"`.
    pub fn column(&self, index: usize) -> String {
        match self.columns.get(index).filter(|name| !name.is_empty()) {
            Some(name) => format!("column \"{}\"", visible(name)),
            None => format!("column {}", index + self.first),
        }
    }
}

/// An error or note that points at rows, columns or settings, which only its reader can name.
/// [`Remedy`] describes the habit that all of them follow.
pub trait Explain {
    /// The message, with rows, columns and settings called as `names` calls them.
    fn explain(&self, names: Names) -> String;

    /// The remedies that the message offers.
    fn remedies(&self) -> Vec<Remedy> {
        let offered = RefCell::new(Vec::new());
        let collect = |remedy: &Remedy| {
            offered.borrow_mut().push(remedy.clone());
            String::new()
        };
        self.explain(Names::default().worded(&collect));
        offered.into_inner()
    }
}

/// `text` with every control character, and every mark that reorders the text around it, replaced
/// by an escape such as `\n`, so that it is safe to show in a terminal.
pub fn visible(text: &str) -> Cow<'_, str> {
    let hidden =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(hidden) {
        return text.into();
    }
    let show = |c: char| if hidden(c) { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(show).collect::<String>().into()
}

/// A word that is none of an option's choices.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownName {
    name: String,
    choices: Vec<&'static str>,
}

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\"{}\" is not one of {}", visible(&self.name), self.choices.join(", "))
    }
}

impl std::error::Error for UnknownName {}

/// Finds `name` among `choices` or their `aliases`, whatever its case and punctuation.
pub fn parse_name<V: Copy>(
    name: &str,
    choices: &[(&'static str, V)],
    aliases: &[(&'static str, V)],
) -> Result<V, UnknownName> {
    let plain = |name: &str| name.to_lowercase().replace(['-', '_', '.', ' '], "");
    let wanted = plain(name);
    let found = choices.iter().chain(aliases).find(|(known, _)| plain(known) == wanted);
    found.map(|&(_, value)| value).ok_or_else(|| UnknownName {
        name: name.into(),
        choices: choices.iter().map(|&(known, _)| known).collect(),
    })
}

/// Gives an enum its list of `NAMES`, a `Display` that prints them and a `FromStr` that reads them
/// and any aliases.
#[doc(hidden)]
#[macro_export]
macro_rules! named {
    ($type:ty { $($name:literal => $value:expr),+ $(,)? }
     $(aliases { $($alias:literal => $meant:expr),+ $(,)? })?) => {
        impl $type {
            /// Every choice, under the name that it is printed and parsed by.
            pub const NAMES: &'static [(&'static str, Self)] = &[$(($name, $value)),+];
        }

        impl ::std::fmt::Display for $type {
            fn fmt(&self, f: &mut ::std::fmt::Formatter) -> ::std::fmt::Result {
                let kind = ::std::mem::discriminant(self);
                let entry = Self::NAMES.iter().find(|(_, v)| ::std::mem::discriminant(v) == kind);
                f.pad(entry.expect("every variant is named").0)
            }
        }

        impl ::std::str::FromStr for $type {
            type Err = $crate::UnknownName;

            fn from_str(name: &str) -> ::std::result::Result<Self, Self::Err> {
                $crate::parse_name(name, Self::NAMES, &[$($(($alias, $meant)),+)?])
            }
        }
    };
}

/// Gives a type that implements [`Explain`] the `Display` that uses Rust's indices.
#[macro_export]
macro_rules! display_by_index {
    ($type:ty) => {
        impl ::std::fmt::Display for $type {
            fn fmt(&self, f: &mut ::std::fmt::Formatter) -> ::std::fmt::Result {
                f.write_str(&$crate::Explain::explain(self, $crate::Names::default()))
            }
        }
    };
}

/// The first few of `things` with commas between them, and how many more there are.
pub fn some_of(things: impl ExactSizeIterator<Item = impl AsRef<str>>) -> String {
    const SHOWN: usize = 6;
    let more = things.len().saturating_sub(SHOWN);
    let shown: Vec<_> =
        things.take(SHOWN).map(|thing| visible(thing.as_ref()).into_owned()).collect();
    shown.join(", ") + &if more > 0 { format!(" and {more} more") } else { String::new() }
}

/// Such as `1 row` and `2 rows`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
