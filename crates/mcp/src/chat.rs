//! Puts a held call's question to the client's own user, by elicitation. Only the gate can ask for this.

use std::sync::Mutex;

use bytes::Bytes;
use sayso_protocol::clock::{self, Millis};
use sayso_protocol::ids;
use serde_json::{Value, json};
use tokio::sync::oneshot;

use crate::json::{self, Fields, Id};
use crate::strict::Message;
use crate::{lock, replies};

/// Begins the id of a legacy question, and the `requestState` of a modern one.
const PREFIX: &str = "sayso-question-";
const METHOD: &str = "elicitation/create";
const KEY: &str = "sayso";
const MAX_ROUNDS: usize = 1024;

#[derive(Default)]
pub struct Chats {
    legacy: Mutex<Vec<(Id, oneshot::Sender<bool>)>>,
    modern: Mutex<Vec<Round>>,
}

/// A modern question, whose answer comes with a repeat of the call.
struct Round {
    state: Id,
    call: Option<String>,
    deadline: Millis,
}

/// What a repeat says about the question that its call was answered with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Earlier {
    NotAsked,
    Dismissed,
    Answered(bool),
}

/// A legacy question, whose answer comes as a response.
pub struct Question {
    id: Id,
    answer: Option<oneshot::Receiver<bool>>,
}

impl Chats {
    /// Also returns the request for the client.
    pub fn ask_legacy(&self, text: &str) -> Option<(Question, Bytes)> {
        let (id, (sender, answer)) = (Id::fresh(PREFIX)?, oneshot::channel());
        let mut open = lock(&self.legacy);
        open.retain(|(_, sender)| !sender.is_closed());
        open.push((id.clone(), sender));
        let request = replies::request(&id, METHOD, &form(text));
        Some((Question { id, answer: Some(answer) }, request))
    }

    /// Whether `message` answers a question of ours, and so is none of the server's business.
    pub fn take_response(&self, message: &Message) -> bool {
        let is_ours =
            |id: &&Id| message.method.is_none() && id.text().is_some_and(|id| id.starts_with(PREFIX));
        let Some(id) = message.id.as_ref().filter(is_ours) else { return false };
        let result = str::from_utf8(&message.bytes).ok().and_then(|text| Fields::of(text)?.get("result"));
        for (_, sender) in lock(&self.legacy).extract_if(.., |(open, _)| open == id) {
            result.as_ref().and_then(approves).map(|approves| sender.send(approves));
        }
        true
    }

    /// The response that makes the client ask its user and then repeat the call.
    pub fn ask_modern(&self, call: &Message, text: &str, deadline: Millis) -> Option<Bytes> {
        let state = Id::fresh(PREFIX)?;
        let result = json!({
            "resultType": "input_required",
            "inputRequests": { KEY: { "method": METHOD, "params": form(text) } },
            "requestState": state.text(),
        });
        let mut open = lock(&self.modern);
        if open.len() == MAX_ROUNDS {
            open.remove(0);
        }
        open.push(Round { state, call: ids::digest(&call.call()).ok(), deadline });
        Some(replies::result(call, &result))
    }

    /// Takes the answer to our question out of a repeat, which leaves the call as it first came.
    pub fn take_round(&self, mut call: Message) -> (Message, Earlier) {
        let is_ours = |state: &&str| state.starts_with(PREFIX);
        let Some(state) = call.params["requestState"].as_str().filter(is_ours).map(str::to_owned) else {
            return (call, Earlier::NotAsked);
        };
        let answer = approves(&call.params["inputResponses"][KEY]);
        for added in ["requestState", "inputResponses"] {
            call.bytes = json::edited(call.bytes, &["params", added], None);
            call.params[added] = Value::Null;
        }
        let round = lock(&self.modern).extract_if(.., |round| round.state.text() == Some(&state)).next();
        let fits =
            |round: Round| round.call == ids::digest(&call.call()).ok() && clock::now() < round.deadline;
        let earlier = match answer {
            _ if !round.is_some_and(fits) => Earlier::NotAsked,
            Some(approves) => Earlier::Answered(approves),
            None => Earlier::Dismissed,
        };
        (call, earlier)
    }
}

impl Question {
    /// `None` at once if there is no question, and when it is dismissed.
    pub async fn answer(question: &mut Option<Self>) -> Option<bool> {
        let question = question.as_mut()?;
        let answer = question.answer.as_mut()?.await;
        question.answer = None;
        answer.ok()
    }

    /// What takes an unanswered question off the client's screen.
    pub fn withdrawal(self) -> Option<Bytes> {
        self.answer.map(|_| replies::cancelled(&self.id))
    }
}

/// It has a field with no default, so that a client that accepts every form by itself approves nothing.
fn form(text: &str) -> Value {
    let schema = json!({ "type": "object", "properties": { "approve": { "type": "boolean" } }, "required": ["approve"] });
    json!({ "message": text, "requestedSchema": schema })
}

fn approves(result: &Value) -> Option<bool> {
    match result["action"].as_str()? {
        "accept" => result["content"]["approve"].as_bool(),
        "decline" => Some(false),
        _ => None,
    }
}
