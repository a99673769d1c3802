//! Finds what keeps a walk from a goal, by easing its rules one at a time until it gets there.

use super::graph::{Leg, Motion};
use super::obstacles::Stoppage;
use super::walker::{Walk, Walker};
use super::ways::{Gait, Jump, PortalUse, Walked, Ways};
use crate::engine::grid::geometry::{Area, COLUMN, Cell, FACES, ROW, stride};
use crate::engine::grid::region::{Node, NodeId};
use crate::engine::grid::shape::{Figure, Shape};

/// Something that stops a walk. Where it names two cells, the walk reaches only the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hindrance {
    /// A cell that may not be entered.
    Obstacle(Cell),
    /// The gait of this number has no such step.
    Gait(Cell, Cell, usize),
    /// The slope of this number forbids a step that rises by so much.
    Slope(Cell, Cell, usize, i128),
    /// Every slide passes the first cell without stopping.
    Slide(Cell, Cell),
    /// A portal on the first cell takes the walker away.
    ForcedPortal(Cell, Cell),
    /// A portal that the walk may not take.
    UnusedPortal(Cell, Cell),
    /// A portal whose landing may not be entered.
    BlockedPortal(Cell, Cell),
    /// A portal that leads from the second cell to the first.
    OneWayPortal(Cell, Cell),
    Leap(ShortLeap),
}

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

/// The walk that failed, with its doors at rest and no costs, and what is known about it.
struct Case {
    walk: Walk,
    reached: NodeId,
    enterable: NodeId,
    goal: NodeId,
}

