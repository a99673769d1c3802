//! Decompression that stops at the limit, whatever a header promises.

use std::io::{ErrorKind, Read};

use crate::lang::import::{Allowance, Fault};

/// Setting a decoder up costs about this many steps.
const START_STEPS: u64 = 10_000;

#[derive(Clone, Copy)]
pub enum Packing {
    Gzip,
    Zlib,
    Zstd,
}

/// Gives nothing if the data unpacks to more than `most` bytes.
pub fn unpack(
    packing: Packing,
    packed: &[u8],
    most: u64,
    allowance: &Allowance,
) -> Result<Option<Vec<u8>>, Fault> {
    unpack_until(packing, packed, most, false, allowance)
}

/// The same, but data that ends early gives what it holds. Whoever reads that can tell whether it
/// is enough.
pub fn unpack_whole_or_not(
    packing: Packing,
    packed: &[u8],
    most: u64,
    allowance: &Allowance,
) -> Result<Option<Vec<u8>>, Fault> {
    unpack_until(packing, packed, most, true, allowance)
}

fn unpack_until(
    packing: Packing,
    packed: &[u8],
    most: u64,
    may_end_early: bool,
    allowance: &Allowance,
) -> Result<Option<Vec<u8>>, Fault> {
    allowance.work(START_STEPS + 8 * packed.len() as u64)?;
    let (name, decoder): (_, Box<dyn Read>) = match packing {
        Packing::Gzip => ("gzip", Box::new(flate2::bufread::GzDecoder::new(packed))),
        Packing::Zlib => ("zlib", Box::new(flate2::bufread::ZlibDecoder::new(packed))),
        Packing::Zstd => {
            let decoder = ruzstd::decoding::StreamingDecoder::new(packed);
            (
                "zstd",
                Box::new(decoder.map_err(|_| Fault::damaged("its zstd data has no valid header"))?),
            )
        }
    };
    let mut bytes = Vec::new();
    let end = decoder
        .take(most.min(allowance.left_to_unpack()) + 1)
        .read_to_end(&mut bytes);
    allowance.unpack(bytes.len() as u64)?;
    match end.map_err(|error| error.kind() == ErrorKind::UnexpectedEof) {
        Err(false) => Err(Fault::damaged(format_args!("its {name} data is corrupt"))),
        Err(true) if !may_end_early => {
            Err(Fault::cut_off(format_args!("its {name} data ends early")))
        }
        Ok(_) | Err(true) => Ok((bytes.len() as u64 <= most).then_some(bytes)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_that_one_import_unpacks_counts_toward_the_limit() {
        let mut packed = Vec::new();
        flate2::read::GzEncoder::new(&[0; 600][..], flate2::Compression::fast())
            .read_to_end(&mut packed)
            .unwrap();
        let budget = crate::engine::grid::Budget::new(None, &|| ());
        let allowance = Allowance::new(&budget);
        allowance.unpack(allowance.left_to_unpack() - 1000).unwrap();
        assert_eq!(
            unpack(Packing::Gzip, &packed, u64::MAX, &allowance).unwrap(),
            Some(vec![0; 600])
        );
        let fault = unpack(Packing::Gzip, &packed, u64::MAX, &allowance).unwrap_err();
        assert!(fault.message.contains("1 GiB"), "{}", fault.message);
    }
}
