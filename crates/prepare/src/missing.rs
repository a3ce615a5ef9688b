/// What to do about missing cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Missing {
    /// Leave out the rows that have any.
    DropRows,
    /// Leave out the columns that have any.
    DropColumns,
    /// Keep them, so that two rows are compared on the columns that both have, as R does.
    Pairwise,
    /// Fill them with their column's mean.
    Mean,
}

cladix_core::named!(Missing {
    "drop-rows" => Self::DropRows,
    "drop-columns" => Self::DropColumns,
    "pairwise" => Self::Pairwise,
    "mean" => Self::Mean,
});
