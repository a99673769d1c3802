//! Chooses a set of tests: all different, with varied answers, and one that breaks each program.

use rustc_hash::{FxHashMap, FxHashSet};

use super::folder::TestFolder;
use crate::cli::judging::Warnings;
use crate::cli::tester::Tester;
use crate::lang::diagnostic::{Diagnostic, grouped};
use crate::tools::judge::{Case, Digest, Judge, Reach, Refusal, fingerprint};

/// How many seeds in a row may give nothing new before the tiny inputs are gone through.
const MAX_REPEATS: u64 = 50;
/// How many further inputs each program is given, of which a quarter are tiny ones.
const BREAKING_TRIES: usize = 500;
/// How many seeds are tried for a rare answer, and how much work that may take.
const SPREADING_TRIES: u64 = 5000;
const SPREADING_WORK: u64 = 2_000_000_000;

struct Test {
    digest: Digest,
    /// The programs that no earlier test breaks, by their indexes, each with how it fails.
    breaks: Vec<(usize, &'static str)>,
}

pub struct TestSet<'a> {
    judge: &'a Judge<'a>,
    folder: &'a TestFolder,
    testers: Vec<Tester<'a>>,
    pub warnings: Warnings<'a>,
    next_seed: u64,
    /// Tests are written as they are chosen, since a whole set may not fit in memory.
    tests: Vec<Test>,
    /// The fingerprints of the inputs that have been looked at, or that other subtasks have.
    seen: FxHashSet<u64>,
    unproven: u64,
}

impl<'a> TestSet<'a> {
    pub fn new(
        judge: &'a Judge<'a>,
        folder: &'a TestFolder,
        testers: Vec<Tester<'a>>,
        warnings: Warnings<'a>,
        first_seed: u64,
    ) -> Self {
        Self {
            judge,
            folder,
            testers,
            warnings,
            next_seed: first_seed,
            tests: Vec::new(),
            seen: folder.other_inputs(),
            unproven: 0,
        }
    }

    pub fn len(&self) -> u64 {
        self.tests.len() as u64
    }

    pub fn reach(&self) -> Reach {
        let mut reach = Reach::default();
        for test in &self.tests {
            reach.add(&test.digest);
        }
        reach
    }

    /// The number of the test that breaks a program, and how the program fails on it.
    pub fn breaker_of(&self, program: usize) -> Option<(u64, &'static str)> {
        (1..).zip(&self.tests).find_map(|(number, test)| {
            let (_, symptom) = test.breaks.iter().find(|(index, _)| *index == program)?;
            Some((number, *symptom))
        })
    }

    fn next_seeded(&mut self) -> Result<Case, Refusal> {
        let seed = self.next_seed;
        self.next_seed = seed.wrapping_add(1);
        self.warnings.generate(self.judge, seed)
    }

    /// Returns true if a case could be a test, and has not been looked at before.
    fn is_candidate(&mut self, case: &Case) -> bool {
        self.unproven += u64::from(!case.is_proven);
        self.seen.insert(fingerprint(&case.input)) && case.is_proven
    }

    /// An answer that cannot be proven takes a whole search to find, so few are waited for.
    fn has_patience(&self) -> bool {
        self.unproven <= self.len()
    }

    /// Runs the programs that no test breaks yet.
    fn broken_by(&self, case: &Case) -> Result<Vec<(usize, &'static str)>, Refusal> {
        let mut breaks = Vec::new();
        for (index, tester) in self.testers.iter().enumerate() {
            if self.breaker_of(index).is_none()
                && let Some(failure) = tester.test(case)?
            {
                breaks.push((index, failure.symptom.name()));
            }
        }
        Ok(breaks)
    }

