//! Only neighbours merge: of all the pairs of clusters with an edge between them, the closest.
//!
//! A merge can make neighbours of two close clusters, so no method is reducible here and heights may
//! invert. `greedy` orders the merges, and a [`Measuring`] says how far apart two clusters are.

mod centres;
mod greedy;
mod members;
mod network;
mod parts;

use cladix_core::ndarray::Array2;
use cladix_core::{Bytes, Distances, Link, Merges, Pace, Progress, Silent, Stage, named};

use crate::record::Record;
use crate::rule::Scale;
use crate::{Auto, DEFAULT_MAX_MEMORY, Error, Graph, Job, Linker, Method, Workspace};
use centres::Centres;
use members::Members;

/// The engine for a [`Job`] with a [`Graph`]: two clusters merge only if an edge runs between them.
///
/// The graph's [parts](Graph::parts) are joined last, by the method's own distance across all their
/// members, and no lower than any merge within them. A job without a graph goes to [`Auto`].
///
/// Ward, centroid and median linkage of Euclidean rows, and whatever is measured [across
/// edges](Across::Edges), take time by the clusters' neighbours: about n log n on a grid. Anything else
/// computes each pair of items once. Memory is linear in the items and edges.
///
/// ```
/// use cladix_linkage::{Constrained, Graph, Job, Linker, Measure, Method, Silent, Workspace};
/// use cladix_linkage::ndarray::array;
///
/// let depths = array![[0.0], [9.0], [1.0]];
/// let graph = Graph::in_order(3);
/// let job = Job::of_rows(depths.view(), Measure::Euclidean).with_graph(&graph);
/// let engine = Constrained::new(Method::Average);
/// let merges = engine.link_with(job, &mut Workspace::default(), &Silent)?;
/// assert_eq!(merges.heights().collect::<Vec<_>>(), [8.0, 5.0]);
/// # Ok::<(), cladix_linkage::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Constrained {
    /// The linkage.
    pub method: Method,
    /// Which pairs of items it measures.
    pub across: Across,
    /// The limit on memory for joining the graph's parts, as [`Auto`] has it.
    pub max_memory: Bytes,
}

/// The pairs of items that the distance of two neighbouring clusters is taken across.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Across {
    /// All their members, just as without a graph.
    #[default]
    Members,
    /// Only their edges, as in scikit-learn. A merged cluster's distance to a neighbour of both its
    /// halves is the method's update, and to a neighbour of one half it is that half's. The methods
    /// that [assume Euclidean distances](Method::assumes_euclidean) always go by the members.
    Edges,
}

named!(Across { "members" => Self::Members, "edges" => Self::Edges });

impl Constrained {
    /// Across all members, in [`DEFAULT_MAX_MEMORY`].
    pub fn new(method: Method) -> Self {
        Self { method, across: Across::Members, max_memory: DEFAULT_MAX_MEMORY }
    }

    /// Whether `job` has every pair of its items computed, and so takes quadratic time.
    pub fn computes_every_pair(&self, job: &Job<f64>) -> bool {
        !self.goes_by_edges() && !Centres::suit(job, self.method)
    }

    fn goes_by_edges(&self) -> bool {
        self.across == Across::Edges && !self.method.assumes_euclidean()
    }

    fn unconstrained(&self) -> Auto {
        Auto { max_memory: self.max_memory, ..Auto::new(self.method) }
    }

    fn link_by(
        &self,
        mut measuring: impl Measuring,
        graph: &Graph,
        progress: &dyn Progress,
    ) -> Result<Merges, Error> {
        let pace = Pace::new(progress);
        pace.begin(0.9);
        let mut record = Record::new(graph.items(), Scale::none(), &pace);
        let costs = greedy::first_costs(&measuring, graph, &record)?;
        if self.goes_by_edges() && self.method == Method::Single {
            let edges = graph.edges().zip(costs);
            for Link { a, b, height } in crate::kruskal::spanning_forest(graph.items(), edges) {
                record.push(a, b, height)?;
                measuring.merge([a, b], height, &mut [], &|| Ok(()))?;
            }
        } else {
            greedy::link(&mut measuring, graph, costs, &mut record)?;
        }
        let mut links = record.into_links();
        pace.begin(1.0);
        parts::join(&measuring, graph.items(), self.unconstrained(), &mut links, &pace)?;
        progress.check(Stage::Linkage, 1.0)?;
        Ok(Merges::from_links(&links)?)
    }
}

impl Linker<f64> for Constrained {
    fn link(&self, distances: &dyn Distances<f64>) -> Result<Merges, Error> {
        self.link_with(distances.into(), &mut Workspace::default(), &Silent)
    }

    fn link_with(
        &self,
        job: Job<f64>,
        workspace: &mut Workspace<f64>,
        progress: &dyn Progress,
    ) -> Result<Merges, Error> {
        let Some(graph) = job.graph() else {
            return self.unconstrained().link_with(job, workspace, progress);
        };
        cladix_core::Error::check_count("items in the graph", job.items(), graph.items())?;
        if job.items() == 0 {
            return Err(cladix_core::Error::NoItems.into());
        }
        let weights = job.checked_weights()?.map_or_else(|| vec![1.0; job.items()], Vec::from);
        if !self.goes_by_edges()
            && let Some(centres) = Centres::of(&job, self.method, &weights)?
        {
            return self.link_by(centres, graph, progress);
        }
        let members = Members::new(job.distances()?, self.method, self.goes_by_edges(), weights)?;
        self.link_by(members, graph, progress)
    }
}

/// Asks whether to go on, in the midst of long work.
type Check<'a> = &'a (dyn Fn() -> Result<(), Error> + Sync);

/// How far apart clusters are, each of which is named by its lowest row. A *cost* orders pairs as
/// their heights do.
trait Measuring: Sync {
    /// The cost of two items.
    fn first_cost(&self, a: usize, b: usize) -> Result<f64, Error>;

    /// Merges the second of a `pair`, whose cost is `between`, into the first. Each cluster `around`
    /// them gets its cost to the union.
    fn merge(
        &mut self,
        pair: [usize; 2],
        between: f64,
        around: &mut [Neighbour],
        check: Check,
    ) -> Result<(), Error>;

    /// Hears that the next merge concerns `cluster`.
    fn prefetch(&self, _cluster: usize) {}

    fn height(&self, cost: f64) -> f64;

    fn weight(&self, cluster: usize) -> f64;

    /// The distance at which two items with these clusters' weights would merge as the clusters do.
    fn apart(&self, a: usize, b: usize, check: Check) -> Result<f64, Error>;

    /// Points whose Euclidean distances are those of [`Measuring::apart`], if there are such.
    fn points(&self, clusters: &[usize]) -> Option<Array2<f64>>;

    /// Roughly the cycles for two clusters of so many items each.
    fn effort(&self, size: usize) -> usize;
}

/// A cluster beside one or both of a pair that merges.
struct Neighbour {
    cluster: usize,
    /// Its edge to the union.
    edge: u32,
    /// Its cost to each of the pair that it is beside.
    to_halves: [Option<f64>; 2],
    to_union: f64,
}
