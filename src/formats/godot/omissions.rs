//! The warnings that keep a check from passing on walls that were not read.

use std::collections::BTreeSet;

use super::document::Definition;
use super::tree::{Node, name_of};
use crate::formats::starter::quoted;
use crate::lang::diagnostic::{clip, listed, plural};
use crate::lang::import::Fault;

/// Any one of them fails a check, so a level gives no more than this many.
const MAX_OMISSIONS: usize = 20;
const MAX_TILES_NAMED: usize = 8;

const ONE_WAY_HELP: &str = "add `legend property \"one_way\" zone platforms`, and let a walk \
                            take `standing on platforms`";

/// Each message is given once.
#[derive(Default)]
pub struct Omissions(pub Vec<Fault>);

/// Lists tiles by the names that a legend would give them.
fn tile_list(names: &BTreeSet<String>) -> String {
    let named = names.iter().take(MAX_TILES_NAMED);
    let mut list: Vec<String> = named.map(|name| format!("`{name}`")).collect();
    if names.len() > list.len() {
        list.push(plural((names.len() - list.len()) as u64, "other"));
    }
    listed(&list, "and")
}

fn wall_or_open(name: &str) -> String {
    let name = quoted(name);
    format!("add `legend {name} wall`; or if it stops nobody, `legend {name} open`")
}

impl Omissions {
    pub fn add(&mut self, omission: Fault) {
        let is_new = self.0.iter().all(|known| known.message != omission.message);
        if is_new && self.0.len() < MAX_OMISSIONS {
            self.0.push(omission);
        }
    }

    pub fn lost_override(&mut self, section: &Definition) {
        let name = clip(name_of(section));
        let message = format!("`{name}` is left out: the node that it changes or joins is gone");
        let omission = Fault::omission(message).at(section.location());
        self.add(omission.help("open this scene in Godot, check the node, and save it"));
    }

    pub fn lost_tiles(&mut self, layer: &Node, name: &str, tiles: &BTreeSet<String>) {
        if tiles.is_empty() {
            return;
        }
        let name = clip(name);
        let message = format!(
            "the TileSet of the layer `{name}` lacks {}",
            tile_list(tiles)
        );
        let omission = Fault::omission(message).at(layer.location.clone());
        self.add(omission.help("erase those tiles in Godot, or put them back into the TileSet"));
    }

    pub fn unread_tiles(
        &mut self,
        layer: &Node,
        name: &str,
        tiles: &BTreeSet<String>,
        are_one_way: bool,
    ) {
        let Some(first) = tiles.first() else { return };
        let sort = if are_one_way { "one-way" } else { "collision" };
        let message = format!(
            "no legend takes a cell for the {sort} shapes of {} in the layer `{}`",
            tile_list(tiles),
            clip(name)
        );
        let help = if are_one_way {
            ONE_WAY_HELP.into()
        } else {
            let choices = wall_or_open(first);
            format!("`legend collision` takes only cells whose centres a shape holds; {choices}")
        };
        let omission = Fault::omission(message).at(layer.location.clone());
        self.add(omission.help(help));
    }

    pub fn unread_body(&mut self, body: &Node, is_one_way: bool) {
        let name = body.common_name();
        let message = format!(
            "no legend takes a cell for the static body `{}`",
            clip(name)
        );
        let help = if is_one_way {
            ONE_WAY_HELP.into()
        } else {
            wall_or_open(name)
        };
        let omission = Fault::omission(message).at(body.location.clone());
        self.add(omission.help(help));
    }

    /// `holder` is the outermost node above `node` that is off the level's plane.
    pub fn left_out(&mut self, node: &Node, holder: &Node) {
        let message = format!(
            "`{}` is left out: it lies under `{}`, which is not in the level's own 2D plane",
            clip(&node.name),
            clip(&holder.name)
        );
        let help = format!(
            "if it is no part of the level, add `legend {} open`",
            quoted(&holder.name)
        );
        let omission = Fault::omission(message).at(node.location.clone());
        self.add(omission.help(help));
    }
}
