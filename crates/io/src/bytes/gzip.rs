//! Reading through gzip.

use std::io::{self, Read};

use flate2::bufread::GzDecoder;

use super::load::{MOST_BYTES, read_up_to, too_large, with_room};
use crate::{Error, Flaw, Problem};

const MAGIC: &[u8] = &[0x1f, 0x8b];

/// Tables and texts seldom pack to less than one part in this many.
const USUAL_PACKING: u64 = 20;

/// Undoes gzip, if the bytes begin as gzip does.
pub fn decompress(bytes: Vec<u8>) -> Result<Vec<u8>, Error> {
    if !bytes.starts_with(MAGIC) {
        return Ok(bytes);
    }
    unpack(&bytes).map_err(|error| match error.problem() {
        Problem::System { words, .. } => Flaw::Gzip(words.clone()).into(),
        _ => error,
    })
}

/// Content beyond what its packed size suggests is measured first, so that a refusal takes no memory.
fn unpack(packed: &[u8]) -> Result<Vec<u8>, Error> {
    let likely = most_likely(packed);
    // The last four bytes give the size, unless there are several members or it is over 4 GiB.
    let declared = packed.last_chunk().map_or(0, |&size| u32::from_le_bytes(size).into());
    let mut bytes = with_room(likely.min(declared))?;
    let mut decoder = Members::of(packed);
    read_up_to(&mut decoder, likely, &mut bytes)?;
    let mut rest = decoder.take(MOST_BYTES + 1 - bytes.len() as u64);
    let size = bytes.len() as u64 + io::copy(&mut rest, &mut io::sink())?;
    if size > MOST_BYTES {
        return Err(too_large());
    }
    if size > bytes.len() as u64 {
        drop(bytes);
        bytes = with_room(size)?;
        Members::of(packed).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

/// The most bytes that are likely to be in `packed`.
fn most_likely(packed: &[u8]) -> u64 {
    ((64 << 20) + USUAL_PACKING * packed.len() as u64).min(MOST_BYTES)
}

/// The content of a packed text as pieces of whole lines, each unpacked when it is asked for. They end
/// early at anything unusual, which [`decompress`] would deal with.
#[cfg(feature = "sparse")]
pub struct Pieces<'a> {
    members: io::Take<Members<'a>>,
    /// The start of a line that the last piece did not finish.
    begun: Vec<u8>,
    most_bytes: u64,
    has_ended: bool,
    is_whole: bool,
}

#[cfg(feature = "sparse")]
impl<'a> Pieces<'a> {
    /// `None` unless this is gzip, and its content starts with `banner` in either case.
    pub fn of(packed: &'a [u8], banner: &[u8]) -> Option<Self> {
        if !packed.starts_with(MAGIC) {
            return None;
        }
        let most_bytes = most_likely(packed);
        let mut members = Members::of(packed).take(most_bytes);
        let mut begun = vec![0; banner.len()];
        members.read_exact(&mut begun).ok()?;
        let is_expected = begun.eq_ignore_ascii_case(banner);
        is_expected.then_some(Self {
            members,
            begun,
            most_bytes,
            has_ended: false,
            is_whole: false,
        })
    }

    /// A limit on the bytes of all the pieces.
    pub fn most_bytes(&self) -> u64 {
        self.most_bytes
    }

    /// Whether the pieces so far were the whole content, and its checksum was right.
    pub fn is_whole(&self) -> bool {
        self.is_whole
    }
}

#[cfg(feature = "sparse")]
impl Iterator for Pieces<'_> {
    type Item = Vec<u8>;

    fn next(&mut self) -> Option<Vec<u8>> {
        use super::text::PIECE;

        if std::mem::replace(&mut self.has_ended, true) {
            return None;
        }
        let mut piece = std::mem::take(&mut self.begun);
        let mut filled = piece.len();
        piece.resize(filled + PIECE, 0);
        while filled < piece.len() {
            let count = self.members.read(&mut piece[filled..]).ok()?;
            if count == 0 {
                self.is_whole = self.members.limit() > 0;
                piece.truncate(filled);
                return Some(piece);
            }
            filled += count;
        }
        self.begun = piece.split_off(memchr::memrchr2(b'\n', b'\r', &piece)? + 1);
        self.has_ended = false;
        Some(piece)
    }
}

/// The members of a file one after another. Tapes and `tar` pad them with zeros.
struct Members<'a>(GzDecoder<&'a [u8]>);

impl<'a> Members<'a> {
    fn of(packed: &'a [u8]) -> Self {
        Self(GzDecoder::new(packed))
    }
}

impl Read for Members<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.0.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let rest = *self.0.get_ref();
            let Some(next) = rest.iter().position(|&byte| byte != 0) else { return Ok(0) };
            *self = Self::of(&rest[next..]);
        }
    }
}
