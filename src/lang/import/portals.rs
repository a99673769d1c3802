//! The portals of all the levels of one `import each`, and where each of them lands.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use super::board::{ImportedBoard, Landmark};
use super::fault::{Fault, Location};
use crate::engine::grid::geometry::{COLUMN, ROW};
use crate::engine::grid::{Area, Cell};
use crate::lang::diagnostic::{clip, listed, nearest};
use crate::lang::load::plain_path;

/// How many names are searched for a "did you mean".
const MAX_COMPARED: usize = 1000;

/// Where in a level a portal lands.
#[derive(Clone)]
pub enum Target {
    /// An x and a y, in the level's own coordinates.
    Cell([i64; 2]),
    Named(String),
    Id(String),
    /// An ID that only one object of all the levels has.
    IdElsewhere(String),
}

/// A property that names a level, and its value.
#[derive(Clone)]
pub struct NamedLevel {
    pub property: String,
    pub name: String,
}

/// A portal, as its own level describes it.
#[derive(Clone)]
pub struct Departure {
    pub location: Option<Location>,
    /// A phrase such as "the object `Gate`".
    pub description: String,
    pub class: Option<Box<str>>,
    /// The level that it leads to. With none, that is its own.
    pub level: Option<NamedLevel>,
    /// An error is a property that is missing or of the wrong sort.
    pub target: Result<Target, Fault>,
}

type NameAndClass = (Box<str>, Option<Box<str>>);

/// What the portals need to know of a level that could be read.
pub struct LevelPortals {
    lowest: [i64; 3],
    size: Cell,
    by_id: HashMap<Box<str>, [i64; 2]>,
    /// The last object of each name, and the last of each name and class.
    by_name: HashMap<NameAndClass, [i64; 2]>,
    pub departures: Vec<Departure>,
}

impl LevelPortals {
    pub fn new(board: &ImportedBoard, departures: Vec<Departure>) -> Self {
        let mut by_id = HashMap::new();
        let mut by_name = HashMap::new();
        for Landmark {
            id,
            name,
            class,
            cell,
        } in board.landmarks.iter().cloned()
        {
            by_id.extend(id.map(|id| (id, cell)));
            if let Some(name) = name {
                by_name.insert((name.clone(), None), cell);
                by_name.insert((name, class), cell);
            }
        }
        Self {
            lowest: board.lowest,
            size: board.size,
            by_id,
            by_name,
            departures,
        }
    }

    /// `level` is what messages call this level, and `class` is that of the portal.
    fn landing(&self, target: &Target, class: Option<&str>, level: &str) -> Result<Cell, Fault> {
        let [x, y] = match target {
            Target::Cell(cell) => *cell,
            Target::Named(name) => self.object_named(name, class, level)?,
            Target::Id(id) | Target::IdElsewhere(id) => {
                *self.by_id.get(&**id).ok_or_else(|| {
                    Fault::new(format!("points at an object that {level} does not have"))
                        .help("that object has been deleted; point the property at another")
                })?
            }
        };
        let [left, top] = [COLUMN, ROW].map(|axis| i128::from(self.lowest[axis]));
        let from_corner = [0, i128::from(y) - top, i128::from(x) - left];
        Area::sized(self.size).cell_at(from_corner).ok_or_else(|| {
            let right = left + i128::from(self.size[COLUMN]) - 1;
            let bottom = top + i128::from(self.size[ROW]) - 1;
            Fault::new(format!("leads to {x},{y}, which is off the map of {level}")).help(format!(
                "that level has the cells {left},{top}..{right},{bottom}"
            ))
        })
    }

    fn object_named(
        &self,
        name: &str,
        class: Option<&str>,
        level: &str,
    ) -> Result<[i64; 2], Fault> {
        let find = |class: Option<&str>| self.by_name.get(&(name.into(), class.map(Box::from)));
        find(class).or_else(|| find(None)).copied().ok_or_else(|| {
            let message = format!(
                "leads to `{}`, but no object of {level} has that name",
                clip(name)
            );
            let names = self.by_name.keys().map(|(name, _)| &**name);
            let near = (self.by_name.len() <= MAX_COMPARED).then(|| nearest(name, names));
            Fault {
                help: near
                    .flatten()
                    .map(|near| format!("did you mean `{}`?", clip(near))),
                ..Fault::new(message)
            }
        })
    }
}

/// A level, by all that a portal can call it.
pub struct LevelName {
    /// What messages call it.
    pub label: String,
    /// The path of the level's file, as `$file` gives it.
    pub file: PathBuf,
    /// The level's name within that file, if the file has several levels.
    pub within: Option<String>,
}

impl LevelName {
    /// The last part of every path that can stand for it.
    fn short_names(&self) -> Vec<String> {
        let file_name = self.file.file_name().unwrap_or_default().to_string_lossy();
        let stem = self.file.file_stem().unwrap_or_default().to_string_lossy();
        let mut names = match &self.within {
            Some(within) => vec![within.clone(), format!("{file_name}#{within}")],
            None => vec![stem.into(), file_name.into()],
        };
        names.dedup();
        names
    }

    fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(Path::new(""))
    }
}

/// A portal that lands in one level and starts in another.
pub struct Arrival {
    pub cell: Cell,
    /// The index of the level where it starts, and its index among that level's departures.
    pub from: [usize; 2],
}

/// Each level, with its portals unless it cannot be read.
pub type ListedLevels = Vec<(LevelName, Option<std::sync::Arc<LevelPortals>>)>;

#[derive(Default)]
pub struct PortalTable {
    levels: ListedLevels,
    by_label: HashMap<String, usize>,
    by_short_name: HashMap<String, Vec<usize>>,
    arrivals: Vec<Vec<Arrival>>,
}

