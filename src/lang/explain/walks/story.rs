//! Finds the walk that made an expectation fail, and tells what became of it.

use super::map::{Marking, WalkMap, frame};
use super::record::{Asked, WalkRecord};
use crate::engine::grid::{Area, Budgeted, Cell, NodeId, Quantifier, Stoppage, Walk, Walker};
use crate::lang::diagnostic::{Sources, Span, clip, plural};
use crate::lang::explain::failures::quoted;
use crate::lang::lower::program::Program;
use crate::lang::view::Frame;

/// How many obstacles are named, where a door's key lies behind another.
const MAX_OBSTACLES: usize = 3;

pub struct Investigator<'a, 'w> {
    pub walker: &'a mut Walker<'w>,
    pub frame: &'a Frame,
    pub program: &'a Program,
    pub sources: &'a Sources,
}

/// What has been found out about one walk.
struct Story<'r> {
    record: &'r WalkRecord,
    stoppage: Stoppage,
    sentences: Vec<String>,
    goal: Option<Cell>,
    route: Option<NodeId>,
    obstacles: Vec<Cell>,
}

impl Investigator<'_, '_> {
    /// The words and the map for a failure, if one of `records` is its cause. `fault` is the region that should have
    /// had no cell, and its first.
    pub fn explain(
        &mut self,
        records: &[WalkRecord],
        fault: Option<(NodeId, Cell)>,
    ) -> Budgeted<Option<(String, WalkMap)>> {
        let Some((record, cell)) = self.culprit(records, fault)? else {
            return Ok(None);
        };
        let stoppage = self.walker.stoppage(&record.walk)?;
        let mut story = Story {
            record,
            stoppage,
            sentences: Vec::new(),
            goal: cell,
            route: None,
            obstacles: Vec::new(),
        };
        let (from, start) = (
            quoted(self.sources, record.from),
            self.first(story.stoppage.starts)?,
        );
        match (start, record.asked, cell) {
            (None, ..) => {
                story
                    .sentences
                    .push(format!("No walk can start on {from}."));
                if let Some(cell) = self.first(record.walk.from)? {
                    let (obstacle, _) = self.name_obstacle(&story, cell)?;
                    story
                        .sentences
                        .push(format!("It is stopped at once by {obstacle}."));
                    story.obstacles.push(cell);
                }
            }
            (_, _, Some(cell)) => self.follow(&mut story, cell)?,
            (_, Asked::To(goal, span, quantifier), None) => {
                match self.telling_goal(&story, goal, quantifier)? {
                    Some(cell) => self.follow(&mut story, cell)?,
                    None => story
                        .sentences
                        .push(format!("{} has no cell.", quoted(self.sources, span))),
                }
            }
            (_, Asked::Reach | Asked::Within(_), None) => {
                story.sentences.push(self.extent(&story)? + ".")
            }
        }
        let map = self.map(&story, start)?;
        Ok(Some((story.sentences.join("\n"), map)))
    }

    fn first(&mut self, node: NodeId) -> Budgeted<Option<Cell>> {
        Ok(self
            .walker
            .board
            .first_cells(self.walker.region, node, 1, self.walker.budget)?
            .pop())
    }

    fn holds(&mut self, node: NodeId, cell: Cell) -> Budgeted<bool> {
        Ok(self.walker.cells_in(node, Area::cell(cell))?.contains(cell))
    }

