use cladix_core::{Explain, Names, Setting};
use cladix_tree::Cut;

/// What the data's owner should know about a cut that may leave items unassigned.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Note {
    /// The stable cut into clusters of at least so many items found none.
    NothingLasts(usize),
    /// The dynamic cut into clusters of at least so many items found none.
    NothingStandsClear(usize),
}

impl Note {
    /// What to say if `cut` finds no cluster.
    pub(crate) fn of_no_cluster(cut: Cut) -> Option<Self> {
        match cut {
            Cut::Stable(stable) => Some(Self::NothingLasts(stable.min_size)),
            Cut::Dynamic(dynamic) => Some(Self::NothingStandsClear(dynamic.min_size)),
            _ => None,
        }
    }
}

impl Explain for Note {
    fn explain(&self, names: Names) -> String {
        let (reason, least, setting) = match *self {
            Self::NothingLasts(least) => {
                ("the tree never splits into two groups", least, Setting::Stable)
            }
            Self::NothingStandsClear(least) => {
                ("the tree has no tight and distinct branch", least, Setting::Dynamic)
            }
        };
        let advice = match least {
            ..=2 => String::new(),
            _ => format!("; a smaller {} may find some", names.remedy(setting)),
        };
        format!("there are no clusters, since {reason} of at least {least} items{advice}")
    }
}
