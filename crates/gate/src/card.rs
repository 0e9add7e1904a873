//! Describes a call: whole for the person who decides, and short and masked for the journal.

use std::cmp::Reverse;
use std::collections::HashSet;

use sayso_agents::Stage;
use sayso_engine::learning::Lesson;
use sayso_engine::mask::{mask, mask_excerpts};
use sayso_engine::trust::Offers;
use sayso_engine::{Action, Decider, Outcome, highlight};
use sayso_protocol::journal::JudgedCall;
use sayso_protocol::link::{Card, Cause};
use sayso_protocol::team::first_space;
use serde_json::Value;

use crate::Gate;
use crate::case::Case;

/// A command with more causes than this shows the riskiest. Its text is always whole.
const MAX_CAUSES: usize = 200;
/// The bytes of any one field that the journal keeps.
const MAX_FIELD: usize = 16 << 10;

pub fn for_person(gate: &Gate, case: &Case, offers: Offers) -> Card {
    let call = &case.proposal.call;
    let mut seen = HashSet::new();
    let mut asking: Vec<_> = (case.verdict.effects.iter())
        .filter(|judged| judged.outcome == Outcome::Ask)
        .filter(|judged| seen.insert((judged.effect.reason, &judged.effect.target, judged.effect.span)))
        .collect();
    asking.sort_by_key(|judged| Reverse(judged.effect.risk()));
    Card {
        agent: call.agent.clone(),
        session: case.source.session.1.clone(),
        tool: call.tool.clone(),
        cwd: call.cwd.display().to_string(),
        project: project(case),
        risk: case.verdict.risk,
        action: call.action.clone(),
        arguments: match case.proposal.question {
            Some(_) => serde_json::Map::new(),
            None => {
                let why = case
                    .proposal
                    .justification
                    .iter()
                    .map(|why| ("justification".into(), why.as_str().into()));
                remaining_arguments(&call.input, &call.action).into_iter().chain(why).collect()
            }
        },
        lists_all_causes: asking.len() <= MAX_CAUSES,
        causes: asking.into_iter().take(MAX_CAUSES).map(Cause::from).collect(),
        highlights: if let Action::Shell { command, .. } = &call.action {
            highlight(command)
        } else {
            Vec::new()
        },
        question: case.proposal.question.clone(),
        // The prompt of a subagent in the background does not show while its hook waits.
        at_terminal: case.proposal.stage == Stage::Permission
            && case.source.turn.subagent.is_none()
            && !case.source.agent.hands_over_prompt(),
        offers,
        space: case.space(gate),
        terms: case.verdict.terms.clone(),
    }
}

/// The arguments whose text `action` does not already hold.
fn remaining_arguments(input: &Value, action: &Action) -> serde_json::Map<String, Value> {
    let mut shown: Vec<&String> = match action {
        Action::Shell { command: text, .. }
        | Action::Read { path: text }
        | Action::List { path: text }
        | Action::Fetch { url: text }
        | Action::WebSearch { query: text } => vec![text],
        Action::Search { pattern, path, glob, .. } => [pattern, path].into_iter().chain(glob).collect(),
        Action::Write { path, content } => vec![path, content],
        Action::Edit { path, old, new } => vec![path, old, new],
        Action::Patch { readable: true, .. } => return serde_json::Map::new(),
        Action::Patch { .. }
        | Action::Several { .. }
        | Action::Mcp { .. }
        | Action::Bookkeeping
        | Action::Question
        | Action::Other => Vec::new(),
    };
    let Value::Object(arguments) = input else {
        return [("input".to_owned(), input.clone())].into_iter().collect();
    };
    // Each text accounts for one argument, so a second argument with the same text stays.
    let mut is_shown =
        |value: &Value| shown.iter().position(|text| value == *text).map(|at| shown.remove(at)).is_some();
    arguments
        .iter()
        .filter(|(_, value)| !is_shown(value))
        .map(|(key, value)| (key.clone(), value.clone()))
        .collect()
}

pub fn for_journal(gate: &Gate, case: &Case) -> JudgedCall {
    let call = &case.proposal.call;
    let mut cause = case.verdict.cause().cloned();
    if let Some(target) = cause.as_mut().and_then(|cause| cause.effect.target.as_mut()) {
        mask_excerpts(head(call.subject()), [&mut *target]);
        *target = clipped(target);
    }
    // A rule with no name is known by its conditions, which may hold a secret.
    if let Some(Decider::Rule { name, why }) = cause.as_mut().map(|cause| &mut cause.by) {
        why.iter_mut().chain([name]).for_each(|text| *text = masked(text));
    }
    let subject = masked(call.subject());
    let governing = case.governing(gate);
    JudgedCall {
        agent: call.agent.clone(),
        session: clipped(&case.source.session.1),
        task: case.source.turn.task.as_deref().map(clipped),
        project: project(case),
        cwd: clipped(&call.cwd.to_string_lossy()),
        tool: clipped(&call.tool),
        outline: crate::outline::of(call, &subject),
        subject,
        policy_version: governing.as_ref().map(|space| space.version),
        space: governing.map_or_else(first_space, |space| space.name),
        outcome: case.verdict.outcome,
        risk: case.verdict.risk,
        cause,
        matched: case.verdict.matched.iter().map(|(outcome, title)| (*outcome, masked(title))).collect(),
        lesson: Lesson::of(call, &case.verdict, &case.source.surroundings),
    }
}

fn project(case: &Case) -> Option<String> {
    case.source.surroundings.project.as_ref().map(|project| project.display().to_string())
}

pub fn masked(text: &str) -> String {
    clipped(&mask(head(text)))
}

/// More than is kept, so that a secret is still recognised where the cut goes through it.
fn head(text: &str) -> &str {
    &text[..text.floor_char_boundary(2 * MAX_FIELD)]
}

fn clipped(text: &str) -> String {
    let kept = &text[..text.floor_char_boundary(MAX_FIELD)];
    // PostgreSQL cannot store a NUL in text.
    kept.replace('\0', "\u{fffd}") + if kept.len() < text.len() { "…" } else { "" }
}
