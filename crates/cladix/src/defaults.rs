//! The settings that the data decides, those that it rules out, and where a choice serves it badly.

use cladix_core::{Setting, Table};
use cladix_linkage::Method;
use cladix_metrics::{Measure, WordSimilarity};
use cladix_prepare::{Missing, Recipe};
use cladix_text::Weighting;

use crate::settings::Joining;
use crate::{Cause, Data, Dissimilarity, Engine, Note, Precision, Settings, building, conflict};

/// Below this many documents z-scores mean little.
const FEWEST_FOR_DELTA: usize = 5;

/// `settings` with the metric and the method that suit `data` where none is given.
pub fn resolved(mut settings: Settings, data: &Data) -> Result<Settings, Cause> {
    check_kind(&settings, data)?;
    if data.is_clustered() {
        return Ok(settings);
    }
    if settings.metric.is_none() {
        settings.metric = usual_metric(data, &settings);
    }
    if !chooses_method(&settings) && settings.linker.is_none() {
        let is_stylometry =
            matches!(data, Data::Terms { .. }) && settings.measure().is_some_and(is_delta);
        settings.method = Some(if is_stylometry { Method::Ward } else { Method::Average });
    }
    check_together(&settings)?;
    building::resolve(&mut settings)?;
    Ok(settings)
}

fn usual_metric(data: &Data, settings: &Settings) -> Option<Dissimilarity> {
    match data {
        Data::Table { .. } if !data.categories().is_empty() => Some(Measure::Gower.into()),
        Data::Table { .. } => Some(Measure::Euclidean.into()),
        Data::Terms { table, terms } => {
            let suits_delta = table.labels().len() >= FEWEST_FOR_DELTA
                && terms.weighting != Weighting::TfIdf
                && settings.pca.is_none();
            Some(if suits_delta { Measure::EderDelta } else { Measure::Cosine }.into())
        }
        Data::Words { .. } => Some(Dissimilarity::Words(WordSimilarity::default())),
        _ => None,
    }
}

/// Refuses settings that this kind of data has no use for.
fn check_kind(settings: &Settings, data: &Data) -> Result<(), Cause> {
    let clusters = settings.metric.is_some()
        || settings.method.is_some()
        || settings.linker.is_some()
        || settings.building.is_given()
        || chooses_engine(settings);
    let for_tables = [
        (Setting::Transform, !settings.transform.is_empty()),
        (Setting::TopFeatures, settings.top_features.is_some()),
        (Setting::ColumnWeights, !settings.column_weights.is_empty()),
        (Setting::Pca, settings.pca.is_some()),
    ];
    if let Some((setting, _)) = for_tables.into_iter().find(|&(_, is_given)| is_given)
        && data.table().is_none()
    {
        return Err(Cause::OnlyForTables(setting));
    }
    match data {
        Data::Table { .. } | Data::Terms { .. } => Ok(()),
        _ if settings.recipe().scales() => Err(Cause::ScaleWithoutTable),
        _ if settings.missing.is_some() => Err(Cause::MissingWithoutTable),
        Data::Trees { .. } if clusters => Err(Cause::AlreadyATree),
        Data::Part(_) => Err(Cause::OnlyReplicates),
        _ => Ok(()),
    }
}

/// Refuses settings that are out of range, or do not fit each other.
fn check_together(settings: &Settings) -> Result<(), Cause> {
    match settings.measure() {
        Some(Measure::Minkowski(p)) if p <= 0.0 || p.is_nan() => return Err(Cause::BadPower),
        _ => settings.recipe().check()?,
    }
    if let Some(metric) = &settings.metric {
        conflict::check_preparation(settings, metric).map_err(Cause::Conflict)?;
    }
    if settings.engine == Engine::Kodama && !cfg!(feature = "kodama") {
        return Err(cladix_linkage::Error::NoKodama.into());
    }
    if settings.linker.is_some() && (chooses_method(settings) || chooses_engine(settings)) {
        return Err(Cause::BesideOwnLinker);
    }
    Ok(())
}

