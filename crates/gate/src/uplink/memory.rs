//! What the desk has to be told again on each new connection, so that a cut link loses and doubles nothing.

use std::collections::{BTreeMap, VecDeque};
use std::mem::{Discriminant, discriminant};

use sayso_protocol::link::{Down, Up};
use sayso_protocol::session::Session;
use tokio_tungstenite::tungstenite::Message;

const MAX_SESSIONS: usize = 200;
/// A decision can come twice within seconds, when two desks both pass it on.
const MAX_DECIDED: usize = 4096;

/// It keeps messages as they were sent, since a copy of one of those shares its bytes.
#[derive(Default)]
pub struct Memory {
    /// For each waiting call: its ask, and the latest of each message that followed.
    held: BTreeMap<String, Vec<(Discriminant<Up>, Message)>>,
    decided: VecDeque<String>,
    sessions: Vec<Session>,
    policy: Option<Message>,
    /// The entries that the desk has yet to confirm.
    journal: Option<Message>,
}

impl Memory {
    /// Returns what to send.
    pub fn sent(&mut self, message: &Up) -> Option<Message> {
        let (kind, text) = (discriminant(message), encode(message)?);
        match message {
            Up::Ask(ask) => drop(self.held.insert(ask.id.clone(), vec![(kind, text.clone())])),
            Up::Context { id, .. } | Up::Preview { id, .. } | Up::Siblings { id, .. } => {
                if let Some(told) = self.held.get_mut(id) {
                    told.retain(|(earlier, _)| *earlier != kind);
                    told.push((kind, text.clone()));
                }
            }
            Up::Withdraw { id, .. } => drop(self.held.remove(id)),
            Up::Sessions { sessions } => {
                self.sessions
                    .retain(|old| !sessions.iter().any(|new| (&new.agent, &new.id) == (&old.agent, &old.id)));
                self.sessions.extend(sessions.iter().cloned());
                self.sessions.drain(..self.sessions.len().saturating_sub(MAX_SESSIONS));
            }
            Up::Policy(_) => self.policy = Some(text.clone()),
            Up::Journal { .. } => self.journal = Some(text.clone()),
            _ => {}
        }
        Some(text)
    }

    /// Whether the gate should hear this. It must not hear a repeat.
    pub fn heard(&mut self, message: &Down) -> bool {
        match message {
            Down::Decision(decision) if self.decided.contains(&decision.id) => return false,
            Down::Decision(decision) => {
                self.held.remove(&decision.id);
                self.decided.push_front(decision.id.clone());
                self.decided.truncate(MAX_DECIDED);
            }
            Down::Refused { id, .. } => drop(self.held.remove(id)),
            Down::Recorded { .. } => return self.journal.take().is_some(),
            _ => {}
        }
        true
    }

    pub fn replay(&self) -> Vec<Message> {
        let hello = Up::Hello { held: self.held.keys().cloned().collect() };
        let sessions = Up::Sessions { sessions: self.sessions.clone() };
        let held = self.held.values().flatten().map(|(_, text)| text.clone());
        encode(&hello)
            .into_iter()
            .chain(held)
            .chain(self.policy.clone())
            .chain(encode(&sessions))
            .chain(self.journal.clone())
            .collect()
    }
}

fn encode(message: &Up) -> Option<Message> {
    let mut json = serde_json::to_string(message).ok()?;
    json.shrink_to_fit();
    Some(Message::text(json))
}
