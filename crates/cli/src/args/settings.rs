use cladix::building::AnyMethod;
use cladix::core::memory::Bytes;
use cladix::{
    ColumnWeight, Dissimilarity, Engine, LeafOrder, Measure, Missing, Precision, Scaling, Settings,
    Transform,
};

use super::building::BuildingArgs;
use crate::failure::{Failure, Outcome, refuse_any};

#[derive(clap::Args)]
#[command(next_help_heading = "Clustering")]
pub struct SettingsArgs {
    /// euclidean, cityblock, cosine, correlation, abs-correlation, jaccard, gower, eder, letters, levenshtein, or another of SciPy's names [default: euclidean; eder for texts]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    metric: Vec<Dissimilarity>,
    /// Minkowski's power
    #[arg(long, allow_negative_numbers = true, hide_short_help = true)]
    p: Option<f64>,
    /// single, complete, average, weighted, ward, ward-d, centroid, median, flexible, diana or hdbscan [default: average; ward for texts]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub method: Vec<AnyMethod>,
    #[command(flatten)]
    pub building: BuildingArgs,
    /// In the order given: log, log2, log10, log1p, sqrt, add:N; for each item total, total:N, hellinger, chord, clr; for each column centre, rank
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    transform: Vec<Transform>,
    /// Cluster on the N columns of greatest variance
    #[arg(long, value_name = "N", hide_short_help = true)]
    top_features: Option<usize>,
    /// Scale each column: none, z or range
    #[arg(long, value_name = "HOW", default_value_t)]
    scale: Scaling,
    /// Scale each item: none, z or range
    #[arg(long, value_name = "HOW", default_value_t, hide_short_help = true)]
    scale_rows: Scaling,
    /// As how many copies some columns count; the others have 1
    #[arg(long, value_name = "A=2,B=0.5", value_delimiter = ',', hide_short_help = true)]
    column_weights: Vec<ColumnWeight>,
    /// Cluster on the first N principal components
    #[arg(long, value_name = "N")]
    pca: Option<usize>,
    /// The column of as how many copies each item counts; it is not clustered
    #[arg(long, value_name = "COL", hide_short_help = true)]
    pub row_weights: Option<String>,
    /// What to do about missing cells: drop-rows, drop-columns, pairwise or mean
    #[arg(long, value_name = "HOW")]
    pub missing: Option<Missing>,
    /// The largest share of its cells that a row may lack under pairwise [default: 0.5]
    #[arg(long, value_name = "SHARE", allow_negative_numbers = true, hide_short_help = true)]
    max_missing: Option<f64>,
    /// The order of the leaves: merge, count, distance, input or optimal
    #[arg(long, value_name = "HOW")]
    pub order: Option<LeafOrder>,
    /// auto, matrix, points, kodama or textbook
    #[arg(long, value_name = "NAME", default_value_t, hide_short_help = true)]
    engine: Engine,
    /// single or double
    #[arg(long, value_name = "NAME", default_value_t, hide_short_help = true)]
    precision: Precision,
    /// The most memory for a tree's matrix and lists, such as 500MB [default: 4GB]
    #[arg(long, value_name = "SIZE", value_parser = size, hide_short_help = true)]
    max_memory: Option<Bytes>,
    /// The number of threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024), hide_short_help = true)]
    pub threads: Option<u16>,
    /// The seed of every random choice
    #[arg(long, value_name = "N", default_value_t = Settings::default().seed, hide_short_help = true)]
    seed: u64,
}

/// The part of the work that an option is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    Measuring,
    Linking,
    Ordering,
}

impl SettingsArgs {
    /// The metrics listed, with Minkowski's power filled in. A power alone means Minkowski.
    pub fn metrics(&self) -> Outcome<Vec<Dissimilarity>> {
        let mut metrics = self.metric.clone();
        let Some(p) = self.p else { return Ok(metrics) };
        if metrics.is_empty() {
            return Ok(vec![Measure::Minkowski(p).into()]);
        }
        let mut is_used = false;
        for metric in &mut metrics {
            if let Dissimilarity::Rows(Measure::Minkowski(power)) = metric {
                *power = p;
                is_used = true;
            }
        }
        if is_used { Ok(metrics) } else { Err(Failure::usage("--p goes with --metric minkowski")) }
    }

