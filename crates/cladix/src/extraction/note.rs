use cladix_core::{Explain, Names, Setting, counted};
use cladix_tree::Cut;

/// What the data's owner should know about a cut.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Note {
    /// The stable cut into clusters of at least so many items found none.
    NothingLasts(usize),
    /// The dynamic cut into clusters of at least so many items found none.
    NothingStandsClear(usize),
    /// Some rows are each heavy enough for a stable cluster.
    HeavyRows {
        /// Their number.
        rows: usize,
        /// The least size of a cluster.
        least: usize,
    },
    /// The cut by inconsistency counts each merge once, whatever the weights of its rows.
    InconsistencyUnweighted,
    /// A cut was chosen without each row's own copies. With them it has this silhouette.
    OwnCopiesAside(f64),
    /// The tree of HDBSCAN was cut so that every item is in a cluster.
    HdbscanCutPlainly,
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

    /// What to say of `cut` if the rows have these `weights`.
    pub(crate) fn of_weights(cut: Cut, weights: &[f64]) -> Option<Self> {
        match cut {
            Cut::Inconsistency { .. } => Some(Self::InconsistencyUnweighted),
            Cut::Stable(stable) => {
                let least = stable.min_size;
                let rows = weights.iter().filter(|&&weight| weight >= least as f64).count();
                (rows > 0).then_some(Self::HeavyRows { rows, least })
            }
            _ => None,
        }
    }
}

impl Explain for Note {
    fn explain(&self, names: Names) -> String {
        match *self {
            Self::NothingLasts(least) => {
                no_clusters("the tree never splits into two groups", least, Setting::Stable, names)
            }
            Self::NothingStandsClear(least) => {
                let reason = "the tree has no tight and distinct branch";
                no_clusters(reason, least, Setting::Dynamic, names)
            }
            Self::HeavyRows { rows, least } => format!(
                "a weight counts as so many copies, so {} of weight {least} or more can be a cluster \
                 alone; if that is not meant, scale the weights to a mean of 1, or give a larger {}",
                counted(rows, "row"),
                names.remedy(Setting::Stable)
            ),
            Self::InconsistencyUnweighted => format!(
                "the cut by inconsistency counts each merge once; {} shapes only the tree",
                names.remedy(Setting::RowWeights)
            ),
            Self::OwnCopiesAside(width) => format!(
                "in that choice a row's own copies are not its neighbours; with them the silhouette \
                 is {width:.3}"
            ),
            Self::HdbscanCutPlainly => format!(
                "this cut puts every item in a cluster, noise too; {} gives HDBSCAN's own clusters, \
                 of at least N items",
                names.remedy(Setting::Stable.any("N"))
            ),
        }
    }
}

fn no_clusters(reason: &str, least: usize, setting: Setting, names: Names) -> String {
    let advice = match least {
        ..=2 => String::new(),
        _ => format!("; a smaller {} may find some", names.remedy(setting)),
    };
    format!("there are no clusters, since {reason} of at least {least} items{advice}")
}
