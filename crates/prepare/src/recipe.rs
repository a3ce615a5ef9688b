//! The steps that prepare a table, and fitting them.

use cladix_core::Table;

use crate::changes::picked;
use crate::gaps::Gaps;
use crate::preparation::{as_scores, keep_features, scale};
use crate::spread::Spread;
use crate::transform::step::Transforms;
use crate::{
    Changes, ColumnScales, Components, Error, Missing, Note, Preparation, Scaling, Transform,
    features,
};

/// The steps that prepare a table, in the order in which they are taken.
#[derive(Clone, Debug, PartialEq)]
pub struct Recipe {
    /// What to do about missing cells. Without it they are an error.
    pub missing: Option<Missing>,
    /// The largest share of its cells that a row may lack under [`Missing::Pairwise`].
    pub max_missing: f64,
    /// What is done to the numbers, in this order.
    pub transform: Vec<Transform>,
    /// Keeps so many columns of numbers: those of the greatest variance, and the earlier of equals.
    pub top_features: Option<usize>,
    /// The scaling of each column.
    pub scale: Scaling,
    /// The scaling of each row.
    pub scale_rows: Scaling,
    /// As how many copies each column of the table counts. The components take these in; without
    /// those they are handed on, as [`Preparation::column_weights`].
    pub column_weights: Option<Vec<f64>>,
    /// Replaces the columns by so many principal components.
    pub pca: Option<usize>,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            missing: None,
            max_missing: 0.5,
            transform: Vec::new(),
            top_features: None,
            scale: Scaling::None,
            scale_rows: Scaling::None,
            column_weights: None,
            pca: None,
        }
    }
}

/// What is known of a table's rows and columns beside their cells.
#[derive(Clone, Copy, Debug, Default)]
pub struct Roles<'a> {
    /// The columns that hold codes for text. They are never transformed, and always kept.
    pub categories: &'a [usize],
    /// The columns that hold the ranks of ordered categories. They are never transformed.
    pub ordered: &'a [usize],
    /// As how many copies each row counts in all that is fitted. Each is above 0.
    pub row_weights: Option<&'a [f64]>,
}

impl Recipe {
    /// Fits each step to what the steps before it leave of `table`, and applies it. The table ends as
    /// [`Preparation::apply`] would leave it. `categories` are the columns that hold codes for text.
    ///
    /// Time is linear in the stored cells, but for ranks and [components](Components::fit). Transforms
    /// and scaling each keep a copy of them. A sparse table is written out by a transform that does
    /// not [keep zeros](Transform::keeps_zeros), and by scaling, unless that is only of the columns
    /// and components follow.
    ///
    /// # Errors
    /// The recipe is [out of range](Recipe::check), a missing cell cannot be dealt with as it says, a
    /// transform cannot take a cell, the table has no such components, or the cells do not fit in
    /// memory. The rows and columns of an error are those of the table as it is left.
    ///
    /// ```
    /// use cladix_prepare::{Missing, Recipe, Table, ndarray::array};
    ///
    /// let mut table = Table::new(array![[1.0, 2.0], [f64::NAN, 4.0], [5.0, 6.0]], None, None)?;
    /// assert!(Recipe::default().fit(&mut table, &[]).is_err());
    ///
    /// let recipe = Recipe { missing: Some(Missing::DropRows), ..Recipe::default() };
    /// let (_, changes) = recipe.fit(&mut table, &[])?;
    /// assert_eq!(table.labels(), ["1", "3"]);
    /// assert_eq!(changes.notes[0].to_string(), "dropped 1 row with missing cells: row 2");
    /// # Ok::<(), cladix_prepare::Error>(())
    /// ```
    pub fn fit(
        &self,
        table: &mut Table,
        categories: &[usize],
    ) -> Result<(Preparation, Changes), Error> {
        self.fit_with(table, Roles { categories, ..Roles::default() })
    }

