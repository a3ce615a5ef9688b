//! The items in a plane.

use cladix_core::rounded;
use cladix_ordination::{
    Ordination, weighted_columns, weighted_factors, weighted_pca, weighted_pcoa,
    weighted_pcoa_of_euclidean,
};

use crate::{Cause, Cells, Columns, Data, Error, Measure, Prepared, View, weights};

/// The most items for principal coordinates, which pass over all pairs some twenty times.
const MOST_FOR_PCOA: usize = 100_000;

/// The items in a plane.
#[derive(Clone, Debug, PartialEq)]
pub struct Scatter {
    /// The view that was taken.
    pub view: View,
    /// The name of each axis.
    pub axes: [String; 2],
    /// Whether they are longitude and latitude.
    pub is_map: bool,
    /// The points, and the share of the variance on each axis.
    pub ordination: Ordination,
}

impl Scatter {
    /// The items in `view`, or else in the one that suits the data: the columns of a whole table of
    /// one or two, the principal components of a wider one, and otherwise principal coordinates. Those
    /// take O(n²) time, and the others a few dozen passes over the cells. A map has longitude on x.
    /// A row counts as its weight says.
    ///
    /// # Errors
    /// The input is a tree, or the view does not fit the data.
    ///
    /// ```
    /// use cladix::{Prepared, Scatter, Settings, Table, View, ndarray::array};
    ///
    /// let table = Table::new(array![[0.0, 0.0, 0.0], [1.0, 2.0, 2.0], [2.0, 4.0, 4.0]], None, None)?;
    /// let scatter = Scatter::of(&Prepared::new(table.into(), Settings::default())?, None)?;
    /// assert_eq!(scatter.view, View::Pca);
    /// assert_eq!(scatter.axis_titles()[0], "PC1 (100.0% of the variance)");
    /// # Ok::<(), cladix::Error>(())
    /// ```
    pub fn of(prepared: &Prepared, view: Option<View>) -> Result<Self, Error> {
        prepared.check_has_data()?;
        let view = view.unwrap_or_else(|| usual_view(prepared));
        let numbered = |name: &str| [1, 2].map(|axis| format!("{name}{axis}"));
        let numbers = prepared.table().filter(|_| prepared.data().categories().is_empty());
        let map = prepared.latitude_and_longitude().filter(|_| view == View::Columns);
        let row_weights = prepared.row_weights();
        let columns = |cells: &Cells| weighted_columns(cells, row_weights);
        let (axes, ordination) = match (view, numbers) {
            (View::Pcoa, _) if prepared.items() > MOST_FOR_PCOA => {
                return Err(Cause::TooManyForPcoa(MOST_FOR_PCOA).into());
            }
            (View::Pcoa, _) => {
                let computed = prepared.distances()?;
                let stored = prepared.store_if_faster(computed, 1, &**prepared.progress())?;
                let is_euclidean = !prepared.options().pairwise
                    && prepared.settings().measure().is_some_and(Measure::is_euclidean);
                let solve = if is_euclidean { weighted_pcoa_of_euclidean } else { weighted_pcoa };
                (
                    numbered("PCo"),
                    solve(stored.as_ref().map_or(computed, |stored| stored), row_weights),
                )
            }
            (_, None) => return Err(Cause::ViewNeedsNumbers(view).into()),
            (View::Pca, Some(table)) => (numbered("PC"), components(prepared, table.cells())),
            (View::Factors, Some(table)) => {
                (numbered("Factor "), weighted_factors(table.cells(), row_weights))
            }
            (View::Columns, Some(_)) => {
                let Columns { cells, names, .. } = prepared.features().expect("there is a table");
                let name = |axis: usize| names.get(axis).cloned().unwrap_or_default();
                match map {
                    Some([y, x]) => ([x, y].map(name), columns(&cells.select_columns(&[x, y]))),
                    None => ([0, 1].map(name), columns(cells)),
                }
            }
        };
        Ok(Self { view, axes, is_map: map.is_some(), ordination: prepared.labelled(ordination)? })
    }

    /// The share of the variance on an `axis`, such as "54.1%", or "about 54%" if it is estimated.
    /// `None` if it is not known.
    pub fn share_text(&self, axis: usize) -> Option<String> {
        let percent = 100.0 * self.ordination.shares[axis];
        match self.ordination.estimated {
            _ if percent.is_nan() => None,
            true => Some(format!("about {}%", rounded(percent, 2))),
            false => Some(format!("{percent:.1}%")),
        }
    }

    /// The names of the axes, with the share of the variance on each if that is known.
    pub fn axis_titles(&self) -> [String; 2] {
        [0, 1].map(|axis| match self.share_text(axis).filter(|_| self.view != View::Columns) {
            Some(share) => format!("{} ({share} of the variance)", self.axes[axis]),
            None => self.axes[axis].clone(),
        })
    }

    /// What the axes are and how much of the variance they keep, in a line.
    pub fn summary(&self) -> String {
        let [x, y] = &self.axes;
        let y = if y.is_empty() { "0" } else { y };
        match self.share_text(0).zip(self.share_text(1)) {
            Some((x_share, y_share)) => {
                format!("x is {x}, with {x_share} of the variance; y is {y}, with {y_share}")
            }
            None => format!(
                "x is {x}; y is {y}; their shares of the variance are not known, for so many items at \
                 distances that may not be Euclidean"
            ),
        }
    }
}

/// The first two principal components of the clustered `cells`, with the weights of their columns. If
/// they are components already, the shares are still those of all the variance.
fn components(prepared: &Prepared, cells: &Cells) -> Result<Ordination, cladix_ordination::Error> {
    let weights = prepared.options().weights;
    let folded = weights.and_then(|weights| weights::folded(cells, Measure::Euclidean, weights));
    let view = weighted_pca(folded.as_ref().unwrap_or(cells), prepared.row_weights())?;
    let kept = prepared.variance_kept().unwrap_or(1.0);
    Ok(Ordination { shares: view.shares.map(|share| share * kept), ..view })
}

/// The view that suits the data.
pub fn usual_view(prepared: &Prepared) -> View {
    let options = prepared.options();
    let is_numbers = !options.pairwise && options.categories.is_empty();
    match prepared.data() {
        _ if prepared.settings().pca.is_some() => View::Pca,
        Data::Table { table, .. } if is_numbers && table.columns().len() <= 2 => View::Columns,
        Data::Table { .. } if is_numbers => View::Pca,
        _ => View::Pcoa,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Missing, Settings, Table};

    #[test]
    fn categories_get_principal_coordinates_whatever_becomes_of_gaps() {
        for missing in [None, Some(Missing::DropRows)] {
            let cells = ndarray::array![[0.0, 0.0], [1.0, 0.0], [3.0, 1.0]];
            let data =
                Data::Table { table: Table::new(cells, None, None).unwrap(), categories: vec![1] };
            let settings =
                Settings { metric: Some(Measure::Gower.into()), missing, ..Settings::default() };
            let scatter = Scatter::of(&Prepared::new(data.into(), settings).unwrap(), None);
            assert_eq!(scatter.unwrap().view, View::Pcoa);
        }
    }
}
