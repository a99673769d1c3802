//! Writes an imported blueprint back, without what was removed and with what was added.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::blueprint::COPPER;
use super::board::ImportedBlueprint;
use super::entities::name_of_kind;
use super::object::{Object, items, list};
use super::plan::Square;
use super::string;
use super::wires::new_wires;
use crate::engine::grid::Terminal;
use crate::engine::grid::geometry::{COLUMN, ROW};
use crate::formats::format::Exported;
use crate::lang::diagnostic::{clip, grouped, plural};
use crate::lang::import::{Allowance, BoardContents, Fault, Placed};

/// Before 2.0, a pole takes only so many copper wires to other poles.
const MAX_OLD_WIRES: usize = 5;

/// A piece of the final board.
struct Standing {
    corner: Square,
    size: [u32; 2],
    /// For a pole, the square of its longest wire, in half cells.
    links: Option<u128>,
    /// For an added piece, its entity's name, and its quarter turns clockwise from how that is built.
    added: Option<(String, u8)>,
}

/// The change to a blueprint, in the numbers of its entities.
struct Edit<'a> {
    is_before_2: bool,
    removed: HashSet<u64>,
    added: Vec<(u64, &'a Standing)>,
    wires: Vec<[u64; 2]>,
}

fn standing(board: &BoardContents, piece: &Placed, is_added: bool) -> Result<Standing, Fault> {
    let [_, y, x] = board.coordinates(piece.footprint.low);
    let name = || {
        name_of_kind(piece.kind)
            .or_else(|| board.legend_for(piece.kind))
            .ok_or_else(|| {
                let kind = clip(piece.kind);
                Fault::new(format!(
                    "the kind `{kind}` stands for no one entity, and there is one at {x},{y}"
                ))
                .help(format!(
                    "give it an entity's name, as in `legend \"radar\" {kind}`"
                ))
            })
    };
    let added = if is_added {
        Some((name()?.into(), (piece.facing.degrees() / 90) as u8))
    } else {
        None
    };
    Ok(Standing {
        corner: [x, y],
        size: [COLUMN, ROW].map(|axis| piece.footprint.length(axis)),
        links: piece.links,
        added,
    })
}

pub fn write(board: &BoardContents, _name: &str) -> Result<Exported, Fault> {
    let imported = board.attached::<ImportedBlueprint>().ok_or_else(|| {
        Fault::new("this board comes from no blueprint").help(
            "`use factorio` and `import` one; for a plain list of pieces, export to a .csv file",
        )
    })?;
    let pieces = board
        .imported
        .iter()
        .map(|piece| (piece, false))
        .chain(board.added.iter().map(|piece| (piece, true)));
    let standing = pieces
        .map(|(piece, is_added)| standing(board, piece, is_added))
        .collect::<Result<Vec<_>, _>>()?;
    let allowance = &Allowance::new(board.budget);
    let contents = &imported.contents;
    let old: HashMap<Square, &Standing> = standing
        .iter()
        .filter(|piece| piece.added.is_none())
        .map(|piece| (piece.corner, piece))
        .collect();
    let (mut removed, mut poles) = (HashSet::new(), Vec::new());
    for (entity, corners) in contents.entities.iter().zip(&imported.corners) {
        match corners.iter().find_map(|corner| old.get(corner)) {
            None if corners.is_empty() => {}
            None if imported.wired.contains(&entity.entity_number) => {
                let [x, y] = corners[0];
                return Err(Fault::new(format!(
                    "the pole at {x},{y} was removed, and it carries a circuit wire or a power switch's wire"
                ))
                .help("that circuit would be cut, so keep such poles: `remove … except wired`"));
            }
            None => _ = removed.insert(entity.entity_number),
            Some(&piece) => poles.push((entity.entity_number, piece)),
        }
    }
    let last = contents
        .entities
        .iter()
        .map(|entity| entity.entity_number)
        .max()
        .unwrap_or(0);
    let first = last
        .checked_add(1)
        .filter(|&first| first <= u32::MAX.into())
        .ok_or_else(|| Fault::damaged("the numbers of its entities are too large"))?;
    let added: Vec<_> = (first..)
        .zip(standing.iter().filter(|piece| piece.added.is_some()))
        .collect();
    poles.extend(&added);
    poles.retain(|(_, piece)| piece.links.is_some());

    let mut edit = Edit {
        is_before_2: contents.is_before_2,
        removed,
        added,
        wires: Vec::new(),
    };
    // A blueprint that the scene has left alone keeps the networks that its author gave it.
    let has_changed = board.has_linked_search || !edit.removed.is_empty() || !edit.added.is_empty();
    let is_split = has_changed && edit.add_wires(&poles, &contents.wires, allowance)?;
    let warning = is_split.then(|| {
        Fault::new(format!(
            "some poles within reach are left unjoined, since a pole takes only {} before 2.0",
            plural(MAX_OLD_WIRES as u64, "wire")
        ))
        .help("remove the old poles round them too")
    });
    let json = imported.blueprint.wrapped(edit.apply(imported));
    let [added, wires] = [
        (edit.added.len(), "new piece"),
        (edit.wires.len(), "new wire"),
    ]
    .map(|(count, noun)| plural(count as u64, noun));
    Ok(Exported {
        bytes: string::encode(&json).into(),
        contents: format!(
            "the blueprint, with {added}, {wires} and {} removed,",
            grouped(edit.removed.len() as u64)
        ),
        advice: "copy its text, and paste it into the game's \"Import string\"".into(),
        warnings: warning.into_iter().collect(),
    })
}

