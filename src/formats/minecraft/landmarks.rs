//! Where a world's players stand, and where its spawn is.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use fastnbt::Value;

use super::folder::OVERWORLD;
use super::nbt::Nbt;
use crate::formats::starter::Subject;
use crate::formats::unpack::{Packing, unpack};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::import::{Fault, File};

const MAX_BYTES: u64 = 16 << 20;
/// Of a large server's players, only this many of the latest are read.
const MAX_PLAYERS: usize = 2000;
/// The folders of the players' files: from 26.1 on, and before that.
const PLAYER_FOLDERS: [&str; 2] = ["players/data", "playerdata"];

pub struct Landmark {
    /// A phrase such as "the world's spawn".
    pub name: String,
    pub dimension: String,
    /// The x, y and z.
    pub position: [i64; 3],
}

#[derive(Default)]
pub struct Landmarks {
    /// The owner of a single-player world comes first, and then whoever played last.
    pub players: Vec<Landmark>,
    pub spawn: Option<Landmark>,
}

struct Player {
    uuid: String,
    landmark: Landmark,
    /// Whether a Bukkit server has saved the file.
    is_on_server: bool,
    last_played: Option<SystemTime>,
}

/// `world` is the folder that holds the level.dat.
pub fn landmarks(subject: &Subject, world: &Path) -> Result<Landmarks, Diagnostic> {
    let level = read_dat(subject, &world.join("level.dat"))?;
    let Some(data) = member(&level, "Data") else {
        return Ok(Landmarks::default());
    };
    let mut players = saved_players(subject, &main_world(subject, world));
    players.sort_by_key(|player| Reverse(player.last_played));
    let mut landmarks = Landmarks {
        players: Vec::new(),
        spawn: spawn(data),
    };
    // A world that was moved to a server still names the player who once owned it.
    if !players.iter().any(|player| player.is_on_server) {
        let inline = member(data, "Player");
        let owner = member(data, "singleplayer_uuid").or_else(|| member(inline?, "UUID"));
        let owner = owner.and_then(uuid);
        let at = players
            .iter()
            .position(|player| Some(&player.uuid) == owner.as_ref());
        let saved = at.map(|at| players.remove(at).landmark);
        let owner = inline.and_then(|player| standing(player, "")).or(saved);
        landmarks.players.extend(owner.map(|owner| Landmark {
            name: "where the player stands".into(),
            ..owner
        }));
    }
    landmarks
        .players
        .extend(players.into_iter().map(|player| player.landmark));
    Ok(landmarks)
}

/// A Bukkit server keeps the players of `world_nether` and `world_the_end` in `world`.
fn main_world(subject: &Subject, world: &Path) -> PathBuf {
    let name = world.file_name().unwrap_or_default().to_string_lossy();
    let main = name
        .strip_suffix("_nether")
        .or(name.strip_suffix("_the_end"));
    let main = main.map(|name| world.with_file_name(name));
    main.filter(|main| subject.host.files.list(main).is_ok())
        .unwrap_or_else(|| world.into())
}

/// A file that cannot be read is passed over, since any other place will do as a start.
fn saved_players(subject: &Subject, world: &Path) -> Vec<Player> {
    let files = subject.host.files;
    let mut paths = Vec::new();
    for folder in PLAYER_FOLDERS.map(|folder| world.join(folder)) {
        let entries = files.list(&folder).unwrap_or_default();
        paths.extend(entries.into_iter().map(|entry| folder.join(entry.name)));
    }
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "dat"));
    paths.sort_by_cached_key(|path| Reverse(files.modified(path)));
    let read = |path: &PathBuf| {
        let root = read_dat(subject, path).ok()?;
        let uuid = path.file_stem()?.to_string_lossy().into_owned();
        let bukkit = member(&root, "bukkit");
        let of_bukkit = |name| member(bukkit?, name);
        let name = of_bukkit("lastKnownName")
            .and_then(Value::as_str)
            .unwrap_or(&uuid);
        let stamp = of_bukkit("lastPlayed").and_then(|millis| {
            SystemTime::UNIX_EPOCH.checked_add(Duration::from_millis(millis.as_u64()?))
        });
        Some(Player {
            landmark: standing(&root, name)?,
            is_on_server: bukkit.is_some(),
            last_played: stamp.or_else(|| files.modified(path)),
            uuid,
        })
    };
    paths.iter().take(MAX_PLAYERS).filter_map(read).collect()
}

fn read_dat(subject: &Subject, path: &Path) -> Result<Value, Diagnostic> {
    let file = File::read(subject.host.files, path)?;
    let (root, _) = subject.survey(|request| {
        let parse = || {
            let bytes = unpack(Packing::Gzip, &file.bytes, MAX_BYTES, request.allowance)?;
            let bytes = bytes.ok_or_else(|| Fault::damaged("it unpacks to too much"))?;
            Nbt::check(&bytes, request.allowance)?.read()
        };
        let name = path.file_name().unwrap_or_default().display();
        parse().map_err(|fault: Fault| fault.in_part(format_args!("its {name}")))
    });
    root
}

fn standing(player: &Value, name: &str) -> Option<Landmark> {
    let dimension = member(player, "Dimension").and_then(Value::as_str);
    Some(Landmark {
        name: format!("where {name} stands"),
        dimension: dimension.unwrap_or(OVERWORLD).into(),
        position: position(member(player, "Pos")?)?,
    })
}

/// Since 1.21.9 the spawn is one compound.
fn spawn(data: &Value) -> Option<Landmark> {
    let of_spawn = |name| member(member(data, "spawn")?, name);
    let along = |name| member(data, name)?.as_i64();
    let older = || Some([along("SpawnX")?, along("SpawnY")?, along("SpawnZ")?]);
    Some(Landmark {
        name: "the world's spawn".into(),
        dimension: of_spawn("dimension")
            .and_then(Value::as_str)
            .unwrap_or(OVERWORLD)
            .into(),
        position: of_spawn("pos").and_then(position).or_else(older)?,
    })
}

fn member<'a>(value: &'a Value, name: &str) -> Option<&'a Value> {
    if let Value::Compound(members) = value {
        members.get(name)
    } else {
        None
    }
}

fn position(value: &Value) -> Option<[i64; 3]> {
    let floor = |number: &Value| Some(number.as_f64()?.floor() as i64);
    let numbers: Vec<i64> = match value {
        Value::List(numbers) => numbers.iter().map(floor).collect::<Option<_>>()?,
        Value::IntArray(numbers) => numbers.iter().map(|&number| number.into()).collect(),
        _ => return None,
    };
    numbers.try_into().ok()
}

/// Spells four ints as the name of a player's file does.
fn uuid(value: &Value) -> Option<String> {
    let Value::IntArray(parts) = value else {
        return None;
    };
    let [a, b, c, d] = <[i32; 4]>::try_from(&parts[..])
        .ok()?
        .map(i32::cast_unsigned);
    let halves = |part: u32| format!("{:04x}-{:04x}", part >> 16, part & 0xFFFF);
    Some(format!("{a:08x}-{}-{}{d:08x}", halves(b), halves(c)))
}
