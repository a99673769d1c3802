//! Sends events to the sink, counts them, and keeps diagnostics from flooding it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::events::{Event, Outcome, Sink};
use super::stop::{Flow, Stop};
use super::turns::{Turn, Unused};
use crate::lang::diagnostic::{Diagnostic, Severity, Sources, Span, grouped, plural};

/// After this many failures, errors and warnings, a run only counts them.
const MAX_SHOWN: u64 = 1000;
/// How many failures of one statement are shown.
const MAX_FAILURES: u64 = 20;

pub struct Reporter<'a> {
    pub sink: &'a mut dyn Sink,
    /// The scene's own, and any input or imported file that a diagnostic points into.
    pub sources: Sources,
    pub outcome: Outcome,
    /// Room for the answer that is being written, kept to save an allocation for each.
    pub(super) buffer: String,
    failures_at: FxHashMap<Span, u64>,
    warned_at: FxHashSet<Span>,
    diagnostics: u64,
    /// The turn of `import each` that is running, and the warnings that are held back until all
    /// have run.
    turn: Option<(Turn, Unused)>,
    scenario: Option<ScenarioWarnings>,
}

/// What the running scenario has warned of.
#[derive(Default)]
struct ScenarioWarnings {
    places: Vec<Span>,
    has_omission: bool,
}

impl<'a> Reporter<'a> {
    pub(super) fn new(sink: &'a mut dyn Sink, sources: Sources) -> Self {
        let (outcome, buffer, failures_at, warned_at) = Default::default();
        Self {
            sink,
            sources,
            outcome,
            buffer,
            failures_at,
            warned_at,
            diagnostics: 0,
            turn: None,
            scenario: None,
        }
    }

    #[inline]
    pub(super) fn send(&mut self, event: Event) -> Flow {
        match event {
            Event::ScenarioBegins { .. } => self.scenario = Some(ScenarioWarnings::default()),
            Event::ScenarioEnds => self.end_scenario(),
            Event::Answer(_) | Event::Verdict { .. } | Event::Diagnostic(_) => {}
        }
        if self.sink.event(event, &self.sources).is_break() {
            Err(Stop::Finished)
        } else {
            Ok(())
        }
    }

    /// An omission fails each case that meets it, so a later scenario must hear of it again.
    fn end_scenario(&mut self) {
        if let Some(scenario) = self.scenario.take()
            && scenario.has_omission
        {
            for place in &scenario.places {
                self.warned_at.remove(place);
            }
        }
    }

    /// Whether the next diagnostic will be shown, and not merely counted.
    pub(super) fn has_room(&self) -> bool {
        self.diagnostics < MAX_SHOWN
    }

    pub(super) fn begin_turn(&mut self, turn: &Turn) {
        self.warned_at.clear();
        self.turn = Some((turn.clone(), Unused::default()));
        self.sink.turn_begins(turn, &self.sources);
    }

    pub(super) fn end_turn(&mut self, is_whole: bool) -> Option<Unused> {
        let unused = match self.turn.take() {
            Some((_, unused)) if is_whole => Some(unused),
            _ => None,
        };
        self.sink.turn_ends(unused.as_ref(), &self.sources);
        unused
    }

    /// Names a turn in what is reported from now on, without telling the sink that one begins.
    pub(super) fn resume_turn(&mut self, turn: Option<&Turn>) {
        self.turn = turn.map(|turn| (turn.clone(), Unused::default()));
    }

    pub(super) fn turn(&self) -> Option<&Turn> {
        self.turn.as_ref().map(|(turn, _)| turn)
    }

    /// Puts the name of the running turn before a message, unless the message has it already.
    pub(super) fn naming_turn(&self, diagnostic: &Diagnostic) -> Diagnostic {
        let diagnostic = diagnostic.clone();
        match self.turn().map(Turn::label) {
            Some(label) if !diagnostic.message.contains(&label) => {
                let message = format!("{label}: {}", diagnostic.message);
                diagnostic.reworded(message)
            }
            Some(_) | None => diagnostic,
        }
    }

    /// The value of `$file`.
    pub(super) fn turn_name(&self) -> &str {
        self.turn.as_ref().map_or("", |(turn, _)| &turn.name)
    }

    /// Reports something that is unused. Within a turn it is held back, since another turn may use
    /// it.
    pub(super) fn report_unused(
        &mut self,
        key: (Span, usize),
        warning: Option<Diagnostic>,
    ) -> Flow {
        match &mut self.turn {
            Some((_, unused)) => Ok(_ = unused.0.insert(key, warning)),
            None => warning.map_or(Ok(()), |warning| self.report(&warning)),
        }
    }

    pub fn report(&mut self, diagnostic: &Diagnostic) -> Flow {
        let diagnostic = &self.naming_turn(diagnostic);
        self.outcome.errors += u64::from(diagnostic.severity == Severity::Error);
        if let Some(scenario) = &mut self.scenario {
            scenario.has_omission |= diagnostic.is_omission();
        }
        let is_shown = self.has_room();
        self.diagnostics += 1;
        if !is_shown && diagnostic.severity != Severity::Failure {
            self.sink.hidden(diagnostic, &self.sources);
        }
        if is_shown {
            self.send(Event::Diagnostic(diagnostic))
        } else {
            Ok(())
        }
    }

    /// True the first time that it is asked about a place.
    pub(super) fn may_warn_at(&mut self, span: Span) -> bool {
        let is_first = self.warned_at.insert(span);
        if is_first && let Some(scenario) = &mut self.scenario {
            scenario.places.push(span);
        }
        is_first
    }

    /// Warns, unless that has been done for this place before.
    pub(super) fn warn_once(&mut self, span: Span, warning: impl FnOnce() -> Diagnostic) -> Flow {
        if self.may_warn_at(span) {
            self.report(&warning())
        } else {
            Ok(())
        }
    }

    /// Counts a failure of one statement, and tells whether it is still among those that are
    /// reported.
    pub(super) fn count_failure_at(&mut self, span: Span) -> bool {
        *self
            .failures_at
            .entry(span)
            .and_modify(|count| *count += 1)
            .or_insert(1)
            <= MAX_FAILURES
    }

    /// Gives the count for each statement that has failed too often to show every time.
    pub(super) fn report_hidden_failures(&mut self) -> Flow {
        let mut hidden: Vec<(Span, u64)> = std::mem::take(&mut self.failures_at)
            .into_iter()
            .filter(|(_, count)| *count > MAX_FAILURES)
            .collect();
        hidden.sort_unstable();
        hidden.into_iter().try_for_each(|(span, count)| {
            let message = format!(
                "this expectation failed {}",
                plural(count - MAX_FAILURES, "more time")
            );
            let label = format!(
                "{} in all; the limit shown is {MAX_FAILURES}",
                grouped(count)
            );
            self.report(&Diagnostic::failure(message).label(span, label))
        })
    }

    pub(super) fn report_hidden_diagnostics(&mut self) -> Flow {
        let Some(hidden @ 1..) = self.diagnostics.checked_sub(MAX_SHOWN) else {
            return Ok(());
        };
        let [hidden, most] = [hidden, MAX_SHOWN].map(grouped);
        let message = format!(
            "{hidden} more failures, errors and warnings are not shown: the limit is {most}"
        );
        self.send(Event::Diagnostic(&Diagnostic::warning(message)))
    }
}
