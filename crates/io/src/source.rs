//! From a path to bytes, and from bytes to text.

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;

use cladix_core::memory::{Bytes, zeros};
use encoding_rs::{Encoding, UTF_8};
use flate2::read::MultiGzDecoder;

use crate::{Error, Flaw, Misfit, Options, Problem};

/// The most bytes that a text file, a pipe or a decompressed file may hold: 4 GB.
pub const MOST_BYTES: u64 = 4_000_000_000;
/// Tables and texts seldom pack to less than one part in this many.
const USUAL_PACKING: u64 = 20;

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

/// What errors call the input at `path`.
pub fn name_of(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { path.display().to_string() }
}

/// The content of a file, or of standard input for `-`.
pub fn load(path: &Path) -> Result<Vec<u8>, Error> {
    if path == "-" {
        return read_limited(std::io::stdin().lock());
    }
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return read_limited(std::fs::File::open(path)?);
    }
    let is_npy = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("npy"));
    if metadata.len() > MOST_BYTES && !is_npy {
        return Err(too_large());
    }
    let mut bytes = with_room(metadata.len())?;
    std::fs::File::open(path)?.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Undoes gzip, if the bytes begin as gzip does.
pub fn decompress(bytes: Vec<u8>) -> Result<Vec<u8>, Error> {
    if !bytes.starts_with(&[0x1f, 0x8b]) {
        return Ok(bytes);
    }
    unpack(&bytes).map_err(|error| match error.problem() {
        Problem::System { words, .. } => Flaw::Gzip(words.clone()).into(),
        _ => error,
    })
}

/// Content beyond what its packed size suggests is measured first, so that a refusal takes no memory.
fn unpack(packed: &[u8]) -> Result<Vec<u8>, Error> {
    let likely = ((64 << 20) + USUAL_PACKING * packed.len() as u64).min(MOST_BYTES);
    // The last four bytes give the size, unless there are several members or it is over 4 GiB.
    let declared = packed.last_chunk().map_or(0, |&size| u32::from_le_bytes(size).into());
    let mut bytes = with_room(likely.min(declared))?;
    let mut decoder = MultiGzDecoder::new(packed);
    decoder.by_ref().take(likely).read_to_end(&mut bytes)?;
    let mut rest = decoder.take(MOST_BYTES + 1 - bytes.len() as u64);
    let size = bytes.len() as u64 + std::io::copy(&mut rest, &mut std::io::sink())?;
    if size > MOST_BYTES {
        return Err(too_large());
    }
    if size > bytes.len() as u64 {
        drop(bytes);
        bytes = with_room(size)?;
        MultiGzDecoder::new(packed).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

/// An empty vector in which `size` bytes can be read without its growing.
fn with_room(size: u64) -> Result<Vec<u8>, Error> {
    let mut bytes = zeros(u128::from(size) + 1)?;
    bytes.clear();
    Ok(bytes)
}

pub fn decode<'a>(bytes: &'a [u8], options: &Options) -> Result<Cow<'a, str>, Error> {
    let encoding = match &options.encoding {
        Some(name) => {
            Encoding::for_label(name.as_bytes()).ok_or_else(|| Misfit::Encoding(name.clone()))?
        }
        None => UTF_8,
    };
    let (text, used, malformed) = encoding.decode(bytes);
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
    const PIECE: usize = 1 << 18;
    std::iter::from_fn(move || {
        let rest = text.as_bytes().get(PIECE..).unwrap_or_default();
        let line_end = memchr::memchr2(b'\n', b'\r', rest)
            .map(|at| at + usize::from(rest[at..].starts_with(b"\r\n")));
        let piece;
        (piece, text) = text.split_at(line_end.map_or(text.len(), |at| PIECE + at + 1));
        (!piece.is_empty()).then_some(piece)
    })
}

fn read_limited(reader: impl Read) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    match reader.take(MOST_BYTES + 1).read_to_end(&mut bytes) {
        Ok(size) if size as u64 > MOST_BYTES => Err(too_large()),
        Ok(_) => Ok(bytes),
        Err(error) if error.kind() == std::io::ErrorKind::OutOfMemory => {
            Err(Problem::MemoryRanOut { read: Bytes(bytes.len() as u128) }.into())
        }
        Err(error) => Err(error.into()),
    }
}

pub fn too_large() -> Error {
    Problem::TooLarge { limit: Bytes(MOST_BYTES.into()) }.into()
}

/// How many bytes of `text` come before `part`, which is a slice of it.
pub fn offset_in(text: &str, part: &[u8]) -> usize {
    part.as_ptr() as usize - text.as_ptr() as usize
}
