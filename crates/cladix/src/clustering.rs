//! The third step: the tree.

use cladix_core::Merges;
use cladix_linkage::{Step, Workspace};
use cladix_tree::{Order, Tree};

use crate::settings::Joining;
use crate::{Cause, Error, LeafOrder, Note, Prepared, defaults, engine};

/// The most items whose steps are shown.
const MOST_FOR_STEPS: usize = 30;

/// With fewer items, no standard metric keeps anyone waiting.
const FEWEST_FOR_WAIT: usize = 5000;

/// The tree of prepared data.
#[derive(Clone, Debug)]
pub struct Clustering {
    /// The tree, with its leaves in the order that the settings ask for.
    pub tree: Tree,
    /// What the data's owner should know about it.
    pub notes: Vec<Note>,
}

impl Clustering {
    /// Builds the tree, or takes the one that was given. That takes up to O(n²) time, in the memory
    /// that the settings allow: see [`Auto`](cladix_linkage::Auto).
    ///
    /// # Errors
    /// A distance is undefined, the job does not fit in memory, or the work was stopped.
    ///
    /// ```
    /// use cladix::{Clustering, Measure, Method, Note, Prepared, Settings, Table, ndarray::array};
    ///
    /// let table = Table::new(array![[0.0], [1.0], [5.0]], None, None)?;
    /// let metric = Some(Measure::Cityblock.into());
    /// let settings = Settings { metric, method: Some(Method::Centroid), ..Settings::default() };
    /// let clustering = Clustering::of(&Prepared::new(table.into(), settings)?)?;
    /// assert_eq!(clustering.tree.to_newick(), "(3:4.5,(1:1,2:1):3.5);");
    /// assert!(matches!(clustering.notes[..], [Note::NotEuclidean { .. }]));
    /// # Ok::<(), cladix::Error>(())
    /// ```
    pub fn of(prepared: &Prepared) -> Result<Self, Error> {
        let (tree, notes) = match prepared.given_tree() {
            Some(tree) => (tree.clone(), Vec::new()),
            None => {
                let (merges, notes) = Self::merges(prepared)?;
                (Tree::from_merges(&merges, Some(prepared.labels().to_vec()))?, notes)
            }
        };
        Ok(Self { tree: ordered(tree, prepared)?, notes })
    }

    /// Only the linkage matrix and the notes, which saves making a tree of it.
    ///
    /// # Errors
    /// As for [`Clustering::of`]; or a tree that was given has no heights.
    pub fn merges(prepared: &Prepared) -> Result<(Merges, Vec<Note>), Error> {
        if let Some(tree) = prepared.given_tree() {
            return Ok((tree.merges()?, Vec::new()));
        }
        let settings = prepared.settings();
        let job = prepared.labelled(prepared.job())?;
        let joining = settings.joining();
        let workspace = &mut Workspace::default();
        let linked = engine::link(job, joining, settings, workspace, &**prepared.progress());
        let (merges, change_of_plan) = prepared.labelled(linked)?;
        let geometry = defaults::geometry(settings.metric.as_ref(), joining);
        Ok((merges, geometry.into_iter().chain(change_of_plan).collect()))
    }

    /// A [`Note::LongWait`] if the tree will take more than a minute on this machine. Finding out
    /// takes milliseconds. A job that cannot be done has no note, and fails when it is begun.
    pub fn long_wait(prepared: &Prepared) -> Option<Note> {
        let Joining::Method(method) = prepared.settings().joining() else { return None };
        if prepared.items() < FEWEST_FOR_WAIT {
            return None;
        }
        Note::of_wait(prepared.settings().auto(method).forecast(&prepared.job().ok()?).ok()?)
    }
}

fn ordered(tree: Tree, prepared: &Prepared) -> Result<Tree, Error> {
    match prepared.settings().order {
        None => Ok(tree),
        Some(LeafOrder::Optimal) => {
            prepared.labelled(tree.optimally_ordered(prepared.distances()?, &**prepared.progress()))
        }
        Some(order) => ordered_without_data(tree, order),
    }
}

/// `tree` in an `order` that needs no distances.
pub fn ordered_without_data(tree: Tree, order: LeafOrder) -> Result<Tree, Error> {
    let input = Vec::from_iter(0..tree.items());
    Ok(tree.ordered(match order {
        LeafOrder::Merge => Order::Merge,
        LeafOrder::Count => Order::Count,
        LeafOrder::Distance => Order::Distance,
        LeafOrder::Input => Order::Like(&input),
        LeafOrder::Optimal => return Err(Cause::NeedsData.into()),
    })?)
}

/// Refuses data whose steps cannot be shown, before it is clustered.
pub fn check_steps(prepared: &Prepared) -> Result<(), Error> {
    prepared.check_has_data()?;
    match prepared.items() {
        items if items <= MOST_FOR_STEPS => Ok(()),
        items => Err(Cause::TooManyForSteps { items, most: MOST_FOR_STEPS }.into()),
    }
}

/// The clusters and their distances before any merge of `tree` and after each.
pub fn steps(prepared: &Prepared, tree: &Tree) -> Result<Vec<Step>, Error> {
    let distances = prepared.distances()?;
    let merges = tree.merges()?;
    prepared.labelled(match prepared.settings().joining() {
        Joining::Method(method) => cladix_linkage::steps(distances, method, &merges),
        Joining::Further(_) => return Err(Cause::StepsNeedRule.into()),
        Joining::Own(linker) => {
            let rule = linker.rule.clone().ok_or(Cause::StepsNeedRule)?;
            cladix_linkage::steps(distances, rule, &merges)
        }
    })
}