    /// [`Recipe::fit`] for a table with ordered categories or weighted rows. Whole weights give what
    /// repeating the rows would.
    ///
    /// # Errors
    /// As for that; or there is not one weight above 0 for each row.
    ///
    /// ```
    /// use cladix_prepare::{Recipe, Roles, Table, Transform, ndarray::array};
    ///
    /// let recipe = Recipe { transform: vec![Transform::Centre], ..Recipe::default() };
    /// let mut table = Table::new(array![[0.0], [8.0]], None, None)?;
    /// recipe.fit_with(&mut table, Roles { row_weights: Some(&[3.0, 1.0]), ..Roles::default() })?;
    /// assert_eq!(table.cells().dense()?, array![[-2.0], [6.0]]);
    /// # Ok::<(), cladix_prepare::Error>(())
    /// ```
    pub fn fit_with(
        &self,
        table: &mut Table,
        roles: Roles,
    ) -> Result<(Preparation, Changes), Error> {
        self.check()?;
        self.check_weights(table, roles.row_weights)?;
        let columns = table.columns().len();
        let gaps = Gaps::fit(self.missing, self.max_missing, table.cells(), roles);
        let mut changes = gaps.apply(table)?;
        let row_weights = roles.row_weights.map(|all| picked(all, changes.kept_rows.as_deref()));
        let row_weights = row_weights.as_deref();
        let categories = changes.remaining(roles.categories);

        let spared = [categories.clone(), changes.remaining(roles.ordered)].concat();
        let (transforms, original) =
            Transforms::fit(&self.transform, table, spared, row_weights, &mut changes.notes)?;
        let features = self
            .top_features
            .map(|count| features::choose(table.cells(), count, &categories, row_weights));
        let before_choice = keep_features(table, features.as_deref())?;
        changes.original = original.or(before_choice);
        changes.features.clone_from(&features);

        let mut preparation = Preparation {
            columns,
            gaps,
            transforms,
            column_scales: None,
            scale_rows: Scaling::None,
            column_weights: self.column_weights.as_ref().map(|all| changes.of_features(all)),
            components: None,
            features,
        };
        if preparation.column_weights().is_some_and(|all| all.iter().all(|&weight| weight == 0.0)) {
            return Err(Error::NoWeight);
        }
        if self.scales() && (self.pca.is_none() || self.scale_rows != Scaling::None) {
            changes.unscaled = Some(table.cells().clone());
            let scales = self.scale.fit_weighted(table.dense_mut()?.view(), row_weights);
            scale(table, scales.as_ref(), self.scale_rows, &mut changes.notes)?;
            preparation.column_scales = scales;
            preparation.scale_rows = self.scale_rows;
        }
        if let Some(count) = self.pca {
            check_components(count, table, &categories, changes.has_gaps)?;
            let column_weights = preparation.column_weights.take();
            let multipliers = self.multipliers(table, column_weights, row_weights, &mut changes);
            let components =
                Components::fit_weighted(table.cells(), count, row_weights, Some(&multipliers))?;
            let before = as_scores(table, &components)?;
            changes.unscaled.get_or_insert(before);
            changes.note(Note::Components { count, share: components.shares().iter().sum() });
            preparation.components = Some(components);
        }
        Ok((preparation, changes))
    }

    /// What the components take each column times. They centre it anyway, so a scaling that is still to
    /// do is only a factor, and a sparse table stays so.
    fn multipliers(
        &self,
        table: &Table,
        column_weights: Option<Vec<f64>>,
        row_weights: Option<&[f64]>,
        changes: &mut Changes,
    ) -> Vec<f64> {
        let weights = column_weights.unwrap_or_else(|| vec![1.0; table.columns().len()]);
        let roots = weights.into_iter().map(f64::sqrt);
        if self.scale == Scaling::None || self.scale_rows != Scaling::None {
            return roots.collect();
        }
        let scales = ColumnScales::of(self.scale, Spread::of(table.cells(), row_weights));
        changes.notes.extend(scales.note(table));
        roots.zip(scales.slopes()).map(|(root, slope)| root * slope).collect()
    }

    /// Checks what can be checked without a table.
    ///
    /// # Errors
    /// The limit on missing cells is not a share, a transform's number is out of range, or no feature
    /// or no component is to be kept.
    pub fn check(&self) -> Result<(), Error> {
        if !(0.0..=1.0).contains(&self.max_missing) {
            return Err(Error::BadLimit);
        }
        if let Some(&transform) = self.transform.iter().find(|step| !step.is_in_range()) {
            return Err(Error::BadTransform(transform));
        }
        match (self.top_features, self.pca) {
            (Some(0), _) => Err(Error::NoFeatures),
            (_, Some(0)) => Err(Error::NoComponents),
            _ => Ok(()),
        }
    }

    fn check_weights(&self, table: &Table, row_weights: Option<&[f64]>) -> Result<(), Error> {
        let (height, width) = table.cells().shape();
        if let Some(weights) = row_weights {
            cladix_core::Error::check_count("row weights", height, weights.len())?;
            if let Some(row) =
                weights.iter().position(|&weight| !is_weight(weight) || weight == 0.0)
            {
                return Err(Error::BadRowWeight { row, weight: weights[row] });
            }
        }
        if let Some(weights) = &self.column_weights {
            cladix_core::Error::check_count("column weights", width, weights.len())?;
            if let Some(column) = weights.iter().position(|&weight| !is_weight(weight)) {
                return Err(Error::BadColumnWeight { column });
            }
        }
        Ok(())
    }

    /// Whether columns or rows are scaled.
    pub fn scales(&self) -> bool {
        self.scale != Scaling::None || self.scale_rows != Scaling::None
    }
}

fn is_weight(weight: f64) -> bool {
    (0.0..f64::INFINITY).contains(&weight)
}

fn check_components(
    count: usize,
    table: &Table,
    categories: &[usize],
    has_gaps: bool,
) -> Result<(), Error> {
    let (rows, columns) = table.cells().shape();
    if !categories.is_empty() {
        Err(Error::ComponentsOfCategories)
    } else if has_gaps {
        Err(Error::ComponentsOfGaps)
    } else if count > rows.min(columns) {
        Err(Error::TooManyComponents { rows, columns })
    } else {
        Ok(())
    }
}
