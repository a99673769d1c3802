//! Tells a Minecraft world from a file, and works out which part of it an `import` asks for.

use super::Job;
use crate::formats::Selection;
use crate::lang::diagnostic::Diagnostic;
use crate::lang::eval::{Flow, Machine};
use crate::lang::lower::program::{Num, WorldPart};

impl Machine<'_> {
    /// A world's name may have any ending, so only the disk can tell.
    pub(super) fn names_folder(&self, job: Job) -> bool {
        job.turn.is_none()
            && self
                .options
                .files
                .list(job.path)
                .is_ok_and(|entries| !entries.is_empty())
    }

    pub(super) fn selection(&mut self, job: Job) -> Flow<Option<Selection>> {
        Ok(match job.import.part {
            None => None,
            Some(WorldPart::Box(first, last)) => {
                Some(Selection::Box([self.block(first)?, self.block(last)?]))
            }
            Some(WorldPart::Sphere { radius, centre }) => Some(Selection::Sphere {
                radius: self.number(radius)?,
                centre: self.block(centre)?,
            }),
        })
    }

    fn block(&mut self, [x, y, z]: [Num; 3]) -> Flow<[i64; 3]> {
        let [x, y, z] = [self.number(x)?, self.number(y)?, self.number(z)?];
        Ok([y, z, x])
    }
}

pub(super) fn has_no_parts(job: Job) -> Diagnostic {
    Diagnostic::error(format!(
        "only a world can be imported in part, and {} is none",
        job.name()
    ))
    .label(
        job.statement,
        "`within` and `in` need a world's folder, or a .mca file",
    )
    .help("import all of it, and narrow your questions with a region")
}
