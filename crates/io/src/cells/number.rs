//! The number in a cell.

use crate::Decimal;

/// How the numbers of a file are written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Notation {
    pub decimal: Decimal,
    /// Whether the other mark is known to group thousands.
    pub grouping: bool,
}

/// Whether the cell is a number under some decimal mark, without any grouping.
pub fn could_be_number(cell: &str) -> bool {
    [Decimal::Point, Decimal::Comma].into_iter().any(|decimal| plain(cell, decimal).is_some())
}

/// The value of a cell, which may be infinite but is never NaN.
pub fn number(cell: &str, notation: Notation) -> Option<f64> {
    plain(cell, notation.decimal).or_else(|| formatted(cell, notation))
}

/// [`number`] for the usual cell, which has only digits, a point and perhaps a minus or an exponent.
#[inline]
pub fn usual_number(cell: &str) -> Option<f64> {
    // Signs fall at random, and the parser's branch on them costs a tenth of its time.
    let minus = cell.as_bytes().first() == Some(&b'-');
    let digits = &cell.as_bytes()[usize::from(minus)..];
    digits.first().filter(|first| first.is_ascii_digit())?;
    let value: f64 = fast_float2::parse(digits).ok()?;
    Some(f64::from_bits(value.to_bits() | u64::from(minus) << 63))
}

/// [`number`] for a cell without grouping or signs of units.
#[inline]
pub fn plain(cell: &str, decimal: Decimal) -> Option<f64> {
    let value: f64 = match decimal {
        Decimal::Point => fast_float2::parse(cell).ok()?,
        Decimal::Comma if cell.contains('.') || cell.ends_with(',') => return None,
        Decimal::Comma => fast_float2::parse(cell.replace(',', ".")).ok()?,
    };
    (!value.is_nan()).then_some(value)
}

/// A number as a spreadsheet shows it: `−$1,234.50`, `(12)`, `1 234` or `45%`, which is 0.45.
#[cold]
pub fn formatted(cell: &str, notation: Notation) -> Option<f64> {
    let (negative, digits) = undecorated(cell)?;
    let (mark, other) = if notation.decimal == Decimal::Point { ('.', ',') } else { (',', '.') };
    let groups = |c: char| {
        matches!(c, ' ' | '\u{a0}' | '\u{202f}' | '\'' | '’') || (c == other && notation.grouping)
    };
    let (whole, fraction) = digits.split_at(digits.find(mark).unwrap_or(digits.len()));
    if whole.contains(groups) && !in_thousands(whole, groups) {
        return None;
    }
    let digits = (whole.replace(groups, "") + fraction).replace('−', "-");
    let mut value = plain(&digits, notation.decimal)?;
    if cell.contains('%') {
        // Dividing would round a second time, and so differ from what a workbook stores.
        value = plain(&(digits + "e-2"), notation.decimal).unwrap_or(value / 100.0);
    }
    Some(if negative { -value } else { value })
}

/// The sign of a cell and what is left without it and any currency or percent sign.
fn undecorated(cell: &str) -> Option<(bool, &str)> {
    let decoration = |c: char| is_currency(c) || matches!(c, '%' | ' ' | '\u{a0}' | '\u{202f}');
    let priced = cell.contains(is_currency);
    let cell = cell.trim_matches(decoration);
    if priced && cell == "-" {
        return Some((false, "0")); // As accountants write it.
    }
    let bracketed = cell.strip_prefix('(').and_then(|inner| inner.strip_suffix(')'));
    let unsigned = bracketed.or(cell.strip_prefix(['-', '−']));
    let digits = unsigned.or(cell.strip_prefix('+')).unwrap_or(cell).trim_matches(decoration);
    digits
        .trim_start_matches('.')
        .starts_with(|c: char| c.is_ascii_digit())
        .then_some((unsigned.is_some(), digits))
}

/// The currency or percent sign of a number.
pub fn unit(cell: &str) -> Option<char> {
    cell.chars().find(|&c| c == '%' || is_currency(c))
}

pub fn is_currency(c: char) -> bool {
    matches!(c, '$' | '¢'..='¥' | '฿' | '\u{20a0}'..='\u{20c0}')
}

fn in_thousands(whole: &str, groups: impl Fn(char) -> bool) -> bool {
    let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let mut parts = whole.split(groups);
    let leads = parts.next().is_some_and(|first| {
        (1..=3).contains(&first.len()) && digits(first) && !first.starts_with('0')
    });
    leads && parts.all(|group| group.len() == 3 && digits(group))
}

/// What a cell with a point or a comma says about the decimal mark.
pub enum Evidence {
    For(Decimal),
    /// Such as `1,234`, where this mark may also group thousands.
    Unclear(Decimal),
}

pub fn evidence(cell: &str) -> Option<Evidence> {
    // The usual cell needs no trial readings: only three digits could follow a mark of thousands.
    let all_digits = |text: &str| text.bytes().fold(true, |all, byte| all & byte.is_ascii_digit());
    if let Some(point) = cell.bytes().position(|byte| byte == b'.')
        && !matches!(cell.len() - point - 1, 0 | 3)
        && all_digits(cell[..point].strip_prefix('-').unwrap_or(&cell[..point]))
        && all_digits(&cell[point + 1..])
    {
        return Some(Evidence::For(Decimal::Point));
    }
    let (_, digits) = undecorated(cell)?;
    let last_mark = digits.rfind(['.', ','])?;
    let last = if digits[last_mark..].starts_with('.') { Decimal::Point } else { Decimal::Comma };
    let reads = |decimal| number(cell, Notation { decimal, grouping: true }).is_some();
    match (reads(Decimal::Point), reads(Decimal::Comma)) {
        (true, true) => Some(Evidence::Unclear(last)),
        (true, false) => Some(Evidence::For(Decimal::Point)),
        (false, true) => Some(Evidence::For(Decimal::Comma)),
        (false, false) => None,
    }
}
