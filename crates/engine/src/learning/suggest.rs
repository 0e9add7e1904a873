//! The rules that people's answers speak for.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::habit::{Habit, joined};
use super::lesson::Names;
use crate::policy::Rule;
use crate::{Outcome, Reason};

/// Fewer answers than this are no habit.
pub const ENOUGH: u64 = 3;
/// Past this many different calls, those seen once are forgotten.
const MAX_KINDS: usize = 20_000;
/// Past this many different denied steps nothing is suggested for allowing, since one would be forgotten.
const MAX_DENIED: usize = 50_000;

type Project = Option<String>;

/// Answers, gathered. Its size is bounded, however many they are.
#[derive(Debug, Default)]
pub struct Evidence {
    approved: HashMap<(Project, Names), Seen>,
    denied: HashMap<(Project, Names), Seen>,
    /// By reason, since a rule is only held against steps with its own.
    traces: BTreeMap<Reason, BTreeSet<Habit>>,
    trace_count: usize,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Seen {
    pub times: u64,
    /// One of the calls, with secrets masked.
    pub example: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Suggestion {
    /// `allow` or `deny`.
    pub outcome: Outcome,
    /// They differ only in their reason.
    pub habits: Vec<Habit>,
    /// Absent for a rule that holds everywhere.
    pub project: Option<String>,
    /// How often a call with this step was approved, for an allow rule, or else denied. It never had the other answer.
    pub answers: u64,
    /// How many of those prompts this rule alone would have removed.
    pub spares: u64,
    pub example: String,
}

impl Suggestion {
    pub fn rule(&self) -> Option<Rule> {
        let project = self.project.as_deref().map(Path::new);
        joined(self.habits.iter().map(|habit| habit.rule(self.outcome, project))).pop()
    }

    /// Stays the same while the evidence grows, even to other projects.
    pub fn identity(&self) -> impl Serialize {
        let step = self.habits.first().map(Habit::step);
        let project = self.project.as_ref().filter(|_| self.habits.iter().any(Habit::needs_project));
        (self.outcome, step, project)
    }
}

/// What the answers in one project say about one step.
#[derive(Default)]
struct Case<'a> {
    reasons: BTreeSet<Reason>,
    answers: u64,
    spares: u64,
    example: (u64, Reverse<&'a str>),
}

impl Evidence {
    pub fn approve(&mut self, project: Option<String>, names: Names, seen: Seen) {
        count(&mut self.approved, (project, names), seen);
    }

    pub fn deny(&mut self, project: Option<String>, names: Names, traces: Vec<Habit>, seen: Seen) {
        for trace in traces.into_iter().chain(names.habits.iter().cloned()) {
            if self.trace_count <= MAX_DENIED {
                self.trace_count += usize::from(self.traces.entry(trace.reason).or_default().insert(trace));
            }
        }
        count(&mut self.denied, (project, names), seen);
    }

    pub fn add(&mut self, other: Self) {
        other.approved.into_iter().for_each(|(key, seen)| count(&mut self.approved, key, seen));
        other.denied.into_iter().for_each(|(key, seen)| count(&mut self.denied, key, seen));
        for trace in other.traces.into_values().flatten() {
            self.trace_count += usize::from(self.traces.entry(trace.reason).or_default().insert(trace));
        }
    }

    /// Those that would have removed the most prompts come first.
    pub fn suggestions(&self) -> Vec<Suggestion> {
        let was_denied = |habit: &Habit| {
            self.trace_count > MAX_DENIED
                || self.traces.get(&habit.reason).into_iter().flatten().any(|trace| habit.covers(trace))
        };
        let approved: BTreeSet<&Habit> = self.approved.keys().flat_map(|(_, names)| &names.habits).collect();
        let was_approved =
            |habit: &Habit| approved.iter().any(|other| habit.covers(other) || other.covers(habit));
        let passing = self.approved.iter().filter(|((_, names), _)| names.would_pass);
        let mut found = gather(Outcome::Allow, passing);
        found.retain(|suggestion| !suggestion.habits.iter().any(was_denied));
        let refusals = gather(Outcome::Deny, self.denied.iter());
        found.extend(refusals.into_iter().filter(|suggestion| !suggestion.habits.iter().any(was_approved)));
        found.sort_by_key(|suggestion| Reverse((suggestion.spares, suggestion.answers)));
        found
    }
}

fn count(tally: &mut HashMap<(Project, Names), Seen>, key: (Project, Names), seen: Seen) {
    if key.1.habits.is_empty() {
        return;
    }
    if let Some(known) = tally.get_mut(&key) {
        known.times += seen.times;
        // The same whatever the order of the answers.
        if (seen.example.len(), &seen.example) < (known.example.len(), &known.example) {
            known.example = seen.example;
        }
        return;
    }
    let mut rare = 0;
    while tally.len() >= MAX_KINDS || (rare > 0 && tally.len() > MAX_KINDS / 2) {
        rare += 1;
        tally.retain(|_, seen| seen.times > rare);
    }
    tally.insert(key, seen);
}

fn gather<'a>(
    outcome: Outcome,
    tally: impl Iterator<Item = (&'a (Project, Names), &'a Seen)>,
) -> Vec<Suggestion> {
    let mut steps: BTreeMap<Habit, BTreeMap<&Project, Case>> = BTreeMap::new();
    for ((project, names), seen) in tally {
        // A person who denies a call means its riskiest steps.
        let risk = names.habits.iter().map(|habit| habit.reason.risk()).max();
        let meant = names
            .habits
            .iter()
            .filter(|habit| outcome == Outcome::Allow || Some(habit.reason.risk()) == risk);
        let mut of_call: BTreeMap<Habit, Vec<Reason>> = BTreeMap::new();
        meant.for_each(|habit| of_call.entry(habit.step()).or_default().push(habit.reason));
        let is_enough = of_call.len() == 1 || outcome == Outcome::Deny;
        for (step, reasons) in of_call {
            let case = steps.entry(step).or_default().entry(project).or_default();
            case.reasons.extend(reasons);
            case.answers += seen.times;
            case.spares += if is_enough { seen.times } else { 0 };
            case.example = case.example.max((seen.times, Reverse(&seen.example)));
        }
    }
    let each = steps.iter().flat_map(|(step, cases)| {
        scoped(step, cases).into_iter().filter(|(_, case)| case.answers >= ENOUGH).map(
            move |(project, case)| Suggestion {
                outcome,
                habits: case.reasons.iter().map(|reason| Habit { reason: *reason, ..step.clone() }).collect(),
                project,
                answers: case.answers,
                spares: case.spares,
                example: case.example.1.0.to_owned(),
            },
        )
    });
    each.collect()
}

/// A rule holds everywhere once it would be worth suggesting without its main project.
fn scoped<'a>(step: &Habit, cases: &BTreeMap<&Project, Case<'a>>) -> Vec<(Project, Case<'a>)> {
    let sum = |cases: &mut dyn Iterator<Item = &Case<'a>>| {
        cases.fold(Case::default(), |sum, case| Case {
            reasons: &sum.reasons | &case.reasons,
            answers: sum.answers + case.answers,
            spares: sum.spares + case.spares,
            example: sum.example.max(case.example),
        })
    };
    // A rule's path cannot hold a `*`.
    let named =
        || cases.iter().filter(|(project, _)| project.as_ref().is_some_and(|path| !path.contains('*')));
    let all = sum(&mut cases.values());
    let most = named().map(|(_, case)| case.answers).max().unwrap_or(0);
    if all.answers - most >= ENOUGH && !step.needs_project() {
        return vec![(None, all)];
    }
    named().map(|(project, case)| ((*project).clone(), sum(&mut std::iter::once(case)))).collect()
}
