use cladix_core::memory::{Buffer, Bytes};
use cladix_core::{Condensed, named, pair_count};
use cladix_ordination::{Ordination, columns, factors, pca, pcoa};

use crate::{Analysis, Data, Error};

/// The most items for principal coordinates, which pass over all pairs some twenty times.
const MOST_FOR_PCOA: usize = 100_000;

/// A way to put the items in a plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    /// Principal components.
    Pca,
    /// Maximum-likelihood factor analysis.
    Factors,
    /// Principal coordinates of the distances.
    Pcoa,
    /// The first two columns.
    Columns,
}

named!(View { "pca" => Self::Pca, "factors" => Self::Factors, "pcoa" => Self::Pcoa, "columns" => Self::Columns } aliases { "mds" => Self::Pcoa });

/// The items in a plane.
#[derive(Clone, Debug, PartialEq)]
pub struct Scatter {
    /// The view that was taken.
    pub view: View,
    /// The name of each axis.
    pub axes: [String; 2],
    /// The points, and the share of the variance on each axis.
    pub ordination: Ordination,
}

impl Analysis {
    /// The view that suits the data: a table's columns if it has only one or two, and else its principal
    /// components. Other data, and a table with gaps or categories, get principal coordinates.
    pub(crate) fn usual_view(&self) -> View {
        let numbers = !self.options().pairwise && self.options().categories.is_empty();
        match &self.dataset().data {
            Data::Table { table, .. } if numbers && table.columns().len() <= 2 => View::Columns,
            Data::Table { .. } if numbers => View::Pca,
            _ => View::Pcoa,
        }
    }

    /// The items in `view`, or else in the one that suits the data: the columns or principal components
    /// of a whole table of numbers, and otherwise principal coordinates.
    ///
    /// # Errors
    /// The input is a tree, or the view does not fit the data.
    pub fn scatter(&self, view: Option<View>) -> Result<Scatter, Error> {
        let (distances, options) = (self.distances()?, self.options());
        let view = view.unwrap_or_else(|| self.usual_view());
        let numbered = |name: &str| [1, 2].map(|axis| format!("{name}{axis}"));
        let (axes, ordination) =
            match (view, self.table().filter(|_| options.categories.is_empty())) {
                (View::Pcoa, _) if distances.items() > MOST_FOR_PCOA => {
                    return Err(Error::Data(format!(
                        "principal coordinates take at most {MOST_FOR_PCOA} items; give --view pca"
                    )));
                }
                (View::Pcoa, _) => {
                    // Reading a stored distance takes about as long as computing a cheap one.
                    let worth_storing = distances.cost() > 4
                        && Bytes::of::<f64>(pair_count(distances.items()))
                            <= self.settings().max_memory;
                    let stored = self.explained(
                        worth_storing
                            .then(|| {
                                Condensed::of_with(distances, Buffer::default(), self.progress())
                            })
                            .transpose(),
                    )?;
                    (numbered("PCo"), pcoa(stored.as_ref().map_or(distances, |stored| stored)))
                }
                (_, None) => {
                    return Err(Error::Settings(format!(
                        "{view} needs a table of numbers; give --view pcoa"
                    )));
                }
                (View::Pca, Some(table)) => (numbered("PC"), pca(table.cells())),
                (View::Factors, Some(table)) => (numbered("Factor "), factors(table.cells())),
                (View::Columns, Some(table)) => {
                    let names =
                        [0, 1].map(|axis| table.columns().get(axis).cloned().unwrap_or_default());
                    (names, columns(self.unscaled().unwrap_or(table.cells())))
                }
            };
        Ok(Scatter { view, axes, ordination: self.explained(ordination)? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Measure, Missing, Settings, Table};

    #[test]
    fn categories_get_principal_coordinates_whatever_becomes_of_gaps() {
        for missing in [None, Some(Missing::DropRows)] {
            let cells = ndarray::array![[0.0, 0.0], [1.0, 0.0], [3.0, 1.0]];
            let data =
                Data::Table { table: Table::new(cells, None, None).unwrap(), categories: vec![1] };
            let settings =
                Settings { metric: Some(Measure::Gower.into()), missing, ..Settings::default() };
            let scatter = Analysis::new(data.into(), settings).unwrap().scatter(None);
            assert_eq!(scatter.unwrap().view, View::Pcoa);
        }
    }
}
