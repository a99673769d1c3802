//! Adds relays to a cover until it is one network.
//!
//! The smallest group is joined, again and again, to the group that the cheapest relays lead to. So
//! each search stays near its group, however many sites there are.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::iter::successors;
use std::mem::take;

use super::wiring::Wiring;
use crate::engine::grid::TerminalTree;
use crate::engine::solve::{Loss, NONE, Occupants, Problem};

/// The join is given up once this many chains of relays have turned out to overlap themselves.
const MAX_RETRIES: usize = 200;

struct Joiner<'a> {
    wiring: &'a Wiring<'a>,
    problem: &'a Problem,
    tree: TerminalTree<'a>,
    occupants: Occupants<'a>,
    /// The group of each terminal that is on the board, or `NONE`.
    groups: Vec<u32>,
    /// For each terminal, the terminal from which the last search reached it.
    parents: Vec<u32>,
    is_banned: Vec<bool>,
}

/// Returns `chosen` with the relays added, or `None` if no way was found.
pub fn join(
    wiring: &Wiring,
    problem: &Problem,
    mut chosen: Vec<u32>,
    work: &mut u64,
) -> Option<Vec<u32>> {
    let count = wiring.terminals.len();
    let mut joiner = Joiner {
        wiring,
        problem,
        tree: TerminalTree::new(&wiring.terminals),
        occupants: Occupants::new(problem),
        groups: vec![NONE; count],
        parents: vec![NONE; count],
        is_banned: vec![false; count],
    };
    for &piece in &chosen {
        joiner.occupants.occupy(piece);
    }
    // The terminals of each group. A group that has been joined to another is left empty.
    let mut members: Vec<Vec<u32>> = chosen.iter().map(|&piece| vec![piece]).collect();
    members.extend(wiring.old_networks.iter().cloned());
    let mut smallest = BinaryHeap::new();
    for (group, members) in (0..).zip(&members) {
        joiner.assign(members, group);
        smallest.push(Reverse((members.len(), group)));
    }
    let mut groups_left = members.len();
    let mut retries = 0;
    while groups_left > 1 && retries < MAX_RETRIES {
        let Reverse((size, group)) = smallest.pop()?;
        if size != members[group as usize].len() {
            continue;
        }
        let path = joiner.cheapest_path(&members[group as usize], group);
        *work += take(&mut joiner.tree.work);
        let (other, relays) = path?;
        if !joiner.place(&relays) {
            retries += 1;
            smallest.push(Reverse((size, group)));
            continue;
        }
        let mut joined = take(&mut members[group as usize]);
        joined.extend(&relays);
        joiner.assign(&joined, other);
        members[other as usize].extend(joined);
        smallest.push(Reverse((members[other as usize].len(), other)));
        chosen.extend(relays);
        groups_left -= 1;
    }
    (groups_left <= 1).then_some(chosen)
}

impl Joiner<'_> {
    fn assign(&mut self, terminals: &[u32], group: u32) {
        for &terminal in terminals {
            self.groups[terminal as usize] = group;
        }
    }

    fn is_on_board(&self, terminal: u32) -> bool {
        self.groups[terminal as usize] != NONE
    }

    fn overlap(&self, a: u32, b: u32) -> bool {
        let sites = self.problem.uses.get(a);
        self.problem
            .uses
            .get(b)
            .iter()
            .any(|site| sites.contains(site))
    }

    /// Finds the nearest other group and the relays that lead there, by Dijkstra's algorithm.
    ///
    /// Pieces have a cost and wires have none. So the first way to a terminal is the cheapest, and
    /// the terminal can be taken out of the tree.
    fn cheapest_path(&mut self, members: &[u32], group: u32) -> Option<(u32, Vec<u32>)> {
        let mut queue: BinaryHeap<(Reverse<Loss>, u32)> =
            members.iter().map(|&member| (Reverse(0), member)).collect();
        let mut taken = Vec::new();
        let mut found = None;
        while found.is_none()
            && let Some((Reverse(cost), from)) = queue.pop()
        {
            let first = taken.len();
            self.tree
                .take_linked(&self.wiring.terminals[from as usize], &mut taken);
            for &next in &taken[first..] {
                if self.is_on_board(next) {
                    let other = self.groups[next as usize];
                    if other != group {
                        found.get_or_insert((other, from));
                    }
                    continue;
                }
                if self.is_banned[next as usize] || !self.occupants.has_room(next) {
                    continue;
                }
                if !self.is_on_board(from) && self.overlap(from, next) {
                    // Another relay may still lead there.
                    self.tree.put_back(next);
                    continue;
                }
                self.parents[next as usize] = from;
                let next_cost = cost + Loss::from(self.problem.costs[next as usize]);
                queue.push((Reverse(next_cost), next));
            }
        }
        for terminal in taken {
            self.tree.put_back(terminal);
        }
        let (other, last) = found?;
        let way_back = successors(Some(last), |&relay| {
            self.parents.get(relay as usize).copied()
        });
        let relays = way_back.take_while(|&terminal| !self.is_on_board(terminal));
        Some((other, relays.collect()))
    }

    /// Places all the relays. If one overlaps another, it is banned and none is placed.
    fn place(&mut self, relays: &[u32]) -> bool {
        for (placed, &relay) in relays.iter().enumerate() {
            if !self.occupants.has_room(relay) {
                self.is_banned[relay as usize] = true;
                for &earlier in &relays[..placed] {
                    self.occupants.vacate(earlier);
                }
                return false;
            }
            self.occupants.occupy(relay);
        }
        true
    }
}
