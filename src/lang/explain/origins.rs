//! The origins of the pieces that rules place, which tell the calls as well as the statement.

use rustc_hash::FxHashMap;

use crate::lang::diagnostic::Span;
use crate::lang::lower::program::{CallId, Origin, Program};

/// Numbers on from the end of `Program::origins`. Each entry is an inner origin, and a call that
/// led to it.
#[derive(Default)]
pub struct CalledOrigins {
    entries: Vec<(Origin, CallId)>,
    known: FxHashMap<(Origin, CallId), Origin>,
}

impl CalledOrigins {
    /// The origin that stands for `inner`, as reached through `call`.
    pub fn called(&mut self, program: &Program, inner: Origin, call: CallId) -> Origin {
        *self.known.entry((inner, call)).or_insert_with(|| {
            self.entries.push((inner, call));
            (program.origins.len() + self.entries.len() - 1) as Origin
        })
    }

    fn entry(&self, program: &Program, origin: Origin) -> Option<(Origin, CallId)> {
        let index = (origin as usize).checked_sub(program.origins.len())?;
        self.entries.get(index).copied()
    }

    /// The statement that placed a piece, as an index into `Program::origins`.
    pub fn statement(&self, program: &Program, mut origin: Origin) -> Origin {
        while let Some((inner, _)) = self.entry(program, origin) {
            origin = inner;
        }
        origin
    }

    /// The calls that led to that statement, the innermost first.
    pub fn calls(&self, program: &Program, mut origin: Origin) -> Vec<Span> {
        let mut calls = Vec::new();
        while let Some((inner, call)) = self.entry(program, origin) {
            calls.push(program.calls[call as usize].span);
            origin = inner;
        }
        calls.reverse();
        calls
    }
}
