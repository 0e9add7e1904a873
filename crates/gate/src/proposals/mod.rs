//! Judges a call that an agent proposes, and answers at once or makes it wait.

mod nobody;
mod stages;

use std::io;

use sayso_agents::{Guard, Proposal, Response, Stage};
use sayso_engine::trust::Scope;
use sayso_engine::{Action, Decider, Outcome, Risk, Verdict};
use sayso_protocol::journal::Fact;
use sayso_protocol::{ids, weight};

use self::nobody::with_nobody_to_ask;
use self::stages::Judgement;
use crate::case::{Case, Source};
use crate::events::Handled;
use crate::messages::{self, Message};
use crate::relays::hooked::{self, Way};
use crate::release::Approval;
use crate::sessions::{OpenCall, Progress, fingerprint};
use crate::trust::{Aftermath, Foreseen};
use crate::{Gate, card, lock};

pub fn handle(gate: &Gate, source: Source, mut proposal: Proposal, payload: &[u8]) -> io::Result<Handled> {
    let fingerprint = fingerprint(&proposal.call.tool, &proposal.call.input)?;
    // Where roles apply, the person at the terminal may not be one who can approve.
    proposal.attended &= !gate.rulebook.is_shared();
    let Some(Judgement { verdict, id, foreseen }) = stages::judge(gate, &source, &mut proposal, &fingerprint)
    else {
        return Ok(Handled::Now(source.agent.respond(proposal.stage, &Response::Allow)));
    };
    let id = id.map_or_else(ids::new_id, Ok)?;
    let (verdict, is_paused) = with_nobody_to_ask(gate, &source, &proposal, verdict);
    let case = Case { id, source, proposal, verdict };
    if let Err(message) = journal(gate, &case) {
        return Ok(refuse(gate, &case.source, case.proposal.stage, &message));
    }
    let call = OpenCall {
        id: case.id.clone(),
        agent_id: case.proposal.agent_id.clone(),
        turn: case.source.turn.clone(),
        fingerprint,
        progress: Progress::Unasked,
        note: None,
        at_terminal: None,
    };
    let Some(response) = at_once(gate, &case, foreseen.as_ref(), is_paused) else {
        return hold(gate, case, call, weight::of(payload));
    };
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
    let progress = approval.map_or(Progress::Unasked, Progress::Approved);
    lock(&gate.sessions).remember(&case.source.session, OpenCall { progress, ..call });
    Ok(Handled::Now(case.source.agent.answer(&case.proposal, &response)))
}

fn hold(gate: &Gate, case: Case, call: OpenCall, payload_bytes: usize) -> io::Result<Handled> {
    let (source, stage, offers) = (case.source.clone(), case.proposal.stage, gate.offers(&case));
    let races = case.proposal.attended && stage == Stage::Permission;
    let at_terminal = races.then(|| Box::new(Aftermath::of(&case, &offers)));
    hooked::note(gate, &case, if races { Way::Terminal } else { Way::None });
    let held = match gate.holds.enter(gate, case, offers, payload_bytes)? {
        Ok(held) => held,
        Err(message) => return Ok(refuse(gate, &source, stage, &message)),
    };
    lock(&gate.sessions)
        .remember(&source.session, OpenCall { progress: Progress::Held, at_terminal, ..call });
    Ok(Handled::Later(held))
}

fn refuse(gate: &Gate, source: &Source, stage: Stage, message: &Message) -> Handled {
    Handled::Now(source.agent.respond(stage, &Response::Deny(gate.tell(&source.session, message))))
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
