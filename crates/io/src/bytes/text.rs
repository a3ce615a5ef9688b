//! From bytes to text and its lines.

use std::borrow::Cow;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

use super::gzip::decompress;
use super::load::{load, name_of};
use crate::{Error, Flaw, Misfit, Options};

/// Names that Python, R and Windows have for encodings, and those that the web's standard has.
const ALIASES: [(&str, &str); 8] = [
    ("utf8sig", "utf-8"),
    ("utf8bom", "utf-8"),
    ("utf16le", "utf-16le"),
    ("utf16be", "utf-16be"),
    ("macroman", "macintosh"),
    ("cp932", "shift_jis"),
    ("cp936", "gbk"),
    ("cp949", "euc-kr"),
];

/// The bytes of text that a thread takes at a time.
pub const PIECE: usize = 1 << 18;

/// The lines of a text file, without the spaces around them or empty lines at the end. Of the
/// `options` only the encoding counts.
///
/// # Errors
/// The file cannot be read, or is not text in that encoding.
pub fn read_lines(path: &Path, options: &Options) -> Result<Vec<String>, Error> {
    let attempt = || {
        let bytes = decompress(load(path)?)?;
        let text = decode(&bytes, options)?;
        Ok(lines(text.trim_end()).map(|line| line.trim().to_owned()).collect())
    };
    attempt().map_err(|error: Error| error.in_file(name_of(path)))
}

/// The encoding that the options name, whatever hyphens or underscores the name has.
pub fn encoding(options: &Options) -> Result<&'static Encoding, Misfit> {
    let Some(name) = &options.encoding else { return Ok(UTF_8) };
    let hyphenated = name.to_lowercase().replace(['_', ' '], "-");
    let joined = hyphenated.replace('-', "");
    let alias = ALIASES.iter().find(|(alias, _)| *alias == joined).map_or("", |(_, known)| known);
    [name, &hyphenated, &joined, alias]
        .iter()
        .find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()))
        .ok_or_else(|| Misfit::Encoding(name.clone()))
}

pub fn decode<'a>(bytes: &'a [u8], options: &Options) -> Result<Cow<'a, str>, Error> {
    let (text, used, malformed) = encoding(options)?.decode(bytes);
    if malformed {
        let before = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        return Err(Error::on_line(
            1 + line_breaks(before),
            Flaw::NotText { encoding: used.name() },
        ));
    }
    Ok(text)
}

/// Counts line ends of any kind.
pub fn line_breaks(text: &str) -> usize {
    let bytes = text.as_bytes();
    let ends_line = |(&byte, &next): (&u8, &u8)| {
        u32::from((byte == b'\n') | ((byte == b'\r') & (next != b'\n')))
    };
    let inner: u32 = bytes.iter().zip(bytes.get(1..).unwrap_or_default()).map(ends_line).sum();
    inner as usize + usize::from(text.ends_with(['\n', '\r']))
}

/// The lines of `text`, whatever ends them.
pub fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.lines().flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r'))
}

/// Whole lines, a quarter of a megabyte at a time, for threads to share.
pub fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let rest = text.as_bytes().get(PIECE..).unwrap_or_default();
        let line_end = memchr::memchr2(b'\n', b'\r', rest)
            .map(|at| at + usize::from(rest[at..].starts_with(b"\r\n")));
        let piece;
        (piece, text) = text.split_at(line_end.map_or(text.len(), |at| PIECE + at + 1));
        (!piece.is_empty()).then_some(piece)
    })
}

/// How many bytes of `text` come before `part`, which is a slice of it.
pub fn offset_in(text: &str, part: &[u8]) -> usize {
    part.as_ptr() as usize - text.as_ptr() as usize
}
