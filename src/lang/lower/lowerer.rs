//! The state of lowering. The other files of this folder each add the methods for one topic.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::index::Index;
use super::open_block::OpenBlock;
use super::open_definition::OpenDefinition;
use super::program::{Action, FieldId, Origin, Program, Statement, ZoneId};
use super::scope::Scope;
use crate::lang::diagnostic::{Diagnostic, Source, Sources, Span, grouped};
use crate::lang::host::Host;
use crate::lang::import::Pack;
use crate::lang::syntax::limits::MAX_ERRORS;

#[derive(Default)]
pub struct Lowered {
    /// The program must not be run if there are errors.
    pub program: Program,
    pub sources: Sources,
    pub errors: Vec<Diagnostic>,
    /// The files that `use`, `map from` and `import` name, whether or not those statements run.
    pub named_files: Vec<PathBuf>,
    /// What reading the scene cost, in the units of the work limit.
    pub work: u64,
}

/// The file being lowered.
#[derive(Default)]
pub struct File {
    pub folder: PathBuf,
    /// What tells the file from others, if the text is from a file.
    pub identity: Option<PathBuf>,
    /// The first statement that does more than declare, here or in a file used from here.
    pub first_action: Option<Span>,
    pub pack: Option<&'static Pack>,
    /// How many `use` statements led here.
    pub depth: usize,
    /// How many blocks were open where the file began.
    pub outer_blocks: usize,
}

/// The legends that no `import` has followed so far.
#[derive(Default)]
pub struct LateLegends {
    pub last_import: Option<Span>,
    pub is_import_in_rule: bool,
    pub legends: Vec<Span>,
}

/// What tells whether a second `use` is an error. Files are known by their identity.
#[derive(Default)]
pub struct Uses {
    /// For each file that does more than declare, the first such statement in it or in a file
    /// that it uses.
    pub first_actions: FxHashMap<PathBuf, Span>,
    /// Each `use` that was passed over. A file may use one that is still being lowered, so they
    /// are checked at the end.
    pub repeated: Vec<(PathBuf, Span)>,
}

/// The state of lowering. A method that returns `None` has reported an error.
pub struct Lowerer<'a> {
    pub host: &'a Host<'a>,
    pub out: Lowered,
    pub scope: Scope,
    pub blocks: Vec<OpenBlock>,
    pub file: File,
    /// The values from `--set` that no `let` has taken yet, the last given first.
    pub settings: Vec<&'a (String, i64)>,
    pub focus: Vec<Arc<Source>>,
    /// Whether a declaration is being lowered. Its variables must keep the values that they have
    /// now.
    pub is_declaring: bool,
    /// The definition whose body is being lowered.
    pub defining: Option<Box<OpenDefinition>>,
    /// How deep the part that is being lowered lies in its expression.
    pub depth: usize,
    /// The greatest depth in the body of the definition so far.
    pub deepest: usize,
    pub uses: Uses,
    /// Whether `its` may stand here.
    pub is_in_legend: bool,
    pub late: LateLegends,
    /// The zones from this id on are still empty: no statement so far could have marked them.
    pub first_unmarked: ZoneId,
    /// The stored fields from this id on are still 0 everywhere.
    pub first_unset: FieldId,
    /// Whether the last block to be closed was an `if` or an `else`.
    pub has_closed_if: bool,
    pub has_given_up: bool,
    pub index: Option<Index>,
}

impl Lowerer<'_> {
    pub fn report(&mut self, error: Diagnostic) {
        match self.out.errors.len() {
            _ if self.has_given_up => {}
            MAX_ERRORS => self.give_up(Diagnostic::error(format!(
                "stopped at the limit of {} errors; there are more",
                grouped(MAX_ERRORS as u64)
            ))),
            _ => self.out.errors.push(error),
        }
    }

    pub fn refuse<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.report(error);
        None
    }

    pub fn give_up(&mut self, error: Diagnostic) {
        if !std::mem::replace(&mut self.has_given_up, true) {
            self.out.errors.push(error);
        }
    }

    /// The statements of the innermost open block.
    pub fn body(&mut self) -> &mut Vec<Statement> {
        self.blocks
            .iter_mut()
            .rev()
            .find_map(OpenBlock::body)
            .unwrap_or(&mut self.out.program.statements)
    }

    pub fn emit(&mut self, span: Span, action: Action) {
        if action.may_mark_zones() {
            self.first_unmarked = self.out.program.zones.len() as ZoneId;
        }
        if action.may_set_fields() {
            self.first_unset = self.out.program.fields.len() as FieldId;
        }
        if self.defining.is_some() {
            self.note_in_rule(&action, span);
        }
        self.body().push(Statement { span, action });
    }

    pub fn origin(&mut self, span: Span) -> Origin {
        self.out.program.origins.push(span);
        self.out.program.origins.len() as Origin - 1
    }

    /// Lowers every item, even after one has failed, so that all errors are found.
    pub fn each<A, T>(
        &mut self,
        items: impl IntoIterator<Item = A>,
        mut lower: impl FnMut(&mut Self, A) -> Option<T>,
    ) -> Option<Vec<T>> {
        let lowered: Vec<Option<T>> = items.into_iter().map(|item| lower(self, item)).collect();
        lowered.into_iter().collect()
    }

    /// Lowers an optional part. Returns `Some(None)` if it is absent, and `None` if it is wrong.
    pub fn optional<A, T>(
        &mut self,
        part: Option<A>,
        lower: impl FnOnce(&mut Self, A) -> Option<T>,
    ) -> Option<Option<T>> {
        part.map_or(Some(None), |part| lower(self, part).map(Some))
    }
}
