//! Runs a scene as test cases: its scenarios and its top level, or its samples.

mod bless;
mod case;
mod sample;
mod scenarios;
mod section;
mod selection;

pub use bless::{Blessing, Correction, apply};
pub use case::{Case, CaseKind, Checked, Clock, Finding, Status, Totals};
pub use sample::check_sample;
pub use scenarios::check_scenarios;
pub use selection::{Selection, Shard, scenarios_at};
