use cladix_core::{Condensed, Float, parallel, split_rows, vectorized};

use super::nearest::TASK_ROWS;
use crate::rule::Scale;

/// The working matrix. Clusters sit in slots, in the order of their lowest items. Each row is a
/// slice of its own, which threads can take and shorten where it lies.
pub struct Triangle<'a, T> {
    /// The distances from each slot to the later ones.
    pub rows: Vec<&'a mut [T]>,
    pub slots: Slots<T>,
}

/// The size and the lowest item of the cluster in each slot.
pub struct Slots<T> {
    pub sizes: Vec<T>,
    pub names: Vec<usize>,
}

impl<'a, T: Float> Triangle<'a, T> {
    pub fn new(values: &'a mut [T], sizes: Vec<T>) -> Self {
        let items = sizes.len();
        let slots = Slots { sizes, names: (0..items).collect() };
        Self { rows: split_rows(values, items), slots }
    }

    pub fn distance(&self, a: usize, b: usize) -> T {
        self.rows[a.min(b)][a.abs_diff(b) - 1]
    }

    /// In one pass copies the `original`, unless its values are here already, brings them into the
    /// rule's space and has one of the `team` `scan` each slot's row, knowing the row that is next.
    pub fn load<Search: Send>(
        &mut self,
        original: Option<&Condensed<T>>,
        scale: Scale<T>,
        team: &mut [Search],
        scan: impl Fn(&mut Search, usize, &[T], &[T]) + Sync,
    ) {
        let tasks = self.rows.chunks_mut(TASK_ROWS).enumerate().rev();
        parallel::share(team, tasks, |search, (task, mut rows)| {
            while let Some(row) = rows.split_off_last_mut() {
                let i = task * TASK_ROWS + rows.len();
                if original.is_some() || !scale.changes_nothing() {
                    enter_row(row, original.map(|matrix| matrix.row(i)), scale);
                }
                let next = match (original, rows.last()) {
                    (Some(matrix), _) => matrix.row(i.saturating_sub(1)),
                    (None, next) => next.unwrap_or(row),
                };
                scan(search, i, row, next);
            }
        });
    }
}

fn enter_row<T: Float>(row: &mut [T], original: Option<&[T]>, scale: Scale<T>) {
    vectorized!(|_| match original {
        Some(original) => {
            for (value, &distance) in row.iter_mut().zip(original) {
                *value = scale.enter(distance);
            }
        }
        None => {
            for value in row {
                *value = scale.enter(*value);
            }
        }
    });
}
