//! Reading through gzip.

use std::io::{self, Read};

use flate2::bufread::GzDecoder;

use super::load::{MOST_BYTES, read_up_to, too_large, with_room};
use crate::{Error, Flaw, Problem};

/// Tables and texts seldom pack to less than one part in this many.
const USUAL_PACKING: u64 = 20;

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
