//! What stands for a missing cell.

use crate::Options;

const USUAL: [&str; 16] = [
    "", "na", "n/a", "nan", "null", "#n/a", "<na>", "n.a.", "?", "-", "–", "—", ".", "..", "...",
    ":",
];

/// Whether a cell is missing when no markers are given.
pub fn is_missing(cell: &str) -> bool {
    USUAL.iter().any(|marker| cell.eq_ignore_ascii_case(marker))
}

/// The markers that the options give, or else the usual ones.
pub struct Markers {
    given: Option<Vec<String>>,
    /// Those such as -999, which a file may also write as -999.0.
    pub numbers: Vec<f64>,
}

impl Markers {
    pub fn of(options: &Options) -> Self {
        let trimmed = |given: &Vec<String>| given.iter().map(|text| text.trim().into()).collect();
        let given: Option<Vec<String>> = options.na.as_ref().map(trimmed);
        let numbers = given.iter().flatten().filter_map(|text| text.parse::<f64>().ok());
        Self { numbers: numbers.filter(|number| !number.is_nan()).collect(), given }
    }

    pub fn has(&self, cell: &str) -> bool {
        match &self.given {
            Some(given) => cell.is_empty() || given.iter().any(|marker| marker == cell),
            None => is_missing(cell),
        }
    }

    /// Turns the values that are markers into NaN.
    pub fn blank<'a>(&self, values: impl IntoIterator<Item = &'a mut f64>) {
        if self.numbers.is_empty() {
            return;
        }
        for value in values {
            if self.numbers.contains(value) {
                *value = f64::NAN;
            }
        }
    }
}
