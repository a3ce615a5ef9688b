use cladix_core::{Explain, Names, Setting, counted, rounded, some_of};

/// What the data's owner should know about building a tree.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Note {
    /// The graph of neighbours is in so many `parts`, which were joined last.
    Unconnected { parts: usize },
    /// So many `pairs` of neighbours were left out, because no item has one of these `labels`.
    UnknownNeighbours { pairs: usize, labels: Vec<String> },
    /// So many `nearest` are all the others of so many `items`.
    AllNeighbours { nearest: usize, items: usize },
    /// The file of neighbours has so many columns after its labels.
    FurtherColumns(usize),
    /// The [coefficient](cladix_linkage::Diana::coefficient) of a divisive tree.
    DivisiveCoefficient(f64),
}

impl Explain for Note {
    fn explain(&self, names: Names) -> String {
        match self {
            Self::Unconnected { parts } => format!(
                "{} leaves {parts} parts with no neighbours in each other; they are joined last",
                names.remedy(Setting::Connect)
            ),
            Self::UnknownNeighbours { pairs, labels } => format!(
                "left out {} of neighbours with a label that no item has: {}",
                counted(*pairs, "pair"),
                some_of(labels.iter())
            ),
            Self::AllNeighbours { nearest, items } => format!(
                "{} constrains nothing: with only {}, the {nearest} nearest are all the others",
                names.remedy(Setting::Connect),
                counted(*items, "item")
            ),
            Self::FurtherColumns(count) => format!(
                "every row of the file of neighbours is an edge, whatever stands in its {}",
                counted(*count, "further column")
            ),
            Self::DivisiveCoefficient(coefficient) => format!(
                "the divisive coefficient is {}; the nearer to 1, the more distinct the clusters",
                rounded(*coefficient, 4)
            ),
        }
    }
}
