//! The items in a plane.

use cladix_core::rounded;
use cladix_ordination::{Ordination, columns, factors, pca, pcoa};

use crate::{Cause, Data, Error, Prepared, View};

/// The most items for principal coordinates, which pass over all pairs some twenty times.
const MOST_FOR_PCOA: usize = 100_000;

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

impl Scatter {
    /// The items in `view`, or else in the one that suits the data: the columns of a whole table of
    /// one or two, the principal components of a wider one, and otherwise principal coordinates. Those
    /// take O(n²) time, and the others a few dozen passes over the cells.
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
        let (axes, ordination) = match (view, numbers) {
            (View::Pcoa, _) if prepared.items() > MOST_FOR_PCOA => {
                return Err(Cause::TooManyForPcoa(MOST_FOR_PCOA).into());
            }
            (View::Pcoa, _) => {
                let computed = prepared.distances()?;
                let stored = prepared.store_if_faster(computed, 1, &**prepared.progress())?;
                (numbered("PCo"), pcoa(stored.as_ref().map_or(computed, |stored| stored)))
            }
            (_, None) => return Err(Cause::ViewNeedsNumbers(view).into()),
            (View::Pca, Some(table)) => (numbered("PC"), pca(table.cells())),
            (View::Factors, Some(table)) => (numbered("Factor "), factors(table.cells())),
            (View::Columns, Some(table)) => {
                let name = |axis: usize| table.columns().get(axis).cloned().unwrap_or_default();
                ([0, 1].map(name), columns(prepared.unscaled().unwrap_or(table.cells())))
            }
        };
        Ok(Self { view, axes, ordination: prepared.labelled(ordination)? })
    }

    /// The share of the variance on an `axis`, such as "54.1%", or "about 54%" if it is estimated.
    pub fn share_text(&self, axis: usize) -> String {
        let percent = 100.0 * self.ordination.shares[axis];
        match self.ordination.estimated {
            true => format!("about {}%", rounded(percent, 2)),
            false => format!("{percent:.1}%"),
        }
    }

    /// The names of the axes, with the share of the variance on each.
    pub fn axis_titles(&self) -> [String; 2] {
        [0, 1].map(|axis| match (&self.axes[axis], self.view) {
            (name, View::Columns) => name.clone(),
            (name, _) => format!("{name} ({} of the variance)", self.share_text(axis)),
        })
    }

    /// What the axes are and how much of the variance they keep, in a line.
    pub fn summary(&self) -> String {
        let [x, y] = &self.axes;
        let y = if y.is_empty() { "0" } else { y };
        let [x_share, y_share] = [0, 1].map(|axis| self.share_text(axis));
        format!("x is {x}, with {x_share} of the variance; y is {y}, with {y_share}")
    }
}

/// The view that suits the data.
pub fn usual_view(prepared: &Prepared) -> View {
    let options = prepared.options();
    let is_numbers = !options.pairwise && options.categories.is_empty();
    match prepared.data() {
        Data::Table { table, .. } if is_numbers && table.columns().len() <= 2 => View::Columns,
        Data::Table { .. } if is_numbers => View::Pca,
        _ => View::Pcoa,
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
            let scatter = Scatter::of(&Prepared::new(data.into(), settings).unwrap(), None);
            assert_eq!(scatter.unwrap().view, View::Pcoa);
        }
    }
}
