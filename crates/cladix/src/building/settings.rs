use cladix_core::{Bytes, Setting};
use cladix_linkage::density::Hdbscan;
use cladix_linkage::{Across, Constrained, Flexible, Method};

use super::{AnyMethod, Connect, Device, Error};
use crate::CutRequest;

/// How the tree is built, beyond the standard linkages: [`Settings::building`](crate::Settings).
///
/// ```
/// use cladix::building::{Building, Connect};
/// use cladix::{Analysis, Settings, Table, ndarray::array};
///
/// let core = Table::new(array![[0.0], [9.0], [1.0]], None, None)?;
/// let building = Building { connect: Some(Connect::Order), ..Building::default() };
/// let analysis = Analysis::new(core.into(), Settings { building, ..Settings::default() })?;
/// assert_eq!(analysis.tree()?.merges()?.heights().collect::<Vec<_>>(), [8.0, 5.0]);
/// # Ok::<(), cladix::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Building {
    /// Any method, in place of [`Settings::method`](crate::Settings). Once the data is prepared, a
    /// standard one is there and not here.
    pub method: Option<AnyMethod>,
    /// The β of flexible linkage, from −1 to below 1; by default −0.25.
    pub beta: Option<f64>,
    /// The number of items, with the item itself, within its core distance under HDBSCAN. By default
    /// it is the least size of [the cut's](Building::suited_to) clusters, or else 5.
    pub min_samples: Option<usize>,
    /// Lets only neighbours merge.
    pub connect: Option<Connect>,
    /// The pairs of items that two neighbouring clusters are measured across.
    pub across: Across,
    /// Where the neighbours for the data's own tree are screened.
    pub device: Device,
}

impl Building {
    /// These settings with the first of the `methods` that a user has listed.
    ///
    /// # Errors
    /// A setting is given that none of them would use.
    pub fn with_first_of(self, methods: &[AnyMethod]) -> Result<Self, Error> {
        let parameters = [
            (Setting::Beta, self.beta.is_some(), AnyMethod::Flexible),
            (Setting::MinSamples, self.min_samples.is_some(), AnyMethod::Hdbscan),
        ];
        for (setting, is_given, method) in parameters {
            if is_given && !methods.contains(&method) {
                return Err(Error::OnlyFor(setting, method));
            }
        }
        let goes_by_centres =
            |method: &AnyMethod| method.standard().is_some_and(Method::assumes_euclidean);
        let has_no_use =
            self.connect.is_none() || !methods.is_empty() && methods.iter().all(goes_by_centres);
        if self.across == Across::Edges && has_no_use {
            return Err(Error::NoUseForEdges);
        }
        Ok(Self { method: methods.first().copied(), ..self })
    }

    /// These settings for a tree that is to be `cut` in this way.
    #[must_use]
    pub fn suited_to(self, cut: &CutRequest) -> Self {
        Self { min_samples: self.min_samples.or(cut.least_size()), ..self }
    }

    /// Whether only rows that follow each other merge, so that the tree is drawn in their order.
    pub fn keeps_order(&self) -> bool {
        self.connect == Some(Connect::Order)
    }

    /// Whether any of these settings has a bearing on a tree.
    pub(crate) fn is_given(&self) -> bool {
        self.method.is_some() || self.connect.is_some() || self.device != Device::Cpu
    }

    /// What of these settings also suits a tree of other items, such as the columns, which may
    /// have a method of its own.
    pub(crate) fn for_other_items(&self, has_own_method: bool) -> Self {
        let method = self.method.filter(|_| !has_own_method);
        // A few columns have no density to speak of, and HDBSCAN's tree is single linkage but for that.
        let method =
            method.map(
                |method| if method == AnyMethod::Hdbscan { Method::Single.into() } else { method },
            );
        Self { method, beta: self.beta, ..Self::default() }
    }

    pub(crate) fn chosen_beta(&self) -> f64 {
        self.beta.unwrap_or(Flexible::DEFAULT_BETA)
    }

    pub(crate) fn chosen_min_samples(&self) -> usize {
        self.min_samples.unwrap_or(Hdbscan::DEFAULT_MIN_SAMPLES)
    }

    pub(crate) fn flexible(&self) -> Result<Flexible, cladix_linkage::Error> {
        Flexible::new(self.chosen_beta())
    }

    pub(crate) fn hdbscan(&self) -> Hdbscan {
        Hdbscan::new(self.chosen_min_samples())
    }

    pub(crate) fn constrained(&self, method: Method, max_memory: Bytes) -> Constrained {
        Constrained { method, across: self.across, max_memory }
    }

    /// The entries of a [`Record`](crate::Record), but for the method.
    pub(crate) fn entries(&self) -> [(&'static str, Option<String>); 5] {
        let under = |method, value: String| (self.method == Some(method)).then_some(value);
        [
            ("beta", under(AnyMethod::Flexible, self.chosen_beta().to_string())),
            ("min-samples", under(AnyMethod::Hdbscan, self.chosen_min_samples().to_string())),
            ("connect", self.connect.as_ref().map(Connect::to_string)),
            ("across", (self.across != Across::Members).then(|| self.across.to_string())),
            ("device", (self.device != Device::Cpu).then(|| self.device.to_string())),
        ]
    }
}
