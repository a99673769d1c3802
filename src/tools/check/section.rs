//! Runs one section of a scene that reads nothing, and sorts its events into cases.
//!
//! A section is all that stands above an `import each`, or one turn of it. A scene without an
//! `import each` is a single section.

use std::ops::{ControlFlow, Range};
use std::time::Duration;

use super::bless::{Correction, Corrector};
use super::case::{Case, CaseKind, Clock, Status};
use super::selection::{Selection, is_own};
use crate::lang::diagnostic::{Diagnostic, Sources, Span, plural};
use crate::lang::eval::{self, Event, Found, Plan, Sink, TextInput, Turn, Unused};
use crate::lang::host::Host;
use crate::lang::lower::Lowered;
use crate::lang::lower::program::{Action, Scenario, TextPart};

pub struct Section<'a> {
    scene: &'a Lowered,
    selection: &'a Selection<'a>,
    turn: Option<&'a Turn>,
    /// The turn's label, with which the names of its cases start.
    label: Option<String>,
    /// All the scenarios of the scene.
    scenarios: &'a [&'a Scenario],
    /// The indices of the scenarios that lie in this section.
    own: Range<usize>,
}

/// What came of a section.
#[derive(Default)]
pub struct SectionResult {
    /// The top level comes first, if it is a case.
    pub cases: Vec<Case>,
    /// What would mend the failures, if a blessing was asked for.
    pub corrections: Vec<Correction>,
    pub has_run: bool,
    pub unused: Option<Unused>,
}

impl<'a> Section<'a> {
    /// Without a turn, this is the section above the `import each`.
    pub fn new(
        scene: &'a Lowered,
        scenarios: &'a [&'a Scenario],
        turn: Option<&'a Turn>,
        selection: &'a Selection<'a>,
    ) -> Self {
        let statements = &scene.program.statements;
        let each = scene.program.each_import();
        let above = statements[..each.map_or(statements.len(), |(at, _)| at)]
            .iter()
            .filter(|statement| matches!(statement.action, Action::Scenario(_)))
            .count();
        Self {
            scene,
            selection,
            turn,
            label: turn.map(Turn::label),
            scenarios,
            own: match turn {
                Some(_) => above..scenarios.len(),
                None => 0..above,
            },
        }
    }

    /// Whether the selection may hold any of the section's cases.
    pub fn is_wanted(&self) -> bool {
        self.wants_top_level() || self.wanted_scenarios(0).next().is_some()
    }

    fn wants_top_level(&self) -> bool {
        let name = self.case_name(Case::TOP_LEVEL);
        self.selection.wants(self.scenarios.len(), Some(&name))
    }

    /// The extents of the scenarios that the selection may hold, from the one at index `first` on.
    fn wanted_scenarios(&self, first: usize) -> impl Iterator<Item = Span> {
        let is_wanted = |&index: &usize| {
            let name = fixed_name(self.scenarios[index]).map(|name| self.case_name(&name));
            self.selection.wants(index, name.as_deref())
        };
        (first.max(self.own.start)..self.own.end)
            .filter(is_wanted)
            .map(|index| self.scenarios[index].extent)
    }

    fn case_name(&self, name: &str) -> String {
        match &self.label {
            Some(label) => format!("{label}: {name}"),
            None => name.into(),
        }
    }

    fn new_case(&self, kind: CaseKind, name: &str) -> Case {
        Case {
            turn: self.label.clone(),
            ..Case::new(kind, &self.case_name(name))
        }
    }

    pub fn check(&self, host: &Host, is_blessing: bool, clock: Clock) -> SectionResult {
        let scene = self.scene;
        let mut collector = CaseCollector {
            section: self,
            scenarios_reached: 0,
            wants_top_level: self.wants_top_level(),
            is_listening: self.turn.is_none(),
            unused: None,
            cases: vec![self.new_case(CaseKind::TopLevel, Case::TOP_LEVEL)],
            current: 0,
            scenario: None,
            first_failure: None,
            corrector: is_blessing.then(|| Corrector::new(scene)),
            clock,
            since: clock(),
        };
        let turns = self.turn.map_or(&[][..], std::slice::from_ref);
        let mut input = TextInput::of("<no input>", String::new());
        let plan = Plan {
            turns: Some(turns),
            ..Plan::default()
        };
        eval::run(scene, host, plan, &mut input, &mut collector);
        collector.switch_to(0, &scene.sources);
        if !collector.is_listening {
            return SectionResult::default();
        }
        let mut cases = collector.cases;
        self.warn_of_missed_scenarios(&mut cases[0], collector.scenarios_reached);
        if !self.reports_top_level(&cases[0], collector.scenarios_reached) {
            cases.remove(0);
        }
        let corrections = collector.corrector.map(|corrector| corrector.corrections);
        SectionResult {
            cases,
            corrections: corrections.unwrap_or_default(),
            has_run: true,
            unused: collector.unused,
        }
    }

    fn warn_of_missed_scenarios(&self, top_level: &mut Case, scenarios_reached: usize) {
        // An error ends its turn as a rule, which needs no warning for each map.
        if self.turn.is_some() && top_level.status() == Status::Error {
            return;
        }
        let missed: Vec<Span> = self.wanted_scenarios(scenarios_reached).collect();
        if let Some(&first) = missed.first() {
            let count = plural(missed.len() as u64, "scenario");
            let message = format!("the file ends early, which leaves {count} unchecked");
            let warning = Diagnostic::warning(message).label(first, "from this one on");
            top_level.add(warning, None, &self.scene.sources);
        }
    }

    fn reports_top_level(&self, top_level: &Case, scenarios_reached: usize) -> bool {
        // No selection hides a fault of the top level that spoils the cases below it.
        let status = top_level.status();
        let ends_early = status == Status::Failed && scenarios_reached < self.own.end;
        if status == Status::Error || ends_early || top_level.has_omission() {
            return true;
        }
        // A top level that only sets the board up for scenarios or turns is no case of its own.
        let leads_to_turns = self.turn.is_none() && self.scene.program.import_each.is_some();
        let is_setup = leads_to_turns || !self.own.is_empty();
        let has_results = top_level.expectations > 0 || !top_level.findings.is_empty();
        self.wants_top_level() && (has_results || !is_setup)
    }
}

