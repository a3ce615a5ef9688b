//! The columns that set each cluster apart.

use cladix_core::memory::Bytes;
use cladix_core::{Cells, Error, Float, Partition};

use crate::Weights;

/// The members of a cluster whose cells are copied together.
const ROWS_AT_A_TIME: usize = 16;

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
    /// The difference, in standard errors of the mean of so many items drawn at random.
    pub test_value: f64,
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
    Bytes::of::<Contrast>(cells.shape().1 as u128 * partition.count() as u128).check_available()?;
    let contrasts = Contrasts::new(cells, partition)?;
    Ok((0..partition.count()).map(|cluster| contrasts.leading(cluster, usize::MAX, &[])).collect())
}

/// The contrasts of one cluster at a time, in memory that follows the columns.
///
/// ```
/// use cladix_core::ndarray::array;
/// use cladix_quality::{Contrasts, Partition};
///
/// let cells = array![[1.0, 5.0], [2.0, 4.0], [3.0, 9.0]].into();
/// let contrasts = Contrasts::new(&cells, &Partition::from_numbers([0, 0, 1]))?;
/// assert_eq!(contrasts.leading(1, 1, &[])[0].column, 1);
/// # Ok::<(), cladix_core::Error>(())
/// ```
pub struct Contrasts<'a> {
    cells: &'a Cells,
    members: Vec<Vec<usize>>,
    weights: Weights<'a>,
    copies_per_unit: f64,
    units: Vec<Unit>,
    overalls: Vec<Overall>,
}

impl<'a> Contrasts<'a> {
    /// Takes the mean and the deviation of each column, in time linear in the stored cells.
    ///
    /// # Errors
    /// The partition has another number of items.
    pub fn new(cells: &'a Cells, partition: &Partition) -> Result<Self, Error> {
        Self::weighted(cells, partition, Weights::EQUAL)
    }

    /// [`Contrasts::new`] for items that count as their `weights` say.
    pub fn weighted(
        cells: &'a Cells,
        partition: &Partition,
        weights: Weights<'a>,
    ) -> Result<Self, Error> {
        let (items, width) = cells.shape();
        Error::check_count("items in the partition", items, partition.items())?;
        weights.check(items)?;
        let copies_per_unit = weights.copies_per_unit(partition);
        let units = Unit::of_columns(cells, partition);
        let assigned = items - partition.unassigned();
        let mut sums = vec![Sum::before(assigned, weights.observations(partition)); width];
        cells.for_each(|item, column, cell| {
            if partition.cluster_of(item).is_some() {
                sums[column].add(units[column].measure(cell), weights.of(item) * copies_per_unit);
            }
        });
        let overalls = sums.into_iter().map(Overall::of).collect();
        Ok(Self { cells, members: partition.members(), weights, copies_per_unit, units, overalls })
    }

    /// The `most` distinctive columns of a `cluster` that vary and are not `left_out`, from the most
    /// distinctive down.
    pub fn leading(&self, cluster: usize, most: usize, left_out: &[usize]) -> Vec<Contrast> {
        let sums = self.sums(cluster);
        let columns = (0..sums.len()).filter(|column| !left_out.contains(column));
        let mut contrasts: Vec<_> =
            columns.filter_map(|column| self.contrast(column, sums[column])).collect();
        let by_rank = |a: &Contrast, b: &Contrast| {
            b.z.abs().total_cmp(&a.z.abs()).then(a.column.cmp(&b.column))
        };
        if most < contrasts.len() {
            contrasts.select_nth_unstable_by(most, by_rank);
            contrasts = contrasts[..most].to_vec();
        }
        contrasts.sort_unstable_by(by_rank);
        contrasts
    }

    /// The contrasts of a `cluster` in those of these `columns` that vary and that it has values in.
    pub fn in_columns(&self, cluster: usize, columns: &[usize]) -> Vec<Contrast> {
        let sums = self.sums(cluster);
        columns.iter().filter_map(|&column| self.contrast(column, sums[column])).collect()
    }

    fn sums(&self, cluster: usize) -> Vec<Sum> {
        let members = &self.members[cluster];
        let copies = |item: usize| self.weights.of(item) * self.copies_per_unit;
        let count = members.iter().map(|&item| copies(item)).sum();
        let mut sums = vec![Sum::before(members.len(), count); self.units.len()];
        for rows in members.chunks(ROWS_AT_A_TIME) {
            let cells = self.cells.select_rows(rows);
            cells.for_each(|row, column, cell| {
                sums[column].add(self.units[column].measure(cell), copies(rows[row]));
            });
        }
        sums
    }

    fn contrast(&self, column: usize, sum: Sum) -> Option<Contrast> {
        let mean = sum.total / sum.count;
        let overall = &self.overalls[column];
        let unit = &self.units[column];
        let z = (mean - overall.mean) / overall.deviation;
        let outside = overall.count - sum.count;
        let test_value = if sum.rows < overall.rows {
            z * (sum.count * overall.count / outside).sqrt()
        } else {
            0.0
        };
        (sum.rows > 0 && z.is_finite()).then(|| Contrast {
            column,
            mean: unit.restore(mean),
            overall: unit.restore(overall.mean),
            z,
            test_value,
        })
    }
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
    squares: f64,
    /// The rows that have a value, and the observations that they make.
    rows: usize,
    count: f64,
}

impl Sum {
    /// Each of the `rows` counts until it is seen to be missing, since a sparse table stores no zeros.
    fn before(rows: usize, count: f64) -> Self {
        Self { total: 0.0, squares: 0.0, rows, count }
    }

    fn add(&mut self, cell: f64, copies: f64) {
        if cell.is_nan() {
            self.rows -= 1;
            self.count -= copies;
        } else {
            self.total += copies * cell;
            self.squares += copies * cell * cell;
        }
    }
}

/// One column over all clusters.
struct Overall {
    mean: f64,
    deviation: f64,
    rows: usize,
    count: f64,
}

impl Overall {
    fn of(Sum { total, squares, rows, count }: Sum) -> Self {
        let variance = (squares - total * total / count) / (count - 1.0);
        Self { mean: total / count, deviation: variance.sqrt(), rows, count }
    }
}