    /// The walk to tell of, and the cell that it should or should not have got to.
    fn culprit<'r>(
        &mut self,
        records: &'r [WalkRecord],
        fault: Option<(NodeId, Cell)>,
    ) -> Budgeted<Option<(&'r WalkRecord, Option<Cell>)>> {
        let is_own_cause = |record: &&WalkRecord| match (record.asked, record.cells, fault) {
            (_, None, _) => true,
            (Asked::To(..), Some(route), _) if self.walker.region.is_given_empty(route) => true,
            (_, Some(cells), Some((fault, _))) => cells == fault,
            (_, Some(cells), None) => self.walker.region.is_given_empty(cells),
        };
        if let Some(record) = records.iter().find(is_own_cause) {
            return Ok(Some((record, None)));
        }
        let Some((fault, cell)) = fault else {
            return Ok(None);
        };
        let mut lacking = Vec::new();
        for (record, cells) in records
            .iter()
            .filter_map(|record| Some((record, record.cells?)))
        {
            // A walk is to blame if the cell would not be at fault, had the walk gone the other way.
            let otherwise = self.walker.region.with_complements(fault, &[cells]);
            if !self.holds(otherwise, cell)? {
                return Ok(Some((
                    record,
                    Some(cell).filter(|_| !matches!(record.asked, Asked::To(..))),
                )));
            } else if !self.holds(cells, cell)? && !matches!(record.asked, Asked::To(..)) {
                lacking.push((record, cells));
            }
        }
        let otherwise = self.walker.region.with_complements(
            fault,
            &lacking.iter().map(|pair| pair.1).collect::<Vec<_>>(),
        );
        Ok(if self.holds(otherwise, cell)? {
            None
        } else {
            lacking.first().map(|(record, _)| (*record, Some(cell)))
        })
    }

    /// The cell of a goal that decides the number of steps, or that shows why there is none.
    fn telling_goal(
        &mut self,
        story: &Story,
        goal: NodeId,
        quantifier: Quantifier,
    ) -> Budgeted<Option<Cell>> {
        let (
            walk,
            Stoppage {
                reached, dead_ends, ..
            },
        ) = (&story.record.walk, &story.stoppage);
        let others = match (self.walker.steps(walk, goal, quantifier)?, quantifier) {
            (None, _) => self.walker.region.or(*reached, *dead_ends),
            (Some(_), Quantifier::Any) => self
                .walker
                .route(walk, goal)
                .map(|route| self.walker.region.not(route))?,
            (Some(0), Quantifier::Every) => self.walker.region.nothing(),
            (Some(steps), Quantifier::Every) => self.walker.landed_within(walk, steps - 1)?,
        };
        let telling = self.walker.region.except(goal, others);
        self.first(telling)
    }

    fn extent(&mut self, story: &Story) -> Budgeted<String> {
        let from = quoted(self.sources, story.record.from);
        let (cells, limit) = match (story.record.asked, story.record.cells, story.goal) {
            (Asked::Within(steps), Some(cells), None) => {
                (cells, format!(" within {}", plural(steps, "step")))
            }
            _ => (story.stoppage.reached, String::new()),
        };
        Ok(format!(
            "The walk from {from} reaches {}{limit}",
            plural(self.walker.count(cells)?, "cell")
        ))
    }

    /// Tells how the walk gets to a cell, or why it does not.
    fn follow(&mut self, story: &mut Story, goal: Cell) -> Budgeted<()> {
        let (record, written) = (story.record, self.frame.written(goal));
        story.goal = Some(goal);
        let may_end_there =
            matches!(record.asked, Asked::To(..)) && self.holds(story.stoppage.dead_ends, goal)?;
        if may_end_there || self.holds(story.stoppage.reached, goal)? {
            return self.arrive(story, goal);
        }
        story
            .sentences
            .push(format!("{}, but not {written}.", self.extent(story)?));
        let (mut target, mut subject) = (goal, "It is stopped".to_owned());
        for _ in 0..MAX_OBSTACLES {
            let Some(cell) = self
                .walker
                .obstacle(&record.walk, &story.stoppage, target)?
            else {
                story.sentences.push(format!(
                    "No series of its moves leads to {}.",
                    self.frame.written(target)
                ));
                break;
            };
            let (obstacle, key) = self.name_obstacle(story, cell)?;
            if story.obstacles.contains(&cell) {
                story.sentences.push(format!(
                    "That key, at {}, lies behind the door.",
                    self.frame.written(target)
                ));
                break;
            }
            story.sentences.push(format!("{subject} by {obstacle}."));
            story.obstacles.push(cell);
            let Some(key) = key else { break };
            (target, subject) = (
                key,
                format!("That key, at {}, is cut off", self.frame.written(key)),
            );
        }
        Ok(())
    }

    fn arrive(&mut self, story: &mut Story, goal: Cell) -> Budgeted<()> {
        let record = story.record;
        let through = Some(story.stoppage.enterable)
            .filter(|_| !record.doors.is_empty())
            .or(record.walk.through);
        let (walk, to) = (
            Walk {
                through,
                doors: Vec::new(),
                ..record.walk.clone()
            },
            self.walker.region.boxes(&[Area::cell(goal)]),
        );
        let traced = self.walker.trial(|walker| {
            Ok((
                walker.steps(&walk, to, Quantifier::Any)?,
                walker.route(&walk, to)?,
            ))
        });
        let length = match (traced.and_then(|(steps, _)| steps), record.asked) {
            (Some(steps), Asked::Within(most)) if steps > most => {
                format!(" only after {}", plural(steps, "step"))
            }
            (Some(steps), _) if record.doors.is_empty() => format!(" in {}", plural(steps, "step")),
            _ => String::new(),
        };
        story.route = traced.map(|(_, route)| route);
        let (from, goal) = (quoted(self.sources, record.from), self.frame.written(goal));
        story
            .sentences
            .push(format!("The walk from {from} gets to {goal}{length}."));
        Ok(())
    }

    /// Why a cell may not be entered. If it is a door, also gives a cell of its key that has not been found.
    fn name_obstacle(&mut self, story: &Story, cell: Cell) -> Budgeted<(String, Option<Cell>)> {
        let (record, at) = (story.record, self.frame.written(cell));
        let name = |span: Span| quoted(self.sources, span);
        for &(node, span) in &record.avoided {
            if self.holds(node, cell)? {
                return Ok((format!("{} at {at}, which it avoids", name(span)), None));
            }
        }
        for &number in &story.stoppage.shut {
            let (door, [door_name, key_name]) =
                (record.walk.doors[number], record.doors[number].map(name));
            if self.holds(door.cells, cell)? {
                let missing = self.walker.region.except(door.key, story.stoppage.found);
                let key = self.first(missing)?;
                let fate = match key {
                    None => "has no cell",
                    Some(_) if door.needs_every_key => "is not all within reach",
                    Some(_) => "is out of reach",
                };
                return Ok((
                    format!("the door {door_name} at {at}, whose key {key_name} {fate}"),
                    key,
                ));
            }
        }
        let board = &mut *self.walker.board;
        let obstacle = match (
            board.is_wall(cell),
            record.through,
            board.occupant(cell, self.walker.budget)?,
        ) {
            (true, ..) => format!("the wall at {at}"),
            (_, Some(through), _) => format!("{at}, which is not {}", name(through)),
            (_, _, Some(piece)) if board.design(&piece).solid => {
                format!(
                    "the solid {} at {at}",
                    clip(&self.program.kinds[board.design(&piece).kind as usize].name)
                )
            }
            _ => format!("a solid piece at {at}"),
        };
        Ok((obstacle, None))
    }

    fn map(&mut self, story: &Story, start: Option<Cell>) -> Budgeted<WalkMap> {
        let (walk, stoppage, region) = (
            &story.record.walk,
            &story.stoppage,
            &mut *self.walker.region,
        );
        let places = || {
            story
                .obstacles
                .iter()
                .copied()
                .chain(story.goal)
                .chain(start)
        };
        let focus = places().next().unwrap_or_default();
        let area = frame(
            focus,
            places().map(Area::cell).fold(Area::cell(focus), Area::hull),
            self.frame.area(),
        );
        let shut = || stoppage.shut.iter().map(|&door| walk.doors[door]);
        let doors = shut().map(|door| door.cells).reduce(|a, b| region.or(a, b));
        let keys = shut()
            .map(|door| door.key)
            .reduce(|a, b| region.or(a, b))
            .map(|keys| region.except(keys, stoppage.found));
        let is_limited =
            matches!(story.record.asked, Asked::Within(_)) && story.obstacles.is_empty();
        let reached = story
            .record
            .cells
            .filter(|_| is_limited)
            .unwrap_or(stoppage.reached);
        let layers = [
            ('@', "start", Some(stoppage.starts), true),
            (
                '!',
                "goal",
                story.goal.map(|goal| region.boxes(&[Area::cell(goal)])),
                true,
            ),
            ('+', "shut door", doors, true),
            ('?', "key not found", keys, true),
            ('o', "shortest walks", story.route, false),
            ('*', "reached", Some(reached), false),
            ('~', "avoided", walk.avoiding, false),
            (
                '-',
                "not `through`",
                walk.through.map(|through| region.not(through)),
                false,
            ),
        ];
        let mut markings = Vec::new();
        for (character, meaning, node, hides_contents) in layers {
            if let Some(node) = node {
                markings.push(Marking {
                    character,
                    meaning,
                    cells: self.walker.cells_in(node, area)?,
                    hides_contents,
                });
            }
        }
        Ok(WalkMap {
            area,
            markings,
            obstacles: story.obstacles.clone(),
        })
    }
}
