//! Numbers as text, for files and for people.

/// Appends the shortest text that reads back as exactly `value`.
pub fn push_exact(text: &mut String, value: f64) {
    let mut buffer = ryu::Buffer::new();
    let digits = buffer.format(value);
    text.push_str(digits.strip_suffix(".0").unwrap_or(digits));
}

/// `value` to so many significant `digits`, though with all those before the point, and without
/// trailing zeros.
///
/// ```
/// use cladix_core::rounded;
///
/// assert_eq!([0.12345, 2.5, 12345.6, 2e-9].map(|x| rounded(x, 3)), ["0.123", "2.5", "12346", "2e-9"]);
/// ```
pub fn rounded(value: f64, digits: usize) -> String {
    let scientific = format!("{:.*e}", digits.max(1) - 1, value + 0.0);
    let short: f64 = scientific.parse().expect("a number that we printed");
    match short.abs() {
        size if size != 0.0 && !(1e-4..1e9).contains(&size) => format!("{short:e}"),
        size if size >= 10f64.powi(digits as i32) => format!("{value:.0}"),
        _ => short.to_string(),
    }
}
