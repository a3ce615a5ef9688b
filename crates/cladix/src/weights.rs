//! How much each row and each column counts.

use std::fmt;
use std::str::FromStr;

use cladix_core::{Annotation, Cells, Names, Setting, Values, visible};
use cladix_io::{find_columns, same_name};
use cladix_metrics::Measure;
use cladix_prepare::Missing;

use crate::shown::picked;
use crate::{Cause, Data, Dataset, Error, Note};

/// As how many copies a column counts.
///
/// ```
/// let weight: cladix::ColumnWeight = "income=2".parse().unwrap();
/// assert_eq!((weight.column.as_str(), weight.weight), ("income", 2.0));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct ColumnWeight {
    /// The column's name, its position among those that are clustered, or a range such as `jan..dec`.
    pub column: String,
    /// Zero or more. A column that is not named has 1.
    pub weight: f64,
}

impl FromStr for ColumnWeight {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (column, weight) =
            text.rsplit_once('=').ok_or("expected a column, = and its weight")?;
        match weight.trim().parse() {
            Ok(weight @ 0.0..f64::INFINITY) => Ok(Self { column: column.into(), weight }),
            _ => Err("expected a weight of 0 or more"),
        }
    }
}

impl fmt::Display for ColumnWeight {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}={}", visible(&self.column), self.weight)
    }
}

/// What is wrong with the weight of a row.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum WeightFault {
    /// There is none. Such rows `can_be_dropped` from a table.
    Missing {
        /// Whether the data is a table.
        can_be_dropped: bool,
    },
    /// It is this text, or this negative or infinite number.
    NotAWeight(String),
    /// It is 0, and the data is no table from which the row could be left out, or all are.
    Zero,
}

impl WeightFault {
    pub(crate) fn of_row(&self, row: usize, names: Names) -> String {
        let weight = format!("the weight of {}", names.row(row));
        match self {
            Self::Missing { can_be_dropped: true } => format!(
                "{weight} is missing; fill it in, or give {}",
                names.remedy(Setting::Missing.to(Missing::DropRows))
            ),
            Self::Missing { .. } => format!("{weight} is missing"),
            Self::NotAWeight(text) => {
                format!("{weight} is \"{}\"; it must be a number, 0 or more", visible(text))
            }
            Self::Zero => format!(
                "{weight} is 0, which can only leave some rows out of a table; give it a weight above 0"
            ),
        }
    }
}

/// The weights of prepared data.
#[derive(Clone, Default)]
pub struct Weights {
    pub rows: Option<Vec<f64>>,
    /// Those that the metric is to take.
    pub columns: Option<Vec<f64>>,
    /// Those that the components took in.
    pub features: Option<Vec<f64>>,
}

impl Weights {
    /// For just these `rows`, in this order.
    pub fn of_rows(&self, rows: &[usize]) -> Self {
        Self {
            rows: self.rows.as_ref().map(|all| rows.iter().map(|&row| all[row]).collect()),
            columns: self.columns.clone(),
            features: self.features.clone(),
        }
    }
}

/// One weight for each of the columns of these `names`, if any is `given`. A later one overrides an earlier.
pub fn of_columns(given: &[ColumnWeight], names: &[String]) -> Result<Option<Vec<f64>>, Error> {
    if given.is_empty() {
        return Ok(None);
    }
    let mut weights = vec![1.0; names.len()];
    for ColumnWeight { column, weight } in given {
        for place in find_columns(names, column, Setting::ColumnWeights)? {
            weights[place] = *weight;
        }
    }
    Ok(Some(weights))
}

/// `cells` on which `measure` needs no `weights`, if there are such.
pub fn folded(cells: &Cells, measure: Measure, weights: &[f64]) -> Option<Cells> {
    let factors = weights.iter().map(|&weight| measure.factor_for(weight));
    let factors = factors.collect::<Option<Vec<_>>>()?;
    if let Cells::Sparse(rows) = cells {
        let mut rows = rows.clone();
        for mut row in rows.outer_iterator_mut() {
            for (column, cell) in row.iter_mut() {
                *cell *= factors[column];
            }
        }
        return Some(rows.into());
    }
    Some((cells.dense().ok()?.into_owned() * ndarray::aview1(&factors)).into())
}

/// The weights in the column of this `name`, which is left as an annotation and never clustered. The
/// rows of weight 0 are taken out, and so are those without one if `missing` says to.
pub fn take_from(
    dataset: &mut Dataset,
    name: &str,
    missing: Option<Missing>,
    notes: &mut Vec<Note>,
) -> Result<Vec<f64>, Error> {
    set_aside(dataset, name)?;
    let labels = dataset.labels();
    let can_be_dropped = dataset.table().is_some();
    let refusal = |row, fault| Error::labelled(Cause::RowWeight { row, fault }, labels, &[]);
    let weights = numbers(dataset.annotation(name)?).map_err(|(row, fault)| refusal(row, fault))?;
    if let Some(row) = weights.iter().position(|weight| weight.is_nan())
        && missing != Some(Missing::DropRows)
    {
        return Err(refusal(row, WeightFault::Missing { can_be_dropped }));
    }
    let (kept, dropped): (Vec<_>, Vec<_>) = (0..weights.len()).partition(|&row| weights[row] > 0.0);
    let Some(&first) = dropped.first() else { return Ok(weights) };
    if kept.is_empty() || !can_be_dropped {
        let is_missing = weights[first].is_nan();
        let missing = WeightFault::Missing { can_be_dropped: false };
        return Err(refusal(first, if is_missing { missing } else { WeightFault::Zero }));
    }
    notes.push(Note::Weightless(picked(labels, &dropped)));
    let table = dataset.data.table_mut().expect("there is a table");
    *table = table.select_rows(&kept);
    dataset.keep_rows(&kept);
    Ok(kept.into_iter().map(|row| weights[row]).collect())
}

/// Makes an annotation of a column that is still in the table, as it is if that was not read from a file.
fn set_aside(dataset: &mut Dataset, name: &str) -> Result<(), Error> {
    let Data::Table { table, .. } = &dataset.data else { return Ok(()) };
    let names = table.columns();
    let Some(column) = names.iter().position(|known| same_name(known, name)) else { return Ok(()) };
    let others: Vec<_> = (0..names.len()).filter(|&other| other != column).collect();
    if others.is_empty() {
        return Err(cladix_metrics::Error::NoColumns.into());
    }
    if dataset.annotation(name).is_err() {
        let values = table.cells().select_columns(&[column]).into_dense()?.into_iter().collect();
        let name = names[column].clone();
        dataset.annotations.push(Annotation { name, values: Values::Numbers(values) });
    }
    dataset.select_columns(&others);
    Ok(())
}

/// With NaN for a gap.
fn numbers(annotation: &Annotation) -> Result<Vec<f64>, (usize, WeightFault)> {
    let is_sound = |weight: &f64| (0.0..f64::INFINITY).contains(weight);
    match &annotation.values {
        Values::Numbers(weights) => {
            match weights.iter().position(|x| !is_sound(x) && !x.is_nan()) {
                Some(row) => Err((row, WeightFault::NotAWeight(weights[row].to_string()))),
                None => Ok(weights.clone()),
            }
        }
        Values::Categories(texts) => {
            let weight = |(row, text): (usize, &Option<String>)| {
                let Some(text) = text else { return Ok(f64::NAN) };
                let fault = || (row, WeightFault::NotAWeight(text.clone()));
                text.parse().ok().filter(is_sound).ok_or_else(fault)
            };
            texts.iter().enumerate().map(weight).collect()
        }
    }
}
