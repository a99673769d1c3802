//! NBT through fastnbt, made safe for damaged files.
//!
//! fastnbt skips unwanted values by unbounded recursion, and panics on a list of end tags. So the
//! framing is checked first, and `Compound` keeps fastnbt from reading the bytes in any other way
//! than the check did.

use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};

use crate::lang::diagnostic::{clip, grouped};
use crate::lang::import::{Allowance, Fault};

/// The game's own limit.
const DEEPEST: usize = 512;
/// No tag becomes more bytes than this once it is read.
const TAG_BYTES: u64 = 96;

const END: u8 = 0;
const STRING: u8 = 8;
const LIST: u8 = 9;
pub const COMPOUND: u8 = 10;

/// Proof that the framing of the bytes is sound.
pub struct Nbt<'a>(&'a [u8]);

impl<'a> Nbt<'a> {
    pub fn check(bytes: &'a [u8], allowance: &Allowance) -> Result<Self, Fault> {
        let mut check = Check {
            bytes,
            at: 0,
            allowance,
        };
        if check.take(1)? != [COMPOUND] {
            return Err(Fault::damaged("it does not hold Minecraft's NBT data"));
        }
        check.value(STRING, 0)?;
        check.value(COMPOUND, 0)?;
        Ok(Self(bytes))
    }

    pub fn read<T: Deserialize<'a>>(&self) -> Result<T, Fault> {
        fastnbt::from_bytes_with_opts(self.0, fastnbt::DeOpts::new().max_seq_len(self.0.len()))
            .map_err(|error| Fault::damaged(clip(&error.to_string())))
    }
}

struct Check<'a, 'b> {
    bytes: &'a [u8],
    at: usize,
    allowance: &'b Allowance<'b>,
}

impl<'a> Check<'a, '_> {
    fn take(&mut self, length: usize) -> Result<&'a [u8], Fault> {
        let taken = self.bytes[self.at..].get(..length).ok_or_else(|| {
            Fault::cut_off(format_args!(
                "its NBT data ends inside the value at byte {}",
                grouped(self.at as u64)
            ))
        })?;
        self.at += length;
        Ok(taken)
    }

    fn number(&mut self, width: usize) -> Result<usize, Fault> {
        Ok(self
            .take(width)?
            .iter()
            .fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    fn array(&mut self, length_width: usize, item_width: usize) -> Result<(), Fault> {
        let length = self.number(length_width)?;
        self.take(length.saturating_mul(item_width)).map(drop)
    }

    fn damaged(&self, what: &str) -> Fault {
        Fault::damaged(format_args!(
            "its NBT data has {what} at byte {}",
            grouped(self.at as u64)
        ))
    }

    fn value(&mut self, tag: u8, depth: usize) -> Result<(), Fault> {
        if depth > DEEPEST {
            return Err(self.damaged("values nested too deep"));
        }
        self.allowance.allocate(TAG_BYTES)?;
        match tag {
            1 => self.take(1).map(drop),
            2 => self.take(2).map(drop),
            3 | 5 => self.take(4).map(drop),
            4 | 6 => self.take(8).map(drop),
            7 => self.array(4, 1),
            11 => self.array(4, 4),
            12 => self.array(4, 8),
            STRING => self.array(2, 1),
            LIST => {
                let item = self.take(1)?[0];
                (0..self.number(4)?).try_for_each(|_| self.value(item, depth + 1))
            }
            COMPOUND => loop {
                let member = self.take(1)?[0];
                if member == END {
                    return Ok(());
                }
                self.array(2, 1)?;
                self.value(member, depth + 1)?;
            },
            _ => Err(self.damaged("a value of no known type")),
        }
    }
}

/// A nested struct. Left to itself, serde would also fill one from the first items of a list, and
/// leave the rest.
pub struct Compound<T>(pub T);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Compound<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(CompoundVisitor(PhantomData))
    }
}

struct CompoundVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for CompoundVisitor<T> {
    type Value = Compound<T>;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a compound")
    }

    fn visit_map<A: MapAccess<'de>>(self, members: A) -> Result<Self::Value, A::Error> {
        T::deserialize(MapAccessDeserializer::new(members)).map(Compound)
    }
}

/// The numbers of a long array that was read as bytes.
pub fn longs(bytes: &[u8]) -> impl Iterator<Item = u64> {
    bytes
        .as_chunks()
        .0
        .iter()
        .map(|&long| u64::from_be_bytes(long))
}
