//! The cells of a sheet as numbers, with NaNs for those that are missing or text.

use crate::Decimal;
use crate::cells::markers::Markers;
use crate::cells::number::{Notation, formatted, number, plain, unit, usual_number};
use crate::cells::text::{before_flags, before_footnote};

/// Marks a cell of text among the numbers. Missing cells are the usual NaN.
const TEXT: u64 = f64::NAN.to_bits() | 1;

pub fn is_text(number: f64) -> bool {
    number.to_bits() == TEXT
}

/// Reads the cells of one file.
pub struct Parser {
    pub notation: Notation,
    pub markers: Markers,
}

/// What some cells have that calls for a second look.
#[derive(Clone, Copy, Default)]
pub struct Seen {
    pub units: bool,
    pub flags: bool,
}

impl Seen {
    pub fn with(self, other: Self) -> Self {
        Self { units: self.units | other.units, flags: self.flags | other.flags }
    }
}

impl Parser {
    #[inline]
    pub fn value(&self, cell: &str, seen: &mut Seen) -> f64 {
        if self.notation.decimal == Decimal::Point
            && let Some(value) = usual_number(cell)
        {
            return value;
        }
        self.unusual_value(cell, seen)
    }

    #[inline(never)]
    fn unusual_value(&self, cell: &str, seen: &mut Seen) -> f64 {
        if let Some(value) = plain(cell, self.notation.decimal) {
            return value;
        }
        if self.markers.has(cell) {
            return f64::NAN;
        }
        if let Some(value) = formatted(cell, self.notation) {
            seen.units |= unit(cell).is_some();
            return value;
        }
        seen.flags |= self.flagged_value(cell, true).is_some();
        f64::from_bits(TEXT)
    }

    /// The value before the mark of a footnote, or if the file `has_flags` before those.
    pub fn flagged_value(&self, cell: &str, has_flags: bool) -> Option<f64> {
        let bare = before_footnote(cell).or_else(|| before_flags(cell).filter(|_| has_flags))?;
        number(bare, self.notation).or_else(|| (bare == ":").then_some(f64::NAN))
    }
}