impl Walker<'_> {
    /// What keeps a walk from `goal`. Removing any one of these would take the walk further. There
    /// is none if its moves would not lead there even on a bare board.
    pub fn hindrances(
        &mut self,
        walk: &Walk,
        stoppage: &Stoppage,
        goal: Cell,
    ) -> Walked<Vec<Hindrance>> {
        let has_portals = self.board.inner_portals().next().is_some();
        if !walk.ways.is_uniform() || has_portals {
            let found = self.trial(|this| this.hindrances_of_ways(walk, stoppage, goal));
            if let Some(found) = found.filter(|found| !found.is_empty()) {
                return Ok(found);
            }
        }
        let obstacle = self.obstacle(walk, stoppage, goal)?;
        Ok(obstacle.map(Hindrance::Obstacle).into_iter().collect())
    }

    fn hindrances_of_ways(
        &mut self,
        walk: &Walk,
        stoppage: &Stoppage,
        goal: Cell,
    ) -> Walked<Vec<Hindrance>> {
        let mut case = Case {
            walk: self.with_doors_at_rest(walk, stoppage),
            reached: stoppage.reached,
            enterable: stoppage.enterable,
            goal: self.region.boxes(&[Area::cell(goal)]),
        };
        case.walk.ways.cost = None;
        if !stoppage.shut.is_empty() {
            let opened = self.enterable_while_shut(walk, &[]);
            if let Some(door) = self.obstacle_among(&case, opened)? {
                return Ok(vec![door]);
            }
        }
        let leading = self.leading_into(&Walk {
            from: case.goal,
            ..case.walk.clone()
        })?;
        let mut found = Vec::new();
        found.extend(self.forbidden_step(&case, leading)?);
        if let Some(jump) = case.walk.ways.jump {
            found.extend(self.short_leap(&case, jump, leading)?.map(Hindrance::Leap));
        }
        let mut passable = self.unwalled(walk, stoppage);
        if let Some(landings) = self.landings_from(case.reached)? {
            passable = self.region.or(passable, landings);
        }
        found.extend(self.obstacle_among(&case, passable)?);
        if found.is_empty() {
            found.extend(self.one_way_portal(&case, leading)?);
        }
        Ok(found)
    }

    fn holds(&mut self, node: NodeId, cell: Cell) -> Walked<bool> {
        Ok(self.cells_in(node, Area::cell(cell))?.contains(cell))
    }

    /// The landings of the portals that start in a region, if there are any.
    fn landings_from(&mut self, starts: NodeId) -> Walked<Option<NodeId>> {
        let starts = self.cells_in(starts, self.board.area())?;
        let portals = self.board.inner_portals();
        let landings: Vec<Area> = portals
            .filter(|(from, _)| from.boxes().any(|area| starts.meets(area)))
            .map(|(_, to)| Area::cell(to))
            .collect();
        Ok((!landings.is_empty()).then(|| self.region.boxes(&landings)))
    }

    /// The first cell in the way, on a shortest walk that may enter all of `passable`.
    fn obstacle_among(&mut self, case: &Case, passable: NodeId) -> Walked<Option<Hindrance>> {
        let mut eased = Walk {
            through: Some(passable),
            ..Walk::new(case.walk.from, case.walk.ways.clone())
        };
        // Only what is avoided and stays impassable is still no floor.
        eased.avoiding = case
            .walk
            .avoiding
            .map(|avoided| self.region.except(avoided, passable));
        for leg in self.itinerary(&eased, case.goal)? {
            if !self.holds(case.enterable, leg.to)? && !self.holds(case.reached, leg.to)? {
                return Ok(Some(match leg.motion {
                    Motion::Portal => Hindrance::BlockedPortal(leg.from, leg.to),
                    Motion::Step | Motion::Flight => Hindrance::Obstacle(leg.to),
                }));
            }
        }
        Ok(None)
    }

    /// The step that a gait, a slope, the ice or a rule about portals forbids, on the shortest way
    /// from what is reached to what leads to the goal.
    fn forbidden_step(&mut self, case: &Case, leading: NodeId) -> Walked<Option<Hindrance>> {
        let ways = &case.walk.ways;
        let usual = ways.moving.clone().unwrap_or(Figure::Diamond(1).into());
        let gaits = ways.gaits.iter().map(|gait| Gait {
            shape: Shape::union([gait.shape.clone(), usual.clone()]),
            from: gait.from,
        });
        let mut eased = case.walk.clone();
        eased.ways = Ways {
            moving: ways.moving.clone(),
            gaits: gaits.collect(),
            jump: ways.jump,
            ..Ways::default()
        };
        // A leap cannot begin afresh on every cell that is reached.
        let mut goal = case.goal;
        if ways.jump.is_none() {
            eased.from = case.reached;
            goal = leading;
        }
        let mut before = None;
        for leg in self.itinerary(&eased, goal)? {
            if !self.holds(case.reached, leg.to)? {
                return self.reason_against(case, leg, before);
            }
            if ways.portals == PortalUse::Forced && self.is_portal_start(leg.to) {
                before = Some(leg.to);
            }
        }
        Ok(None)
    }

    fn is_portal_start(&self, cell: Cell) -> bool {
        self.board
            .inner_portals()
            .any(|(from, _)| from.contains(cell))
    }

    /// Why a walk does not take a step from a cell that it reaches. `portal` is the latest start of
    /// a portal on the way there.
    fn reason_against(
        &mut self,
        case: &Case,
        Leg {
            from, to, motion, ..
        }: Leg,
        portal: Option<Cell>,
    ) -> Walked<Option<Hindrance>> {
        let ways = &case.walk.ways;
        if motion == Motion::Portal && ways.portals == PortalUse::Never {
            return Ok(Some(Hindrance::UnusedPortal(from, to)));
        }
        if motion != Motion::Portal {
            if let Some(gait) = self.gait_against(case, from, to)? {
                return Ok(Some(Hindrance::Gait(from, to, gait)));
            }
            for (number, slope) in ways.slopes.iter().enumerate() {
                let start = self.value_at(&slope.height, from)?;
                let end = self.value_at(&slope.height, to)?;
                if !slope.allows(start, end) {
                    let rise = i128::from(end) - i128::from(start);
                    return Ok(Some(Hindrance::Slope(from, to, number, rise)));
                }
            }
        }
        let is_forced = ways.portals == PortalUse::Forced && motion != Motion::Portal;
        Ok(if is_forced && self.is_portal_start(from) {
            Some(Hindrance::ForcedPortal(from, to))
        } else if ways.ice.is_some() {
            Some(Hindrance::Slide(from, to))
        } else {
            portal.map(|portal| Hindrance::ForcedPortal(portal, to))
        })
    }

    /// The number of the gait that holds `from`, if it has no step to `to`.
    fn gait_against(&mut self, case: &Case, from: Cell, to: Cell) -> Walked<Option<usize>> {
        for (number, gait) in case.walk.ways.gaits.iter().enumerate().rev() {
            if self.holds(gait.from, from)? {
                let mut one_step = case.walk.clone();
                one_step.from = self.region.boxes(&[Area::cell(from)]);
                one_step.ways = Ways {
                    moving: Some(gait.shape.clone()),
                    portals: PortalUse::Never,
                    ..Ways::default()
                };
                let ends = self.landed_within(&one_step, 1)?;
                return Ok((!self.holds(ends, to)?).then_some(number));
            }
        }
        Ok(None)
    }

    fn one_way_portal(&mut self, case: &Case, leading: NodeId) -> Walked<Option<Hindrance>> {
        let board = self.board.area();
        let reached = self.cells_in(case.reached, board)?;
        let leading = self.cells_in(leading, board)?;
        let mut arriving = self
            .board
            .inner_portals()
            .filter(|&(_, to)| reached.contains(to));
        Ok(arriving.find_map(|(from, to)| {
            let area = from.boxes().find(|&area| leading.meets(area))?;
            let starts = leading.clip(area, self.budget).ok()?;
            let start = starts.iter().next()?;
            Some(Hindrance::OneWayPortal(to, start))
        }))
    }

    /// The leap that takes the walk on, with the least gain to its jump that gets it to the goal.
    fn short_leap(
        &mut self,
        case: &Case,
        jump: Jump,
        leading: NodeId,
    ) -> Walked<Option<ShortLeap>> {
        let supports = self.supports(&case.walk, jump);
        let mut footings = self
            .region
            .node(Node::Shifted(supports, stride(FACES[0], 1)));
        if let Some(ladders) = jump.ladders {
            footings = self.region.or(footings, ladders);
        }
        let [Some(stronger), _] = self.jumps_to_reach(&case.walk, jump, case.goal)? else {
            return Ok(None);
        };
        let take_offs = self.region.and(case.reached, footings);
        let mut eased = case.walk.clone();
        eased.from = self.region.or(case.walk.from, take_offs);
        eased.ways.jump = Some(stronger);
        let resting_places = self.region.or(footings, case.goal);
        let onward = self.region.and(leading, resting_places);
        let legs = self.itinerary(&eased, onward)?;
        let beyond = self.region.except(resting_places, case.reached);
        for leg in &legs {
            if self.holds(beyond, leg.to)? {
                let mut one_leap = case.walk.clone();
                one_leap.from = self.region.boxes(&[Area::cell(legs[0].from)]);
                let landing = self.region.boxes(&[Area::cell(leg.to)]);
                let enough = self.jumps_to_reach(&one_leap, jump, landing)?;
                return Ok(enough[0].map(|_| ShortLeap {
                    from: legs[0].from,
                    to: leg.to,
                    jump,
                    enough,
                }));
            }
        }
        Ok(None)
    }

    /// The jumps with which a walk would get to `goal`, as `ShortLeap::enough` lists them.
    fn jumps_to_reach(
        &mut self,
        walk: &Walk,
        jump: Jump,
        goal: NodeId,
    ) -> Walked<[Option<Jump>; 2]> {
        let board = self.board.area();
        let most = u64::from(board.length(ROW).max(board.length(COLUMN))).min(MAX_GAIN);
        let mut least_with = |higher: u64, wider: u64| -> Walked<Option<(u64, Jump)>> {
            let stronger = |gain: u64| Jump {
                high: jump.high + higher * gain,
                across: jump.across + wider * gain,
                ..jump
            };
            let gain = least_passing(most, |gain| self.arrives(walk, stronger(gain), goal))?;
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

    /// Returns true if a walk with this jump enters a cell of `goal`, or ends on one.
    fn arrives(&mut self, walk: &Walk, jump: Jump, goal: NodeId) -> Walked<bool> {
        let mut walk = walk.clone();
        walk.ways.jump = Some(jump);
        let terrain = self.terrain(&walk);
        let flooded = self.flood_graph(&walk, terrain)?;
        let goal = self.cells_in(goal, self.board.area())?;
        let is_met = |area| flooded.entered.meets(area) || flooded.blocked.meets(area);
        Ok(goal.boxes().any(is_met))
    }
}

/// A jump that lacks more than this is not what is wrong with a level.
const MAX_GAIN: u64 = 32;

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