    /// Refuses any option that was given for one of these `steps`, which are not taken, and says `why`.
    pub fn refuse(&self, steps: &[Step], why: &str) -> Outcome {
        let given = [
            ("--metric", Step::Measuring, !self.metric.is_empty()),
            ("--p", Step::Measuring, self.p.is_some()),
            ("--transform", Step::Measuring, !self.transform.is_empty()),
            ("--top-features", Step::Measuring, self.top_features.is_some()),
            ("--column-weights", Step::Measuring, !self.column_weights.is_empty()),
            ("--pca", Step::Measuring, self.pca.is_some()),
            ("--row-weights", Step::Measuring, self.row_weights.is_some()),
            ("--scale", Step::Measuring, self.scale != Scaling::None),
            ("--scale-rows", Step::Measuring, self.scale_rows != Scaling::None),
            ("--missing", Step::Measuring, self.missing.is_some()),
            ("--max-missing", Step::Measuring, self.max_missing.is_some()),
            ("--method", Step::Linking, !self.method.is_empty()),
            ("--engine", Step::Linking, self.engine != Engine::default()),
            ("--precision", Step::Linking, self.precision != Precision::default()),
            ("--max-memory", Step::Linking, self.max_memory.is_some()),
            ("--order", Step::Ordering, self.order.is_some()),
        ];
        if steps.contains(&Step::Linking) {
            refuse_any(&self.building.given(), why)?;
        }
        let unused =
            given.map(|(option, step, is_given)| (option, is_given && steps.contains(&step)));
        refuse_any(&unused, why)
    }

    /// The settings with the first metric and method. Unless `lists` are allowed there may be no others.
    pub fn to_settings(&self, lists: bool) -> Outcome<Settings> {
        if !lists && (self.metric.len() > 1 || self.method.len() > 1) {
            return Err(Failure::usage(
                "only `methods`, `compare` and `consensus --vary settings` take several metrics or methods",
            ));
        }
        self.settings_of_turn(0)
    }

    /// The settings with the metric and the method at this `turn` of their lists, which go round.
    pub fn settings_of_turn(&self, turn: usize) -> Outcome<Settings> {
        if self.max_missing.is_some() && self.missing != Some(Missing::Pairwise) {
            return Err(Failure::usage("--max-missing goes with --missing pairwise"));
        }
        let mut methods = self.method.clone();
        methods.rotate_left(turn % self.method.len().max(1));
        Ok(Settings {
            metric: self.metrics()?.into_iter().cycle().nth(turn),
            method: None,
            building: self.building.to_building(&methods)?,
            linker: None,
            missing: self.missing,
            max_missing: self.max_missing.unwrap_or(Settings::default().max_missing),
            transform: self.transform.clone(),
            top_features: self.top_features,
            scale: self.scale,
            scale_rows: self.scale_rows,
            column_weights: self.column_weights.clone(),
            pca: self.pca,
            row_weights: self.row_weights.clone(),
            engine: self.engine,
            precision: self.precision,
            max_memory: self.max_memory.unwrap_or(Settings::default().max_memory),
            order: self.order,
            seed: self.seed,
        })
    }
}

fn size(text: &str) -> Result<Bytes, &'static str> {
    let text = text.to_uppercase();
    let (amount, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let (base, unit): (f64, _) =
        unit.strip_suffix("IB").map_or((1000.0, unit.trim_end_matches('B')), |unit| (1024.0, unit));
    let power = ["", "K", "M", "G", "T"].iter().position(|&known| known == unit);
    match (amount.trim().parse::<f64>(), power) {
        (Ok(amount), Some(power)) if amount >= 0.0 => {
            Ok(Bytes((amount * base.powi(power as i32)) as u128))
        }
        _ => Err("expected a size such as 500MB or 2GB"),
    }
}
