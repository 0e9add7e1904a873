//! A relay's requests. Each outlives its caller until the deadline, and its answer goes to one caller, once.

use std::sync::{Arc, Mutex};

use sayso_agents::Response;
use sayso_protocol::clock::{self, Millis};
use sayso_protocol::journal::Fact;
use sayso_protocol::link::{Answer, Decision, Up, Withdrawal};
use sayso_protocol::relay::{Round, ToRelay};
use sayso_protocol::socket::HEARTBEAT;
use sayso_protocol::text::{visible, visible_lines};
use tokio::sync::Notify;
use tokio::task::block_in_place;
use tokio::time::timeout;

use super::line::{Line, Running};
use crate::answers::Answered;
use crate::deadline::Deadline;
use crate::holds::Held;
use crate::messages::Message;
use crate::release::{Approval, Shown};
use crate::{Gate, holding, lock};

/// A call that a chat could not show whole is not asked about there.
const MAX_QUESTION: usize = 4000;

#[derive(Default)]
pub struct Requests(Mutex<Vec<Open>>);

struct Open {
    request: Arc<Request>,
    /// The relay that last made the call.
    line: Arc<Line>,
    /// Oldest first. All but the last are about to be told that it has taken their place.
    callers: Vec<Caller>,
}

struct Request {
    shown: Arc<Shown>,
    identity: String,
    round: Option<Round>,
    deadline: Deadline,
    changed: Notify,
}

pub struct Caller {
    line: Arc<Line>,
    number: u64,
    /// When its budget runs out.
    until: Millis,
    /// It has a chat, and has not been asked there yet.
    has_chat: bool,
}

impl Caller {
    pub fn new(line: Arc<Line>, number: u64, budget: Option<Millis>, has_chat: bool) -> Self {
        let until = budget.map_or(Millis::MAX, |budget| clock::now().saturating_add(budget));
        Self { line, number, until, has_chat }
    }

    fn is(&self, line: &Line, number: Option<u64>) -> bool {
        std::ptr::eq(&*self.line, line) && number.is_none_or(|number| number == self.number)
    }
}

impl Requests {
    /// Gives `caller` back unless the identical call has an open request. That request must be its own
    /// relay's, or have been left by a relay for the same server that has ended, as when a client restarts.
    pub fn join(&self, identity: &str, round: &Option<Round>, caller: Caller) -> Option<Caller> {
        let mut all = lock(&self.0);
        let Some(open) = all.iter_mut().find(|Open { request, line, .. }| {
            let is_heir = Arc::ptr_eq(line, &caller.line) || line.is_closed();
            is_heir && request.identity == identity && request.round == *round && request.deadline.is_ahead()
        }) else {
            return Some(caller);
        };
        open.line = caller.line.clone();
        open.callers.push(caller);
        open.request.changed.notify_one();
        None
    }

    /// With no `number`, all of the relay's callers leave.
    pub fn leave(&self, line: &Line, number: Option<u64>) {
        lock(&self.0).iter_mut().for_each(|open| open.callers.retain(|caller| !caller.is(line, number)));
    }
}

/// Makes the request, and attends to it from now on.
pub fn open(
    gate: &Arc<Gate>,
    Held { proposed, card, ending }: Held,
    identity: String,
    round: Option<Round>,
    caller: Caller,
) {
    let deadline = holding::ask(gate, &proposed, *card);
    let request = Arc::new(Request { shown: proposed, identity, round, deadline, changed: Notify::new() });
    lock(&gate.relays.requests.0).push(Open {
        request: request.clone(),
        line: caller.line.clone(),
        callers: vec![caller],
    });
    let gate = gate.clone();
    tokio::spawn(async move {
        let waiting = request.keep_waiting(&gate);
        let answered = holding::until_answered(&gate, &request.shown, ending, deadline, waiting).await;
        gate.journal.wanted.notify_one();
        while !block_in_place(|| request.deliver(&gate, &answered)) {
            timeout(HEARTBEAT, request.changed.notified()).await.ok();
        }
    });
}

/// The one way in which the socket decides: for a server that the user's settings name, and for that
/// relay's own request.
pub fn answer_from_chat(gate: &Gate, line: &Line, number: u64, approves: bool) {
    let all = lock(&gate.relays.requests.0);
    let own = all.iter().find(|open| open.callers.iter().any(|caller| caller.is(line, Some(number))));
    let Some(Open { request, .. }) = own.filter(|_| asks_in_chat(gate, line)) else { return };
    let (id, digest) = (request.shown.case.id.clone(), request.shown.digest.clone());
    let answer = if approves { Answer::Approve } else { Answer::Deny };
    let decision = Decision {
        id: id.clone(),
        digest,
        answer,
        message: None,
        answers: Vec::new(),
        reach: Default::default(),
    };
    if gate.holds.decide(decision) {
        gate.up.send(Up::Withdraw { id, why: Withdrawal::AnsweredAtTerminal }).ok();
    }
}

