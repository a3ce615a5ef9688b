use std::collections::BTreeMap;

use cladix_prepare::Scaling;

use crate::{Engine, Precision, Settings};

/// The settings that decide a tree, by name, as they are saved with it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    /// Each value as text. Those at their defaults are left out, but for the metric and the method.
    pub entries: BTreeMap<String, String>,
}

impl Record {
    pub(crate) fn of(settings: &Settings) -> Self {
        let entries = [
            ("metric", settings.metric.as_ref().map(ToString::to_string)),
            ("method", Some(settings.joining().to_string())),
            ("missing", settings.missing.map(|missing| missing.to_string())),
            ("scale", unless(settings.scale, Scaling::None)),
            ("scale-rows", unless(settings.scale_rows, Scaling::None)),
            ("engine", unless(settings.engine, Engine::Auto)),
            ("precision", unless(settings.precision, Precision::Double)),
        ];
        let entries = entries.into_iter().chain(settings.building.entries());
        let given = entries.filter_map(|(name, value)| Some((name.into(), value?)));
        Self { entries: given.collect() }
    }

    /// The names and values as people read them, with the metric and the method first.
    pub fn in_order(&self) -> Vec<(&str, &str)> {
        let mut entries: Vec<_> =
            self.entries.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect();
        entries.sort_by_key(|&(name, _)| (name != "metric", name != "method"));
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
