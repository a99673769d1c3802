//! The tile numbers of a layer, in every encoding and compression.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;

use super::element::{Element, whole};
use crate::formats::unpack::{Packing, unpack};
use crate::lang::diagnostic::{clip, grouped, plural};
use crate::lang::import::{Allowance, Fault};

const NUMBER_STEPS: u64 = 15;

/// A rectangle of tiles: a whole layer, or one chunk of a layer of an infinite map.
pub struct Patch<'a> {
    /// The x and y of its first tile.
    pub corner: [i64; 2],
    pub size: [u32; 2],
    data: &'a Element<'a>,
    holder: &'a Element<'a>,
}

pub fn patches<'a>(
    layer: &'a Element,
    map_size: [u32; 2],
    infinite: bool,
) -> Result<Vec<Patch<'a>>, Fault> {
    let Some(data) = layer.child("data") else {
        return Ok(Vec::new());
    };
    let corner = |of: &Element| {
        Ok::<_, Fault>([of.whole::<i32>("x")?, of.whole("y")?].map(|at| at.unwrap_or(0).into()))
    };
    if data.child("chunk").is_some()
        || (infinite && data.children.is_empty() && data.text.trim().is_empty())
    {
        let patch = |chunk: &'a Element| {
            Ok(Patch {
                corner: corner(chunk)?,
                size: [chunk.needed("width")?, chunk.needed("height")?],
                data,
                holder: chunk,
            })
        };
        return data.all("chunk").map(patch).collect();
    }
    let size = [
        layer.whole("width")?.unwrap_or(map_size[0]),
        layer.whole("height")?.unwrap_or(map_size[1]),
    ];
    Ok(vec![Patch {
        corner: corner(layer)?,
        size,
        data,
        holder: data,
    }])
}

impl Patch<'_> {
    /// Row by row, and as many as its size calls for.
    pub fn numbers(&self, allowance: &Allowance) -> Result<Vec<u32>, Fault> {
        let needed = u64::from(self.size[0]) * u64::from(self.size[1]);
        let numbers = match self.data.get("encoding") {
            None => self
                .holder
                .all("tile")
                .map(|tile| Ok(tile.whole("gid")?.unwrap_or(0)))
                .collect(),
            Some("csv") => comma_separated(&self.holder.text, allowance),
            Some("base64") => self.binary(needed, allowance),
            Some(other) => Err(Fault::new(format!(
                "`{}` is no encoding that Tiled writes",
                clip(other)
            ))),
        };
        let numbers = numbers.map_err(|fault| fault.at(self.holder.location()))?;
        if numbers.len() as u64 != needed {
            return Err(self.wrong_count(&plural(numbers.len() as u64, "tile")));
        }
        Ok(numbers)
    }

    fn wrong_count(&self, held: &str) -> Fault {
        let [width, height] = self.size.map(|side| grouped(side.into()));
        self.holder.damaged(format_args!(
            "this data is for {width} x {height} tiles, but holds {held}"
        ))
    }

    fn binary(&self, needed: u64, allowance: &Allowance) -> Result<Vec<u32>, Fault> {
        allowance.allocate(2 * self.holder.text.len() as u64)?;
        let letters: Vec<u8> = self
            .holder
            .text
            .bytes()
            .filter(|byte| !byte.is_ascii_whitespace())
            .collect();
        let mut bytes = STANDARD_PAD_INDIFFERENT
            .decode(letters)
            .map_err(|_| Fault::damaged("this is not base64"))?;
        if let Some(packing) = self.packing()? {
            let unpacked = unpack(packing, &bytes, needed.saturating_mul(4), allowance)?;
            bytes = unpacked.ok_or_else(|| self.wrong_count("more"))?;
        }
        allowance.allocate(bytes.len() as u64)?;
        Ok(bytes
            .as_chunks()
            .0
            .iter()
            .map(|&number| u32::from_le_bytes(number))
            .collect())
    }

    fn packing(&self) -> Result<Option<Packing>, Fault> {
        match self.data.get("compression") {
            None => Ok(None),
            Some("gzip") => Ok(Some(Packing::Gzip)),
            Some("zlib") => Ok(Some(Packing::Zlib)),
            Some("zstd") => Ok(Some(Packing::Zstd)),
            Some(other) => Err(Fault::new(format!(
                "`{}` is no compression that Tiled writes",
                clip(other)
            ))),
        }
    }
}

fn comma_separated(text: &str, allowance: &Allowance) -> Result<Vec<u32>, Fault> {
    let count = memchr::memchr_iter(b',', text.as_bytes()).count() as u64 + 1;
    allowance.allocate(8 * count)?;
    allowance.work(NUMBER_STEPS * count)?;
    let parse = |number: &str| {
        whole(number).ok_or_else(|| {
            Fault::damaged(format_args!(
                "`{}` is not the number of a tile",
                clip(number)
            ))
        })
    };
    text.trim()
        .split_terminator(',')
        .map(str::trim_ascii)
        .map(parse)
        .collect()
}
