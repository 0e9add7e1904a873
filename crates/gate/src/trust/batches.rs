//! Shows the later calls of a reply beside the one that waits, and passes each if it comes exactly as shown.

use std::collections::HashSet;
use std::sync::Arc;

use sayso_engine::trust::{Offers, Scope};
use sayso_engine::{Action, Decider, Judged, Outcome, Verdict};
use sayso_protocol::link::Edit;

use super::session::Foreseen;
use crate::case::Case;
use crate::release::Shown;
use crate::sessions::fingerprint;
use crate::{Gate, lock, previews};

/// The rest ask in a review of their own.
const MAX_SIBLINGS: usize = 50;

/// The calls after `case` in the transcript that would ask too, judged and previewed. Blocks.
pub fn siblings(gate: &Gate, case: &Case, transcript_tail: &str) -> Vec<(Arc<Shown>, Edit)> {
    if case.proposal.question.is_some() {
        return Vec::new();
    }
    let calls = case.source.agent.later_calls(&case.proposal, transcript_tail).into_iter();
    let mut seen = HashSet::new();
    let judged = calls.filter(|call| call.action != Action::Question).filter_map(|call| {
        let mut sibling = case.with_call(call);
        sibling.verdict = gate.judge(&sibling.source, &sibling.proposal.call);
        let by_rule =
            |judged: &Judged| judged.outcome == Outcome::Ask && matches!(judged.by, Decider::Rule { .. });
        // No grant beats an ask rule, so such a call asks by itself.
        if sibling.verdict.outcome != Outcome::Ask || sibling.verdict.effects.iter().any(by_rule) {
            return None;
        }
        // Other people may decide there.
        if sibling.space(gate) != case.space(gate) {
            return None;
        }
        let (shown, card) = Shown::new(gate, sibling, Offers::default(), false).ok()?;
        (!is_known(gate, &shown.case) && seen.insert(shown.digest.clone())).then(|| {
            let edit = shown.with_preview(gate, card);
            (Arc::new(shown), edit)
        })
    });
    judged.take(MAX_SIBLINGS).collect()
}

/// Whether the call has come already, or has its answer. Some agents run their hooks side by side.
pub fn is_known(gate: &Gate, Case { source, proposal, .. }: &Case) -> bool {
    let Ok(fingerprint) = fingerprint(&proposal.call.tool, &proposal.call.input) else { return true };
    let mut sessions = lock(&gate.sessions);
    let is_same = |known: &Foreseen| known.shown.case.proposal.call == proposal.call;
    sessions.is_open(&source.session, &source.turn, &fingerprint)
        || sessions.trusted(&source.session).is_some_and(|trusted| trusted.foreseen.iter().any(is_same))
}

/// `verdict` with the answer that was given ahead, if all that it asks about was shown and the preview still holds.
pub fn apply(gate: &Gate, Foreseen { request, shown, refusal, .. }: &Foreseen, verdict: Verdict) -> Verdict {
    if refusal.is_some() {
        return verdict.revised(|_, _| Some((Outcome::Deny, Decider::Denied { request: request.clone() })));
    }
    let mut asking = verdict.effects.iter().filter(|judged| judged.outcome != Outcome::Allow);
    let is_as_shown = asking.all(|judged| shown.case.verdict.effects.contains(judged))
        && shown.preview.get().is_some_and(|seen| previews::still_holds(seen, &shown.fresh_preview(gate)));
    let cleared = (Outcome::Allow, Decider::Grant { id: request.clone(), scope: Scope::Batch });
    verdict.revised(|judged, _| (is_as_shown && judged.outcome == Outcome::Ask).then(|| cleared.clone()))
}
