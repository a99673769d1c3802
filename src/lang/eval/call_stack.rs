//! The calls of definitions that are in progress.

use std::rc::Rc;
use std::sync::Arc;

use super::state::Instance;
use crate::engine::grid::Cells;
use crate::lang::diagnostic::Span;
use crate::lang::lower::program::{Body, Call, CallId, Definition, Region, Spanned};

/// A call in progress.
pub struct CallFrame<'a> {
    pub id: CallId,
    pub call: &'a Call,
    pub definition: &'a Definition,
    pub instance: Rc<Instance>,
    /// The region arguments of a rule.
    pub cells: Vec<Arc<Cells>>,
    /// The frame in which the call is written.
    pub caller: Option<usize>,
    /// Tells this frame from every other of the run.
    pub serial: u64,
}

impl CallFrame<'_> {
    pub fn is_rule(&self) -> bool {
        matches!(self.definition.body, Body::Rule(_))
    }
}

/// The calls in progress, the outermost first. There are none wherever a snapshot is taken.
#[derive(Default)]
pub struct CallStack<'a> {
    pub frames: Vec<CallFrame<'a>>,
    /// The frame whose parameters are in scope: below the top while an argument is worked out.
    pub current: Option<usize>,
    /// How many calls the run has entered.
    pub entered: u64,
}

impl CallStack<'_> {
    /// A number argument or a local of the call whose body is being worked out.
    pub fn local(&self, index: u32) -> i64 {
        self.current.map_or(0, |frame| {
            self.frames[frame].instance.numbers[index as usize]
        })
    }

    /// What tells apart the calls whose parameters are in scope, or `None` if there are none.
    pub fn parameter_scope(&self) -> Option<u64> {
        let frame = &self.frames[self.current?];
        (!frame.definition.parameters.is_empty()).then_some(frame.serial)
    }

    /// Empties the region arguments of the running rules, whose board has gone.
    pub fn forget_cells(&mut self) {
        for frame in &mut self.frames {
            frame.cells.fill(Arc::default());
        }
    }

    /// Where a region is written out. For a parameter, that is the argument of the call.
    pub fn written(&self, region: &Spanned<Region>) -> Span {
        let mut region = region;
        let mut scope = self.current;
        while let (Region::Parameter(index), Some(frame)) = (&region.node, scope) {
            region = &self.frames[frame].call.regions[*index as usize];
            scope = self.frames[frame].caller;
        }
        region.span
    }
}
