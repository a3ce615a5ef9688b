use cladix_core::{Cells, Float, parallel, vectorized};

/// The cells that a thread looks through at a time.
const TASK: usize = 1 << 18;

/// Where the missing cells of a table lie.
pub struct Census {
    /// How many cells each row lacks.
    pub in_row: Vec<usize>,
    /// How many cells each column lacks.
    pub in_column: Vec<usize>,
    /// The row and column of the first.
    pub first: (usize, usize),
}

impl Census {
    /// `None` if no cell is missing.
    pub fn of(cells: &Cells) -> Option<Self> {
        // Most tables are whole, and this test is far faster than the count.
        let may_lack = match cells {
            Cells::Dense(cells) => cells.as_slice_memory_order().is_none_or(has_nan),
            Cells::Narrow(cells) => cells.as_slice_memory_order().is_none_or(has_nan),
            Cells::Sparse(rows) => has_nan(rows.data()),
            _ => true,
        };
        if !may_lack {
            return None;
        }
        let (height, width) = cells.shape();
        let mut in_row = vec![0; height];
        let mut in_column = vec![0; width];
        let mut first = None;
        cells.for_each(|row, column, cell| {
            if cell.is_nan() {
                in_row[row] += 1;
                in_column[column] += 1;
                first.get_or_insert((row, column));
            }
        });
        Some(Self { in_row, in_column, first: first? })
    }

    pub fn total(&self) -> usize {
        self.in_row.iter().sum()
    }

    /// The rows that lack nothing, and the others.
    pub fn split_rows(&self) -> (Vec<usize>, Vec<usize>) {
        split(&self.in_row)
    }

    /// The columns that lack nothing, and the others.
    pub fn split_columns(&self) -> (Vec<usize>, Vec<usize>) {
        split(&self.in_column)
    }

    /// The first row that lacks more than this `share` of its cells.
    pub fn row_lacking_over(&self, share: f64) -> Option<usize> {
        let width = self.in_column.len() as f64;
        self.in_row.iter().position(|&lacking| lacking as f64 / width > share)
    }

    /// The first row that has none of several cells.
    pub fn empty_row(&self) -> Option<usize> {
        let width = self.in_column.len();
        self.in_row.iter().position(|&lacking| lacking == width && width > 1)
    }
}

fn has_nan<T: Float>(cells: &[T]) -> bool {
    let in_part = |part: &[T]| {
        vectorized!(|_| part.iter().fold(0, |any, cell| any | u32::from(cell.is_nan()))) > 0
    };
    parallel::map(parallel::threads_for(cells.len()), cells.chunks(TASK), in_part).contains(&true)
}

fn split(gaps: &[usize]) -> (Vec<usize>, Vec<usize>) {
    (0..gaps.len()).partition(|&at| gaps[at] == 0)
}
