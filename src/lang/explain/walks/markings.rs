//! Chooses what the map of a walk shows.

use super::investigator::{Investigator, Story};
use super::map::{Marking, WalkMap, frame};
use super::record::Asked;
use crate::engine::grid::{Area, Budgeted, Cell, NodeId, PortalUse};

/// A character, its meaning, and the cells that have it if there can be any.
type Layer = (char, &'static str, Option<NodeId>);

impl Investigator<'_, '_> {
    pub(super) fn map(&mut self, story: &Story, start: Option<Cell>) -> Budgeted<WalkMap> {
        let leap_ends = story
            .short_leap
            .iter()
            .flat_map(|leap| [leap.to, leap.from]);
        let mut places: Vec<Cell> = leap_ends.chain(story.obstacles.iter().copied()).collect();
        places.extend(story.goal.into_iter().chain(start));
        let focus = places.first().copied().unwrap_or_default();
        let wanted = places
            .into_iter()
            .map(Area::cell)
            .fold(Area::cell(focus), Area::hull);
        let area = frame(focus, wanted, self.frame.area());
        let mut markings = Vec::new();
        for (layers, hides_contents) in [(self.landmarks(story), true), (self.floor(story)?, false)]
        {
            for (character, meaning, node) in layers {
                if let Some(node) = node {
                    markings.push(Marking {
                        character,
                        meaning,
                        cells: self.walker.cells_in(node, area)?,
                        hides_contents,
                    });
                }
            }
        }
        Ok(WalkMap {
            area,
            markings,
            obstacles: story.obstacles.clone(),
        })
    }

    /// What is drawn even over a wall or a piece.
    fn landmarks(&mut self, story: &Story) -> Vec<Layer> {
        let stoppage = &story.stoppage;
        let region = &mut *self.walker.region;
        let shut = || {
            stoppage
                .shut
                .iter()
                .map(|&door| story.record.walk.doors[door])
        };
        let doors = shut().map(|door| door.cells).reduce(|a, b| region.or(a, b));
        let keys = shut().map(|door| door.key).reduce(|a, b| region.or(a, b));
        let keys = keys.map(|keys| region.except(keys, stoppage.found));
        let mut one = |cell: Option<Cell>| cell.map(|cell| region.boxes(&[Area::cell(cell)]));
        vec![
            ('@', "start", Some(stoppage.starts)),
            ('!', "goal", one(story.goal)),
            (
                '^',
                "leaps from here",
                one(story.short_leap.map(|leap| leap.from)),
            ),
            (
                'x',
                "falls short of here",
                one(story.short_leap.map(|leap| leap.to)),
            ),
            ('$', "dearest step", one(story.dearest)),
            ('+', "shut door", doors),
            ('?', "key not found", keys),
        ]
    }

    /// What is drawn on bare floor.
    fn floor(&mut self, story: &Story) -> Budgeted<Vec<Layer>> {
        let walk = &story.record.walk;
        let walker = &mut *self.walker;
        let mut portals = [None; 2];
        if walk.ways.portals != PortalUse::Never && !walker.board.portals().is_empty() {
            let starts = walker.board.portal_starts(walker.budget)?;
            let ends = walker.board.portal_ends(walker.budget)?;
            portals = [starts, ends].map(|cells| Some(walker.region.given(cells)));
        }
        let reached = match (story.record.asked, story.record.cells) {
            (Asked::Within(_), Some(cells)) if story.obstacles.is_empty() => cells,
            _ => story.stoppage.reached,
        };
        let jump = walk.ways.jump;
        Ok(vec![
            ('>', "portal", portals[0]),
            ('<', "portal's landing", portals[1]),
            ('o', "shortest walks", story.route),
            ('H', "`climbing`", jump.and_then(|jump| jump.ladders)),
            ('=', "`standing on`", jump.and_then(|jump| jump.platforms)),
            ('*', "reached", Some(reached)),
            ('~', "avoided", walk.avoiding),
            (
                '-',
                "not `through`",
                walk.through.map(|through| walker.region.not(through)),
            ),
        ])
    }
}
