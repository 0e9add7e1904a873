//! Judges a call that an agent proposes, and answers at once or makes it wait.

use std::io;

use sayso_agents::{Guard, Proposal, Response, Stage};
use sayso_engine::trust::Scope;
use sayso_engine::{Action, Decider, Effect, Judged, Mode, Outcome, Reason, Risk, Verdict};
use sayso_protocol::ids;
use sayso_protocol::journal::Fact;

use crate::case::{Case, Source};
use crate::events::Handled;
use crate::messages::{self, Message};
use crate::relays::hooked::{self, Way};
use crate::release::Approval;
use crate::sessions::{OpenCall, Progress, fingerprint};
use crate::trust::{Foreseen, Sequel, batches};
use crate::{Gate, card, context, lock};

pub fn handle(
    gate: &Gate,
    source: Source,
    mut proposal: Proposal,
    payload_bytes: usize,
) -> io::Result<Handled> {
    let (agent, stage, session) = (source.agent, proposal.stage, source.session.clone());
    let now = |response: Response| Ok(Handled::Now(agent.respond(stage, &response)));
    let fingerprint = fingerprint(&proposal.call.tool, &proposal.call.input)?;
    // Where roles apply, the person at the terminal may not be one who can approve.
    proposal.attended &= !gate.rulebook.is_shared();
    let mut verdict = gate.judge(&source, &proposal.call);
    let transcript = proposal.transcript.clone();
    let tail = || transcript.as_deref().and_then(context::tail).unwrap_or_default();
    let (mut earlier, mut foreseen) = (None, None);
    if stage == Stage::Permission {
        earlier = lock(&gate.sessions).second_event(&session, &source.turn, &fingerprint);
    }
    // A prompt with no first event is about something else than the call that the transcript shows.
    let is_in_transcript = stage == Stage::Gate || earlier.is_some();
    if verdict.outcome == Outcome::Ask && is_in_transcript && agent.refine(&mut proposal, &tail) {
        verdict = gate.judge(&source, &proposal.call);
    }
    let mut id = None;
    if stage == Stage::Permission {
        if earlier.as_ref().is_some_and(|call| call.is_approved(&verdict)) {
            return now(Response::Allow);
        }
        if earlier.is_none() || !agent.hands_over_prompt() || agent.insists(&proposal, &source.surroundings) {
            verdict = asked_by_agent(verdict, &proposal);
        }
        if let Some(call) = earlier {
            id = matches!(call.progress, Progress::Unasked).then_some(call.id);
            proposal.agent_id = call.agent_id;
        }
    } else {
        let mut sessions = lock(&gate.sessions);
        let outer = proposal.agent_id.as_deref().filter(|_| proposal.repeats);
        if let Some(call) = outer.and_then(|outer| sessions.named(&session, &source.turn, outer)) {
            if call.is_approved(&verdict) {
                call.fingerprint = fingerprint;
                return now(Response::Allow);
            }
            id = matches!(call.progress, Progress::Unasked).then(|| call.id.clone());
        }
        foreseen = sessions
            .trusted(&session)
            .and_then(|own| own.take_foreseen(&source.turn, &proposal.call, gate.now()));
    }
    if let Some(foreseen) = &foreseen {
        verdict = batches::apply(gate, foreseen, verdict);
    }
    let id = id.map_or_else(ids::new_id, Ok)?;
    let (verdict, is_paused) = with_nobody_to_ask(gate, &source, &proposal, verdict);
    let case = Case { id, source, proposal, verdict };
    if let Err(message) = journal(gate, &case) {
        return now(Response::Deny(gate.tell(&session, &message)));
    }
    let (id, agent_id, turn) = (case.id.clone(), case.proposal.agent_id.clone(), case.source.turn.clone());
    let remember = |progress, at_terminal| {
        let call = OpenCall { id, agent_id, turn, fingerprint, progress, note: None, at_terminal };
        lock(&gate.sessions).remember(&session, call);
    };
    if let Some(response) = at_once(gate, &case, foreseen.as_ref(), is_paused) {
        // A call of a batch was approved as any other is, so its second event asks no more.
        let approved = foreseen.filter(|_| matches!(granted(&case.verdict), Some(Scope::Batch)));
        let approval = approved.map(|foreseen| Approval::of(&case.verdict, foreseen.term.until()));
        let way = match case.verdict.outcome {
            Outcome::Allow if approval.is_none() => Way::Allowed,
            Outcome::Allow => Way::Approved,
            Outcome::Ask if is_paused => Way::Approved,
            Outcome::Ask | Outcome::Deny => Way::None,
        };
        hooked::note(gate, &case, way);
        remember(approval.map_or(Progress::Unasked, Progress::Approved), None);
        return Ok(Handled::Now(agent.answer(&case.proposal, &response)));
    }
    let offers = gate.offers(&case);
    let races = case.proposal.attended && stage == Stage::Permission;
    let at_terminal = races.then(|| Box::new(Sequel::of(&case, &offers)));
    hooked::note(gate, &case, if races { Way::Terminal } else { Way::None });
    match gate.holds.enter(gate, case, offers, payload_bytes)? {
        Ok(held) => {
            remember(Progress::Held, at_terminal);
            Ok(Handled::Later(held))
        }
        Err(message) => now(Response::Deny(gate.tell(&session, &message))),
    }
}

