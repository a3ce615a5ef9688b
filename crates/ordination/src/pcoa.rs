use cladix_core::{Block, Distances, Float, parallel, unit_factor};

use crate::centred::{SHARES, sum_shares};
use crate::eigen::{add_scaled, dot, leading};
use crate::{Error, Ordination};

const BLOCK_ROWS: usize = 16;

/// Principal coordinates (Gower 1966), as R's `cmdscale` gives them, in a few dozen passes over the
/// distances and linear memory. Shares are of the sum of all eigenvalues, the negative ones included.
///
/// # Errors
/// There are no items, or a distance is invalid.
pub fn pcoa<T: Float>(distances: &dyn Distances<T>) -> Result<Ordination, Error> {
    let (items, factor) = (distances.items(), unit_factor(distances)?);
    let squares_times = |vectors: &[Vec<f64>]| {
        sum_shares(parallel::threads_for(items * items * distances.cost()), |share| {
            let (mut sums, mut block, mut squares) =
                (vec![vec![0.0; items]; vectors.len()], Block::default(), Vec::new());
            for first in (share * BLOCK_ROWS..items).step_by(SHARES * BLOCK_ROWS) {
                for (i, row) in
                    (first..).zip(block.triangle(distances, first..items.min(first + BLOCK_ROWS))?)
                {
                    squares.clear();
                    squares.extend(row.iter().map(|distance| (distance.widen() * factor).powi(2)));
                    for (sum, vector) in sums.iter_mut().zip(vectors) {
                        sum[i] += dot(&squares, &vector[i + 1..]);
                        add_scaled(&mut sum[i + 1..], vector[i], &squares);
                    }
                }
            }
            Ok(sums)
        })
    };
    let centred = |vectors: &[Vec<f64>], times: f64| {
        let centre = |vector: &Vec<f64>| {
            let mean = vector.iter().sum::<f64>() / items as f64;
            vector.iter().map(|entry| (entry - mean) * times).collect()
        };
        vectors.iter().map(centre).collect::<Vec<Vec<f64>>>()
    };
    let axes =
        leading(items, &[], &|vectors| Ok(centred(&squares_times(&centred(vectors, 1.0))?, -0.5)))?;
    let total = squares_times(&[vec![1.0; items]])?[0].iter().sum::<f64>() / (2 * items) as f64;
    let [x, y] = axes.each_ref().map(|axis| {
        axis.vector.iter().map(|entry| entry * axis.value.sqrt() / factor).collect::<Vec<_>>()
    });
    Ok(Ordination::new(&x, &y, axes.map(|axis| axis.value), total))
}
