//! Where the settings serve a table badly.

use std::borrow::Cow;

use cladix_core::Cells;
use cladix_metrics::Measure;
use cladix_prepare::{Scaling, Transform, column_variances};

use crate::{Columns, Note, Settings};

/// Two columns of at least so many that carry over this share of the variance are noted.
const FEWEST_TO_DOMINATE: usize = 4;
const DOMINANT_SHARE: f64 = 0.95;
/// Counts are noted if the totals of their rows differ so many times over, after this share of the rows
/// is passed over at either end.
const UNEVEN: f64 = 3.0;
const EXTREME_SHARE: f64 = 0.02;
/// Whole numbers are taken for counts in at least so many columns, with this share of zeros among them.
/// Ratings and pixels never differ so much in their totals, and incomes and populations have no zeros.
const FEWEST_COUNTED: usize = 5;
const LEAST_SHARE_OF_ZEROS: f64 = 0.05;
/// From so many columns the counts are of genes rather than of species, and need no zeros.
const FEWEST_GENES: usize = 1000;

/// Notes two columns of many that all but decide unscaled distances.
pub fn dominant_columns(features: &Columns, settings: &Settings) -> Option<Note> {
    let is_sparse = matches!(features.cells, Cells::Sparse(_));
    let is_weighed = settings.recipe().scales() || !settings.column_weights.is_empty();
    let is_narrow = features.names.len() < FEWEST_TO_DOMINATE;
    if !follows_units(settings.measure()?) || is_sparse || is_narrow || is_weighed {
        return None;
    }
    let variances = column_variances(sample(features.cells).dense().ok()?.view());
    let mut ranked: Vec<_> = variances.into_iter().zip(features.names).collect();
    ranked.select_nth_unstable_by(1, |a, b| b.0.total_cmp(&a.0));
    let total: f64 = ranked.iter().map(|(variance, _)| variance).sum();
    let share = (ranked[0].0 + ranked[1].0) / total;
    let columns = [ranked[0].1.clone(), ranked[1].1.clone()];
    (share > DOMINANT_SHARE).then_some(Note::DominantColumns { columns, share })
}

/// Notes counts whose rows differ so much in their totals that the distances mostly tell those apart.
pub fn raw_counts(features: &Columns, settings: &Settings) -> Option<Note> {
    let measure = settings.measure()?;
    let are_amounts = matches!(measure, Measure::BrayCurtis | Measure::Canberra);
    let follows_totals = follows_units(measure) || are_amounts || measure == Measure::SEuclidean;
    let is_raw = settings.transform.is_empty() && settings.scale_rows == Scaling::None;
    let width = features.names.len();
    if !follows_totals || !is_raw || width < FEWEST_COUNTED {
        return None;
    }
    if !begins_with_counts(features.cells) {
        return None;
    }
    let mut totals = totals_of_counts(&sample(features.cells))?;
    totals.retain(|&total| total > 0.0);
    totals.sort_by(f64::total_cmp);
    let extreme = (totals.len() as f64 * EXTREME_SHARE) as usize;
    let ratio = totals[totals.len() - 1 - extreme] / totals[extreme];
    let transform = match width {
        _ if are_amounts => vec![Transform::Total(1.0)],
        FEWEST_GENES.. => vec![Transform::Total(10_000.0), Transform::Log1p],
        _ => vec![Transform::Hellinger],
    };
    (ratio >= UNEVEN).then_some(Note::RawCounts { ratio, transform })
}

fn is_count(cell: f64) -> bool {
    cell == (cell as u64) as f64
}

/// Most tables show in their first row that they hold something else.
fn begins_with_counts(cells: &Cells) -> bool {
    let first_row = &[0][..cells.shape().0.min(1)];
    let mut are_counts = true;
    cells
        .select_rows(first_row)
        .for_each(|_, _, cell| are_counts &= cell.is_nan() || is_count(cell));
    are_counts
}

/// The total of each row, if the cells look like counts. Presence and absence do not.
fn totals_of_counts(cells: &Cells) -> Option<Vec<f64>> {
    let (height, width) = cells.shape();
    let mut totals = vec![0.0; height];
    let mut are_whole = true;
    let mut largest = 0.0;
    let mut filled = 0;
    cells.for_each(|row, _, cell| {
        if !cell.is_nan() {
            are_whole &= is_count(cell);
            largest = cell.max(largest);
            totals[row] += cell;
        }
        filled += usize::from(cell != 0.0);
    });
    let share_of_zeros = 1.0 - filled as f64 / (height * width) as f64;
    let has_zeros = share_of_zeros >= LEAST_SHARE_OF_ZEROS || width >= FEWEST_GENES;
    (are_whole && largest > 1.0 && has_zeros).then_some(totals)
}

fn follows_units(measure: Measure) -> bool {
    use Measure::{Chebyshev, Cityblock, Euclidean, Minkowski, SqEuclidean};

    matches!(measure, Euclidean | SqEuclidean | Cityblock | Chebyshev | Minkowski(_))
}

/// Of a large table, evenly spaced rows tell as much.
fn sample(cells: &Cells) -> Cow<'_, Cells> {
    let (height, width) = cells.shape();
    match (height * width / 200_000).min(height / 100) {
        0 | 1 => Cow::Borrowed(cells),
        stride => Cow::Owned(cells.select_rows(&Vec::from_iter((0..height).step_by(stride)))),
    }
}