    /// Writes a case in place of the test at an index, or else after the last.
    fn write(
        &mut self,
        replaced: Option<usize>,
        case: &Case,
        breaks: Vec<(usize, &'static str)>,
    ) -> Result<(), Refusal> {
        let test = Test {
            digest: Digest::of(case),
            breaks,
        };
        let index = replaced.unwrap_or(self.tests.len());
        if replaced.is_none() {
            self.folder.make_sure_is_free(index as u64 + 1)?;
        }
        self.folder.write(index as u64 + 1, case)?;
        match replaced {
            Some(index) => self.tests[index] = test,
            None => self.tests.push(test),
        }
        Ok(())
    }

    /// Returns true if the case has become a test.
    fn add_if_new(&mut self, case: &Case) -> Result<bool, Refusal> {
        let is_new = self.is_candidate(case);
        if is_new {
            self.write(None, case, self.broken_by(case)?)?;
        }
        Ok(is_new)
    }

    pub fn fill(&mut self, count: u64) -> Result<(), Refusal> {
        let mut seeds = 0;
        let mut repeats = 0;
        while self.len() < count && repeats < MAX_REPEATS && (seeds < count || self.has_patience())
        {
            let progress = format!("test {} of {}", grouped(self.len() + 1), grouped(count));
            self.warnings.status.set(progress);
            let case = self.next_seeded()?;
            seeds += 1;
            repeats = if self.add_if_new(&case)? {
                0
            } else {
                repeats + 1
            };
        }
        let mut tiny = self.judge.tiny_cases();
        while self.len() < count
            && self.has_patience()
            && let Some(case) = tiny.next()
        {
            self.add_if_new(&case)?;
        }
        if self.tests.is_empty() {
            return Err(self.nothing_written().into());
        }
        Ok(())
    }

    fn nothing_written(&self) -> Diagnostic {
        if self.unproven == 0 {
            return Diagnostic::error("no test was written: the folder has every input already");
        }
        Diagnostic::error("no test was written: each answer rests on a layout that is not proven")
            .help("lower the sizes, or give the `cover` more `effort`")
    }

    fn is_any_program_unbroken(&self) -> bool {
        (0..self.testers.len()).any(|index| self.breaker_of(index).is_none())
    }

    pub fn break_programs(&mut self) -> Result<(), Refusal> {
        let mut tiny = self.judge.tiny_cases().take(BREAKING_TRIES / 4);
        for number in 1..=BREAKING_TRIES {
            if !self.is_any_program_unbroken() || !self.has_patience() {
                break;
            }
            let progress = format!("looking for an input that breaks a program: try {number}");
            self.warnings.status.set(progress);
            let case = match tiny.next() {
                Some(case) => case,
                None => self.next_seeded()?,
            };
            if !self.is_candidate(&case) {
                continue;
            }
            let breaks = self.broken_by(&case)?;
            if !breaks.is_empty() {
                let (commonest, _) = self.commonest_answer();
                let spare = self.spare_test(Some(commonest)).or(self.spare_test(None));
                self.write(spare, &case, breaks)?;
            }
        }
        Ok(())
    }

    /// The fingerprint of the commonest answer, and how many tests have that answer.
    fn commonest_answer(&self) -> (u64, u64) {
        let mut counts = FxHashMap::default();
        for test in &self.tests {
            *counts.entry(test.digest.answer).or_insert(0) += 1;
        }
        let answers = self.tests.iter().map(|test| test.digest.answer);
        let counted = answers.map(|answer| (answer, counts[&answer]));
        counted.max_by_key(|&(_, count)| count).unwrap_or_default()
    }

    /// The last test with this answer that is not the largest and breaks no program.
    fn spare_test(&self, answer: Option<u64>) -> Option<usize> {
        let size = |&index: &usize| self.tests[index].digest.values;
        let largest = (0..self.tests.len()).rev().max_by_key(size);
        (0..self.tests.len()).rev().find(|&index| {
            let test = &self.tests[index];
            let has_answer = answer.is_none_or(|answer| test.digest.answer == answer);
            has_answer && test.breaks.is_empty() && Some(index) != largest
        })
    }

    /// Replaces tests until no answer is that of more than three quarters of them.
    pub fn spread_answers(&mut self) -> Result<(), Refusal> {
        let (commonest, count) = self.commonest_answer();
        let allowed = (self.len() * 3 / 4).max(1);
        let mut excess = count.saturating_sub(allowed);
        if commonest == fingerprint("") {
            return Ok(());
        }
        self.warnings.status.set("looking for other answers".into());
        // Where chance never gives another answer, a tiny input often does.
        let mut tiny = self.judge.tiny_cases();
        let mut work = 0u64;
        for number in 0..SPREADING_TRIES {
            if excess == 0 || work > SPREADING_WORK || !self.has_patience() {
                break;
            }
            let is_late = number > SPREADING_TRIES / 2 || work > SPREADING_WORK / 2;
            let case = match is_late.then(|| tiny.next()).flatten() {
                Some(case) => case,
                None => self.next_seeded()?,
            };
            work = work.saturating_add(case.search_work);
            if self.is_candidate(&case) && fingerprint(&case.output) != commonest {
                let Some(spare) = self.spare_test(Some(commonest)) else {
                    break;
                };
                self.write(Some(spare), &case, self.broken_by(&case)?)?;
                excess -= 1;
            }
        }
        Ok(())
    }
}
