//! The first stage: from a path to bytes, and from bytes to text.

pub mod gzip;
pub mod load;
pub mod signature;
pub mod text;
