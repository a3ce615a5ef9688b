//! Inputs that tend to break things.

use ndarray::{Array2, s};

use crate::{Random, blobs};

/// Labels that need quoting or escaping in one format or another.
pub const AWKWARD_LABELS: [&str; 17] = [
    "Jane Eyre",
    "Poe, E",
    "Poe's",
    "a (1)",
    "x:y;",
    "a_b",
    "<b>&\"</script>",
    "$x^2$",
    "=1+1",
    "Ωμέγα",
    "Толстой",
    "紅樓夢",
    "line\nbreak",
    "bell\u{7}",
    "twin",
    "twin",
    "'=already",
];

/// Points on which clustering algorithms tend to slow down, by name.
pub fn awkward(rows: usize, columns: usize) -> [(&'static str, Array2<f64>); 5] {
    let shape = (rows, columns);
    let mut random = Random::new(2);
    [
        ("all rows equal", Array2::ones(shape)),
        ("half the rows equal", half_equal(rows, columns)),
        ("integer grid", grid(rows, columns)),
        ("line with growing gaps", Array2::from_shape_fn(shape, |(row, _)| (row * row) as f64)),
        ("uniform noise", Array2::from_shape_simple_fn(shape, || random.uniform())),
    ]
}

fn half_equal(rows: usize, columns: usize) -> Array2<f64> {
    let mut points = blobs(rows, columns, 1);
    let repeated = points.row(0).to_owned();
    points.slice_mut(s![..;2, ..]).assign(&repeated);
    points
}

fn grid(rows: usize, columns: usize) -> Array2<f64> {
    let side = ((rows as f64).powf(1.0 / columns as f64).ceil() as usize).max(2);
    Array2::from_shape_fn((rows, columns), |(row, column)| {
        side.checked_pow(column as u32).map_or(0.0, |unit| (row / unit % side) as f64)
    })
}
