//! Settings that would undo each other, or come to nothing.

use cladix_core::{Explain, Names, Remedy, Setting, visible};
use cladix_metrics::Measure;
use cladix_prepare::{Missing, Scaling, Transform};

use crate::{Dissimilarity, Settings};

/// Why some settings do not go together.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Conflict {
    /// This preparation would take away the meaning of the measure.
    Meaningless(Remedy, Measure),
    /// Columns were given weights, which this metric cannot take.
    Unweighted(Dissimilarity),
    /// Variation of the settings was asked with just one method, and no other metric.
    NothingToVary,
    /// Terms were to be chosen by frequency from something other than texts or a table of numbers.
    NoFrequencies,
    /// Saved replicates were to be counted as unrooted.
    RootOfParts,
    /// Saved replicates differ in this setting from the run that is to use them.
    PartsOfAnotherRun(String),
    /// Saved replicates of a multiscale bootstrap were to be counted as if they were of one scale.
    ScalesWithoutData,
}

/// Refuses `settings` after which `metric` would not mean what its name says, or that it cannot follow.
pub fn check_preparation(settings: &Settings, metric: &Dissimilarity) -> Result<(), Conflict> {
    let takes_weights = metric.measure().is_some_and(Measure::takes_weights);
    if !settings.column_weights.is_empty() && settings.pca.is_none() && !takes_weights {
        return Err(Conflict::Unweighted(metric.clone()));
    }
    let Some(measure) = metric.measure() else { return Ok(()) };
    let reading = Reading::of(measure);
    let spoiling = if !settings.transform.iter().all(|&transform| reading.survives(transform)) {
        Setting::Transform.to(Transform::listed(&settings.transform))
    } else if !keeps_meaning(settings.scale, measure, true) {
        Setting::Scale.to(settings.scale)
    } else if !keeps_meaning(settings.scale_rows, measure, false) {
        Setting::ScaleRows.to(settings.scale_rows)
    } else if settings.missing == Some(Missing::Mean) && !suits(Missing::Mean, measure) {
        Setting::Missing.to(Missing::Mean)
    } else if let Some(count) = settings.pca.filter(|_| !matches!(reading, Reading::Measurements)) {
        Setting::Pca.to(count)
    } else if let Some(count) = settings.top_features.filter(|_| matches!(reading, Reading::Place))
    {
        Setting::TopFeatures.to(count)
    } else {
        return Ok(());
    };
    Err(Conflict::Meaningless(spoiling, measure))
}

/// Whether `measure` can follow this `choice` about missing cells.
pub fn suits(choice: Missing, measure: Measure) -> bool {
    match choice {
        Missing::Pairwise => measure.takes_weights(),
        Missing::Mean => {
            !matches!(Reading::of(measure), Reading::Presence | Reading::Codes | Reading::Place)
        }
        Missing::DropRows => true,
        Missing::DropColumns => measure != Measure::Haversine,
    }
}

/// `keeps_codes` says that equal cells of a column stay equal, and others different.
fn keeps_meaning(scaling: Scaling, measure: Measure, keeps_codes: bool) -> bool {
    match (scaling, Reading::of(measure)) {
        (Scaling::None, _) | (_, Reading::Measurements) => true,
        (scaling, Reading::Amounts) => scaling == Scaling::Range,
        (_, Reading::Codes) => keeps_codes,
        (_, Reading::Presence | Reading::Place | Reading::Mixed) => false,
    }
}

/// What a measure takes the cells for.
#[derive(Clone, Copy)]
enum Reading {
    Measurements,
    Amounts,
    Presence,
    Codes,
    Place,
    Mixed,
}

impl Reading {
    fn of(measure: Measure) -> Self {
        match measure {
            Measure::BrayCurtis | Measure::Canberra | Measure::JensenShannon => Self::Amounts,
            Measure::Hamming => Self::Codes,
            Measure::Haversine => Self::Place,
            Measure::Gower => Self::Mixed,
            _ if measure.compares_sets() => Self::Presence,
            _ => Self::Measurements,
        }
    }

    fn survives(self, transform: Transform) -> bool {
        match self {
            Self::Measurements | Self::Mixed => true,
            Self::Amounts => !transform.centres(),
            Self::Presence => transform.keeps_zeros(),
            Self::Codes => !transform.is_by_row(),
            Self::Place => false,
        }
    }
}

cladix_core::phrases!(Reading {
    Measurements => "compares measurements",
    Amounts => "compares amounts of zero or more",
    Presence => "takes a zero as absent and any other cell as present",
    Codes => "asks only whether two cells are equal",
    Place => "takes degrees of latitude and longitude, unscaled",
    Mixed => "takes its columns unscaled, and scales them itself",
});

impl Explain for Conflict {
    fn explain(&self, names: Names) -> String {
        match *self {
            Self::Meaningless(ref spoiling, measure) => {
                let without = Remedy::from(spoiling.setting);
                let instead = match (spoiling.setting, Reading::of(measure)) {
                    (Setting::Missing, _) => {
                        let choices = [Missing::Pairwise, Missing::DropRows].into_iter();
                        let suited = choices.filter(|&choice| suits(choice, measure));
                        names.either(suited.map(|choice| Setting::Missing.to(choice)))
                    }
                    (Setting::Transform | Setting::TopFeatures | Setting::Pca, _) => {
                        names.remedy(Setting::Metric.to(Measure::Euclidean)) + ", or leave it out"
                    }
                    (setting, Reading::Amounts) => {
                        names.either([Scaling::None, Scaling::Range].map(|to| setting.to(to)))
                    }
                    (setting, _) => names.remedy(setting.to(Scaling::None)),
                };
                format!(
                    "{measure} {}, so it would lose its meaning if {} were {}; give {instead}",
                    Reading::of(measure),
                    names.remedy(without),
                    spoiling.value.text()
                )
            }
            Self::Unweighted(ref metric) => format!(
                "{metric} cannot weigh columns; leave out {}",
                names.remedy(Setting::ColumnWeights)
            ),
            Self::NothingToVary => format!(
                "one method and one metric leave nothing to vary; list several, or leave out {}",
                names.remedy(Setting::Method)
            ),
            Self::NoFrequencies => {
                "terms are chosen by frequency only in texts, or in a table of numbers".into()
            }
            Self::RootOfParts => "saved replicates are always counted as rooted".into(),
            Self::PartsOfAnotherRun(ref setting) => {
                format!("the parts and this run differ in their {}", visible(setting))
            }
            Self::ScalesWithoutData => "these parts are for AU p-values, which need the full \
                data's tree; give the data before them, with the settings that made them"
                .into(),
        }
    }
}

cladix_core::display_by_index!(Conflict);