fn chooses_method(settings: &Settings) -> bool {
    settings.method.is_some() || settings.building.method.is_some()
}

fn chooses_engine(settings: &Settings) -> bool {
    settings.engine != Engine::Auto || settings.precision != Precision::Double
}

/// Refuses a metric that cannot compare this kind of item.
pub fn check_metric(metric: &Dissimilarity, data: &Data) -> Result<(), Cause> {
    match (metric, data) {
        (Dissimilarity::Words(_), Data::Words { .. }) => Ok(()),
        (_, Data::Words { .. }) => Err(Cause::NotForWords(metric.clone())),
        _ if data.table().is_none() => Err(Cause::NoRows),
        (Dissimilarity::Words(_), _) => Err(Cause::OnlyForWords(metric.clone())),
        (Dissimilarity::Rows(Measure::Gower) | Dissimilarity::Own(_), _) => Ok(()),
        _ if data.categories().is_empty() => Ok(()),
        _ => Err(Cause::NotForCategories(metric.clone())),
    }
}

/// What is done to a table. Gower has its own way with gaps, which has no limit.
pub fn recipe(settings: &Settings) -> Recipe {
    let recipe = settings.recipe();
    match (settings.measure(), recipe.missing) {
        (Some(Measure::Gower), None) => {
            Recipe { missing: Some(Missing::Pairwise), max_missing: 1.0, ..recipe }
        }
        _ => recipe,
    }
}

/// Notes rows of zeros under a measure that makes a cluster of them.
pub fn empty_rows(table: &Table, measure: Measure) -> Option<Note> {
    use Measure::{BrayCurtis, Dice, Jaccard, SokalSneath};

    if !matches!(measure, BrayCurtis | Dice | Jaccard | SokalSneath) {
        return None;
    }
    let mut has_some = vec![false; table.labels().len()];
    table.cells().for_each(|row, _, cell| has_some[row] |= cell.abs() > 0.0);
    let empty = table.labels().iter().zip(has_some).filter(|(_, has_some)| !has_some);
    let labels: Vec<_> = empty.map(|(label, _)| label.clone()).collect();
    (!labels.is_empty()).then_some(Note::EmptyRows { labels, measure })
}

/// Notes word lists that are not all in one script.
pub fn several_scripts(labels: &[String], lists: &[Vec<String>]) -> Option<Note> {
    let labelled = |(script, lists): (_, Vec<usize>)| {
        (script, lists.into_iter().map(|list| labels[list].clone()).collect())
    };
    let scripts = cladix_metrics::scripts(lists);
    (scripts.len() > 1).then(|| Note::SeveralScripts(scripts.into_iter().map(labelled).collect()))
}

/// Notes a method that assumes Euclidean distances and does not get them.
pub fn geometry(metric: Option<&Dissimilarity>, joining: Joining) -> Option<Note> {
    let method = joining.standard()?;
    if !method.assumes_euclidean() {
        return None;
    }
    match metric.and_then(Dissimilarity::measure) {
        // R's centroid and median want squares, and on them its ward.D is Ward's method.
        Some(Measure::SqEuclidean) => {
            (method != Method::WardD).then_some(Note::SquaredTwice(method))
        }
        Some(measure) if measure.is_euclidean() => None,
        // Stylometry pairs Ward with the Deltas as a matter of course.
        Some(measure) if is_delta(measure) && method == Method::Ward => None,
        // A metric of one's own is as unknown as given distances are.
        None if matches!(metric, Some(Dissimilarity::Own(_))) => {
            Some(Note::NotEuclidean { method, metric: None })
        }
        _ => Some(Note::NotEuclidean { method, metric: metric.cloned() }),
    }
}

fn is_delta(measure: Measure) -> bool {
    matches!(measure, Measure::BurrowsDelta | Measure::EderDelta | Measure::CosineDelta)
}
