//! Small plots in a grid.

/// How many of these `panels` stand in a row that has room for `most`. Four make a square.
pub fn panel_columns(panels: usize, most: usize) -> usize {
    let wanted = if panels == 4 { 2 } else { panels };
    wanted.min(most).max(1)
}
