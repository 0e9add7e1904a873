//! An agent may propose one call at two stages. This judges it at each, so that it makes one request.

use sayso_agents::{Proposal, Stage};
use sayso_engine::{Decider, Effect, Judged, Outcome, Reason, Verdict};

use crate::case::Source;
use crate::sessions::Progress;
use crate::trust::{Foreseen, batches};
use crate::{Gate, context, lock};

/// A verdict, with what the session already knew of its call.
pub struct Judgement {
    pub verdict: Verdict,
    /// The call's id, if an earlier event gave it one and made no request.
    pub id: Option<String>,
    /// The answer that a person gave before the agent made the call.
    pub foreseen: Option<Foreseen>,
}

/// `None` if a person has approved the call at an earlier event.
pub fn judge(gate: &Gate, source: &Source, proposal: &mut Proposal, fingerprint: &str) -> Option<Judgement> {
    let verdict = gate.judge(source, &proposal.call);
    match proposal.stage {
        Stage::Gate => at_gate(gate, source, proposal, fingerprint, verdict),
        Stage::Permission => at_permission(gate, source, proposal, fingerprint, verdict),
    }
}

fn at_gate(
    gate: &Gate,
    source: &Source,
    proposal: &mut Proposal,
    fingerprint: &str,
    verdict: Verdict,
) -> Option<Judgement> {
    let mut verdict = refined(gate, source, proposal, verdict);
    let (mut sessions, mut id) = (lock(&gate.sessions), None);
    let outer = proposal.agent_id.as_deref().filter(|_| proposal.repeats);
    if let Some(call) = outer.and_then(|outer| sessions.named(&source.session, &source.turn, outer)) {
        if call.is_approved(&verdict) {
            fingerprint.clone_into(&mut call.fingerprint);
            return None;
        }
        id = matches!(call.progress, Progress::Unasked).then(|| call.id.clone());
    }
    let trusted = sessions.trusted(&source.session);
    let foreseen = trusted.and_then(|own| own.take_foreseen(&source.turn, &proposal.call, gate.now()));
    drop(sessions);
    if let Some(foreseen) = &foreseen {
        verdict = batches::apply(gate, foreseen, verdict);
    }
    Some(Judgement { verdict, id, foreseen })
}

fn at_permission(
    gate: &Gate,
    source: &Source,
    proposal: &mut Proposal,
    fingerprint: &str,
    verdict: Verdict,
) -> Option<Judgement> {
    let Some(earlier) = lock(&gate.sessions).second_event(&source.session, &source.turn, fingerprint) else {
        // A prompt with no first event is about something else than the call that the transcript shows.
        return Some(Judgement { verdict: asked_by_agent(verdict, proposal), id: None, foreseen: None });
    };
    let mut verdict = refined(gate, source, proposal, verdict);
    if earlier.is_approved(&verdict) {
        return None;
    }
    if !source.agent.hands_over_prompt() || source.agent.insists(proposal, &source.surroundings) {
        verdict = asked_by_agent(verdict, proposal);
    }
    proposal.agent_id = earlier.agent_id;
    let id = matches!(earlier.progress, Progress::Unasked).then_some(earlier.id);
    Some(Judgement { verdict, id, foreseen: None })
}

/// Judges a call that asks again, if the transcript tells more of it than its event did.
fn refined(gate: &Gate, source: &Source, proposal: &mut Proposal, verdict: Verdict) -> Verdict {
    if verdict.outcome != Outcome::Ask {
        return verdict;
    }
    let transcript = proposal.transcript.clone();
    let tail = || transcript.as_deref().and_then(context::tail).unwrap_or_default();
    if source.agent.refine(proposal, &tail) { gate.judge(source, &proposal.call) } else { verdict }
}

/// Sayso replaces the agent's prompts, not its other guards: what the agent still asks goes to a person.
fn asked_by_agent(verdict: Verdict, proposal: &Proposal) -> Verdict {
    let (reason, mut effects) = match verdict.outcome {
        Outcome::Allow | Outcome::Ask if proposal.question.is_some() => (Reason::AsksUser, Vec::new()),
        Outcome::Allow => (Reason::AgentAsks, verdict.effects),
        Outcome::Ask | Outcome::Deny => return verdict,
    };
    let effect = Effect { reason, target: None, span: None, part: None };
    effects.push(Judged { effect, outcome: Outcome::Ask, by: Decider::Sayso });
    Verdict { matched: verdict.matched, ..Verdict::of(effects, verdict.parts) }
}
