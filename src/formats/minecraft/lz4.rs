//! The block stream of lz4-java, in which the game may pack a chunk. It is not the standard LZ4
//! frame.

use crate::lang::import::{Allowance, Fault};

const MAGIC: &[u8] = b"LZ4Block";
const STORED: u8 = 0x10;
const COMPRESSED: u8 = 0x20;
const CHECKSUM_SEED: u32 = 0x9747_B28C;
/// lz4-java keeps only 28 bits of the hash.
const CHECKSUM_BITS: u32 = 0x0FFF_FFFF;
/// One byte of LZ4 never stands for more bytes than this.
const BEST_RATIO: usize = 255;

/// Gives nothing if the stream unpacks to more than `most` bytes.
pub fn unpack(
    mut stream: &[u8],
    most: u64,
    allowance: &Allowance,
) -> Result<Option<Vec<u8>>, Fault> {
    let cut_off = || Fault::cut_off("its LZ4 data ends early");
    let corrupt = || Fault::damaged("its LZ4 data is corrupt");
    let mut bytes = Vec::new();
    while !stream.is_empty() {
        let (header, rest) = stream.split_first_chunk::<21>().ok_or_else(cut_off)?;
        let [packed_length, length, checksum] = [9, 13, 17].map(|at| {
            u32::from_le_bytes([header[at], header[at + 1], header[at + 2], header[at + 3]])
        });
        let (packed, rest) = rest
            .split_at_checked(packed_length as usize)
            .ok_or_else(cut_off)?;
        if !header.starts_with(MAGIC) || length as usize > packed.len().saturating_mul(BEST_RATIO) {
            return Err(corrupt());
        }
        if length == 0 {
            break;
        }
        let start = bytes.len();
        if start as u64 + u64::from(length) > most {
            return Ok(None);
        }
        allowance.unpack(length.into())?;
        bytes.resize(start + length as usize, 0);
        let block = &mut bytes[start..];
        match header[8] & 0xF0 {
            STORED if packed.len() == block.len() => block.copy_from_slice(packed),
            COMPRESSED
                if lz4_flex::decompress_into(packed, block)
                    .is_ok_and(|filled| filled == length as usize) => {}
            _ => return Err(corrupt()),
        }
        if (twox_hash::XxHash32::oneshot(CHECKSUM_SEED, block) ^ checksum) & CHECKSUM_BITS != 0 {
            return Err(corrupt());
        }
        stream = rest;
    }
    Ok(Some(bytes))
}
