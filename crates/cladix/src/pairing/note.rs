use cladix_core::{Explain, Names, counted, some_of};

use super::ORDINALS;

/// What the data's owner should know about comparing two trees. A `tree` is 0 or 1.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Note {
    /// The items with these `labels` are only in one `tree`, and are left out.
    OnlyIn { tree: usize, labels: Vec<String> },
    /// A `tree` has no heights. If it `has_lengths`, the paths between its leaves stand in.
    NoHeights { tree: usize, has_lengths: bool },
    /// A tree is unrooted, so splits are counted and not clades.
    Unrooted,
    /// So many `items` are unassigned in either cut, and count in no index of the clusters.
    Unassigned { items: usize },
}

impl Explain for Note {
    fn explain(&self, _: Names) -> String {
        match self {
            Self::OnlyIn { tree, labels } => format!(
                "left out {} that only the {} tree has: {}",
                counted(labels.len(), "item"),
                ORDINALS[*tree],
                some_of(labels.iter())
            ),
            Self::NoHeights { tree, has_lengths: true } => format!(
                "the {} tree has no heights, so the cophenetic correlation takes the paths between \
                 its leaves, and Baker's gamma is undefined",
                ORDINALS[*tree]
            ),
            Self::NoHeights { tree, has_lengths: false } => format!(
                "the {} tree lacks branch lengths, so the cophenetic correlation and Baker's gamma \
                 are undefined",
                ORDINALS[*tree]
            ),
            Self::Unrooted => {
                "a tree is unrooted, so the Robinson-Foulds distance counts splits".into()
            }
            Self::Unassigned { items } => format!(
                "the clusters are compared without {} that either cut leaves unassigned",
                counted(*items, "item")
            ),
        }
    }
}
