//! What sets each cluster apart.

use cladix_core::{Cells, Distances, Error, Float, Partition};

use crate::sweep::sweep;

/// How one column differs in one cluster.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contrast {
    /// The column.
    pub column: usize,
    /// Its mean in the cluster.
    pub mean: f64,
    /// Its mean over all items.
    pub overall: f64,
    /// The difference, in the column's sample standard deviations.
    pub z: f64,
}

/// For each cluster, the member with the least total distance to the others, and the first on a tie.
/// O(n²) time.
pub fn medoids<T: Float>(
    distances: &dyn Distances<T>,
    partition: &Partition,
) -> Result<Vec<usize>, Error> {
    let mut best = vec![(f64::INFINITY, 0); partition.count()];
    sweep(distances, partition, false, |item, reach| {
        let own = partition.clusters()[item];
        if reach[own].sum < best[own].0 {
            best[own] = (reach[own].sum, item);
        }
    })?;
    Ok(best.into_iter().map(|(_, item)| item).collect())
}

/// For each cluster, every column that varies, from the most distinctive down. Missing cells are left
/// out. Time is linear in the stored cells and in clusters × columns.
pub fn contrasts(cells: &Cells, partition: &Partition) -> Result<Vec<Vec<Contrast>>, Error> {
    let (items, width) = cells.shape();
    Error::check_count("items in the partition", items, partition.clusters().len())?;
    cladix_core::memory::Bytes::of::<[f64; 6]>(width as u128 * partition.count() as u128)
        .check_available()?;
    // Cells are measured from one of their column's and scaled, so that none of the sums loses digits.
    let (mut origins, mut largest, mut stored) =
        (vec![0.0; width], vec![0f64; width], vec![0; width]);
    cells.for_each(|_, column, cell| {
        origins[column] = if cell.is_nan() { origins[column] } else { cell };
        largest[column] = largest[column].max(cell.abs());
        stored[column] += 1;
    });
    (0..width).filter(|&column| stored[column] < items).for_each(|column| origins[column] = 0.0);
    let factors: Vec<_> = largest.iter().map(|largest| largest.factor_towards(0)).collect();
    let mut sums: Vec<Vec<(f64, f64)>> =
        partition.sizes().iter().map(|&size| vec![(0.0, size as f64); width]).collect();
    let mut squares = vec![0.0; width];
    cells.for_each(|item, column, cell| {
        let ((sum, count), moved) = (
            &mut sums[partition.clusters()[item]][column],
            (cell - origins[column]) * factors[column],
        );
        if cell.is_nan() {
            *count -= 1.0;
        } else {
            *sum += moved;
            squares[column] += moved * moved;
        }
    });
    let whole = |column: usize| {
        let (sum, count) = sums
            .iter()
            .fold((0.0, 0.0), |(sum, count), own| (sum + own[column].0, count + own[column].1));
        (sum / count, ((squares[column] - sum * sum / count) / (count - 1.0)).sqrt())
    };
    let wholes: Vec<_> = (0..width).map(whole).collect();
    let profile = |sums: &Vec<(f64, f64)>| {
        let contrast = |column: usize| {
            let (mean, (overall, spread)) = (sums[column].0 / sums[column].1, wholes[column]);
            let restored = |mean: f64| mean / factors[column] + origins[column];
            Contrast {
                column,
                mean: restored(mean),
                overall: restored(overall),
                z: (mean - overall) / spread,
            }
        };
        let mut contrasts: Vec<_> =
            (0..width).map(contrast).filter(|contrast| contrast.z.is_finite()).collect();
        contrasts.sort_by(|a, b| b.z.abs().total_cmp(&a.z.abs()));
        contrasts
    };
    Ok(sums.iter().map(profile).collect())
}
