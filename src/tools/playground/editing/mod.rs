//! Turns a stroke on the board into a change of the scene's text, which stays the one truth.
//!
//! `steps` works out what the stroke is to do to each cell, and `writing` drafts a text for that.
//! Each draft is run, and the first whose board shows every step done is the edit.

mod drawn_maps;
mod script;
mod steps;
mod writing;

use super::disk::Disk;
use super::protocol::{Edit, Job, Sight, Stroke, Tool};
use super::viewer::Viewer;
use super::window;
use crate::formats;
use crate::lang::diagnostic::Diagnostic;
use crate::lang::eval::{NullSink, Plan};
use crate::tools::draw;
use drawn_maps::DrawnMaps;
use script::Script;
use steps::{Planner, Step};
use writing::Writer;

pub fn edit(
    viewer: &mut Viewer,
    sight: &Sight,
    stroke: &Stroke,
    disk: &Disk,
) -> Result<Edit, Diagnostic> {
    if viewer.levels > 1 {
        let error = Diagnostic::error("a change here would go into every level of `import each`");
        return Err(error.help("change the level in its own editor, and drop it here again"));
    }
    let mut cells = Vec::new();
    for &place in &stroke.cells {
        cells.push(viewer.shown_cell(sight, place, disk)?);
    }
    let text = viewer.job.text.clone();
    let scenario = viewer.board.scenario_extent;
    let (frame, characters) = viewer.inspect(disk, |inspector| {
        Ok((inspector.frame(), inspector.map_characters()))
    })?;
    let script = Script::new(&text, scenario, frame)?;
    let maps = DrawnMaps::new(&viewer.scene.program, &script, characters);
    let planned = viewer.inspect(disk, |inspector| {
        Planner::new(inspector, &script, &maps, scenario).plan(&stroke.tool, &cells)
    })?;
    let is_erasing_from_above =
        matches!(stroke.tool, Tool::Erase) && window::is_from_above(&frame, sight);
    let text = match (planned.steps.is_empty(), &planned.remark) {
        (true, Some(remark)) => return Err(Diagnostic::error(remark)),
        (true, None) if is_erasing_from_above => {
            let error = Diagnostic::error("from above, Erase takes only what lies on the ground");
            return Err(error.help("to erase a wall, choose its layer"));
        }
        (true, None) => text.clone(),
        (false, _) => {
            let writer = Writer {
                program: &viewer.scene.program,
                script: &script,
                maps: &maps,
            };
            first_working_draft(&writer, &planned.steps, viewer, disk)?
        }
    };
    Ok(Edit {
        text,
        remark: planned.remark,
    })
}

/// A step is written in place where that works: in a map, or by taking its cell out of a statement.
/// Any other becomes a new statement, at the first place where it holds to the end.
fn first_working_draft(
    writer: &Writer,
    steps: &[Step],
    viewer: &Viewer,
    disk: &Disk,
) -> Result<String, Diagnostic> {
    let mut in_place = vec![true; steps.len()];
    let mut last_error = None;
    for insertion in writer.script.insertions() {
        loop {
            let draft = writer.draft(steps, &mut in_place, &insertion);
            let done = try_draft(&draft, steps, viewer, disk);
            let done = done.unwrap_or_else(|error| {
                last_error = Some(error);
                vec![false; steps.len()]
            });
            if done.iter().all(|&is_done| is_done) {
                return Ok(draft);
            }
            let before = in_place.clone();
            for (is_in_place, is_done) in in_place.iter_mut().zip(done) {
                *is_in_place &= is_done;
            }
            if in_place == before {
                break;
            }
        }
    }
    // The help of an error is about the draft, which the user does not get to see.
    Err(last_error.map_or_else(
        || Diagnostic::error("the scene would undo that change").help("make it in the text"),
        Diagnostic::without_help,
    ))
}

/// Returns for each step whether the draft's board has it, or an error that the draft brings in.
fn try_draft(
    draft: &str,
    steps: &[Step],
    viewer: &Viewer,
    disk: &Disk,
) -> Result<Vec<bool>, Diagnostic> {
    let job = Job::trial(draft, &viewer.job.input);
    let scene = job.lower(disk);
    let plan = Plan {
        board: draw::board_choice(viewer.job.scenario.as_deref()),
        ..Plan::default()
    };
    let record = job.run(&scene, disk, plan);
    let is_new = |error: &Diagnostic| viewer.errors.iter().all(|old| old.message != error.message);
    if let Some(error) = record.errors.into_iter().find(is_new) {
        return Err(error);
    }
    let Some(mut board) = record.finished.board else {
        return Ok(vec![false; steps.len()]);
    };
    board.inspect(&scene, &formats::host(disk), &mut NullSink, |inspector| {
        steps::which_are_done(inspector, steps)
    })
}