fn asks_in_chat(gate: &Gate, line: &Line) -> bool {
    gate.settings.ask_in_chat.iter().any(|server| server.eq_ignore_ascii_case(&line.hello.server))
}

impl Request {
    /// Until the deadline.
    async fn keep_waiting(&self, gate: &Gate) -> Withdrawal {
        while self.deadline.is_ahead() {
            let next = block_in_place(|| self.beat(gate));
            timeout(clock::until(next).min(self.deadline.left()).min(HEARTBEAT), self.changed.notified())
                .await
                .ok();
        }
        Withdrawal::Expired
    }

    /// Tells each caller how things stand. Returns when the budget of the one that stays runs out.
    fn beat(&self, gate: &Gate) -> Millis {
        let mut all = lock(&gate.relays.requests.0);
        let Some(open) = all.iter_mut().find(|open| std::ptr::eq(&*open.request, self)) else {
            return Millis::MAX;
        };
        let mut replaced = std::mem::take(&mut open.callers);
        let latest = replaced.pop();
        if let Some(caller) = latest.as_ref().filter(|caller| clock::now() < caller.until) {
            open.callers.push(Caller { line: caller.line.clone(), has_chat: false, ..*caller });
        }
        let stays = !open.callers.is_empty();
        drop(all);
        replaced.iter().for_each(|caller| self.refuse(gate, caller, &Message::Replaced));
        match latest {
            Some(Caller { line, number, until, has_chat }) if stays => {
                let language =
                    lock(&gate.controls).language(&self.shown.case.source.session).unwrap_or_default();
                let arguments =
                    || serde_json::to_string_pretty(&self.shown.case.proposal.call.input).unwrap_or_default();
                let question = (has_chat && asks_in_chat(gate, &line)).then(|| {
                    let tool = visible(&self.shown.case.proposal.call.tool);
                    format!(
                        "{}\n{}",
                        language.say("relay-question", &[("tool", &tool)]),
                        visible_lines(&arguments())
                    )
                });
                let question = question.filter(|question| question.len() <= MAX_QUESTION);
                line.send(&ToRelay::Held {
                    number,
                    deadline: self.deadline.wall,
                    note: language.say("relay-progress", &[]),
                    question,
                });
                return until;
            }
            Some(caller) => self.refuse(gate, &caller, &Message::StillWaiting),
            None => {}
        }
        Millis::MAX
    }

    /// Whether the request is over. A person's answer waits for a caller until the deadline.
    fn deliver(&self, gate: &Gate, Answered { response, is_persons }: &Answered) -> bool {
        let case = &*self.shown.case;
        let mut all = lock(&gate.relays.requests.0);
        let Some(at) = all.iter().position(|open| std::ptr::eq(&*open.request, self)) else { return true };
        if all[at].callers.is_empty() && *is_persons && self.deadline.is_ahead() {
            return false;
        }
        let mut replaced = all.remove(at).callers;
        let latest = replaced.pop();
        // Under the lock, so that a caller that leaves now is found in one place or the other.
        if let (Some(caller), Response::Allow) = (&latest, response) {
            let (id, identity, cleared) =
                (case.id.clone(), self.identity.clone(), Some(case.verdict.clone()));
            caller.line.start(caller.number, Running { id, identity, cleared, added: String::new() });
        }
        drop(all);
        replaced.iter().for_each(|caller| self.refuse(gate, caller, &Message::Replaced));
        let is_delivered = latest.is_some_and(|caller| self.hand_over(gate, &caller, response));
        if *is_persons {
            gate.journal.note(&case.id, if is_delivered { Fact::Delivered } else { Fact::HeldBack }, true);
        }
        lock(&gate.sessions).finish(
            &case.source.session,
            &case.source.turn,
            case.proposal.agent_id.as_deref(),
            "",
        );
        true
    }

    /// An approval may have waited for its caller, so it is checked once more. Says whether the answer stood.
    fn hand_over(&self, gate: &Gate, caller: &Caller, response: &Response) -> bool {
        let (case, Caller { line, number, .. }) = (&*self.shown.case, caller);
        let message = match response {
            Response::Deny(message) => message.clone(),
            Response::Allow => {
                let fresh = gate.judge(&line.source, &case.proposal.call);
                let holds = Approval::of(&case.verdict, self.deadline.wall).still_holds(&fresh);
                match &holds {
                    Ok(()) => line.send(&ToRelay::Run { number: *number }),
                    Err(message) => self.refuse(gate, caller, message),
                }
                return holds.is_ok();
            }
            _ => gate.tell(&case.source.session, &Message::Changed),
        };
        line.send(&ToRelay::Refuse { number: *number, message });
        true
    }

    fn refuse(&self, gate: &Gate, caller: &Caller, message: &Message) {
        let message = gate.tell(&self.shown.case.source.session, message);
        caller.line.send(&ToRelay::Refuse { number: caller.number, message });
    }
}
