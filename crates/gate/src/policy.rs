//! The desk's errands about the policy: its text, and calls judged under another.

use std::collections::HashMap;
use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use sayso_engine::policy::{Conditions, Document, Rule};
use sayso_engine::{Call, Decider, Verdict};
use sayso_protocol::link::Cause;
use sayso_protocol::policy::{PolicyText, Trial, TrialCall, subject_of};

use crate::Gate;
use crate::disk::resolve;
use crate::rulebook::editing::{self, Draft};

const TRIAL_PATIENCE: Duration = Duration::from_millis(1500);

pub fn read(gate: &Gate) -> Result<PolicyText, String> {
    // The rulebook must see each text, for it to become a version.
    match gate.rulebook.policy_text() {
        Some(text) => Ok(PolicyText::new(text, None)),
        None => editing::text(&gate.settings.paths).map_err(|error| error.to_string()),
    }
}

/// Says whether the file was still at `version`, and so was replaced.
pub fn replace(gate: &Gate, version: &str, text: String) -> Result<bool, String> {
    gate.rulebook.state();
    let replaced = Draft::begin(&gate.settings.paths).and_then(|draft| draft.replace(version, text));
    gate.rulebook.state();
    match replaced {
        Err(error) if error.kind() == io::ErrorKind::ResourceBusy => Ok(false),
        replaced => replaced.map(|()| true).map_err(|error| error.to_string()),
    }
}

/// Judges as many of `calls` as there is time for, in order. `None` is for one that too little is known of.
pub fn try_calls(
    gate: &Gate,
    of_space: Option<String>,
    text: &str,
    calls: Vec<TrialCall>,
) -> Result<Vec<Option<Trial>>, String> {
    let start = Instant::now();
    let other = gate.rulebook.load(text).map_err(|problem| problem.message)?;
    let rules = |text: &str| Document::parse(text).map(|document| document.rules).unwrap_or_default();
    let current = of_space.clone().map_or_else(|| read(gate).map(|own| own.text), Ok)?;
    let testers = ArgumentRules::among(&rules(&current), &rules(text));
    let of_space =
        of_space.map(|text| gate.rulebook.load(&text)).transpose().map_err(|problem| problem.message)?;
    let (mut trials, mut pinned) = (Vec::new(), HashMap::new());
    for mut tried in calls {
        if !trials.is_empty() && start.elapsed() > TRIAL_PATIENCE {
            break;
        }
        let cwd = tried.cwd.take().map_or_else(|| gate.settings.paths.home.clone(), PathBuf::from);
        if !cwd.is_absolute() {
            trials.push(None);
            continue;
        }
        let pin = |cwd: &PathBuf| (resolve(cwd), gate.pin(cwd, None));
        let (cwd, mut around) = pinned.entry(cwd).or_insert_with_key(pin).clone();
        around.project = tried.project.take().map(PathBuf::from).or(around.project);
        let omitted = std::mem::take(&mut tried.outline.omitted);
        let [before, after] = gate.rulebook.compare(of_space.as_ref(), &other, &call(tried, cwd), &around);
        trials.push((!testers.miss(&omitted, [&before, &after])).then(|| Trial {
            before: before.outcome,
            after: after.outcome,
            risk: after.risk,
            cause: after.cause().map(Cause::from),
        }));
    }
    Ok(trials)
}

fn call(TrialCall { agent, tool, subject, mut outline, .. }: TrialCall, cwd: PathBuf) -> Call {
    outline.arguments.extend(outline.subject_in.map(|name| (name, subject.clone().into())));
    if let Some(place) = subject_of(&mut outline.action) {
        *place = subject;
    }
    Call { agent, tool, cwd, action: outline.action, input: outline.arguments.into() }
}

/// The rules of two policies that test arguments.
struct ArgumentRules(Vec<ArgumentRule>);

struct ArgumentRule {
    title: String,
    /// The first step of each path that it tests.
    names: Vec<String>,
    is_in_both: bool,
}

impl ArgumentRules {
    fn among(old: &[Rule], new: &[Rule]) -> Self {
        let described = old.iter().chain(new).filter_map(|rule| {
            let names = Some(tested(&rule.when)).filter(|names| !names.is_empty())?;
            Some(ArgumentRule {
                title: rule.title(),
                names,
                is_in_both: old.contains(rule) && new.contains(rule),
            })
        });
        Self(described.collect())
    }

    /// Whether a rule that differs, or one that decided, tests an argument that was not kept.
    fn miss(&self, omitted: &[String], verdicts: [&Verdict; 2]) -> bool {
        let decided = |title: &str| {
            let mut effects = verdicts.iter().flat_map(|verdict| &verdict.effects);
            effects.any(|judged| matches!(&judged.by, Decider::Rule { name, .. } if name == title))
        };
        let is_omitted = |name: &String| {
            omitted.iter().any(|other| name == "*" || other == "*" || other.eq_ignore_ascii_case(name))
        };
        (self.0.iter())
            .any(|rule| rule.names.iter().any(is_omitted) && (!rule.is_in_both || decided(&rule.title)))
    }
}

fn tested(when: &Conditions) -> Vec<String> {
    let own = when.argument.keys().filter_map(|path| path.split('.').next()).map(str::to_owned);
    own.chain(when.all.iter().chain(&when.any).chain(when.not.as_deref()).flat_map(tested)).collect()
}