impl PortalTable {
    pub fn new(levels: ListedLevels) -> Self {
        let mut table = Self {
            levels,
            ..Self::default()
        };
        for (index, (name, _)) in table.levels.iter().enumerate() {
            table.by_label.insert(name.label.clone(), index);
            for short in name.short_names() {
                table.by_short_name.entry(short).or_default().push(index);
            }
        }
        let mut arrivals: Vec<Vec<Arrival>> = table.levels.iter().map(|_| Vec::new()).collect();
        for (from, (_, portals)) in table.levels.iter().enumerate() {
            for (index, departure) in portals.iter().flat_map(|own| &own.departures).enumerate() {
                if let Ok((to, cell)) = table.landing(from, departure)
                    && to != from
                {
                    let from = [from, index];
                    arrivals[to].push(Arrival { cell, from });
                }
            }
        }
        Self { arrivals, ..table }
    }

    pub fn index_of(&self, label: &str) -> Option<usize> {
        self.by_label.get(label).copied()
    }

    /// The portals of other levels that land in this one, each with the label of its own level.
    pub fn arrivals(&self, level: usize) -> impl Iterator<Item = (Cell, &Departure, &str)> {
        self.arrivals[level].iter().filter_map(|arrival| {
            let [level, index] = arrival.from;
            let (name, portals) = &self.levels[level];
            Some((
                arrival.cell,
                portals.as_ref()?.departures.get(index)?,
                &*name.label,
            ))
        })
    }

    /// The level and the cell where a portal of the level `from` lands. The message of an error
    /// follows "this portal".
    pub fn landing(&self, from: usize, departure: &Departure) -> Result<(usize, Cell), Fault> {
        let target = departure.target.as_ref().map_err(Fault::clone)?;
        let to = match (&departure.level, target) {
            (Some(level), _) => self.level_named(level, from)?,
            (None, Target::IdElsewhere(id)) => self.level_holding(id)?,
            (None, _) => from,
        };
        let (name, portals) = &self.levels[to];
        let Some(portals) = portals else {
            return Err(Fault::new(format!(
                "leads to {}, which cannot be imported",
                name.label
            )));
        };
        let label = if to == from {
            "this level"
        } else {
            &name.label
        };
        Ok((
            to,
            portals.landing(target, departure.class.as_deref(), label)?,
        ))
    }

    fn level_holding(&self, id: &str) -> Result<usize, Fault> {
        let mut levels = self.levels.iter().map(|(_, portals)| portals.as_deref());
        let found = levels.position(|own| own.is_some_and(|own| own.by_id.contains_key(id)));
        found.ok_or_else(|| {
            Fault::new("points at an object that no imported level has")
                .help("if that object has not been deleted, take its level in with `import each`")
        })
    }

    fn level_named(&self, level: &NamedLevel, from: usize) -> Result<usize, Fault> {
        let written = &*level.name;
        let own = &self.levels[from].0;
        let (folder, short) = match written.rsplit_once(['/', '\\']) {
            Some(parts) if !self.by_short_name.contains_key(written) => parts,
            Some(_) | None => ("", written),
        };
        // Some engines begin a path with a scheme, such as `res://`.
        let folder = folder.split_once(':').map_or(folder, |(_, rest)| rest);
        let folder = PathBuf::from(folder.replace('\\', "/").trim_start_matches('/'));
        let [from_scene, from_level] =
            [Path::new(""), own.folder()].map(|base| plain_path(&base.join(&folder)));
        let tail: PathBuf = folder
            .components()
            .filter(|part| matches!(part, Component::Normal(_)))
            .collect();
        // A lower rank is a closer match.
        let rank = |name: &LevelName| match name.folder() {
            _ if name.file == own.file && name.within.is_some() => Some(0),
            held if held == from_scene && !tail.as_os_str().is_empty() => Some(1),
            held if held == from_level => Some(2),
            held if held == from_scene => Some(3),
            held => (held.ends_with(&tail) || tail.ends_with(held)).then_some(4),
        };
        let candidates = self.by_short_name.get(short).into_iter().flatten();
        let mut ranked: Vec<(u8, usize)> = candidates
            .filter_map(|&index| Some((rank(&self.levels[index].0)?, index)))
            .collect();
        ranked.sort_unstable();
        match ranked[..] {
            [] => Err(self.no_level(level, short)),
            [(best, first), (next, second), ..] if best == next => {
                let labels = [first, second].map(|index| &self.levels[index].0.label);
                let choice = listed(&labels, "or");
                Err(Fault::new(format!(
                    "leads to `{}`, which could be {choice}",
                    clip(written)
                ))
                .help("name the level by its path, or leave one out with `except`"))
            }
            [(_, index), ..] => Ok(index),
        }
    }

    fn no_level(&self, level: &NamedLevel, short: &str) -> Fault {
        let written = &level.name;
        let fault = Fault::new(format!(
            "leads to the level `{}`, which is not there",
            clip(written)
        ));
        if self.levels.len() == 1 {
            return fault.help("a portal can lead only to a level of the same `import each`");
        }
        let names = self.by_short_name.keys().map(String::as_str);
        let near = (self.levels.len() <= MAX_COMPARED)
            .then(|| nearest(short, names))
            .flatten();
        let near = near.filter(|&near| near != short && super::is_likely_typo(near, short));
        fault.help(match near {
            Some(near) => format!("did you mean `{}`?", clip(near)),
            None => format!(
                "mend the property, or widen the pattern of `import each`; if the game makes that \
                 level in another way, add `legend property \"{}\" = \"{}\" no portal`",
                clip(&level.property),
                clip(written)
            ),
        })
    }
}
