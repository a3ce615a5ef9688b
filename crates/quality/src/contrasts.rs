//! The columns that set each cluster apart.

use cladix_core::memory::Bytes;
use cladix_core::{Cells, Error, Float, Partition};

/// How one column differs in one cluster.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contrast {
    /// The column.
    pub column: usize,
    /// Its mean in the cluster.
    pub mean: f64,
    /// Its mean over all items that are in a cluster.
    pub overall: f64,
    /// The difference, in the column's sample standard deviations.
    pub z: f64,
}

/// For each cluster, every column that varies, from the most distinctive down. Missing cells are left
/// out. Time is linear in the stored cells, and time and memory in clusters × columns.
///
/// # Errors
/// The partition has another number of items, or the result does not fit in memory.
///
/// ```
/// use cladix_core::ndarray::array;
/// use cladix_quality::{Partition, contrasts};
///
/// let cells = array![[1.0, 7.0], [2.0, 7.0], [3.0, 7.0]].into();
/// let found = contrasts(&cells, &Partition::from_numbers([0, 0, 1]))?;
/// let [only] = found[1][..] else { panic!("the second column does not vary") };
/// assert_eq!((only.column, only.mean, only.overall, only.z), (0, 3.0, 2.0, 1.0));
/// # Ok::<(), cladix_core::Error>(())
/// ```
pub fn contrasts(cells: &Cells, partition: &Partition) -> Result<Vec<Vec<Contrast>>, Error> {
    let (items, width) = cells.shape();
    Error::check_count("items in the partition", items, partition.items())?;
    Bytes::of::<[f64; 6]>(width as u128 * partition.count() as u128).check_available()?;
    let units = Unit::of_columns(cells, partition);

    // Every member counts until it is seen to be missing, since a sparse table stores no zeros.
    let start = |&size: &usize| vec![Sum { total: 0.0, count: size as f64 }; width];
    let mut sums: Vec<_> = partition.sizes().iter().map(start).collect();
    let mut squares = vec![0.0; width];
    cells.for_each(|item, column, cell| {
        let Some(cluster) = partition.cluster_of(item) else { return };
        if cell.is_nan() {
            sums[cluster][column].count -= 1.0;
        } else {
            let measured = units[column].measure(cell);
            sums[cluster][column].total += measured;
            squares[column] += measured * measured;
        }
    });

    let overall = |column: usize| Overall::new(sums.iter().map(|of| of[column]), squares[column]);
    let overalls: Vec<_> = (0..width).map(overall).collect();
    Ok(sums.iter().map(|sums| ranked(sums, &overalls, &units)).collect())
}

/// The contrasts of the cluster with these `sums`.
fn ranked(sums: &[Sum], overalls: &[Overall], units: &[Unit]) -> Vec<Contrast> {
    let contrast = |column: usize| {
        let mean = sums[column].total / sums[column].count;
        let overall = &overalls[column];
        Contrast {
            column,
            mean: units[column].restore(mean),
            overall: units[column].restore(overall.mean),
            z: (mean - overall.mean) / overall.deviation,
        }
    };
    let mut contrasts: Vec<_> =
        (0..sums.len()).map(contrast).filter(|contrast| contrast.z.is_finite()).collect();
    contrasts.sort_by(|a, b| b.z.abs().total_cmp(&a.z.abs()));
    contrasts
}

/// A column's cells are measured from one of them and scaled, so that no sum loses digits.
struct Unit {
    origin: f64,
    factor: f64,
}

impl Unit {
    fn of_columns(cells: &Cells, partition: &Partition) -> Vec<Self> {
        let (_, width) = cells.shape();
        let mut last = vec![0.0; width];
        let mut largest = vec![0f64; width];
        let mut stored = vec![0; width];
        cells.for_each(|item, column, cell| {
            if partition.cluster_of(item).is_some() {
                last[column] = if cell.is_nan() { last[column] } else { cell };
                largest[column] = largest[column].max(cell.abs());
                stored[column] += 1;
            }
        });
        let assigned = partition.items() - partition.unassigned();
        let unit = |column: usize| Self {
            // The zeros that are not stored must stay zero.
            origin: if stored[column] < assigned { 0.0 } else { last[column] },
            factor: largest[column].factor_towards(0),
        };
        (0..width).map(unit).collect()
    }

    fn measure(&self, cell: f64) -> f64 {
        (cell - self.origin) * self.factor
    }

    fn restore(&self, measured: f64) -> f64 {
        measured / self.factor + self.origin
    }
}

#[derive(Clone, Copy)]
struct Sum {
    total: f64,
    count: f64,
}

/// One column over all clusters.
struct Overall {
    mean: f64,
    deviation: f64,
}

impl Overall {
    fn new(sums: impl Iterator<Item = Sum>, squares: f64) -> Self {
        let mut total = 0.0;
        let mut count = 0.0;
        for sum in sums {
            total += sum.total;
            count += sum.count;
        }
        let variance = (squares - total * total / count) / (count - 1.0);
        Self { mean: total / count, deviation: variance.sqrt() }
    }
}
