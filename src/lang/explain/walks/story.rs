//! Tells what became of the walk that made an expectation fail.

use super::investigator::{Investigator, Story};
use super::map::WalkMap;
use super::record::{Asked, WalkRecord};
use crate::engine::grid::{Area, Budgeted, Cell, Hindrance, Motion, NodeId, Quantifier, Walked};
use crate::lang::diagnostic::{grouped, plural};
use crate::lang::explain::failures::quoted;
use crate::lang::view::WalkView;

/// How many obstacles are named, where a door's key lies behind another.
const MAX_OBSTACLES: usize = 3;
/// How many of the portals on a walk are named.
const MAX_PORTALS: usize = 3;

pub struct Explanation {
    pub words: String,
    pub map: WalkMap,
    pub picture: Option<WalkView>,
}

impl Investigator<'_, '_> {
    /// Explains a failure, if one of `records` is its cause. `fault` is the region that should have
    /// had no cell, and its first. With a `window`, a picture of that box is made too.
    pub fn explain(
        &mut self,
        records: &[WalkRecord],
        fault: Option<(NodeId, Cell)>,
        window: Option<Area>,
    ) -> Walked<Option<Explanation>> {
        let Some((record, mut cell)) = self.culprit(records, fault)? else {
            return Ok(None);
        };
        let mut record = record.clone();
        let mut from = quoted(self.sources, record.spans.from);
        if let Asked::LeadingInto = record.asked {
            // What is told is the walk from the cell at fault.
            let Some(start) = cell.take().or(fault.map(|(_, cell)| cell)) else {
                return Ok(None);
            };
            record.asked = Asked::To(record.walk.from, record.spans.from, Quantifier::Any);
            record.walk.from = self.walker.region.boxes(&[Area::cell(start)]);
            from = self.frame.written(start).to_string();
        }
        let mut story = Story {
            stoppage: self.walker.stoppage(&record.walk)?,
            record,
            from,
            sentences: Vec::new(),
            goal: cell,
            route: None,
            legs: Vec::new(),
            dearest: None,
            obstacles: Vec::new(),
            short_leap: None,
        };
        let start = self.first(story.stoppage.starts)?;
        match (start, story.record.asked, cell) {
            (None, ..) => self.stay(&mut story)?,
            (_, _, Some(cell)) => self.follow(&mut story, cell)?,
            (_, Asked::To(goal, span, quantifier), None) => {
                if let Some(cell) = self.telling_goal(&story, goal, quantifier)? {
                    self.follow(&mut story, cell)?;
                } else {
                    let goal = quoted(self.sources, span);
                    story.sentences.push(format!("{goal} has no cell."));
                }
            }
            (_, Asked::Reach | Asked::Within(_) | Asked::LeadingInto, None) => {
                story.sentences.push(self.extent(&story)? + ".");
            }
        }
        Ok(Some(Explanation {
            map: self.map(&story, start)?,
            picture: window
                .map(|window| self.picture(&story, window))
                .transpose()?,
            words: story.sentences.join("\n"),
        }))
    }

    /// Tells why a walk has no start.
    fn stay(&mut self, story: &mut Story) -> Budgeted<()> {
        story
            .sentences
            .push(format!("No walk can start on {}.", story.from));
        if let Some(cell) = self.first(story.record.walk.from)? {
            let obstacle = self.name_obstacle(story, cell)?.words;
            story
                .sentences
                .push(format!("It is stopped at once by {obstacle}."));
            story.obstacles.push(cell);
        }
        Ok(())
    }

    /// The cell of a goal that decides the number of steps, or that shows why there is none.
    fn telling_goal(
        &mut self,
        story: &Story,
        goal: NodeId,
        quantifier: Quantifier,
    ) -> Walked<Option<Cell>> {
        let walk = &story.record.walk;
        let stoppage = &story.stoppage;
        let others = match (self.walker.steps(walk, goal, quantifier)?, quantifier) {
            (None, _) => self.walker.region.or(stoppage.reached, stoppage.dead_ends),
            (Some(_), Quantifier::Any) => {
                let route = self.walker.route(walk, goal)?;
                self.walker.region.not(route)
            }
            (Some(0), Quantifier::Every) => self.walker.region.nothing(),
            (Some(steps), Quantifier::Every) => {
                self.walker.landed_within(walk, steps as u64 - 1)?
            }
        };
        let telling = self.walker.region.except(goal, others);
        Ok(self.first(telling)?)
    }

    fn extent(&mut self, story: &Story) -> Budgeted<String> {
        let mut cells = story.stoppage.reached;
        let mut limit = String::new();
        if let (Asked::Within(steps), Some(answer), None) =
            (story.record.asked, story.record.cells, story.goal)
        {
            cells = answer;
            limit = format!(" within {}", story.length(steps));
        }
        let count = plural(self.walker.count(cells)?, "cell");
        Ok(format!(
            "The walk from {} reaches {count}{limit}",
            story.from
        ))
    }

