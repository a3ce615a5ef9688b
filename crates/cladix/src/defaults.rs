//! The settings that the data decides, those that it rules out, and where a default serves it badly.

use cladix_core::{Cells, Table};
use cladix_linkage::Method;
use cladix_metrics::{Measure, Scaling, WordSimilarity, column_variances};
use cladix_text::Weighting;

use crate::{Data, Dissimilarity, Engine, Error, Settings};

/// Below this many documents z-scores mean little.
const FEWEST_FOR_DELTA: usize = 5;

pub fn resolve_defaults(data: &Data, settings: &mut Settings) -> Result<(), Error> {
    let refuse = |message: &str| Err(Error::Settings(message.into()));
    let scaled = (settings.scale, settings.scale_rows) != (Scaling::None, Scaling::None);
    let metric = match data {
        Data::Table { .. } => Some(Measure::Euclidean.into()),
        Data::Terms { table, terms }
            if table.labels().len() < FEWEST_FOR_DELTA || terms.weighting == Weighting::TfIdf =>
        {
            Some(Measure::Cosine.into())
        }
        Data::Terms { .. } => Some(Measure::EderDelta.into()),
        _ if scaled => return refuse("only a table can be scaled"),
        _ if settings.missing.is_some() => {
            return refuse("only a table has missing cells to deal with");
        }
        Data::Words { .. } => Some(Dissimilarity::Words(WordSimilarity::default())),
        Data::Distances { .. } => None,
        Data::Trees { .. } if settings.metric.is_none() && settings.method.is_none() => {
            return Ok(());
        }
        Data::Trees { .. } => {
            return refuse("the input is already a tree, so it takes no metric or method");
        }
        #[cfg(feature = "serde")]
        Data::Part(_) => {
            return Err(Error::Data(
                "these are saved replicates, which only a consensus can use".into(),
            ));
        }
    };
    settings.metric = settings.metric.or(metric);
    let delta = matches!((data, settings.metric), (Data::Terms { .. }, Some(Dissimilarity::Rows(measure))) if is_delta(measure));
    settings.method.get_or_insert(if delta { Method::Ward } else { Method::Average });
    match settings.metric {
        Some(Dissimilarity::Rows(Measure::Gower | Measure::Haversine)) if scaled => {
            refuse("gower and haversine take their columns unscaled")
        }
        Some(Dissimilarity::Rows(Measure::Minkowski(p))) if p <= 0.0 || p.is_nan() => {
            refuse("minkowski needs a p above 0")
        }
        _ if !(0.0..=1.0).contains(&settings.max_missing) => {
            refuse("the limit on missing cells must be a share from 0 to 1")
        }
        _ if settings.engine == Engine::Kodama && !cfg!(feature = "kodama") => {
            refuse("the kodama engine needs the feature of that name")
        }
        _ => Ok(()),
    }
}

/// Notes two columns of many that all but decide unscaled distances.
pub fn dominant_columns(table: &Table, settings: &Settings) -> Option<String> {
    use Measure::*;
    let (
        Cells::Dense(cells),
        Some(Dissimilarity::Rows(Euclidean | SqEuclidean | Cityblock | Chebyshev | Minkowski(_))),
    ) = (table.cells(), settings.metric)
    else {
        return None;
    };
    if cells.ncols() < 4 || (settings.scale, settings.scale_rows) != (Scaling::None, Scaling::None)
    {
        return None;
    }
    // Of a large table, evenly spaced rows tell as much.
    let sample =
        cells.slice(ndarray::s![..;(cells.len() / 200_000).min(cells.nrows() / 100).max(1), ..]);
    let mut variances: Vec<_> = column_variances(sample).into_iter().zip(table.columns()).collect();
    variances.select_nth_unstable_by(1, |a, b| b.0.total_cmp(&a.0));
    let share = (variances[0].0 + variances[1].0)
        / variances.iter().map(|(variance, _)| variance).sum::<f64>();
    let [first, second] = [0, 1].map(|at| cladix_core::visible(variances[at].1));
    (share > 0.95).then(|| format!("\"{first}\" and \"{second}\" carry {:.1}% of the variance; --scale z gives the columns equal weight", 100.0 * share))
}

pub fn is_delta(measure: Measure) -> bool {
    matches!(measure, Measure::BurrowsDelta | Measure::EderDelta | Measure::CosineDelta)
}
