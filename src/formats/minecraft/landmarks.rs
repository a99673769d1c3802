//! The places that a world's level.dat names.

use fastnbt::Value;

use super::nbt::Nbt;
use crate::formats::unpack::{Packing, unpack};
use crate::lang::import::{Allowance, Fault, File};

const MAX_BYTES: u64 = 16 << 20;

fn member<'a>(value: &'a Value, name: &str) -> Option<&'a Value> {
    if let Value::Compound(members) = value {
        members.get(name)
    } else {
        None
    }
}

fn position(value: &Value) -> Option<[i64; 3]> {
    let numbers: Vec<i64> = match value {
        Value::List(numbers) => numbers
            .iter()
            .map(|number| Some(number.as_f64()?.floor() as i64))
            .collect::<Option<_>>()?,
        Value::IntArray(numbers) => numbers.iter().map(|&number| number.into()).collect(),
        _ => return None,
    };
    numbers.try_into().ok()
}

/// The x, y and z of the player, if the file has one in the Overworld, and of the world's spawn. Each comes with its name.
pub fn landmarks(
    file: &File,
    allowance: &Allowance,
) -> Result<Vec<([i64; 3], &'static str)>, Fault> {
    let bytes = unpack(Packing::Gzip, &file.bytes, MAX_BYTES, allowance)
        .map_err(|fault| fault.in_part("its level.dat"))?;
    let root: Value = Nbt::check(
        &bytes.ok_or_else(|| Fault::damaged("its level.dat is too large"))?,
        allowance,
    )?
    .read()?;
    let Some(data) = member(&root, "Data") else {
        return Ok(Vec::new());
    };
    let is_elsewhere = |dimension: &Value| {
        dimension
            .as_str()
            .is_some_and(|name| name != "minecraft:overworld")
    };
    let player = member(data, "Player")
        .filter(|player| !member(player, "Dimension").is_some_and(is_elsewhere));
    let player = player.and_then(|player| position(member(player, "Pos")?));
    // Since 1.21.9 the spawn is one compound.
    let along = |name| member(data, name)?.as_i64();
    let spawn = member(data, "spawn").and_then(|spawn| position(member(spawn, "pos")?));
    let spawn = spawn.or_else(|| Some([along("SpawnX")?, along("SpawnY")?, along("SpawnZ")?]));
    let named = [
        (player, "where the player stands"),
        (spawn, "the world's spawn"),
    ];
    Ok(named
        .into_iter()
        .filter_map(|(position, name)| Some((position?, name)))
        .collect())
}
