use cladix_core::{Setting, named};

use super::{AnyMethod, Connect, Error};

/// How the tree is built, beyond the standard linkages: [`Settings::building`](crate::Settings).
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
    /// Where neighbours are screened.
    pub device: Device,
}

/// Where neighbours are screened. The merges are always decided on the processor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Device {
    /// The processor.
    #[default]
    Cpu,
    /// A graphics card, which needs the feature `gpu`.
    Gpu,
}

named!(Device { "cpu" => Self::Cpu, "gpu" => Self::Gpu });

const USUAL_BETA: f64 = -0.25;
const USUAL_MIN_SAMPLES: usize = 5;

impl Building {
    /// These settings with the first of the `methods` that a user has listed.
    ///
    /// # Errors
    /// A parameter is given for a method that is not listed.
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
        Ok(Self { method: methods.first().copied(), ..self })
    }

    /// These settings for a tree that is to be cut into clusters of at least so many items.
    #[must_use]
    pub fn suited_to(self, least_size: Option<usize>) -> Self {
        Self { min_samples: self.min_samples.or(least_size), ..self }
    }

    /// Whether any of these settings has a bearing on a tree.
    pub(crate) fn is_given(&self) -> bool {
        self.method.is_some() || self.connect.is_some() || self.device != Device::Cpu
    }

    /// What of these settings also suits a tree of other items, such as the columns, that has this
    /// `method` of its own.
    pub(crate) fn for_other_items(&self, has_own_method: bool) -> Self {
        let method = self.method.filter(|_| !has_own_method);
        Self { method, beta: self.beta, ..Self::default() }
    }

    pub(crate) fn chosen_beta(&self) -> f64 {
        self.beta.unwrap_or(USUAL_BETA)
    }

    pub(crate) fn chosen_min_samples(&self) -> usize {
        self.min_samples.unwrap_or(USUAL_MIN_SAMPLES)
    }

    /// The entries of a [`Record`](crate::Record), but for the method.
    pub(crate) fn entries(&self) -> [(&'static str, Option<String>); 4] {
        let under = |method, value: String| (self.method == Some(method)).then_some(value);
        [
            ("beta", under(AnyMethod::Flexible, self.chosen_beta().to_string())),
            ("min-samples", under(AnyMethod::Hdbscan, self.chosen_min_samples().to_string())),
            ("connect", self.connect.as_ref().map(Connect::to_string)),
            ("device", (self.device != Device::Cpu).then(|| self.device.to_string())),
        ]
    }
}
