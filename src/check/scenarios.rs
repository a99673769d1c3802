//! Runs a scene that reads nothing, and sorts its events into cases.

use std::ops::ControlFlow;
use std::time::Duration;

use super::bless::{Correction, Corrector};
use super::case::{Case, CaseKind, Clock, Status};
use super::selection::{Selection, is_own, scenarios};
use crate::diagnostic::{Diagnostic, Sources, Span, plural};
use crate::eval::{self, Event, Found, Sink, TextInput};
use crate::lower::Lowered;
use crate::lower::program::{Scenario, TextPart};

/// Gives the top level first, if it is a case. With `is_blessing`, also gives what would mend the failures.
pub fn check_scenarios(
    scene: &Lowered,
    options: &eval::Options,
    selection: &Selection,
    is_blessing: bool,
    clock: Clock,
) -> (Vec<Case>, Vec<Correction>) {
    let scenarios: Vec<&Scenario> = scenarios(scene).collect();
    let wants_top = selection.wants(scenarios.len(), Some(Case::TOP_LEVEL));
    let wanted_from = |first: usize| {
        let later = scenarios.iter().enumerate().skip(first);
        later
            .filter(|(at, scenario)| selection.wants(*at, fixed_name(scenario).as_deref()))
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
        cases: vec![Case::new(CaseKind::TopLevel, Case::TOP_LEVEL)],
        current: 0,
        unexplained: None,
        corrector: is_blessing.then(|| Corrector::new(scene)),
        clock,
        since: clock(),
    };
    eval::run(scene, options, &mut TextInput::of("<no input>", String::new()), &mut sorter);
    sorter.switch_to(0, &scene.sources);
    let Sorter { mut cases, corrector, asked, .. } = sorter;
    let missed: Vec<Span> = wanted_from(asked).collect();
    if let Some(&first) = missed.first() {
        let message =
            format!("the file ends early, which leaves {} unchecked", plural(missed.len() as u64, "scenario"));
        cases[0].add(Diagnostic::warning(message).label(first, "from this one on"), None, &scene.sources);
    }
    let top = &cases[0];
    // A top level that only sets the board up for its scenarios is no case of its own.
    let is_case = top.expectations > 0 || !top.findings.is_empty() || scenarios.is_empty();
    let is_in_the_way = top.status == Status::Error || (top.status == Status::Failed && asked < scenarios.len());
    if !(wants_top && is_case || is_in_the_way) {
        cases.remove(0);
    }
    (cases, corrector.map(|corrector| corrector.corrections).unwrap_or_default())
}

/// The name, if it holds no variable.
fn fixed_name(scenario: &Scenario) -> Option<String> {
    scenario.name.iter().map(|part| if let TextPart::Plain(text) = part { Some(text.as_str()) } else { None }).collect()
}

struct Sorter<'a> {
    selection: &'a Selection<'a>,
    scenarios: &'a [&'a Scenario],
    /// How many scenarios the run has come to.
    asked: usize,
    wants_top: bool,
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
        let scenario = (self.current > 0).then(|| case.name.clone());
        case.add(diagnostic, scenario.as_deref(), sources);
    }

    fn switch_to(&mut self, case: usize, sources: &Sources) {
        // Past its limit on diagnostics a run explains no failure, but each case still tells where it failed.
        if let Some(span) = self.unexplained.take().filter(|_| self.cases[self.current].status == Status::Passed) {
            self.add(Diagnostic::failure("this expectation failed").label(span, ""), sources);
        }
        let now = (self.clock)();
        self.cases[self.current].time += now.saturating_sub(std::mem::replace(&mut self.since, now));
        self.current = case;
    }
}

impl Sink for Sorter<'_> {
    fn event(&mut self, event: Event, sources: &Sources) -> ControlFlow<()> {
        match event {
            Event::ScenarioBegins { name } => {
                let extent = self.scenarios[self.asked - 1].extent;
                let line = is_own(extent).then(|| sources.place(extent).line);
                self.cases.push(Case { line, ..Case::new(CaseKind::Scenario, name) });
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
        self.selection.wants(self.asked - 1, Some(name))
    }

    fn found(&mut self, expectation: Span, found: Found) {
        // The top level runs for the sake of its scenarios even if it is not wanted itself.
        let is_wanted = self.current > 0 || self.wants_top;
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
