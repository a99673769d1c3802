//! Runs a scene that reads nothing, and sorts its events into cases.

use std::ops::ControlFlow;
use std::time::Duration;

use super::bless::{Correction, Corrector};
use super::case::{Case, CaseKind, Clock, Status};
use super::selection::{Selection, is_own, scenarios};
use crate::lang::diagnostic::{Diagnostic, Sources, Span, plural};
use crate::lang::eval::{self, Event, Found, Sink, TextInput, Turn, Unused};
use crate::lang::lower::Lowered;
use crate::lang::lower::program::{Action, Scenario, TextPart};

/// What came of a whole scene, or of one turn of its `import each`, or of all that stands above that.
#[derive(Default)]
pub struct Part {
    /// The top level comes first, if it is a case.
    pub cases: Vec<Case>,
    /// What would mend the failures, if a blessing was asked for.
    pub corrections: Vec<Correction>,
    pub has_run: bool,
    pub unused: Option<Unused>,
}

/// Without a turn, it runs all that stands above an `import each`.
pub fn check_part(
    scene: &Lowered,
    turn: Option<&Turn>,
    options: &eval::Options,
    selection: &Selection,
    is_blessing: bool,
    clock: Clock,
) -> Part {
    let (scenarios, each): (Vec<&Scenario>, _) =
        (scenarios(scene).collect(), scene.program.each_import());
    let above = each.map_or(&scene.program.statements[..], |(at, _)| {
        &scene.program.statements[..at]
    });
    let above = above
        .iter()
        .filter(|statement| matches!(statement.action, Action::Scenario(_)))
        .count();
    let own = if turn.is_some() {
        above..scenarios.len()
    } else {
        0..above
    };
    let label = turn.map(Turn::label);
    let wants_top = selection.wants(
        scenarios.len(),
        Some(&case_name(label.as_deref(), Case::TOP_LEVEL)),
    );
    let wanted_from = |first: usize| {
        let later = scenarios
            .iter()
            .enumerate()
            .take(own.end)
            .skip(first.max(own.start));
        later
            .filter(|(at, scenario)| {
                selection.wants(
                    *at,
                    fixed_name(scenario)
                        .map(|name| case_name(label.as_deref(), &name))
                        .as_deref(),
                )
            })
            .map(|(_, scenario)| scenario.extent)
    };
    if !wants_top && wanted_from(0).next().is_none() {
        return Default::default();
    }
    let mut sorter = Sorter {
        selection,
        scenarios: &scenarios,
        asked: 0,
        wants_top,
        is_listening: turn.is_none(),
        turn: label.as_deref(),
        unused: None,
        cases: vec![new_case(
            CaseKind::TopLevel,
            label.as_deref(),
            Case::TOP_LEVEL,
        )],
        current: 0,
        unexplained: None,
        corrector: is_blessing.then(|| Corrector::new(scene)),
        clock,
        since: clock(),
    };
    let turns = turn.map_or(&[][..], std::slice::from_ref);
    eval::run_turns(
        scene,
        options,
        &mut TextInput::of("<no input>", String::new()),
        &mut sorter,
        &(),
        Some(turns),
    );
    sorter.switch_to(0, &scene.sources);
    let Sorter {
        mut cases,
        corrector,
        asked,
        is_listening,
        unused,
        ..
    } = sorter;
    if !is_listening {
        return Part::default();
    }
    let missed: Vec<Span> = wanted_from(asked).collect();
    // An error ends its turn as a rule, which needs no warning for each map.
    if let Some(&first) = missed
        .first()
        .filter(|_| turn.is_none() || cases[0].status != Status::Error)
    {
        let message = format!(
            "the file ends early, which leaves {} unchecked",
            plural(missed.len() as u64, "scenario")
        );
        cases[0].add(
            Diagnostic::warning(message).label(first, "from this one on"),
            None,
            &scene.sources,
        );
    }
    let top = &cases[0];
    // A top level that only sets the board up for its scenarios is no case of its own.
    let is_case = top.expectations > 0
        || !top.findings.is_empty()
        || (own.is_empty() && turn.is_some() == each.is_some());
    let is_in_the_way =
        top.status == Status::Error || (top.status == Status::Failed && asked < own.end);
    if !(wants_top && is_case || is_in_the_way) {
        cases.remove(0);
    }
    let corrections = corrector
        .map(|corrector| corrector.corrections)
        .unwrap_or_default();
    Part {
        cases,
        corrections,
        has_run: true,
        unused,
    }
}

