//! Matches a map's names with the scene's legends.

use std::collections::{BTreeSet, HashMap};

use crate::diagnostic::{clip, grouped, listed, nearest, printable};
use crate::formats::allowance::Allowance;
use crate::formats::board::Marking;
use crate::formats::fault::Fault;
use crate::formats::request::{Legend, Meaning};

const LOOK_UP_STEPS: u64 = 200;
const NAMES_LISTED: usize = 40;
/// Only so many legends and names are searched for typos.
const MOST_COMPARED: usize = 300;

/// What a tile or an object is on the board.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Roles {
    pub markings: Vec<Marking>,
    /// The index of its piece's legend.
    pub piece: Option<usize>,
}

impl Roles {
    pub fn is_empty(&self) -> bool {
        self.markings.is_empty() && self.piece.is_none()
    }
}

#[derive(Clone, Copy)]
pub enum Bearer {
    Layer,
    Class,
    Object,
}

pub struct Names<'a> {
    legends: &'a [Legend<'a>],
    indexes: HashMap<&'a str, Vec<usize>>,
    matched: Vec<bool>,
    /// The names of each `Bearer` that no legend matches.
    unmatched: [BTreeSet<Box<str>>; 3],
}

impl<'a> Names<'a> {
    pub fn new(legends: &'a [Legend<'a>]) -> Self {
        let mut indexes: HashMap<_, Vec<_>> = HashMap::new();
        legends.iter().enumerate().for_each(|(index, legend)| indexes.entry(legend.name).or_default().push(index));
        Self { legends, indexes, matched: vec![false; legends.len()], unmatched: Default::default() }
    }

    /// The roles of a thing with this name inside one with the roles `outer`. Zones add up; of `wall`, `open` and a
    /// piece, the innermost wins.
    pub fn roles(
        &mut self,
        outer: &Roles,
        bearer: Bearer,
        name: Option<&str>,
        allowance: &Allowance,
    ) -> Result<Roles, Fault> {
        allowance.allocate(size_of_val(&outer.markings[..]) as u64)?;
        let mut roles = outer.clone();
        let Some(name) = name else { return Ok(roles) };
        allowance.work(LOOK_UP_STEPS + 4 * name.len() as u64)?;
        let Some(indexes) = self.indexes.get(name) else {
            if !self.unmatched[bearer as usize].contains(name) {
                self.unmatched[bearer as usize].insert(name.into());
            }
            return Ok(roles);
        };
        allowance.allocate((size_of::<Marking>() * indexes.len()) as u64)?;
        for &index in indexes {
            self.matched[index] = true;
            let meaning = self.legends[index].meaning;
            if meaning != Meaning::Zone {
                roles.markings.retain(|&marking| marking != Marking::Walls);
                roles.piece = None;
            }
            match meaning {
                Meaning::Zone => roles.markings.push(Marking::Zone(index)),
                Meaning::Wall => roles.markings.push(Marking::Walls),
                Meaning::Piece => roles.piece = Some(index),
                Meaning::Open => {}
            }
        }
        Ok(roles)
    }

    /// An error if no legend matched. Otherwise warnings of the legends that only just failed to: a wall that is
    /// missing through a typo would go unseen.
    pub fn finish(&self) -> Result<Vec<Fault>, Fault> {
        let names = || self.unmatched.iter().flatten().map(|name| &**name).take(MOST_COMPARED);
        let idle = self.legends.iter().zip(&self.matched).filter(|(_, matched)| !**matched).take(MOST_COMPARED);
        let typos = idle.filter_map(|(legend, _)| Some((legend.name, nearest(legend.name, names())?)));
        let mut typos = typos.map(|(legend, name)| (legend, format!("did you mean `legend \"{name}\"`?")));
        if self.matched.contains(&true) {
            let warn = |(legend, help)| Fault::new(format!("nothing in it has the name `{legend}`")).help(help);
            return Ok(typos.map(warn).collect());
        }
        let Some(example) = names().next() else {
            return Err(
                Fault::new("no legend matches, since nothing in it has a name").help("name its layers in Tiled")
            );
        };
        let help = match typos.next() {
            Some((_, help)) => help,
            None => format!("give one a meaning above the `import`, as in `legend \"{}\" wall`", clip(example)),
        };
        Err(Fault::new(format!("no legend matches a name in it. It has {}", self.listing())).help(help))
    }

    fn listing(&self) -> String {
        let groups =
            ["layers", "classes", "objects"].iter().zip(&self.unmatched).filter(|(_, names)| !names.is_empty());
        let list = |(bearers, names): (&&str, &BTreeSet<Box<str>>)| {
            let quoted = names.iter().take(NAMES_LISTED).map(|name| format!("`{}`", printable(&clip(name))));
            let more =
                names.len().checked_sub(NAMES_LISTED + 1).map(|more| format!("{} more", grouped(more as u64 + 1)));
            format!("the {bearers} {}", listed(&quoted.chain(more).collect::<Vec<_>>(), "and"))
        };
        groups.map(list).collect::<Vec<_>>().join("; ")
    }
}
