//! What the gate does with the end of a wait.

use std::sync::Arc;

use sayso_agents::{Amendment, Response, Stage};
use sayso_protocol::clock::Millis;
use sayso_protocol::journal::Fact;
use sayso_protocol::link::{Answer, Decision, Up, Withdrawal};

use crate::case::Case;
use crate::holds::{Ending, Forms};
use crate::messages::Message;
use crate::relays::hooked::{self, Way};
use crate::release::Shown;
use crate::sessions::{Progress, fingerprint};
use crate::trust::{Aftermath, Foreseen, batches};
use crate::{Gate, lock};

pub struct Answered {
    pub response: Response,
    /// The response is a person's answer, whose delivery the record follows.
    pub is_persons: bool,
}

/// Blocks.
pub fn answer(gate: &Gate, proposed: &Shown, ending: Ending, deadline: Millis) -> Answered {
    let case = &*proposed.case;
    let deny = |message| Response::Deny(gate.tell(&case.source.session, &message));
    // A question stays at the terminal, where the user may still be reading it.
    let unanswered = |message| if case.proposal.question.is_some() { Response::Defer } else { deny(message) };
    // Only a wait that the terminal may have ended leaves its aftermath to the agent's next event.
    if !matches!(ending, Ending::Withdrawn(Withdrawal::NobodyWaits))
        && let Some(call) = lock(&gate.sessions).call(&case.source.session, &case.id)
    {
        call.at_terminal = None;
    }
    let (response, is_persons) = match ending {
        Ending::Withdrawn(why) => {
            gate.up.send(Up::Withdraw { id: case.id.clone(), why }).ok();
            (unanswered(Message::Withdrawn(why)), false)
        }
        Ending::Refused(why) => (unanswered(Message::NotAsked(why)), false),
        Ending::Decided(decision, forms) if decision.answer == Answer::Deny => {
            gate.hold_denial(&case.source.session, Aftermath::of(case, &proposed.offers));
            foresee(gate, case, &decision, &forms.siblings);
            (deny(Message::Denied(decision.message)), true)
        }
        Ending::Decided(decision, forms) => match approve(gate, decision, &forms, deadline) {
            Ok(response) => (response, true),
            Err(message) => {
                gate.journal.note(&case.id, Fact::HeldBack, true);
                (deny(message), false)
            }
        },
    };
    close(gate, case, |progress| matches!(progress, Progress::Held));
    Answered { response, is_persons }
}

/// Everything here comes before the answer leaves, because the agent's next event follows at once.
fn approve(gate: &Gate, decision: Decision, forms: &Forms, deadline: Millis) -> Result<Response, Message> {
    let shown = forms.named(&decision.digest).ok_or(Message::Changed)?;
    let approval = shown.release(gate, deadline)?;
    let case @ Case { id, source, proposal, verdict } = &*shown.case;
    let fingerprint = fingerprint(&proposal.call.tool, &proposal.call.input).map_err(|_| Message::Changed)?;
    let note = shown.is_edited.then(|| Message::Edited(proposal.call.subject().to_owned()));
    if let Some(call) = lock(&gate.sessions).call(&source.session, id) {
        (call.fingerprint, call.note) = (fingerprint, note);
        if proposal.stage == Stage::Gate {
            call.progress = Progress::Approved(approval);
        }
    }
    if proposal.question.is_some() {
        return Ok(Response::AllowAs(source.agent.amended(proposal, Amendment::Answers(decision.answers))));
    }
    if let Some(story) = lock(&gate.sessions).story(&source.session) {
        story.approved += 1;
    }
    hooked::note(gate, case, Way::Approved);
    gate.during_task(&source.session, source.task, |trusted| trusted.trust.lift(verdict));
    foresee(gate, case, &decision, &forms.siblings);
    let scope = decision.reach.scope.unwrap_or(shown.offers.usual());
    if let Some(cover) = shown.offers.cover(scope) {
        gate.grant(case, scope, cover.clone(), decision.reach.seconds);
    }
    Ok(if shown.is_edited { Response::AllowAs(proposal.call.input.clone()) } else { Response::Allow })
}

/// Keeps what the decision says of each sibling, for when it comes.
fn foresee(gate: &Gate, Case { id, source, .. }: &Case, decision: &Decision, siblings: &[Arc<Shown>]) {
    for shown in siblings.iter().filter(|shown| !batches::is_known(gate, &shown.case)) {
        let refusal = if decision.reach.left_out.contains(&shown.digest) {
            gate.hold_denial(&source.session, Aftermath::of(&shown.case, &shown.offers));
            Some(decision.message.clone())
        } else if decision.reach.siblings.contains(&shown.digest) {
            None
        } else {
            continue;
        };
        let foreseen = Foreseen { request: id.clone(), shown: shown.clone(), term: gate.term(None), refusal };
        gate.during_task(&source.session, source.task, |trusted| trusted.foreseen.push(foreseen));
    }
}

pub fn close(gate: &Gate, case: &Case, applies: impl Fn(&Progress) -> bool) {
    if let Some(call) =
        lock(&gate.sessions).call(&case.source.session, &case.id).filter(|call| applies(&call.progress))
    {
        call.progress = Progress::Closed;
    }
}
