use cladix_core::{Explain, Names, rounded};
use cladix_render::Subject;

/// What a chart truncated, averaged or sampled, so that its page stays quick. It prints as a sentence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Note {
    /// What the figure leaves out on paper too.
    Figure(cladix_render::Note),
    /// A tree has more `leaves` than the `most` for a page, and is a picture of its top `clusters`.
    TopOfTree { leaves: usize, most: usize, clusters: usize },
    /// A clustermap has more than the `most` rows or columns, and is a picture.
    StaticFigure { most: usize },
    /// A tanglegram has more than the `most` items, and is a picture.
    StaticTanglegram { most: usize },
    /// A cell stands for a `count` `of` rows or columns.
    Averaged { of: Subject, count: f64 },
    /// The values of a clustermap were asked for, and show only on hovering.
    ValuesOnHover,
    /// An even sample of `all` the points is `shown`.
    SampledPoints { shown: usize, all: usize },
    /// An even sample of `all` the silhouettes is `shown`.
    SampledBars { shown: usize, all: usize },
}

impl Explain for Note {
    fn explain(&self, names: Names) -> String {
        match self {
            Self::Figure(note) => note.explain(names),
            Self::TopOfTree { leaves, most, clusters } => format!(
                "A page holds {most} leaves, so these {leaves} are a picture of {clusters} clusters."
            ),
            Self::StaticFigure { most } => {
                format!("Past {most} rows or columns a page shows the static figure.")
            }
            Self::StaticTanglegram { most } => {
                format!("Past {most} items a page shows the static figure.")
            }
            Self::Averaged { of, count } => {
                let count = rounded(*count, 2);
                format!("To keep the page small, each cell averages about {count} {of}.")
            }
            Self::ValuesOnHover => {
                "The cells are too small to show their values; hover over them.".into()
            }
            Self::SampledPoints { shown, all } => {
                format!("An even sample of {shown} of the {all} points is shown.")
            }
            Self::SampledBars { shown, all } => {
                format!("An even sample of {shown} of the {all} items is shown.")
            }
        }
    }
}

cladix_core::display_by_index!(Note);
