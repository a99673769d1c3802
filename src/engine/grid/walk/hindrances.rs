//! Finds what keeps a walk from a goal, by easing its rules one at a time until it gets there.

use super::graph::{Leg, Motion};
use super::obstacles::{FailedWalk, Stoppage};
use super::short_leap::ShortLeap;
use super::walker::{Walk, Walker};
use super::ways::{Gait, PortalUse, Walked, Ways};
use crate::engine::grid::budget::Budgeted;
use crate::engine::grid::geometry::{Area, Cell, ROW};
use crate::engine::grid::region::NodeId;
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
    /// A platform that the walker would have to drop through.
    Platform(Cell),
    /// A start from which the walker falls without ever landing.
    NoFloor(Cell),
    /// A step that only a walker who flies could take.
    Gravity(Cell, Cell),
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
        if !walk.ways.is_uniform()
            && let Some(Some(found)) =
                self.trial(|this| this.hindrance_on_foot(walk, stoppage, goal))
        {
            return Ok(vec![found]);
        }
        let obstacle = self.obstacle(walk, stoppage, goal)?;
        Ok(obstacle.map(Hindrance::Obstacle).into_iter().collect())
    }

    /// What is in the way of a walker who has no gravity, ice or slope to mind. The walk's own
    /// frontier would not tell, since it holds every wall that the walker has leapt or slid past.
    fn hindrance_on_foot(
        &mut self,
        walk: &Walk,
        stoppage: &Stoppage,
        goal: Cell,
    ) -> Walked<Option<Hindrance>> {
        let mut eased = self.with_doors_at_rest(walk, stoppage);
        eased.ways = Ways {
            moving: walk.ways.moving.clone(),
            gaits: walk.ways.gaits.clone(),
            portals: walk.ways.portals,
            ..Ways::default()
        };
        let eased_stoppage = self.stoppage(&eased)?;
        if !self.holds(eased_stoppage.reached, goal)? {
            return Ok(self
                .obstacle(&eased, &eased_stoppage, goal)?
                .map(Hindrance::Obstacle));
        }
        let Some(jump) = walk.ways.jump else {
            return Ok(None);
        };
        let footings = self.footings(walk, jump);
        let footings = self.region.and(footings, stoppage.reached);
        if !self.has_cells(footings)? {
            let starts = self.cells_in(stoppage.starts, self.board.area())?;
            return Ok(starts.iter().next().map(Hindrance::NoFloor));
        }
        eased.from = stoppage.reached;
        let to = self.region.boxes(&[Area::cell(goal)]);
        let Some(&Leg { from, to, .. }) = self.itinerary(&eased, to)?.first() else {
            return Ok(None);
        };
        if let Some(platforms) = jump.platforms
            && to[ROW] > from[ROW]
            && self.holds(platforms, to)?
        {
            return Ok(Some(Hindrance::Platform(to)));
        }
        Ok(Some(Hindrance::Gravity(from, to)))
    }

    fn hindrances_of_ways(
        &mut self,
        walk: &Walk,
        stoppage: &Stoppage,
        goal: Cell,
    ) -> Walked<Vec<Hindrance>> {
        let mut failed = FailedWalk {
            walk: self.with_doors_at_rest(walk, stoppage),
            reached: stoppage.reached,
            enterable: stoppage.enterable,
            goal: self.region.boxes(&[Area::cell(goal)]),
        };
        failed.walk.ways.cost = None;
        if !stoppage.shut.is_empty() {
            let opened = self.enterable_while_shut(walk, &[]);
            if let Some(door) = self.obstacle_among(&failed, opened)? {
                return Ok(vec![door]);
            }
        }
        let leading = self.leading_into(&Walk {
            from: failed.goal,
            ..failed.walk.clone()
        })?;
        let mut found = Vec::new();
        found.extend(self.forbidden_step(&failed, leading)?);
        if let Some(jump) = failed.walk.ways.jump {
            found.extend(
                self.short_leap(&failed, jump, leading)?
                    .map(Hindrance::Leap),
            );
        }
        let mut passable = self.unwalled(walk, stoppage);
        if let Some(landings) = self.landings_from(failed.reached)? {
            passable = self.region.or(passable, landings);
        }
        found.extend(self.obstacle_among(&failed, passable)?);
        if found.is_empty() {
            found.extend(self.one_way_portal(&failed, leading)?);
        }
        Ok(found)
    }

    pub fn holds(&mut self, node: NodeId, cell: Cell) -> Budgeted<bool> {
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
    fn obstacle_among(
        &mut self,
        failed: &FailedWalk,
        passable: NodeId,
    ) -> Walked<Option<Hindrance>> {
        let mut eased = Walk {
            through: Some(passable),
            ..Walk::new(failed.walk.from, failed.walk.ways.clone())
        };
        // Only what is avoided and stays impassable is still no floor.
        eased.avoiding = failed
            .walk
            .avoiding
            .map(|avoided| self.region.except(avoided, passable));
        for leg in self.itinerary(&eased, failed.goal)? {
            if !self.holds(failed.enterable, leg.to)? && !self.holds(failed.reached, leg.to)? {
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
    fn forbidden_step(
        &mut self,
        failed: &FailedWalk,
        leading: NodeId,
    ) -> Walked<Option<Hindrance>> {
        let ways = &failed.walk.ways;
        let usual = ways.moving.clone().unwrap_or(Figure::Diamond(1).into());
        let gaits = ways.gaits.iter().map(|gait| Gait {
            shape: Shape::union([gait.shape.clone(), usual.clone()]),
            from: gait.from,
        });
        let mut eased = failed.walk.clone();
        eased.ways = Ways {
            moving: ways.moving.clone(),
            gaits: gaits.collect(),
            jump: ways.jump,
            ..Ways::default()
        };
        // A leap cannot begin afresh on every cell that is reached.
        let mut goal = failed.goal;
        if ways.jump.is_none() {
            eased.from = failed.reached;
            goal = self.region.except(leading, failed.reached);
        }
        let mut before = None;
        for leg in self.itinerary(&eased, goal)? {
            if !self.holds(failed.reached, leg.to)? {
                return self.reason_against(failed, leg, before);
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
        failed: &FailedWalk,
        Leg {
            from, to, motion, ..
        }: Leg,
        portal: Option<Cell>,
    ) -> Walked<Option<Hindrance>> {
        let ways = &failed.walk.ways;
        if motion == Motion::Portal && ways.portals == PortalUse::Never {
            return Ok(Some(Hindrance::UnusedPortal(from, to)));
        }
        if motion != Motion::Portal {
            if let Some(gait) = self.gait_against(failed, from, to)? {
                return Ok(Some(Hindrance::Gait(from, to, gait)));
            }
            for (number, slope) in ways.slopes.iter().enumerate() {
                let mut height = |cell| -> Budgeted<i64> {
                    let values = slope.height.values(
                        self.board,
                        self.region,
                        Area::cell(cell),
                        self.budget,
                    )?;
                    Ok(values.numbers.get(cell))
                };
                let start = height(from)?;
                let end = height(to)?;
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
    fn gait_against(&mut self, failed: &FailedWalk, from: Cell, to: Cell) -> Walked<Option<usize>> {
        for (number, gait) in failed.walk.ways.gaits.iter().enumerate().rev() {
            if self.holds(gait.from, from)? {
                let mut one_step = failed.walk.clone();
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

    fn one_way_portal(
        &mut self,
        failed: &FailedWalk,
        leading: NodeId,
    ) -> Walked<Option<Hindrance>> {
        let board = self.board.area();
        let reached = self.cells_in(failed.reached, board)?;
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
}
