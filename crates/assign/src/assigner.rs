//! Clusters of rows, and the rows that are assigned to them.

use cladix_core::{Cells, Meter, Partition, Progress, Stage};
use cladix_metrics::{FittedMeasure, Measure, Options};

use crate::centroids::Clustered;
use crate::membership::checked_weights;
use crate::nearest::Nearest;
use crate::pass;
use crate::references::References;
use crate::rule::{Reduction, Rule};
use crate::{Closeness, Error, Membership, Placement};

/// New rows are measured in batches of about so many cells, which stay in the cache; or of as many rows
/// as there are references, which are packed again for each.
const BATCH_CELLS: usize = 1 << 19;

/// Clustered rows, and how they were compared.
#[derive(Clone, Copy, Debug)]
pub struct Training<'a> {
    /// The rows.
    pub cells: &'a Cells,
    /// The distance between them.
    pub measure: Measure,
    /// The weights of their columns and rows, their categories, and whether rows may have gaps.
    pub options: Options<'a>,
    /// Their clusters.
    pub partition: &'a Partition,
    /// How far an item is from a cluster.
    pub closeness: Closeness<'a>,
}

/// Clusters that new rows are assigned to. It holds one centroid for each if that will do, and otherwise
/// their members. With the feature `serde` it can be saved.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Assigner {
    measure: FittedMeasure,
    rule: Rule,
    references: References,
    /// The number of references that are clustered rows.
    rows_held: usize,
}

impl Assigner {
    /// Fits the measure, and finds how far each cluster reaches. With centroids that takes linear time,
    /// and otherwise time that follows the pairs within the clusters.
    ///
    /// # Errors
    /// There is no cluster, the parts of `training` are of different items, the measure cannot take a
    /// row, the memory is full, or the work was stopped.
    pub fn fit(training: &Training, progress: &dyn Progress) -> Result<Self, Error> {
        let Training { cells, measure, options, partition, closeness } = *training;
        let weights = checked_weights(cells.shape().0, partition, options.row_weights)?;
        let measure = FittedMeasure::new(cells, measure, options)?;
        let cells = &*measure.standardised(cells)?;
        let clustered = Clustered { cells, measure: &measure, partition, weights: &weights };
        if let Some((references, rule)) = clustered.centroids(closeness, progress)? {
            let rows_held = partition.sizes().iter().filter(|&&size| size == 1).count();
            return Ok(Self { measure, rule, references, rows_held });
        }
        let all = References::new(cells.clone(), cells, &measure)?;
        let distances = all.after(&cells.select_rows(&[]), &measure)?;
        let Membership { references, rule } =
            Membership::fit(&*distances, partition, Some(&weights), closeness, progress)?;
        Ok(Self { measure, rule, references: all.select(&references), rows_held: references.len() })
    }

    /// The number of clusters.
    pub fn clusters(&self) -> usize {
        self.rule.ends.len()
    }

    /// How many of the clustered rows it holds: those of all members, or else those that are a cluster's
    /// centroid by being alone in it.
    pub fn rows_held(&self) -> usize {
        self.rows_held
    }

    /// Checks that the parts of one that was read from a file fit each other.
    ///
    /// # Errors
    /// They do not.
    pub fn check(&self) -> Result<(), Error> {
        let is_sound = self.measure.is_consistent() && self.references.suit(&self.measure);
        is_sound.then_some(()).ok_or(Error::Damaged)?;
        self.rule.check(self.references.count())
    }

    /// The place of each row, in time that follows the rows times the references, and in memory that
    /// follows their sum.
    ///
    /// # Errors
    /// The number of columns differs, the measure cannot take a row, or the work was stopped.
    pub fn assign(&self, cells: &Cells, progress: &dyn Progress) -> Result<Vec<Placement>, Error> {
        self.check()?;
        cladix_core::Error::check_count("columns", self.measure.columns(), cells.shape().1)?;
        let meter =
            Meter::of_stage(Stage::Assigning, progress, cells.shape().0 * self.references.count());
        let mut placements = self.screened(cells, &meter)?;
        let left: Vec<_> = (0..placements.len()).filter(|&row| placements[row].is_none()).collect();
        let batch_rows = (BATCH_CELLS / self.measure.columns()).max(self.references.count());
        for rows in left.chunks(batch_rows) {
            let found = self.measured(&cells.select_rows(rows), &meter);
            let found = found.map_err(|error| self.among_all(error, cells))?;
            for (&row, placement) in rows.iter().zip(found) {
                placements[row] = Some(placement.ok_or(Error::NoDistance(row))?);
            }
        }
        // Unlike flattening, this keeps the memory that is already there.
        Ok(placements
            .into_iter()
            .map(|placement| placement.expect("each row was placed"))
            .collect())
    }

    /// The places that a screen finds, if the references are centroids under Euclidean distance.
    fn screened(&self, cells: &Cells, meter: &Meter) -> Result<Vec<Option<Placement>>, Error> {
        let none = || Ok(vec![None; cells.shape().0]);
        let suits_screen = self.rule.reduction == Reduction::Least
            && self.references.count() == self.clusters()
            && self.measure.plain() == Measure::Euclidean
            && self.measure.weights().is_none()
            && !self.measure.allows_gaps();
        let (Cells::Dense(centroids), true) = (&self.references.0, suits_screen) else {
            return none();
        };
        let nearest = Nearest::new(centroids.view());
        let placement = |cluster, distance| self.rule.placement(cluster, distance);
        match &*self.measure.standardised(cells)? {
            Cells::Dense(rows) => {
                nearest.search(rows.as_standard_layout().view(), meter, placement)
            }
            Cells::Narrow(rows) => {
                nearest.search(rows.as_standard_layout().view(), meter, placement)
            }
            _ => none(),
        }
    }

    fn measured(&self, rows: &Cells, meter: &Meter) -> Result<Vec<Option<Placement>>, Error> {
        let count = rows.shape().0;
        let distances = self.references.after(&*self.measure.standardised(rows)?, &self.measure)?;
        let references = count..distances.items();
        Ok(pass::over(&*distances, count, references, meter, &|_, row| self.rule.place(row))?)
    }

    /// The `error` of a batch, with rows numbered as they are among all the `cells`.
    fn among_all(&self, error: Error, cells: &Cells) -> Error {
        let of_all = || self.references.after(&*self.measure.standardised(cells)?, &self.measure);
        match error {
            Error::Metric(_) => of_all().err().unwrap_or(error),
            error => error,
        }
    }
}
