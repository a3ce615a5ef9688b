//! From a path to bytes, and from bytes to text.

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;

use cladix_core::memory::{Bytes, zeros};
use encoding_rs::{Encoding, UTF_8};
use flate2::read::MultiGzDecoder;

use crate::{Error, Options};

/// The most bytes that a text file, a pipe or a decompressed file may hold: 4 GB.
pub const MOST_BYTES: u64 = 4_000_000_000;
/// Tables and texts seldom pack to less than one part in this many.
const USUAL_PACKING: u64 = 20;

/// The content of a file, or of standard input for `-`.
pub fn load(path: &Path) -> Result<Vec<u8>, Error> {
    if path == "-" {
        return read_limited(std::io::stdin().lock());
    }
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return read_limited(std::fs::File::open(path)?);
    }
    if metadata.len() > MOST_BYTES
        && !path.extension().is_some_and(|e| e.eq_ignore_ascii_case("npy"))
    {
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
    unpack(&bytes).map_err(|error| match error.kind {
        crate::ErrorKind::Io => {
            Error::invalid(format!("the gzip data cannot be unpacked: {}", error.message))
        }
        _ => error,
    })
}

/// Content beyond what its packed size suggests is measured first, so that a refusal takes no memory.
fn unpack(packed: &[u8]) -> Result<Vec<u8>, Error> {
    let likely = ((64 << 20) + USUAL_PACKING * packed.len() as u64).min(MOST_BYTES);
    // The last four bytes give the size, unless there are several members or it is over 4 GiB.
    let declared = packed.last_chunk().map_or(0, |&size| u32::from_le_bytes(size).into());
    let (mut bytes, mut decoder) = (with_room(likely.min(declared))?, MultiGzDecoder::new(packed));
    decoder.by_ref().take(likely).read_to_end(&mut bytes)?;
    let size = bytes.len() as u64
        + std::io::copy(
            &mut decoder.take(MOST_BYTES + 1 - bytes.len() as u64),
            &mut std::io::sink(),
        )?;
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
    let encoding = options.encoding.as_ref().map_or(Ok(UTF_8), |name| {
        Encoding::for_label(name.as_bytes())
            .ok_or_else(|| Error::invalid(format!("--encoding {name} is not a known encoding")))
    })?;
    let (text, used, malformed) = encoding.decode(bytes);
    if malformed {
        let before = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        let message = format!(
            "this is not {} text; name its encoding, such as --encoding windows-1252",
            used.name()
        );
        return Err(Error::invalid(message).at(1 + line_breaks(before)));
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
    reader.take(MOST_BYTES + 1).read_to_end(&mut bytes).map_err(|error| match error.kind() {
        std::io::ErrorKind::OutOfMemory => Error::invalid(format!(
            "it does not fit in memory, which ran out after {}",
            Bytes(bytes.len() as u128)
        )),
        _ => error.into(),
    })?;
    if bytes.len() as u64 > MOST_BYTES { Err(too_large()) } else { Ok(bytes) }
}

pub fn too_large() -> Error {
    Error::invalid(format!(
        "the content is over the limit of {}; save it as NPY, uncompressed",
        Bytes(MOST_BYTES.into())
    ))
}
