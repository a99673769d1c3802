//! Getting text: decoding, the built-in packs, and the files that a scene names.

mod decode;

pub use decode::{DecodeError, Encoding, decode};
