//! Chooses the copper wires that join poles into networks.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::blueprint::{COPPER, Contents};
use crate::engine::grid::Terminal;
use crate::lang::import::{Allowance, Fault};

/// Before 2.0, a pole takes at most this many copper wires to other poles.
pub const MAX_OLD_WIRES: usize = 5;
const PAIR_STEPS: u64 = 10;
const WIRE_BYTES: u64 = 64;

/// Which entities are in one network, as a union-find over their numbers.
#[derive(Default)]
struct Networks {
    parents: HashMap<u64, u64>,
}

impl Networks {
    fn of(wires: &[[u64; 2]]) -> Self {
        let mut networks = Self::default();
        for &wire in wires {
            networks.join(wire);
        }
        networks
    }

    fn root(&mut self, mut number: u64) -> u64 {
        while let Some(&parent) = self.parents.get(&number) {
            let next = self.parents.get(&parent).copied().unwrap_or(parent);
            self.parents.insert(number, next);
            number = next;
        }
        number
    }

    /// The network of the second end keeps its root.
    fn join(&mut self, wire: [u64; 2]) {
        let [a, b] = wire.map(|end| self.root(end));
        if a != b {
            self.parents.insert(a, b);
        }
    }
}

/// The poles of each network that the blueprint's own copper wires form, the largest first. A lone
/// pole is no network.
pub fn wired_networks(contents: &Contents) -> Vec<BTreeSet<u64>> {
    let wires = contents.pole_wires();
    let mut networks = Networks::of(&wires);
    let mut by_root = BTreeMap::<u64, BTreeSet<u64>>::new();
    for wire in wires {
        by_root
            .entry(networks.root(wire[0]))
            .or_default()
            .extend(wire);
    }
    let mut all: Vec<_> = by_root.into_values().collect();
    all.sort_by_key(|poles| std::cmp::Reverse(poles.len()));
    all
}

/// Each two poles that a wire could join, the nearest first.
fn pairs(poles: &[Terminal], allowance: &Allowance) -> Result<Vec<[usize; 2]>, Fault> {
    let longest = poles.iter().map(|pole| pole.squared_range.isqrt()).max();
    let side = longest.unwrap_or(0).min(1 << 40) as i64 + 1;
    let mut squares = HashMap::<_, Vec<usize>>::new();
    let mut pairs = Vec::new();
    for (index, pole) in poles.iter().enumerate() {
        let [_, y, x] = pole.centre.map(|at| at.div_euclid(side));
        let around = (y - 1..=y + 1).flat_map(|y| (x - 1..=x + 1).map(move |x| [x, y]));
        for near in around.filter_map(|square| squares.get(&square)) {
            let before = pairs.len();
            pairs.extend(
                near.iter()
                    .filter(|&&other| pole.links(&poles[other]))
                    .map(|&other| [other, index]),
            );
            allowance.work(PAIR_STEPS * near.len() as u64)?;
            allowance.allocate(WIRE_BYTES * (pairs.len() - before) as u64)?;
        }
        squares.entry([x, y]).or_default().push(index);
    }
    pairs.sort_by_cached_key(|&[a, b]| poles[a].squared_distance(poles[b].centre));
    Ok(pairs)
}

/// For each pole whose network in the blueprint ends at a power switch, that network's root.
fn switch_sides(contents: &Contents, poles: &[u64]) -> Vec<Option<u64>> {
    let switches = contents.switches();
    let mut networks = Networks::of(&contents.pole_wires());
    let mut sides = HashSet::new();
    for &[a, connector, b, _] in &contents.wires {
        if connector >= COPPER && (switches.contains(&a) || switches.contains(&b)) {
            sides.extend([a, b].map(|end| networks.root(end)));
        }
    }
    let side = |&pole: &u64| Some(networks.root(pole)).filter(|root| sides.contains(root));
    poles.iter().map(side).collect()
}

#[derive(Default)]
pub struct NewWires {
    /// The numbers of the two poles of each wire.
    pub wires: Vec<[u64; 2]>,
    /// Whether `MAX_OLD_WIRES` has left apart two networks that are within reach.
    pub is_split: bool,
}

/// The wires that join two networks of these poles, the shortest first. None joins the two sides
/// of a power switch. `numbers` has the entity's number for each of the `terminals`.
pub fn new_wires(
    contents: &Contents,
    numbers: &[u64],
    terminals: &[Terminal],
    allowance: &Allowance,
) -> Result<NewWires, Fault> {
    let standing: HashSet<u64> = numbers.iter().copied().collect();
    let mut existing = contents.pole_wires();
    existing.retain(|wire| wire.iter().all(|end| standing.contains(end)));
    // Before 2.0, both ends list a wire.
    for wire in &mut existing {
        wire.sort_unstable();
    }
    existing.sort_unstable();
    existing.dedup();
    let mut counts = HashMap::<u64, usize>::new();
    for &end in existing.as_flattened() {
        *counts.entry(end).or_default() += 1;
    }
    let mut networks = Networks::of(&existing);
    let mut side_of_root = HashMap::new();
    for (&pole, side) in numbers.iter().zip(switch_sides(contents, numbers)) {
        side_of_root.extend(side.map(|side| (networks.root(pole), side)));
    }

    let mut found = NewWires::default();
    let mut refused = Vec::new();
    for pair in pairs(terminals, allowance)? {
        let wire = pair.map(|pole| numbers[pole]);
        let roots = wire.map(|end| networks.root(end));
        let sides = roots.map(|root| side_of_root.get(&root).copied());
        if roots[0] == roots[1] || matches!(sides, [Some(a), Some(b)] if a != b) {
            continue;
        }
        let is_full = |end: &u64| counts.get(end).is_some_and(|&count| count >= MAX_OLD_WIRES);
        if contents.is_before_2 && wire.iter().any(is_full) {
            refused.push(wire);
            continue;
        }
        networks.join(wire);
        side_of_root.extend(sides[0].map(|side| (roots[1], side)));
        for end in wire {
            *counts.entry(end).or_default() += 1;
        }
        found.wires.push(wire);
    }
    found.is_split = refused
        .iter()
        .any(|&[a, b]| networks.root(a) != networks.root(b));
    Ok(found)
}
