//! Reads every level of an `import each`, for what one turn must know of the others. That is done
//! only when a turn asks, and is the same whichever turns run.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::job::ImportJob;
use super::portals::level_name;
use crate::engine::grid::Budget;
use crate::lang::eval::{Flow, Machine, Stop, Turn};
use crate::lang::import::{Legend, LevelPortals, ListedLevels, PortalTable};
use crate::lang::lower::program::Meaning;

/// What one level has.
struct LevelSummary {
    has_match: bool,
    idle: BTreeSet<usize>,
    portals: Arc<LevelPortals>,
}

/// What the levels have between them. A level that cannot be read adds nothing, and its own turn
/// says why.
#[derive(Default)]
pub(super) struct Survey {
    /// Whether a legend matches in any level.
    pub has_match: bool,
    /// The indexes of the legends that match in some level.
    pub used: BTreeSet<usize>,
    pub portals: Arc<PortalTable>,
}

impl Machine<'_> {
    /// Outside an `import each` there are no other levels, and the survey is empty.
    pub(super) fn survey(
        &mut self,
        legends: &[Legend],
        meanings: &[&Meaning],
        job: ImportJob,
    ) -> Flow<Arc<Survey>> {
        let Some(own) = job.turn else {
            return Ok(Arc::default());
        };
        let family = &own.family;
        family.cache.get_or_make("", || {
            // Turns that run side by side start at different levels, and so share the reading.
            let start = family.turns.iter().position(|turn| turn.name == own.name);
            let (before, after) = family.turns.split_at(start.unwrap_or(0));
            let mut survey = Survey::default();
            let mut levels = ListedLevels::new();
            for turn in after.iter().chain(before) {
                let turn = Turn {
                    family: Arc::clone(family),
                    ..turn.clone()
                };
                let job = ImportJob {
                    path: &turn.path,
                    turn: Some(&turn),
                    ..job
                };
                let summary = family
                    .cache
                    .get_or_make(&turn.name, || self.summary(legends, meanings, job))?;
                let portals = summary
                    .as_ref()
                    .as_ref()
                    .map(|own| Arc::clone(&own.portals));
                levels.push((level_name(job), portals));
                let Some(summary) = &*summary else { continue };
                survey.has_match |= summary.has_match;
                survey
                    .used
                    .extend((0..legends.len()).filter(|index| !summary.idle.contains(index)));
            }
            levels.rotate_right(before.len());
            survey.portals = Arc::new(PortalTable::new(levels));
            Ok(survey)
        })
    }

    fn summary(
        &mut self,
        legends: &[Legend],
        meanings: &[&Meaning],
        job: ImportJob,
    ) -> Flow<Option<LevelSummary>> {
        let host = self.host;
        let tick = || host.monitor.tick();
        let budget = Budget::new(host.work_limit, &tick);
        let board = self.level_source(job).and_then(|source| {
            let read = |source| self.read_board(&source, legends, None, &budget, job);
            source.map(read).transpose()
        });
        let board = match board {
            Ok(Some(board)) => board,
            Ok(None) | Err(Stop::Error(_) | Stop::OverBudget(_)) => return Ok(None),
            Err(stop) => return Err(stop),
        };
        Ok(Some(LevelSummary {
            has_match: board.unmatched.is_none(),
            idle: board.idle.iter().map(|legend| legend.index).collect(),
            portals: Arc::new(self.level_portals(&board, meanings)?),
        }))
    }
}