fn case_name(turn: Option<&str>, name: &str) -> String {
    turn.map_or(name.into(), |turn| format!("{turn}: {name}"))
}

fn new_case(kind: CaseKind, turn: Option<&str>, name: &str) -> Case {
    Case {
        turn: turn.map(Into::into),
        ..Case::new(kind, &case_name(turn, name))
    }
}

/// The name, if it holds no variable.
fn fixed_name(scenario: &Scenario) -> Option<String> {
    scenario
        .name
        .iter()
        .map(|part| {
            if let TextPart::Plain(text) = part {
                Some(text.as_str())
            } else {
                None
            }
        })
        .collect()
}

struct Sorter<'a> {
    selection: &'a Selection<'a>,
    scenarios: &'a [&'a Scenario],
    /// How many scenarios the run has come to.
    asked: usize,
    wants_top: bool,
    /// A turn runs what stands above it too, but that is reported only once, without a turn.
    is_listening: bool,
    turn: Option<&'a str>,
    unused: Option<Unused>,
    /// The first is the top level.
    cases: Vec<Case>,
    current: usize,
    /// The first failure of the current case, until a diagnostic tells of one.
    unexplained: Option<Span>,
    corrector: Option<Corrector<'a>>,
    clock: Clock<'a>,
    since: Duration,
}

impl Sorter<'_> {
    fn add(&mut self, diagnostic: Diagnostic, sources: &Sources) {
        let case = &mut self.cases[self.current];
        let scenario = (self.current > 0)
            .then(|| case.name[self.turn.map_or(0, |turn| turn.len() + 2)..].to_owned());
        case.add(diagnostic, scenario.as_deref(), sources);
    }

    fn switch_to(&mut self, case: usize, sources: &Sources) {
        // Past its limit on diagnostics a run explains no failure, but each case still tells where it failed.
        if let Some(span) = self
            .unexplained
            .take()
            .filter(|_| self.cases[self.current].status == Status::Passed)
        {
            self.add(
                Diagnostic::failure("this expectation failed").label(span, ""),
                sources,
            );
        }
        let now = (self.clock)();
        self.cases[self.current].time +=
            now.saturating_sub(std::mem::replace(&mut self.since, now));
        self.current = case;
    }
}

impl Sink for Sorter<'_> {
    fn event(&mut self, event: Event, sources: &Sources) -> ControlFlow<()> {
        match event {
            _ if !self.is_listening => {}
            Event::ScenarioBegins { name } => {
                let extent = self.scenarios[self.asked - 1].extent;
                let line = is_own(extent).then(|| sources.place(extent).line);
                self.cases.push(Case {
                    line,
                    ..new_case(CaseKind::Scenario, self.turn, name)
                });
                self.switch_to(self.cases.len() - 1, sources);
            }
            Event::ScenarioEnds => self.switch_to(0, sources),
            Event::Verdict { span, held } => {
                self.cases[self.current].expectations += 1;
                self.unexplained = self.unexplained.or((!held).then_some(span));
            }
            Event::Diagnostic(diagnostic) => self.add(diagnostic.clone(), sources),
            Event::Answer(_) => {}
        }
        ControlFlow::Continue(())
    }

    fn wants_scenario(&mut self, name: &str) -> bool {
        self.asked += 1;
        self.is_listening
            && self
                .selection
                .wants(self.asked - 1, Some(&case_name(self.turn, name)))
    }

    fn turn_begins(&mut self, _: &Turn, _: &Sources) {
        self.is_listening = true;
    }

    fn turn_ends(&mut self, unused: Option<&Unused>, _: &Sources) {
        self.unused = unused.cloned();
    }

    fn found(&mut self, expectation: Span, found: Found) {
        // The top level runs for the sake of its scenarios even if it is not wanted itself.
        let is_wanted = self.is_listening && (self.current > 0 || self.wants_top);
        if let Some(corrector) = self.corrector.as_mut().filter(|_| is_wanted)
            && let Some(warning) = corrector.correct(expectation, found)
        {
            let sources = corrector.sources;
            self.add(warning, sources);
        }
    }

    fn hidden_error(&mut self, error: &Diagnostic, sources: &Sources) {
        self.add(error.clone(), sources);
    }
}
