//! Chooses the copper wires that join poles into networks.

use std::collections::HashMap;

use crate::engine::grid::Terminal;
use crate::lang::import::{Allowance, Fault};

const PAIR_STEPS: u64 = 10;
const WIRE_BYTES: u64 = 64;

/// Which poles are in one network.
struct Networks(Vec<usize>);

impl Networks {
    fn root(&mut self, mut pole: usize) -> usize {
        while self.0[pole] != pole {
            self.0[pole] = self.0[self.0[pole]];
            pole = self.0[pole];
        }
        pole
    }

    fn are_apart(&mut self, [a, b]: [usize; 2]) -> bool {
        self.root(a) != self.root(b)
    }

    fn join(&mut self, [a, b]: [usize; 2]) {
        let root = self.root(a);
        self.0[root] = self.root(b);
    }
}

/// Each two poles that a wire could join, the nearest first.
fn pairs(poles: &[Terminal], allowance: &Allowance) -> Result<Vec<[usize; 2]>, Fault> {
    let side = poles
        .iter()
        .map(|pole| pole.squared_range.isqrt())
        .max()
        .unwrap_or(0)
        .min(1 << 40) as i64
        + 1;
    let (mut squares, mut pairs) = (HashMap::<_, Vec<usize>>::new(), Vec::new());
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

/// Adds to `existing` the wires that join two networks, the shortest first, and gives no pole more than `most`. It also
/// tells whether that limit has left two networks apart.
pub fn new_wires(
    poles: &[Terminal],
    existing: &[[usize; 2]],
    most: usize,
    allowance: &Allowance,
) -> Result<(Vec<[usize; 2]>, bool), Fault> {
    let (mut networks, mut counts) = (Networks((0..poles.len()).collect()), vec![0; poles.len()]);
    for &wire in existing {
        networks.join(wire);
        wire.into_iter().for_each(|pole| counts[pole] += 1);
    }
    let (pairs, mut added) = (pairs(poles, allowance)?, Vec::new());
    for &wire in &pairs {
        if wire.iter().all(|&pole| counts[pole] < most) && networks.are_apart(wire) {
            networks.join(wire);
            wire.into_iter().for_each(|pole| counts[pole] += 1);
            added.push(wire);
        }
    }
    Ok((
        added,
        pairs.into_iter().any(|wire| networks.are_apart(wire)),
    ))
}