/// Writes the verdict down. Only a read passes before that has worked.
pub fn journal(gate: &Gate, case: &Case) -> Result<(), Message> {
    let fact = Fact::Judged(Box::new(card::for_journal(gate, case)));
    if (case.verdict.outcome, case.verdict.risk) == (Outcome::Allow, Risk::Read) {
        gate.journal.note(&case.id, fact, false);
        return Ok(());
    }
    gate.journal.append(&case.id, fact).map_err(|error| {
        tracing::error!("cannot write the journal: {error}");
        Message::NoJournal(error.to_string())
    })
}

/// The verdict while the user is away or Sayso is paused, and whether the call is left to the agent.
fn with_nobody_to_ask(
    gate: &Gate,
    source: &Source,
    proposal: &Proposal,
    verdict: Verdict,
) -> (Verdict, bool) {
    let space = gate.rulebook.governing(proposal.call.server(), source.surroundings.project.as_deref());
    let settings = space.map(|space| space.settings);
    let mut controls = lock(&gate.controls);
    let is_off = settings.is_some_and(|settings| !settings.approvals)
        && !controls.is_tightened(&source.session, gate.now());
    // No pause steps around a space's floor, or around the approvers that a rule names.
    let may_pause =
        !gate.rulebook.is_shared() || settings.is_some_and(|settings| settings.floor == Mode::Open);
    let is_left = (is_off || (may_pause && controls.is_paused(&source.session, gate.now())))
        && verdict.terms.is_empty();
    let revision = if verdict.outcome == Outcome::Deny {
        return (verdict, false);
    } else if controls.is_away(gate.now()) {
        (Outcome::Deny, Decider::Away)
    } else if proposal.guard != Guard::None && is_left {
        (Outcome::Ask, Decider::Paused)
    } else {
        return (verdict, false);
    };
    let revised = verdict.revised(|judged, _| (judged.outcome == Outcome::Ask).then(|| revision.clone()));
    (revised, revision.1 == Decider::Paused)
}

/// The response, unless the call has to wait for a person.
fn at_once(gate: &Gate, case: &Case, foreseen: Option<&Foreseen>, is_paused: bool) -> Option<Response> {
    let Case { source, proposal, verdict, .. } = case;
    let keeps_its_say = match (proposal.guard, granted(verdict)) {
        (_, Some(Scope::Batch)) | (Guard::None | Guard::Prompt, _) | (Guard::Review, Some(_)) => false,
        (Guard::Review | Guard::Plan, _) => verdict.risk > Risk::Read,
    };
    match verdict.outcome {
        Outcome::Deny => {
            let message = match foreseen.and_then(|foreseen| foreseen.refusal.clone()) {
                Some(guidance) => Message::Denied(guidance),
                None => Message::forbidden(verdict),
            };
            Some(Response::Deny(gate.tell(&source.session, &message)))
        }
        _ if is_paused => Some(Response::Defer),
        // A question needs no approval to be put. Its request is made when the terminal shows it too.
        _ if proposal.call.action == Action::Question => {
            (proposal.stage == Stage::Gate || proposal.question.is_none()).then_some(Response::Defer)
        }
        Outcome::Allow if keeps_its_say => Some(Response::Defer),
        Outcome::Allow => Some(Response::Allow),
        Outcome::Ask if proposal.attended && proposal.stage == Stage::Gate => {
            let language = lock(&gate.controls).language(&source.session).unwrap_or_default();
            Some(Response::Prompt(messages::prompt(language, verdict)))
        }
        Outcome::Ask => None,
    }
}

/// The scope of the grant that let the call pass, if one did.
fn granted(verdict: &Verdict) -> Option<Scope> {
    let scopes = verdict.effects.iter().filter_map(|judged| match judged.by {
        Decider::Grant { scope, .. } if verdict.outcome == Outcome::Allow => Some(scope),
        _ => None,
    });
    scopes.max_by_key(|scope| *scope == Scope::Batch)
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
