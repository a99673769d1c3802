//! Finds the leap that keeps a walk from its goal, and how much higher or wider it would have to
//! be.

use super::graph::Motion;
use super::obstacles::FailedWalk;
use super::walker::{Walk, Walker};
use super::ways::{Jump, Walked};
use crate::engine::grid::geometry::{Area, COLUMN, Cell, FACES, ROW, stride};
use crate::engine::grid::region::{Node, NodeId};

/// A jump that lacks more than this is not what is wrong with a level.
const MAX_GAIN: u64 = 32;

/// A leap that the walker cannot make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShortLeap {
    pub from: Cell,
    pub to: Cell,
    pub jump: Jump,
    /// The least higher jump and the least wider one that would do, the nearer first. If there is
    /// neither, it is one that is both.
    pub enough: [Option<Jump>; 2],
}

impl Walker<'_> {
    /// The leap that takes the walk on, with the least gain to its jump that gets it to the goal.
    /// `leading` are the cells from which the walk's own jump leads there.
    pub(super) fn short_leap(
        &mut self,
        failed: &FailedWalk,
        jump: Jump,
        leading: NodeId,
    ) -> Walked<Option<ShortLeap>> {
        let arrives =
            |this: &mut Self, jump| this.arrives(&with_jump(&failed.walk, jump), failed.goal);
        let [Some(stronger), _] = self.least_jumps(jump, arrives)? else {
            return Ok(None);
        };
        let footings = self.footings(&failed.walk, jump);
        let take_offs = self.region.and(failed.reached, footings);
        let mut eased = with_jump(&failed.walk, stronger);
        eased.from = self.region.or(failed.walk.from, take_offs);
        let resting_places = self.region.or(footings, failed.goal);
        let beyond = self.region.except(resting_places, failed.reached);
        let onward = self.region.and(leading, beyond);
        let legs = self.itinerary(&eased, onward)?;
        let Some(mut from) = legs.first().map(|leg| leg.from) else {
            return Ok(None);
        };
        for leg in legs {
            let to = match leg.motion {
                // A new leap begins after a portal, so the short one is before it or after it.
                Motion::Portal if self.holds(failed.reached, leg.from)? => {
                    from = leg.to;
                    continue;
                }
                Motion::Portal => leg.from,
                Motion::Step | Motion::Flight if self.holds(beyond, leg.to)? => leg.to,
                Motion::Step | Motion::Flight => continue,
            };
            let lands =
                |this: &mut Self, jump| this.leap_gets_to(&with_jump(&failed.walk, jump), from, to);
            let enough = self.least_jumps(jump, lands)?;
            return Ok(enough[0].map(|_| ShortLeap {
                from,
                to,
                jump,
                enough,
            }));
        }
        Ok(None)
    }

    /// The cells that have a floor or a ladder, whether or not they may be entered.
    pub(super) fn footings(&mut self, walk: &Walk, jump: Jump) -> NodeId {
        let supports = self.supports(walk, jump);
        let floored = self
            .region
            .node(Node::Shifted(supports, stride(FACES[0], 1)));
        jump.ladders
            .map_or(floored, |ladders| self.region.or(floored, ladders))
    }

    /// The least jumps beyond `jump` that pass a test, as `ShortLeap::enough` lists them.
    fn least_jumps(
        &mut self,
        jump: Jump,
        passes: impl Fn(&mut Self, Jump) -> Walked<bool>,
    ) -> Walked<[Option<Jump>; 2]> {
        let board = self.board.area();
        let most = u64::from(board.length(ROW).max(board.length(COLUMN))).min(MAX_GAIN);
        let mut least_with = |higher: u64, wider: u64| -> Walked<Option<(u64, Jump)>> {
            let stronger = |gain: u64| Jump {
                high: jump.high + higher * gain,
                across: jump.across + wider * gain,
                ..jump
            };
            let gain = least_passing(most, |gain| passes(self, stronger(gain)))?;
            Ok(gain.map(|gain| (gain, stronger(gain))))
        };
        let mut found: Vec<_> = least_with(1, 0)?
            .into_iter()
            .chain(least_with(0, 1)?)
            .collect();
        if found.is_empty() {
            found.extend(least_with(1, 1)?);
        }
        found.sort_by_key(|&(gain, _)| gain);
        Ok([0, 1].map(|rank| found.get(rank).map(|&(_, jump)| jump)))
    }

    /// Returns true if a walk enters a cell of `goal`, or ends on one.
    fn arrives(&mut self, walk: &Walk, goal: NodeId) -> Walked<bool> {
        let terrain = self.terrain(walk);
        let flooded = self.flood_graph(walk, terrain)?;
        let goal = self.cells_in(goal, self.board.area())?;
        let is_met = |area: Area| flooded.entered.meets(area) || flooded.blocked.meets(area);
        Ok(goal.boxes().any(is_met))
    }
}

fn with_jump(walk: &Walk, jump: Jump) -> Walk {
    let mut walk = walk.clone();
    walk.ways.jump = Some(jump);
    walk
}

/// The least number from 1 to `most` that passes a test which all greater numbers pass too.
fn least_passing(most: u64, mut passes: impl FnMut(u64) -> Walked<bool>) -> Walked<Option<u64>> {
    let mut failing = 0;
    let mut passing = 1;
    while !passes(passing)? {
        if passing >= most {
            return Ok(None);
        }
        failing = passing;
        passing = (2 * passing).min(most);
    }
    while passing - failing > 1 {
        let middle = failing.midpoint(passing);
        if passes(middle)? {
            passing = middle;
        } else {
            failing = middle;
        }
    }
    Ok(Some(passing))
}
