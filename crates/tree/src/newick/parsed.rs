//! What the text of a tree says, before the tree is built.

/// A node as it was read; its children come just before it.
#[derive(Default)]
pub struct Parsed {
    pub children: usize,
    pub label: Option<String>,
    pub length: Option<f64>,
    pub support: Option<f64>,
}

/// The most digits that any length has. A writer may drop the zeros at the end of the others.
#[derive(Clone, Copy, Default)]
pub struct Digits {
    decimals: i32,
    significant: i32,
}

impl Digits {
    pub fn count(&mut self, number: &str) {
        let (mantissa, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
        let decimals = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len() as i32);
        let digits = mantissa.bytes().filter(u8::is_ascii_digit).skip_while(|&digit| digit == b'0');
        self.decimals = self.decimals.max(decimals.saturating_sub(exponent.parse().unwrap_or(0)));
        self.significant = self.significant.max(digits.count() as i32);
    }

    /// How far `length` may be from what it was before it was rounded. Whole numbers are exact, and
    /// so are short ones such as 0.25 and 10.5, which somebody has typed.
    pub fn rounding(self, length: f64) -> f64 {
        if self.decimals == 0 || self.decimals.saturating_add(self.significant) < 5 {
            return 0.0;
        }
        let last_significant = length.abs().log10().floor() + 1.0 - f64::from(self.significant);
        0.5 * 10f64.powf(last_significant.max(-f64::from(self.decimals)))
    }
}