impl Edit<'_> {
    /// Tells whether the limit on wires has left two networks apart.
    fn add_wires(
        &mut self,
        poles: &[(u64, &Standing)],
        old: &[[u64; 4]],
        allowance: &Allowance,
    ) -> Result<bool, Fault> {
        let terminal = |(_, piece): &(u64, &Standing)| {
            let [x, y] = [0, 1].map(|axis| 2 * piece.corner[axis] + i64::from(piece.size[axis]));
            Terminal {
                centre: [0, y, x],
                squared_range: piece.links.unwrap_or(0),
            }
        };
        let index: HashMap<u64, usize> = poles
            .iter()
            .enumerate()
            .map(|(index, (number, _))| (*number, index))
            .collect();
        let copper = old
            .iter()
            .filter(|[_, from, _, to]| [*from, *to] == [COPPER; 2]);
        let existing: BTreeSet<[usize; 2]> = copper
            .filter_map(|[a, _, b, _]| Some([*index.get(a.min(b))?, *index.get(a.max(b))?]))
            .collect();
        let most = if self.is_before_2 {
            MAX_OLD_WIRES
        } else {
            usize::MAX
        };
        let (wires, is_split) = new_wires(
            &Vec::from_iter(poles.iter().map(terminal)),
            &Vec::from_iter(existing),
            most,
            allowance,
        )?;
        self.wires = wires
            .into_iter()
            .map(|wire| wire.map(|pole| poles[pole].0))
            .collect();
        Ok(is_split)
    }

    /// Gives the JSON of the blueprint.
    fn apply(&self, imported: &ImportedBlueprint) -> String {
        let mut neighbours = HashMap::<u64, Vec<String>>::new();
        for &[a, b] in self.wires.iter().filter(|_| self.is_before_2) {
            [[a, b], [b, a]].into_iter().for_each(|[own, other]| {
                neighbours.entry(own).or_default().push(other.to_string())
            });
        }
        let mut blueprint = Object::parse(imported.blueprint.text());
        let numbers = imported
            .contents
            .entities
            .iter()
            .map(|entity| entity.entity_number);
        let old = numbers
            .zip(items(blueprint.get("entities").unwrap_or_default()))
            .filter(|(number, _)| !self.removed.contains(number));
        let new = self
            .added
            .iter()
            .map(|&(number, piece)| (number, self.new_entity(number, piece, imported.offset)));
        let all = old
            .map(|(number, text)| (number, text.to_owned()))
            .chain(new);
        let entities: Vec<_> = all
            .map(|(number, text)| {
                self.rewired(&text, neighbours.remove(&number).unwrap_or_default())
            })
            .collect();
        if !self.removed.is_empty()
            || !self.added.is_empty()
            || (self.is_before_2 && !self.wires.is_empty())
        {
            blueprint.set("entities", Some(list(entities)));
        }
        let wires = self
            .wires
            .iter()
            .filter(|_| !self.is_before_2)
            .map(|[a, b]| format!("[{a},{COPPER},{b},{COPPER}]"));
        let is_loose = |wire: &str| {
            items(wire)
                .into_iter()
                .step_by(2)
                .any(|end| self.is_removed(end))
        };
        blueprint.set(
            "wires",
            edited_list(blueprint.get("wires"), is_loose, wires.collect()),
        );
        blueprint.to_string()
    }

    fn is_removed(&self, number: &str) -> bool {
        number
            .parse()
            .is_ok_and(|number| self.removed.contains(&number))
    }

    fn new_entity(&self, number: u64, piece: &Standing, offset: [f64; 2]) -> String {
        let (name, quarters) = piece.added.clone().unwrap_or_default();
        let [x, y] = [0, 1].map(|axis| {
            piece.corner[axis] as f64 + f64::from(piece.size[axis]) / 2.0 + offset[axis]
        });
        let direction = quarters * if self.is_before_2 { 2 } else { 4 };
        let direction = if direction == 0 {
            String::new()
        } else {
            format!(r#","direction":{direction}"#)
        };
        format!(
            r#"{{"entity_number":{number},"name":{},"position":{{"x":{x},"y":{y}}}{direction}}}"#,
            serde_json::Value::from(name)
        )
    }

    /// Before 2.0 an entity lists its own wires. This drops those to what was removed, and adds the new neighbours.
    fn rewired(&self, text: &str, neighbours: Vec<String>) -> String {
        let mut entity = Object::parse(text);
        entity.set(
            "neighbours",
            edited_list(
                entity.get("neighbours"),
                |other| self.is_removed(other),
                neighbours,
            ),
        );
        entity.set(
            "connections",
            entity
                .get("connections")
                .and_then(|sides| self.without_loose_ends(sides, 2)),
        );
        entity.to_string()
    }

    /// `connections` holds lists of ends, by side and by colour. Whatever becomes empty is left out, as the game does.
    fn without_loose_ends(&self, text: &str, depth: usize) -> Option<String> {
        let mut object = Object::parse(text);
        if object.is_empty() || depth == 0 {
            return edited_list(
                Some(text),
                |end| {
                    Object::parse(end)
                        .get("entity_id")
                        .is_some_and(|id| self.is_removed(id))
                },
                Vec::new(),
            );
        }
        object.edit(|inner| self.without_loose_ends(inner, depth - 1));
        (!object.is_empty()).then(|| object.to_string())
    }
}

/// A list without the items that are `dropped`, and with `more`. One that has become empty gives nothing.
fn edited_list(
    text: Option<&str>,
    is_dropped: impl Fn(&str) -> bool,
    more: Vec<String>,
) -> Option<String> {
    let (dropped, mut kept): (Vec<&str>, Vec<&str>) = items(text.unwrap_or_default())
        .into_iter()
        .partition(|item| is_dropped(item));
    if dropped.is_empty() && more.is_empty() {
        return text.map(Into::into);
    }
    kept.extend(more.iter().map(String::as_str));
    (!kept.is_empty()).then(|| list(kept))
}
