//! Decides what may go to the server. A call waits here for the gate; all else passes at once.

use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use sayso_protocol::clock::{self, Millis};
use sayso_protocol::relay::ToRelay;
use tokio::sync::{oneshot, watch};
use tokio::time::Instant;

use crate::chat::{self, Question};
use crate::client::Client;
use crate::json::Id;
use crate::outlet::Outlet;
use crate::strict::Message;
use crate::watch::Watch;
use crate::{Relay, gate, lock, replies};

const PROGRESS_EVERY: Duration = Duration::from_secs(5);
/// The gate ends a wait at its deadline. This much later the relay does so itself.
const DEADLINE_GRACE: Millis = 3000;

/// What has to be done before a call can be judged.
pub type Preparation = Pin<Box<dyn Future<Output = ()> + Send>>;

/// Who sent a message, and the way back to them.
pub struct Caller {
    pub client: Client,
    /// The legacy HTTP session, within which request ids are unique.
    pub session: Option<String>,
    pub outlet: Outlet,
    /// Dropped to let the client's next message go ahead of this one.
    pub turn: Option<oneshot::Sender<()>>,
}

/// A message that may go to the server. Only this module makes one from a client's message.
#[must_use]
pub struct Admitted {
    message: Message,
    watch: Option<Watch>,
    /// It waited, so an HTTP response to it has begun.
    pub was_held: bool,
}

impl Admitted {
    /// A request comes with a watch.
    pub fn into_parts(self) -> (Message, Option<Watch>) {
        (self.message, self.watch)
    }
}

/// The callers that wait for the gate.
pub struct Callers {
    waiting: Mutex<Vec<Waiting>>,
    /// Set once the client has said all that it will say.
    closing: watch::Sender<bool>,
}

struct Waiting {
    session: Option<String>,
    id: Id,
    /// Dropped to cancel.
    stay: oneshot::Sender<()>,
}

impl Callers {
    pub fn new() -> Self {
        Self { waiting: Mutex::default(), closing: watch::Sender::new(false) }
    }

    /// From now on, no call waits for a person.
    pub fn close(&self) {
        self.closing.send_replace(true);
    }

    pub fn has_session(&self, session: &str) -> bool {
        lock(&self.waiting)
            .iter()
            .any(|caller| caller.session.as_deref() == Some(session) && !caller.stay.is_closed())
    }

    pub fn end_session(&self, session: &str) {
        lock(&self.waiting).retain(|caller| caller.session.as_deref() != Some(session));
    }

    fn enter(&self, session: Option<String>, id: Id) -> oneshot::Receiver<()> {
        let (stay, cancelled) = oneshot::channel();
        let mut waiting = lock(&self.waiting);
        waiting.retain(|caller| !caller.stay.is_closed());
        waiting.push(Waiting { session, id, stay });
        cancelled
    }

    /// Whether such a caller waited.
    pub fn cancel(&self, session: &Option<String>, id: &Id) -> bool {
        let named = |caller: &mut Waiting| caller.session == *session && caller.id == *id;
        lock(&self.waiting).extract_if(.., named).filter(|caller| !caller.stay.is_closed()).count() > 0
    }
}

/// `None` if the message ends here. Its caller then has all the answer that it gets.
/// A call is judged only after `first`, and can be cancelled during that.
pub async fn admit(
    relay: &Arc<Relay>,
    message: Message,
    caller: &mut Caller,
    first: Option<Preparation>,
) -> Option<Admitted> {
    let cancels_held = message.cancels.as_ref().is_some_and(|id| relay.callers.cancel(&caller.session, id));
    if cancels_held || relay.chats.take_response(&message) {
        return None;
    }
    let watch = Watch::of(&message);
    if !message.is_call() {
        return Some(Admitted { message, watch, was_held: false });
    }
    let (message, chat) = relay.chats.take_round(message);
    let mut call = Call { relay, message, watch: watch?, chat, deadline: None, question: None };
    let cancelled = relay.callers.enter(caller.session.clone(), call.watch.id.clone());
    let outlet = caller.outlet.clone();
    let cleared = tokio::select! {
        // A caller that has gone comes before an approval that is already here.
        biased;
        _ = cancelled => Err(None),
        () = outlet.closed() => Err(None),
        cleared = call.wait(caller, first) => cleared,
    };
    if let Some(withdrawal) = call.question.take().and_then(Question::withdrawal) {
        outlet.message(withdrawal).await;
    }
    match cleared {
        Ok(()) => Some(Admitted {
            was_held: call.deadline.is_some(),
            message: call.message,
            watch: Some(call.watch),
        }),
        Err(answer) => {
            outlet.message(answer?).await;
            None
        }
    }
}

