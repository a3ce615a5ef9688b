//! A user's own metric or linker, in the form that settings hold.

use std::fmt;
use std::sync::Arc;

use cladix_linkage::{Copies, Kind, Linker, Matrix, Rule, Space, Update};
use cladix_metrics::Metric;

/// A [`Metric`] of your own over the rows of a table, for [`Settings::metric`](crate::Settings::metric).
///
/// It sees the rows as they are prepared: scaled if they were, with codes for categories, and with
/// NaN for the cells that [`Missing::Pairwise`](crate::Missing::Pairwise) keeps. A consensus gives it
/// the columns of each draw, of which some may repeat. A sparse table is written out for it.
///
/// ```
/// use cladix::{Analysis, OwnMetric, Settings, Table, ndarray::array};
///
/// let around_the_clock = |a: &[f64], b: &[f64]| 12.0 - ((a[0] - b[0]).abs() - 12.0).abs();
/// let metric = Some(OwnMetric::new("hours", around_the_clock).into());
/// let times = Table::new(array![[23.0], [1.0], [12.0]], None, None)?;
/// let analysis = Analysis::new(times.into(), Settings { metric, ..Settings::default() })?;
/// assert_eq!(analysis.tree()?.to_newick(), "(3:11,(1:2,2:2):9);");
/// # Ok::<(), cladix::Error>(())
/// ```
#[derive(Clone)]
pub struct OwnMetric {
    name: Arc<str>,
    pub(crate) metric: Arc<dyn Metric<[f64], f64> + Send>,
}

impl OwnMetric {
    /// Summaries, figures and saved trees call the metric by its `name`.
    pub fn new(name: &str, metric: impl Metric<[f64], f64> + Send + 'static) -> Self {
        Self { name: name.into(), metric: Arc::new(metric) }
    }
}

/// A [`Linker`] or a [`Rule`] of your own, for [`Settings::linker`](crate::Settings::linker).
///
/// ```
/// use cladix::linkage::Update;
/// use cladix::{Analysis, OwnLinker, Settings, Table, ndarray::array};
///
/// let flexible = |u: Update<f64>| 0.625 * (u.to_a + u.to_b) - 0.25 * u.between;
/// let linker = Some(OwnLinker::of_rule("flexible", flexible));
/// let points = Table::new(array![[0.0], [1.0], [3.0]], None, None)?;
/// let analysis = Analysis::new(points.into(), Settings { linker, ..Settings::default() })?;
/// assert_eq!(analysis.tree()?.merges()?[1].height, 2.875);
/// # Ok::<(), cladix::Error>(())
/// ```
#[derive(Clone)]
pub struct OwnLinker {
    name: Arc<str>,
    pub(crate) linker: Arc<dyn Linker<f64> + Send>,
    pub(crate) rule: Option<SharedRule>,
}

impl OwnLinker {
    /// Summaries, figures and saved trees give its `name` as the method.
    pub fn new(name: &str, linker: impl Linker<f64> + Send + 'static) -> Self {
        Self { name: name.into(), linker: Arc::new(linker), rule: None }
    }

    /// The matrix engine under `rule`. Unlike a bare linker, it can also show its
    /// [steps](crate::Analysis::steps).
    pub fn of_rule(name: &str, rule: impl Rule<f64> + Send + 'static) -> Self {
        let rule = SharedRule(Arc::new(rule));
        Self { rule: Some(rule.clone()), ..Self::new(name, Matrix(rule)) }
    }
}

/// Both print as their names, and equal only their own clones.
macro_rules! known_by_name {
    ($type:ty, $part:ident) => {
        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.pad(&self.name)
            }
        }

        impl fmt::Debug for $type {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.debug_tuple(stringify!($type)).field(&self.name).finish()
            }
        }

        impl PartialEq for $type {
            fn eq(&self, other: &Self) -> bool {
                Arc::ptr_eq(&self.$part, &other.$part)
            }
        }
    };
}

known_by_name!(OwnMetric, metric);
known_by_name!(OwnLinker, linker);

/// One rule that both an engine and the display of steps can hold.
#[derive(Clone)]
pub struct SharedRule(Arc<dyn Rule<f64> + Send>);

impl Rule<f64> for SharedRule {
    fn update(&self, update: Update<f64>) -> f64 {
        self.0.update(update)
    }

    fn kind(&self) -> Kind {
        self.0.kind()
    }

    fn space(&self) -> Space {
        self.0.space()
    }

    fn copies(&self) -> Option<Copies> {
        self.0.copies()
    }
}
