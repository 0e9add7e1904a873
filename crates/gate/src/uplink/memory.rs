//! What the desk has to be told again on each new connection, so that a cut link loses and doubles nothing.

use std::collections::{BTreeMap, VecDeque};
use std::mem::discriminant;

use sayso_protocol::link::{Down, Up};
use sayso_protocol::session::Session;

const MAX_SESSIONS: usize = 200;
/// A decision can come twice within seconds, when two desks both pass it on.
const MAX_DECIDED: usize = 4096;

#[derive(Default)]
pub struct Memory {
    /// For each waiting call: its ask, and the latest of each message that followed.
    held: BTreeMap<String, Vec<Up>>,
    decided: VecDeque<String>,
    sessions: Vec<Session>,
    policy: Option<Up>,
    /// The entries that the desk has yet to confirm.
    journal: Option<Up>,
}

impl Memory {
    pub fn sent(&mut self, message: &Up) {
        match message {
            Up::Ask(ask) => drop(self.held.insert(ask.id.clone(), vec![message.clone()])),
            Up::Context { id, .. } | Up::Preview { id, .. } | Up::Siblings { id, .. } => {
                if let Some(told) = self.held.get_mut(id) {
                    told.retain(|earlier| discriminant(earlier) != discriminant(message));
                    told.push(message.clone());
                }
            }
            Up::Withdraw { id, .. } => drop(self.held.remove(id)),
            Up::Sessions { sessions } => {
                self.sessions
                    .retain(|old| !sessions.iter().any(|new| (&new.agent, &new.id) == (&old.agent, &old.id)));
                self.sessions.extend(sessions.iter().cloned());
                self.sessions.drain(..self.sessions.len().saturating_sub(MAX_SESSIONS));
            }
            Up::Policy(_) => self.policy = Some(message.clone()),
            Up::Journal { .. } => self.journal = Some(message.clone()),
            _ => {}
        }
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

    pub fn replay(&self) -> Vec<Up> {
        let hello = Up::Hello { held: self.held.keys().cloned().collect() };
        let sessions = Up::Sessions { sessions: self.sessions.clone() };
        let held = self.held.values().flatten().cloned();
        [hello]
            .into_iter()
            .chain(held)
            .chain(self.policy.clone())
            .chain([sessions])
            .chain(self.journal.clone())
            .collect()
    }
}
