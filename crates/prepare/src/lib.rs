//! What is done to a table before its rows are compared?
//!
//! A [`Recipe`] lists the steps: missing cells are dealt with, the numbers get their [`Transform`]s,
//! the most variable columns are chosen, columns and rows are scaled, columns are weighted, and
//! principal [`Components`] take their place. Fitting it to a table gives a [`Preparation`], which
//! holds all that was learnt, such as each column's mean, and treats any later rows in the same way.
//! [`Scaling`] also works alone, on a bare array.
//!
//! ```
//! use cladix_prepare::{Missing, Recipe, Scaling, Table, ndarray::array};
//!
//! let recipe = Recipe { missing: Some(Missing::Mean), scale: Scaling::Z, ..Recipe::default() };
//! let mut table = Table::new(array![[1.0], [2.0], [3.0]], None, None)?;
//! let (preparation, _) = recipe.fit(&mut table, &[])?;
//! assert_eq!(table.cells().dense()?, array![[-1.0], [0.0], [1.0]]);
//!
//! let mut new_rows = Table::new(array![[5.0], [f64::NAN]], None, None)?;
//! preparation.apply(&mut new_rows)?;
//! assert_eq!(new_rows.cells().dense()?, array![[3.0], [0.0]]);
//! # Ok::<(), cladix_prepare::Error>(())
//! ```

mod census;
mod changes;
mod components;
mod error;
mod features;
mod gaps;
mod missing;
mod note;
mod preparation;
mod recipe;
mod scaling;
mod sparse;
mod spread;
mod transform;

pub use changes::Changes;
pub use cladix_core::{Table, ndarray};
pub use components::Components;
pub use error::{Error, Share, Ways};
pub use features::most_variable;
pub use missing::Missing;
pub use note::Note;
pub use preparation::Preparation;
pub use recipe::{Recipe, Roles};
pub use scaling::{ColumnScales, Scaling};
pub use spread::{column_variances, degrees_of_freedom};
pub use transform::{NoTransform, Transform};

/// The linear algebra behind the components, for the crate that puts items in a plane.
#[doc(hidden)]
pub mod algebra {
    pub use crate::components::centred::Centred;
    pub use crate::components::eigen::{Eigenpair, Vectors, add_scaled, leading};
    pub use crate::components::project;
    pub use crate::components::shares::{SHARES, sum_shares};
}
