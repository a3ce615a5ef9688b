//! Cuts that may leave items unassigned: the [`Stable`] cut of HDBSCAN, and the [`Dynamic`] tree cut.
//!
//! Each is a [`Cut`], and so goes wherever a [`CutRequest`](crate::CutRequest) does.
//!
//! ```
//! use cladix::extraction::Stable;
//! use cladix::{Analysis, Cut, Settings, Table, ndarray::array};
//!
//! let table = Table::new(array![[0.0], [1.0], [20.0], [21.0], [90.0]], None, None)?;
//! let analysis = Analysis::new(table.into(), Settings::default())?;
//! let cutting = analysis.cut(&Cut::Stable(Stable::new(2)).into())?;
//! assert_eq!(cutting.clusters.partition.cluster_of(4), None);
//! assert_eq!(cutting.strengths(), Some(&[1.0, 1.0, 1.0, 1.0, 0.0][..]));
//! # Ok::<(), cladix::Error>(())
//! ```

mod error;
mod note;

use cladix_linkage::density::Hdbscan;
use cladix_tree::{Basis, Cut, Tree};
pub use cladix_tree::{CondensedTree, Departure, Dynamic, Lineage, Selection, Stable, Ties};

use crate::building::AnyMethod;
use crate::{Cause, Cutting, Prepared, engine};
pub use error::Error;
pub use note::Note;

/// Makes any one `cut` of `tree`, with what it needs to know of the items.
pub(crate) fn cut(prepared: &Prepared, tree: &Tree, cut: Cut) -> Result<Cutting, Cause> {
    let weights = prepared.row_weights();
    let mut basis = Basis { weights, progress: &**prepared.progress(), ..Basis::default() };
    if let Cut::Dynamic(_) = cut {
        if prepared.data().is_clustered() {
            return Err(Error::DynamicNeedsData.into());
        }
        basis.distances = Some(prepared.measured()?.distances);
    }
    let (clusters, condensed) = if let Cut::Stable(stable) = cut {
        let cores = cores_that_matter(prepared, stable.min_size)?;
        let basis = Basis { core_distances: cores.as_deref(), ..basis };
        let condensed = stable.condense(&tree.merges()?, &basis)?;
        (condensed.partition.clone().into(), Some(condensed))
    } else {
        (tree.cutter().cut_with(cut, &basis)?, None)
    };
    let note = Note::of_no_cluster(cut).filter(|_| clusters.partition.count() == 0);
    let mut notes = notes_on_weights(prepared, &[cut]);
    notes.extend(note.map(crate::Note::Extraction));
    Ok(Cutting { clusters, condensed, scores: None, notes })
}

/// What may surprise in how these `cuts` take the weights of the rows.
pub(crate) fn notes_on_weights(prepared: &Prepared, cuts: &[Cut]) -> Vec<crate::Note> {
    let Some(weights) = prepared.row_weights() else { return Vec::new() };
    let notes = cuts.iter().filter_map(|&cut| Note::of_weights(cut, weights));
    notes.map(crate::Note::Extraction).collect()
}

/// The core distance of each item, if the tree is that of HDBSCAN.
pub(crate) fn core_distances(prepared: &Prepared) -> Result<Option<Vec<f64>>, Cause> {
    let Some(hdbscan) = hdbscan(prepared) else { return Ok(None) };
    let job = engine::weighted(prepared.job()?, prepared.row_weights());
    Ok(Some(hdbscan.core_distances(&job, &**prepared.progress())?))
}

/// The core distances, if an item is heavy enough for a cluster but not for a core of its own. The
/// tree does not show at which height its copies part.
fn cores_that_matter(prepared: &Prepared, min_size: usize) -> Result<Option<Vec<f64>>, Cause> {
    let min_samples = hdbscan(prepared).map_or(0, |hdbscan| hdbscan.min_samples);
    let between = min_size as f64..min_samples as f64;
    let weights = prepared.row_weights().unwrap_or_default();
    if weights.iter().any(|weight| between.contains(weight)) {
        core_distances(prepared)
    } else {
        Ok(None)
    }
}

/// The settings of HDBSCAN, if the tree is its.
pub(crate) fn hdbscan(prepared: &Prepared) -> Option<Hdbscan> {
    let building = &prepared.settings().building;
    (building.method == Some(AnyMethod::Hdbscan)).then(|| building.hdbscan())
}