/// A call on its way through the gate.
struct Call<'a> {
    relay: &'a Relay,
    message: Message,
    watch: Watch,
    chat: chat::Earlier,
    /// Known once it is held.
    deadline: Option<Millis>,
    question: Option<Question>,
}

impl Call<'_> {
    /// The error is the response that the client gets, if it gets one.
    async fn wait(
        &mut self,
        caller: &mut Caller,
        first: Option<Preparation>,
    ) -> Result<(), Option<bytes::Bytes>> {
        if let Some(first) = first {
            first.await;
        }
        let client = Client::of(&self.message).unwrap_or(caller.client);
        let may_chat = client.has_chat && self.chat == chat::Earlier::NotAsked;
        let call = |this: &Self| {
            let mut call = this.message.call();
            call.budget = this.relay.hold.or(client.budget).map(clock::millis);
            call.has_chat = may_chat && call.round.is_none();
            call
        };
        let mut ticket = self.relay.gate.ask(call(self)).await.map_err(|why| self.refuse(&why))?;
        let mut closing = self.relay.callers.closing.subscribe();
        let mut next_progress = Instant::now();
        loop {
            let reply = tokio::select! {
                biased;
                _ = closing.wait_for(|closing| *closing), if self.deadline.is_some() => return Err(None),
                reply = ticket.next() => reply,
                Some(approves) = Question::answer(&mut self.question) => {
                    ticket.answer_from_chat(approves);
                    continue;
                }
            };
            if reply.is_err() && self.relay.gate.comes_back().await {
                ticket = self.relay.gate.ask(call(self)).await.map_err(|why| self.refuse(&why))?;
                continue;
            }
            let reply = reply.map_err(|why| self.refuse(&why))?;
            // Also true of an approval that sat unread while this process was stopped.
            if self.deadline.is_some_and(|deadline| clock::now() - DEADLINE_GRACE > deadline) {
                return Err(self.refuse(&gate::denied("the deadline has passed")));
            }
            let (deadline, note, question) = match reply {
                ToRelay::Run { .. } => break,
                ToRelay::Refuse { message, .. } => return Err(self.refuse(&message)),
                ToRelay::Noted { .. } => continue,
                ToRelay::Held { deadline, note, question, .. } => (deadline, note, question),
            };
            (self.deadline, caller.turn) = (Some(deadline), None);
            if let chat::Earlier::Answered(approves) =
                std::mem::replace(&mut self.chat, chat::Earlier::Dismissed)
            {
                ticket.answer_from_chat(approves);
            }
            if let Some(text) = &question
                && self.message.version().is_some()
            {
                return Err(self.relay.chats.ask_modern(&self.message, text, deadline));
            }
            if Instant::now() >= next_progress {
                next_progress = Instant::now() + PROGRESS_EVERY;
                self.show_progress(&note, &caller.outlet).await;
            }
            if let Some((question, request)) = question.and_then(|text| self.relay.chats.ask_legacy(&text)) {
                self.question = Some(question);
                caller.outlet.message(request).await;
            }
        }
        self.watch.ticket = Some(ticket);
        Ok(())
    }

    async fn show_progress(&mut self, note: &str, outlet: &Outlet) {
        outlet.keep_alive().await;
        if let Some(token) = &self.message.progress_token {
            outlet.message(replies::progress(token, self.watch.next_progress(), note)).await;
        }
    }

    fn refuse(&self, message: &str) -> Option<bytes::Bytes> {
        Some(replies::not_run(&self.message, message))
    }
}
