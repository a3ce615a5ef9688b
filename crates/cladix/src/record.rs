use std::collections::BTreeMap;

use cladix_core::visible;
use cladix_prepare::{Scaling, Transform};

use crate::{Engine, Precision, Settings};

/// The names that come first, with the steps of preparing in the order in which they are taken.
const ORDER: [&str; 10] = [
    "metric",
    "method",
    "missing",
    "transform",
    "top-features",
    "scale",
    "scale-rows",
    "column-weights",
    "pca",
    "row-weights",
];

/// The settings that decide a tree, by name, as they are saved with it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    /// Each value as text. Those at their defaults are left out, but for the metric and the method.
    pub entries: BTreeMap<String, String>,
}

impl Record {
    pub(crate) fn of(settings: &Settings) -> Self {
        let column_weights =
            Vec::from_iter(settings.column_weights.iter().map(ToString::to_string));
        let entries = [
            ("metric", settings.metric.as_ref().map(ToString::to_string)),
            ("method", Some(settings.joining().to_string())),
            ("missing", settings.missing.map(|missing| missing.to_string())),
            ("transform", unless(Transform::listed(&settings.transform), String::new())),
            ("top-features", settings.top_features.map(|count| count.to_string())),
            ("scale", unless(settings.scale, Scaling::None)),
            ("scale-rows", unless(settings.scale_rows, Scaling::None)),
            ("column-weights", unless(column_weights.join(","), String::new())),
            ("pca", settings.pca.map(|count| count.to_string())),
            ("row-weights", settings.row_weights.as_deref().map(|name| visible(name).into())),
            ("engine", unless(settings.engine, Engine::Auto)),
            ("precision", unless(settings.precision, Precision::Double)),
        ];
        let entries = entries.into_iter().chain(settings.building.entries());
        let given = entries.filter_map(|(name, value)| Some((name.into(), value?)));
        Self { entries: given.collect() }
    }

    /// The names and values as people read them, with the metric and the method first, and then the
    /// steps that prepare the table in their order.
    pub fn in_order(&self) -> Vec<(&str, &str)> {
        let mut entries: Vec<_> =
            self.entries.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect();
        entries.sort_by_key(|&(name, _)| ORDER.iter().take_while(|&&known| known != name).count());
        entries
    }

    /// The title of a dendrogram's axis, such as "Height (euclidean, ward)", if either is known.
    pub fn height_title(&self) -> Option<String> {
        let known: Vec<_> = ["metric", "method"]
            .iter()
            .filter_map(|&name| self.entries.get(name).cloned())
            .collect();
        (!known.is_empty()).then(|| format!("Height ({})", known.join(", ")))
    }
}

fn unless<V: PartialEq + ToString>(value: V, default: V) -> Option<String> {
    (value != default).then(|| value.to_string())
}
