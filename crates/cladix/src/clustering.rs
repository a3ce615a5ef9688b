//! The third step: the tree.

use cladix_core::Merges;
use cladix_linkage::{Diana, Step, Workspace};
use cladix_tree::{Order, Tree};

use crate::building::{self, Across, AnyMethod, Joining};
use crate::engine::Task;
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
        let task = Task { prepared, joining, rows: None };
        let progress = &**prepared.progress();
        let (merges, note) = prepared.labelled(match &prepared.neighbours().card {
            Some(card) => card.link(prepared).map(|merges| (merges, None)),
            None => task.link(job, &mut Workspace::default(), progress),
        })?;
        let geometry = defaults::geometry(settings.metric.as_ref(), joining);
        let notes = [geometry, note, coefficient(prepared, &merges)];
        Ok((merges, notes.into_iter().flatten().collect()))
    }

    /// A [`Note::LongWait`] if the tree will take more than a minute on this machine. Finding out
    /// takes milliseconds. A job that cannot be done has no note, and fails when it is begun.
    pub fn long_wait(prepared: &Prepared) -> Option<Note> {
        if prepared.items() < FEWEST_FOR_WAIT {
            return None;
        }
        Note::of_wait(building::forecast(prepared)?)
    }
}

/// A coefficient is about items that split off alone, which copies never do.
fn coefficient(prepared: &Prepared, merges: &Merges) -> Option<Note> {
    let is_divisive = prepared.settings().building.method == Some(AnyMethod::Diana);
    let is_wanted = is_divisive && prepared.row_weights().is_none();
    let coefficient = is_wanted.then(|| Diana::coefficient(merges))??;
    Some(Note::Building(building::Note::DivisiveCoefficient(coefficient)))
}

fn ordered(tree: Tree, prepared: &Prepared) -> Result<Tree, Error> {
    let settings = prepared.settings();
    match settings.order.or(settings.building.keeps_order().then_some(LeafOrder::Input)) {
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
    let settings = prepared.settings();
    if let Joining::Method(method) = settings.joining() {
        let has_no_rule = matches!(method, AnyMethod::Diana | AnyMethod::Hdbscan);
        if has_no_rule || settings.building.across == Across::Edges {
            return Err(building::Error::NoSteps(method).into());
        }
    }
    match prepared.items() {
        items if items <= MOST_FOR_STEPS => Ok(()),
        items => Err(Cause::TooManyForSteps { items, most: MOST_FOR_STEPS }.into()),
    }
}

/// The clusters and their distances before any merge of `tree` and after each.
pub fn steps(prepared: &Prepared, tree: &Tree) -> Result<Vec<Step>, Error> {
    let job = engine::weighted(prepared.distances()?.into(), prepared.row_weights());
    let merges = tree.merges()?;
    let settings = prepared.settings();
    prepared.labelled(match settings.joining() {
        Joining::Method(AnyMethod::Standard(method)) => cladix_linkage::steps(job, method, &merges),
        Joining::Method(AnyMethod::Flexible) => {
            cladix_linkage::steps(job, settings.building.flexible()?, &merges)
        }
        Joining::Method(method) => return Err(building::Error::NoSteps(method).into()),
        Joining::Own(linker) => {
            let rule = linker.rule.clone().ok_or(Cause::StepsNeedRule)?;
            cladix_linkage::steps(job, rule, &merges)
        }
    })
}
