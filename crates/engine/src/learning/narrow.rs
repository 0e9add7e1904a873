//! The narrowest allow rules that would have let a call pass.

use std::path::Path;

use super::habit::{Habit, distinct, joined, masked};
use super::naming;
use crate::facts::NoDisk;
use crate::policy::{Place, Policy, Rule};
use crate::{Analysis, Call, Decider, Judged, Mode, Outcome, Override, Risk, Surroundings, Verdict, judge};

/// More rules than this are too much to take in from one card.
const MAX_HABITS: usize = 8;
/// No rule names a call with more effects that ask, so that the work stays small.
const MAX_ASKING: usize = 200;

/// Empty when no safe rule would do. With `project`, the rules hold only there.
pub fn narrow_rules(
    call: &Call,
    verdict: &Verdict,
    around: &Surroundings,
    project: Option<&Path>,
) -> Vec<Rule> {
    let habits = clearing_habits(call, verdict, around).unwrap_or_default();
    if project.is_none() && habits.iter().any(Habit::needs_project) {
        return Vec::new();
    }
    let rules = joined(habits.iter().map(|habit| habit.rule(Outcome::Allow, project)));
    if project.is_none() || clears(&rules, call, verdict, around) { rules } else { Vec::new() }
}

/// One for each effect that asks, if rules for them are safe and would let the call pass.
pub(super) fn clearing_habits(call: &Call, verdict: &Verdict, around: &Surroundings) -> Option<Vec<Habit>> {
    let by_mode = |judged: &Judged| matches!(judged.by, Decider::Mode { mode } if mode > Mode::Strict);
    if verdict.risk == Risk::Critical || asking(verdict).count() > MAX_ASKING || !asking(verdict).all(by_mode)
    {
        return None;
    }
    let each = asking(verdict).map(|judged| naming::habit(call, verdict, &judged.effect, around));
    let habits = distinct(each.collect::<Option<Vec<_>>>()?);
    let rules = || joined(habits.iter().map(|habit| habit.rule(Outcome::Allow, None)));
    let is_fit = (1..=MAX_HABITS).contains(&habits.len()) && masked(call, habits.clone()) == habits;
    (is_fit && clears(&rules(), call, verdict, around)).then_some(habits)
}

pub(super) fn asking(verdict: &Verdict) -> impl Iterator<Item = &Judged> {
    verdict.effects.iter().filter(|judged| judged.outcome != Outcome::Allow)
}

/// Whether `rules` alone settle every effect that asks. The effects' paths are already resolved.
fn clears(rules: &[Rule], call: &Call, verdict: &Verdict, around: &Surroundings) -> bool {
    let Ok(policy) = Policy::of_rules(rules, &Place { home: &around.home, facts: &NoDisk }) else {
        return false;
    };
    let effects = asking(verdict).map(|judged| judged.effect.clone()).collect();
    let analysis = Analysis { parts: verdict.parts.clone(), effects };
    let safe = Override { mode: Some(Mode::Safe), limit: None };
    judge(&policy, &[], safe, call, analysis, around, &NoDisk).outcome == Outcome::Allow
}
