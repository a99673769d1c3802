//! Makes a cover into one network. The smallest group is joined to the one that the cheapest relays lead to, again and
//! again, so each search stays near its group however many sites there are.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::wiring::Wiring;
use crate::engine::grid::TerminalTree;
use crate::engine::solve::{Loss, NONE, Occupants, Problem};

/// How often a chain of relays may turn out to get in its own way before the join is given up.
const MAX_RETRIES: usize = 200;

struct Joiner<'a> {
    wiring: &'a Wiring<'a>,
    problem: &'a Problem,
    tree: TerminalTree<'a>,
    occupants: Occupants<'a>,
    /// The group of each terminal that is on the board, or `NONE`.
    groups: Vec<u32>,
    /// The terminal that each was reached from in the last search.
    parents: Vec<u32>,
    is_banned: Vec<bool>,
}

/// Gives `chosen` with the relays added, or `None` if no way was found.
pub fn join(
    wiring: &Wiring,
    problem: &Problem,
    mut chosen: Vec<u32>,
    work: &mut u64,
) -> Option<Vec<u32>> {
    let count = wiring.terminals.len();
    let (tree, occupants) = (
        TerminalTree::new(&wiring.terminals),
        Occupants::new(problem),
    );
    let mut joiner = Joiner {
        wiring,
        problem,
        tree,
        occupants,
        groups: vec![NONE; count],
        parents: vec![NONE; count],
        is_banned: vec![false; count],
    };
    let mut members: Vec<Vec<u32>> = chosen
        .iter()
        .map(|&piece| vec![piece])
        .chain(wiring.old_networks.iter().cloned())
        .collect();
    for (group, members) in (0..).zip(&members) {
        members
            .iter()
            .for_each(|&member| joiner.groups[member as usize] = group);
    }
    chosen
        .iter()
        .for_each(|&piece| joiner.occupants.set(piece, piece));
    let mut queue: BinaryHeap<_> = (0..)
        .zip(&members)
        .map(|(group, members)| Reverse((members.len(), group)))
        .collect();
    let (mut groups_left, mut retries) = (members.len(), 0);
    while groups_left > 1 && retries < MAX_RETRIES {
        let Reverse((size, group)): Reverse<(usize, u32)> = queue.pop()?;
        if size != members[group as usize].len() {
            continue;
        }
        let path = joiner.cheapest_path(&members[group as usize], group);
        *work += std::mem::take(&mut joiner.tree.work);
        let (other, relays) = path?;
        if !joiner.place(&relays) {
            retries += 1;
            queue.push(Reverse((size, group)));
            continue;
        }
        let joined: Vec<u32> = std::mem::take(&mut members[group as usize])
            .into_iter()
            .chain(relays.iter().copied())
            .collect();
        joined
            .iter()
            .for_each(|&member| joiner.groups[member as usize] = other);
        members[other as usize].extend(joined);
        queue.push(Reverse((members[other as usize].len(), other)));
        chosen.extend(relays);
        groups_left -= 1;
    }
    (groups_left <= 1).then_some(chosen)
}

impl Joiner<'_> {
    /// The nearest other group, and the relays that lead there. Since it is the pieces that cost and not the wires, a
    /// terminal is first met by its cheapest way, and can be taken from the tree.
    fn cheapest_path(&mut self, members: &[u32], group: u32) -> Option<(u32, Vec<u32>)> {
        let mut queue: BinaryHeap<(Reverse<Loss>, u32)> =
            members.iter().map(|&member| (Reverse(0), member)).collect();
        let (mut taken, mut found) = (Vec::new(), None);
        while found.is_none()
            && let Some((Reverse(cost), from)) = queue.pop()
        {
            let first = taken.len();
            self.tree
                .take_linked(&self.wiring.terminals[from as usize], &mut taken);
            let is_relay = self.groups[from as usize] == NONE;
            for &next in &taken[first..] {
                match self.groups[next as usize] {
                    NONE if self.is_banned[next as usize] || !self.occupants.has_room(next) => {}
                    NONE if is_relay
                        && self
                            .problem
                            .uses
                            .get(next)
                            .iter()
                            .any(|site| self.problem.uses.get(from).contains(site)) =>
                    {
                        self.tree.put_back(next);
                    }
                    NONE => {
                        self.parents[next as usize] = from;
                        queue.push((
                            Reverse(cost + Loss::from(self.problem.costs[next as usize])),
                            next,
                        ));
                    }
                    other if other != group => found = found.or(Some((other, from))),
                    _ => {}
                }
            }
        }
        taken
            .into_iter()
            .for_each(|terminal| self.tree.put_back(terminal));
        let (other, last) = found?;
        let way_back = std::iter::successors(Some(last), |&relay| {
            self.parents.get(relay as usize).copied()
        });
        Some((
            other,
            way_back
                .take_while(|&relay| self.groups[relay as usize] == NONE)
                .collect(),
        ))
    }

    /// Places all of the relays, or bans one that is in the way of another and places none.
    fn place(&mut self, relays: &[u32]) -> bool {
        for (placed, &relay) in relays.iter().enumerate() {
            if !self.occupants.has_room(relay) {
                self.is_banned[relay as usize] = true;
                relays[..placed]
                    .iter()
                    .for_each(|&relay| self.occupants.set(relay, NONE));
                return false;
            }
            self.occupants.set(relay, relay);
        }
        true
    }
}