/// The scenario's name, if it holds no variable.
fn fixed_name(scenario: &Scenario) -> Option<String> {
    let mut name = String::new();
    for part in &scenario.name {
        let TextPart::Plain(text) = part else {
            return None;
        };
        name += text;
    }
    Some(name)
}

struct CaseCollector<'a> {
    section: &'a Section<'a>,
    scenarios_reached: usize,
    wants_top_level: bool,
    /// False while a turn runs what stands above the `import each`, which is its own section.
    is_listening: bool,
    unused: Option<Unused>,
    /// The first case is the top level.
    cases: Vec<Case>,
    /// The index of the case that is running.
    current: usize,
    /// The name of the scenario that is running.
    scenario: Option<String>,
    /// The first expectation that failed since the current case began or resumed.
    first_failure: Option<Span>,
    corrector: Option<Corrector<'a>>,
    clock: Clock<'a>,
    /// When the current case began or resumed.
    since: Duration,
}

impl CaseCollector<'_> {
    fn add(&mut self, diagnostic: Diagnostic, sources: &Sources) {
        self.cases[self.current].add(diagnostic, self.scenario.as_deref(), sources);
    }

    fn switch_to(&mut self, case: usize, sources: &Sources) {
        // A run explains only its first failures, but each case still tells where it failed.
        if let Some(span) = self.first_failure.take()
            && !self.cases[self.current].status().is_failing()
        {
            self.add(Case::unexplained_failure(span), sources);
        }
        let now = (self.clock)();
        self.cases[self.current].time += now.saturating_sub(self.since);
        self.since = now;
        self.current = case;
    }
}

impl Sink for CaseCollector<'_> {
    fn event(&mut self, event: Event, sources: &Sources) -> ControlFlow<()> {
        match event {
            _ if !self.is_listening => {}
            Event::ScenarioBegins { name } => {
                let extent = self.section.scenarios[self.scenarios_reached - 1].extent;
                self.cases.push(Case {
                    line: is_own(extent).then(|| sources.place(extent).line),
                    scenario: Some(extent),
                    ..self.section.new_case(CaseKind::Scenario, name)
                });
                self.switch_to(self.cases.len() - 1, sources);
                self.scenario = Some(name.into());
            }
            Event::ScenarioEnds => {
                self.switch_to(0, sources);
                self.scenario = None;
            }
            Event::Verdict { span, held } => {
                self.cases[self.current].expectations += 1;
                if !held {
                    self.first_failure.get_or_insert(span);
                }
            }
            Event::Diagnostic(diagnostic) => self.add(diagnostic.clone(), sources),
            Event::Answer(_) => {}
        }
        ControlFlow::Continue(())
    }

    fn wants_scenario(&mut self, name: &str) -> bool {
        let index = self.scenarios_reached;
        self.scenarios_reached += 1;
        let name = self.section.case_name(name);
        self.is_listening && self.section.selection.wants(index, Some(&name))
    }

    fn turn_begins(&mut self, _: &Turn, _: &Sources) {
        self.is_listening = true;
    }

    fn turn_ends(&mut self, unused: Option<&Unused>, _: &Sources) {
        self.unused = unused.cloned();
    }

    fn found(&mut self, expectation: Span, found: Found) {
        // The top level runs for the sake of its scenarios even if it is not wanted itself.
        let is_wanted = self.is_listening && (self.current > 0 || self.wants_top_level);
        if is_wanted
            && let Some(corrector) = &mut self.corrector
            && let Some(warning) = corrector.correct(expectation, found)
        {
            self.add(warning, &self.section.scene.sources);
        }
    }

    fn hidden(&mut self, diagnostic: &Diagnostic, sources: &Sources) {
        if self.is_listening && self.cases[self.current].needs(diagnostic) {
            self.add(diagnostic.clone(), sources);
        }
    }
}
