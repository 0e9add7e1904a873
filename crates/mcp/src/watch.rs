//! Follows one request from the moment it goes to the server until its response has passed.

use bytes::Bytes;
use sayso_protocol::relay::End;

use crate::gate::{Gate, Ticket};
use crate::glance::Glance;
use crate::json::{self, Id};
use crate::replies;
use crate::strict::Message;

/// Our own progress rises by this, so that it stays below nearly all of a server's.
const STEP: f64 = 1.0 / 8192.0;

pub struct Watch {
    pub id: Id,
    pub token: Option<Id>,
    /// Its response is read whole, whatever its size.
    pub lists_tools: bool,
    pub ticket: Option<Ticket>,
    /// The last progress that the client heard, if it heard any from us.
    progress: Option<f64>,
}

impl Watch {
    /// `None` unless `message` is a request.
    pub fn of(message: &Message) -> Option<Self> {
        Some(Self {
            id: message.request_id()?.clone(),
            token: message.progress_token.clone(),
            lists_tools: message.is("tools/list"),
            ticket: None,
            progress: None,
        })
    }

    pub fn next_progress(&mut self) -> f64 {
        *self.progress.insert(self.progress.unwrap_or(0.0) + STEP)
    }

    /// From now on the call may have run.
    pub fn sent(&mut self) {
        self.end(End::Unknown);
    }

    /// The gate hears of it when this is dropped.
    pub fn end(&mut self, end: End) {
        if let Some(ticket) = &mut self.ticket {
            ticket.end = Some(end);
        }
    }

    /// Progress must keep rising, and the server knows nothing of what we sent while the call waited.
    pub fn keep_rising(&mut self, message: Bytes, glance: &Glance) -> Bytes {
        match (&glance.progress, self.progress) {
            (Some((_, theirs)), Some(ours)) => {
                if *theirs > ours {
                    self.progress = None;
                    return message;
                }
                let raised = serde_json::value::to_raw_value(&self.next_progress()).ok();
                json::edited(message, &["params", "progress"], raised.as_deref())
            }
            _ => message,
        }
    }
}

/// Shows the gate any tools that `message` lists. A list that the gate cannot take becomes an error.
pub async fn note_tools(gate: &Gate, message: Bytes, glance: &mut Glance) -> Bytes {
    let Some(tools) = glance.tools.take() else { return message };
    match gate.note(tools).await {
        Ok(()) => message,
        Err(why) => replies::no_answer(glance.id.as_ref(), &format!("The server's list was dropped: {why}.")),
    }
}
