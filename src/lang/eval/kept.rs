//! A board that outlives its run, so that it can be drawn and asked about again and again.

use std::ops::ControlFlow;

use super::state::BoardState;
use super::{Event, Flow, Machine, Options, Sink, Stop, TextInput};
use crate::engine::grid::Budget;
use crate::formats::Matcher;
use crate::lang::diagnostic::{Diagnostic, Sources};
use crate::lang::explain::limits;
use crate::lang::lower::Lowered;
use crate::lang::lower::program::{Action, KindId, Meaning, Statement};

pub struct KeptBoard {
    current: Option<BoardState>,
    /// Each legend with its place among those that the program holds, since nothing may borrow from that.
    legends: Vec<(Matcher, usize)>,
    replaced: Vec<(KindId, KindId)>,
    slots: Vec<i64>,
}

fn meanings<'a>(statements: &mut dyn Iterator<Item = &'a Statement>) -> Vec<&'a Meaning> {
    let of = |statement: &'a Statement| {
        if let Action::Legend(legend) = &statement.action {
            vec![&legend.meaning]
        } else {
            meanings(&mut statement.action.inner())
        }
    };
    statements.flat_map(of).collect()
}

struct NullSink;

impl Sink for NullSink {
    fn event(&mut self, _: Event, _: &Sources) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

impl Machine<'_> {
    /// The run is left without a board, so this is for the end of the file, or of a turn of `import each`.
    pub fn keep_board(&mut self) -> KeptBoard {
        let all = meanings(&mut self.program.statements.iter());
        let places: rustc_hash::FxHashMap<_, _> =
            all.into_iter().map(std::ptr::from_ref).zip(0..).collect();
        let legends = self.state.legends.iter().filter_map(|(matcher, meaning)| {
            Some((matcher.clone(), *places.get(&std::ptr::from_ref(*meaning))?))
        });
        let (legends, replaced, slots) = (
            legends.collect(),
            self.state.replaced.clone(),
            self.state.slots.clone(),
        );
        KeptBoard {
            current: Some(self.state.take_board()),
            legends,
            replaced,
            slots,
        }
    }
}

impl KeptBoard {
    /// Looks at the board with a fresh limit on work. `scene` is the one that made it.
    pub fn visit<T>(
        &mut self,
        scene: &Lowered,
        options: &Options,
        look: impl FnOnce(&mut Machine) -> Flow<T>,
    ) -> Result<T, Diagnostic> {
        let (budget, mut input, mut sink) = (
            Budget::new(options.work_limit, &|| ()),
            TextInput::of("", String::new()),
            NullSink,
        );
        let mut machine = Machine::new(scene, options, &budget, &mut input, &mut sink, &());
        let all = meanings(&mut scene.program.statements.iter());
        machine.state.legends = self
            .legends
            .iter()
            .map(|(matcher, place)| (matcher.clone(), all[*place]))
            .collect();
        (machine.state.replaced, machine.state.slots) = (self.replaced.clone(), self.slots.clone());
        self.current
            .take()
            .into_iter()
            .for_each(|current| machine.state.current = current);
        let seen = look(&mut machine);
        self.current = Some(machine.state.take_board());
        seen.map_err(|stop| match stop {
            Stop::Error(error) => error,
            Stop::OverBudget(overrun) => limits::over_budget(overrun.over, None, None),
            Stop::Abandoned | Stop::Finished => {
                Diagnostic::error("this cannot be worked out on this board")
            }
        })
    }
}
