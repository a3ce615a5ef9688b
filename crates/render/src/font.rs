//! Measuring text in the font that the crate carries.

use std::sync::LazyLock;

use ttf_parser::Face;

/// The name of the font.
pub const FAMILY: &str = "DejaVu Sans";
/// From the top of the tallest letter to the bottom of the deepest, in font sizes.
pub const HEIGHT: f64 = 1.16;
/// From the middle of that to the baseline.
pub const BASELINE: f64 = 0.35;
/// The room left for a character that another font will draw: a full-width one, and a little more.
pub const FOREIGN_WIDTH: f64 = 1.05;

static FACES: LazyLock<[Face; 2]> =
    LazyLock::new(|| files().map(|file| Face::parse(file, 0).expect("the font is sound")));

/// The regular and the bold font file.
pub fn files() -> [&'static [u8]; 2] {
    [dejavu::sans::regular(), dejavu::sans::bold()]
}

/// The regular or the bold font.
pub fn face(bold: bool) -> &'static Face<'static> {
    &FACES[usize::from(bold)]
}

/// The width of `text` in DejaVu Sans, in font sizes and before kerning, which only narrows it
/// noticeably.
pub fn width(text: &str, bold: bool) -> f64 {
    text.chars().map(|c| advance(c, bold).unwrap_or(FOREIGN_WIDTH)).sum()
}

/// The width of a character in font sizes, if the font has it.
pub fn advance(c: char, bold: bool) -> Option<f64> {
    let face = face(bold);
    let units = face.glyph_hor_advance(face.glyph_index(c)?)?;
    Some(f64::from(units) / f64::from(face.units_per_em()))
}

/// How far the first letter reaches back past the start of `text`, as the hook of a J does.
pub fn overhang(text: &str, bold: bool) -> f64 {
    let face = face(bold);
    let bearing =
        text.chars().next().and_then(|c| face.glyph_hor_side_bearing(face.glyph_index(c)?));
    f64::from(bearing.unwrap_or(0).min(0)).abs() / f64::from(face.units_per_em())
}

/// The bytes at the start of `text` that fit in so many font sizes, and at least one character.
fn fitting(text: &str, room: f64, bold: bool) -> usize {
    let mut used = 0.0;
    for (at, c) in text.char_indices() {
        used += advance(c, bold).unwrap_or(FOREIGN_WIDTH);
        if at > 0 && used > room {
            return at;
        }
    }
    text.len()
}

/// `text` cut short with an ellipsis, if it is wider than so many font sizes.
pub fn shortened(text: &str, room: f64, bold: bool) -> Option<String> {
    if fitting(text, room, bold) == text.len() {
        return None;
    }
    let kept = fitting(text, room - width("…", bold), bold);
    Some(format!("{}…", &text[..kept]))
}

/// `text` in lines no wider than so many font sizes, broken at spaces where it has any.
pub fn wrapped(mut text: &str, room: f64, bold: bool) -> Vec<&str> {
    let mut lines = Vec::new();
    while !text.is_empty() {
        let most = fitting(text, room, bold);
        let space = text[..most].rfind(' ').filter(|_| most < text.len());
        lines.push(&text[..space.unwrap_or(most)]);
        text = &text[space.map_or(most, |space| space + 1)..];
    }
    lines
}