    /// Tells how the walk gets to a cell, or why it does not.
    fn follow(&mut self, story: &mut Story, goal: Cell) -> Walked<()> {
        story.goal = Some(goal);
        let may_end_there = matches!(story.record.asked, Asked::To(..))
            && self.holds(story.stoppage.dead_ends, goal)?;
        if may_end_there || self.holds(story.stoppage.reached, goal)? {
            self.arrive(story, goal);
            return Ok(());
        }
        let extent = self.extent(story)?;
        story
            .sentences
            .push(format!("{extent}, but not {}.", self.frame.written(goal)));
        let mut target = goal;
        let mut subject = "It is stopped".to_owned();
        for _ in 0..MAX_OBSTACLES {
            let Some(key) = self.tell_hindrances(story, target, &subject)? else {
                break;
            };
            target = key;
            subject = format!("That key, at {}, is cut off", self.frame.written(key));
        }
        Ok(())
    }

    /// Tells what keeps the walk from `target`. If that is a door, gives a key that is not found.
    fn tell_hindrances(
        &mut self,
        story: &mut Story,
        target: Cell,
        subject: &str,
    ) -> Walked<Option<Cell>> {
        let written = self.frame.written(target);
        let hindrances = self
            .walker
            .hindrances(&story.record.walk, &story.stoppage, target)?;
        if hindrances.is_empty() {
            story
                .sentences
                .push(format!("No series of its moves leads to {written}."));
        }
        let mut key = None;
        for (number, hindrance) in hindrances.into_iter().enumerate() {
            let named = self.name_hindrance(story, hindrance)?;
            if number == 0 && story.obstacles.contains(&named.cell) {
                story
                    .sentences
                    .push(format!("That key, at {written}, lies behind the door."));
                return Ok(None);
            }
            let subject = if number == 0 {
                subject
            } else {
                "Another way is barred"
            };
            story
                .sentences
                .push(format!("{subject} by {}.", named.words));
            if let Hindrance::Leap(leap) = hindrance {
                story.short_leap = Some(leap);
            } else {
                story.obstacles.push(named.cell);
            }
            key = named.key;
        }
        Ok(key)
    }

    fn arrive(&mut self, story: &mut Story, goal: Cell) {
        let walk = self
            .walker
            .with_doors_at_rest(&story.record.walk, &story.stoppage);
        let to = self.walker.region.boxes(&[Area::cell(goal)]);
        let steps = self
            .walker
            .trial(|walker| walker.steps(&walk, to, Quantifier::Any));
        let length = match (
            steps.flatten().map(|steps| steps as u64),
            story.record.asked,
        ) {
            (Some(steps), Asked::Within(most)) if steps > most => {
                format!(" only after {}", story.length(steps))
            }
            (Some(steps), _) if story.record.walk.doors.is_empty() => {
                let word = if walk.ways.cost.is_some() { "at" } else { "in" };
                format!(" {word} {}", story.length(steps))
            }
            _ => String::new(),
        };
        let goal = self.frame.written(goal);
        story.sentences.push(format!(
            "The walk from {} gets to {goal}{length}.",
            story.from
        ));
        if steps.is_none() {
            return;
        }
        story.route = self.walker.trial(|walker| walker.route(&walk, to));
        if !self.walker.is_plain(&walk.ways) {
            let legs = self.walker.trial(|walker| walker.itinerary(&walk, to));
            story.legs = legs.unwrap_or_default();
            self.tell_legs(story);
        }
    }

    /// Names the portals that a walk takes, and its dearest step.
    fn tell_legs(&self, story: &mut Story) {
        let at = |cell| self.frame.written(cell);
        let portals = story.legs.iter().filter(|leg| leg.motion == Motion::Portal);
        let mut portals: Vec<String> = portals
            .map(|leg| format!("from {} to {}", at(leg.from), at(leg.to)))
            .collect();
        if portals.len() > MAX_PORTALS {
            let more = portals.drain(MAX_PORTALS..).count();
            portals.push(format!("{} more", grouped(more as u64)));
        }
        if !portals.is_empty() {
            let portals = portals.join(", then ");
            story
                .sentences
                .push(format!("It takes the portal {portals}."));
        }
        if story.record.walk.ways.cost.is_some()
            && let Some(&dearest) = story.legs.iter().rev().max_by_key(|leg| leg.cost)
            && story.legs.iter().any(|leg| leg.cost < dearest.cost)
        {
            let cell = at(dearest.to);
            let cost = grouped(dearest.cost);
            story.sentences.push(format!(
                "Its dearest step ends on {cell}, and costs {cost}."
            ));
            story.dearest = Some(dearest.to);
        }
    }
}

impl Story {
    /// A count of steps, or a cost if the walk has `costing`.
    fn length(&self, count: u64) -> String {
        if self.record.walk.ways.cost.is_some() {
            format!("a cost of {}", grouped(count))
        } else {
            plural(count, "step")
        }
    }
}
