//! Runs a program: it reads through an `Input`, streams events to a `Sink`, and can hand back a
//! board.
#![deny(clippy::wildcard_enum_match_arm)]

mod board_state;
mod call_stack;
mod calls;
mod characters;
mod choosing;
mod digits;
mod events;
mod exporting;
mod expr;
mod final_board;
mod input;
mod inspector;
mod machine;
mod plan;
mod printed;
mod redraw;
mod reporter;
mod run;
mod scribe;
mod state;
mod stmt;
mod stop;
mod trace;
mod turns;
mod viewing;
mod walk_reports;

pub use crate::lang::explain::failures::{MAX_DIFFED_LINES, diff};
pub use characters::Drawn;
pub use events::{Answer, Event, Found, NullSink, Outcome, Sink};
pub use final_board::FinalBoard;
pub use input::{Generator, Input, InputFault, Mark, TextInput};
pub use inspector::Inspector;
use machine::Machine;
pub use plan::{BoardChoice, Plan};
pub use run::{Finished, run};
pub use scribe::{Bookmark, Scribe};
pub use stop::Flow;
use stop::Stop;
pub use turns::{Turn, Unused, list_turns};
