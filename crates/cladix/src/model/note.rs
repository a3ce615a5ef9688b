use cladix_core::{Explain, Names, counted};

/// What the data's owner should know about the use of clusters.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Note {
    /// A model contains so many of the clustered rows.
    HoldsRows(usize),
    /// A model contains the values of each column, among which it ranks new ones.
    HoldsValues,
    /// Indices and profiles leave out so many items, which are in no cluster.
    LeftOut(usize),
}

impl Explain for Note {
    fn explain(&self, _: Names) -> String {
        match *self {
            Self::HoldsRows(rows) => format!(
                "the model contains {} of the data, as prepared and without labels; pass it on only as \
                 you would the data",
                counted(rows, "original row")
            ),
            Self::HoldsValues => {
                "the model contains the values of each column, to rank new ones among \
                them; pass it on only as you would the data"
                    .into()
            }
            Self::LeftOut(items) => {
                format!("the indices and profiles leave out {}", counted(items, "unassigned item"))
            }
        }
    }
}
