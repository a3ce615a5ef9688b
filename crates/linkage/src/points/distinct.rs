//! Merges equal rows, which a search would find one pair at a time, and puts the rest in order.

use cladix_core::ndarray::Array2;
use cladix_core::parallel;
use rustc_hash::FxHashMap;

use super::Log;
use super::split::{Shape, arrange};
use crate::Error;

/// Rows that a thread copies at a time.
const TASK: usize = 1024;

/// Points that all differ, with neighbours close together. A point's place is its cluster's number.
pub struct Distinct {
    /// Row after row.
    pub points: Vec<f64>,
    pub columns: usize,
    /// How many rows each point stands for.
    pub sizes: Vec<f64>,
    pub shape: Shape,
}

impl Distinct {
    /// Unless `merge_equal`, equal rows stay apart.
    pub fn of(points: Array2<f64>, merge_equal: bool, log: &mut Log) -> Result<Self, Error> {
        let (items, columns) = points.dim();
        let (mut points, _) = points.into_raw_vec_and_offset();
        let mut sizes = vec![1.0; items];
        if merge_equal {
            let mut firsts = FxHashMap::with_capacity_and_hasher(items, Default::default());
            for (row, cells) in
                bytemuck::cast_slice::<f64, u64>(&points).chunks_exact(columns).enumerate()
            {
                let first = *firsts.entry(cells).or_insert(row as u32) as usize;
                if first != row {
                    (sizes[first], sizes[row]) = (sizes[first] + 1.0, 0.0);
                    log.record.push(first, row, 0.0)?;
                }
            }
        }
        log.names = (0..items as u32).filter(|&row| sizes[row as usize] > 0.0).collect();
        let shape = arrange(&points, columns, &mut log.names);
        keep_rows(&mut points, columns, &log.names);
        Ok(Self {
            points,
            columns,
            sizes: log.names.iter().map(|&row| sizes[row as usize]).collect(),
            shape,
        })
    }
}

/// Leaves just these `rows`, in this order.
fn keep_rows(points: &mut Vec<f64>, columns: usize, rows: &[u32]) {
    // Narrow rows are cheaper to copy than to track.
    if columns <= 8 {
        let mut kept = Vec::with_capacity((rows.len() + 64) * columns);
        kept.resize(rows.len() * columns, 0.0);
        let tasks = kept.chunks_mut(TASK * columns).zip(rows.chunks(TASK));
        parallel::for_each(parallel::threads_for(20 * rows.len()), tasks, |(kept, rows)| {
            for column in 0..columns {
                for (kept, &row) in kept.chunks_exact_mut(columns).zip(rows) {
                    kept[column] = points[row as usize * columns + column];
                }
            }
        });
        *points = kept;
        return;
    }
    let count = points.len() / columns;
    let (mut place_of, mut row_at): (Vec<_>, Vec<_>) = ((0..count).collect(), (0..count).collect());
    for (place, &row) in rows.iter().enumerate() {
        let from = place_of[row as usize];
        if let Ok([here, there]) =
            points.get_disjoint_mut([place, from].map(|at| at * columns..(at + 1) * columns))
        {
            here.swap_with_slice(there);
            (row_at[from], place_of[row_at[place]]) = (row_at[place], from);
        }
    }
    points.truncate(rows.len() * columns);
}
