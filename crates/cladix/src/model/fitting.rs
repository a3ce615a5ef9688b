//! From clusters to a model.

use cladix_assign::{Assigner, Closeness, Training};
use cladix_core::{Merges, Partition};
use cladix_linkage::Method;
use cladix_metrics::{Measure, Options};
use cladix_tree::Tree;

use super::{Error, Model};
use crate::building::{AnyMethod, Joining};
use crate::{Prepared, extraction};

impl Model {
    /// The model of a `partition` of the items of `prepared`, which `tree` was built from.
    ///
    /// Where centroids will do, that takes linear time and keeps one row for each cluster. Otherwise it
    /// keeps the members, and measures each pair within a cluster.
    ///
    /// # Errors
    /// As for [`Model::check`]; or there is no cluster, the clusters are of other items, or the work was
    /// stopped.
    pub fn of(
        prepared: &Prepared,
        tree: &Tree,
        partition: &Partition,
    ) -> Result<Self, crate::Error> {
        let (measure, method) = measure_and_method(prepared)?;
        let (table, fitted) = prepared.table().zip(prepared.fitted()).ok_or(Error::NeedsRows)?;
        let building = &prepared.settings().building;
        let merges = &tree.merges()?;
        let cores;
        let closeness = match method {
            AnyMethod::Standard(method) => closeness_of(method, merges),
            AnyMethod::Flexible => Closeness::Merged { merges, beta: building.chosen_beta() },
            AnyMethod::Diana => Closeness::Average,
            AnyMethod::Hdbscan => {
                let min_samples = building.chosen_min_samples();
                cores =
                    prepared.labelled(extraction::core_distances(prepared))?.unwrap_or_default();
                Closeness::Reachability { cores: &cores, min_samples }
            }
        };
        let options = Options { pairwise: prepared.allows_gaps(), ..prepared.options() };
        let training = Training { cells: table.cells(), measure, options, partition, closeness };
        let assigner = prepared.labelled(Assigner::fit(&training, &**prepared.progress()))?;
        Ok(Self { record: prepared.record(), fitted, assigner, majorities: Vec::new() })
    }

    /// Refuses data that no model can be made of, before its tree is built.
    ///
    /// # Errors
    /// The input is not a table or texts, or the metric or the linker is your own.
    pub fn check(prepared: &Prepared) -> Result<(), crate::Error> {
        Ok(measure_and_method(prepared).map(drop)?)
    }
}

/// How far an item is from a cluster that `method` made by these `merges`.
pub fn closeness_of(method: Method, merges: &Merges) -> Closeness<'_> {
    closeness_without_merges(method).unwrap_or(Closeness::Merged { merges, beta: 0.0 })
}

/// [`closeness_of`] a `method`, unless that depends on the order of the merges.
pub fn closeness_without_merges<'a>(method: Method) -> Option<Closeness<'a>> {
    match method {
        Method::Single => Some(Closeness::Single),
        Method::Complete => Some(Closeness::Complete),
        Method::Average => Some(Closeness::Average),
        Method::Weighted => None,
        _ => Some(Closeness::Centroid),
    }
}

fn measure_and_method(prepared: &Prepared) -> Result<(Measure, AnyMethod), Error> {
    prepared.table().ok_or(Error::NeedsRows)?;
    let measure = prepared.settings().measure().ok_or(Error::OwnParts)?;
    match prepared.settings().joining() {
        Joining::Method(method) => Ok((measure, method)),
        Joining::Own(_) => Err(Error::OwnParts),
    }
}
