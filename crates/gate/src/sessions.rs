//! Live sessions, and the calls in each that may still have another event.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use sayso_agents::Turn;
use sayso_engine::{Surroundings, Verdict};
use sayso_protocol::clock::{self, Millis};
use sayso_protocol::ids;
use sayso_protocol::session::Activity;

use crate::messages::Message;
use crate::release::Approval;
use crate::trust::{Aftermath, Trusted};

/// Past these, the oldest that wait for nobody are forgotten. A killed agent reports no end.
const MAX_SESSIONS: usize = 512;
const MAX_OPEN_CALLS: usize = 64;
const MAX_SCHEDULED: usize = 64;

/// An agent's name and its own id for the session.
pub type SessionKey = (&'static str, String);

pub struct OpenCall {
    pub id: String,
    pub agent_id: Option<String>,
    pub turn: Turn,
    pub fingerprint: String,
    pub progress: Progress,
    /// What the model is told with the call's result.
    pub note: Option<Message>,
    /// Set while the agent's own prompt may be what answers its request.
    pub at_terminal: Option<Box<Aftermath>>,
}

/// The digest of a call's tool and input, which is all that its second event repeats.
pub fn fingerprint(tool: &str, input: &serde_json::Value) -> io::Result<String> {
    ids::digest(&(tool, input))
}

pub enum Progress {
    /// Answered at once, so no request exists yet.
    Unasked,
    Held,
    /// The approval is good for the call's second event, once.
    Approved(Approval),
    /// Its request is over. The agent may yet report that it ran.
    Closed,
}

/// What people are told about a session.
#[derive(Clone)]
pub struct Story {
    pub activity: Activity,
    pub started_at: Millis,
    pub active_at: Millis,
    pub prompt: Option<String>,
    pub calls: u32,
    pub approved: u32,
}

struct Session {
    surroundings: Arc<Surroundings>,
    story: Story,
    calls: Vec<OpenCall>,
    trusted: Trusted,
    /// The digests of prompts that the agent has scheduled for itself.
    scheduled: Vec<String>,
}

#[derive(Default)]
pub struct Sessions(HashMap<SessionKey, Session>);

impl Sessions {
    pub fn surroundings(&mut self, key: &SessionKey) -> Option<Arc<Surroundings>> {
        let session = self.0.get_mut(key)?;
        session.story.active_at = clock::now();
        Some(session.surroundings.clone())
    }

    /// Pins `surroundings`, unless a concurrent event got there first.
    pub fn begin(&mut self, key: &SessionKey, surroundings: Surroundings) -> Arc<Surroundings> {
        if self.0.len() >= MAX_SESSIONS {
            let idle = self.0.iter().filter(|(_, session)| !session.calls.iter().any(OpenCall::is_held));
            if let Some(oldest) =
                idle.min_by_key(|(_, session)| session.story.active_at).map(|(key, _)| key.clone())
            {
                self.0.remove(&oldest);
            }
        }
        let now = clock::now();
        let story = Story {
            activity: Activity::Finished,
            started_at: now,
            active_at: now,
            prompt: None,
            calls: 0,
            approved: 0,
        };
        let new = || Session {
            surroundings: Arc::new(surroundings),
            story,
            calls: Vec::new(),
            trusted: Trusted::default(),
            scheduled: Vec::new(),
        };
        self.0.entry(key.clone()).or_insert_with(new).surroundings.clone()
    }

    pub fn remember(&mut self, key: &SessionKey, call: OpenCall) {
        let Some(Session { calls, story, .. }) = self.0.get_mut(key) else { return };
        if calls.extract_if(.., |known| known.id == call.id).count() == 0 {
            story.calls += 1;
        }
        if call.turn.subagent.is_none() || story.activity == Activity::Ended {
            story.activity = Activity::Working;
        }
        // A call that made a request is kept longest: the record has to say if it ran.
        if calls.len() >= MAX_OPEN_CALLS
            && let Some(oldest) = (calls.iter().position(|known| matches!(known.progress, Progress::Unasked)))
                .or_else(|| calls.iter().position(|known| !known.is_held()))
        {
            calls.remove(oldest);
        }
        calls.push(call);
    }

    pub fn call(&mut self, key: &SessionKey, id: &str) -> Option<&mut OpenCall> {
        self.calls(key).find(|call| call.id == id)
    }

    pub fn story(&mut self, key: &SessionKey) -> Option<&mut Story> {
        self.0.get_mut(key).map(|session| &mut session.story)
    }

    pub fn find(&self, agent: &str, id: &str) -> Option<SessionKey> {
        self.0.keys().find(|key| key.0 == agent && key.1 == id).cloned()
    }

    pub fn trusted(&mut self, key: &SessionKey) -> Option<&mut Trusted> {
        self.0.get_mut(key).map(|session| &mut session.trusted)
    }

    /// Of the sessions that have not ended: the one named, or else all.
    pub fn all_trusted(&mut self, only: Option<&SessionKey>) -> impl Iterator<Item = &mut Trusted> {
        let running = self.0.iter_mut().filter(|(_, session)| session.story.activity != Activity::Ended);
        running
            .filter(move |(key, _)| only.is_none_or(|only| only == *key))
            .map(|(_, session)| &mut session.trusted)
    }

    pub fn schedule(&mut self, key: &SessionKey, prompts: &[String]) {
        let Some(Session { scheduled, .. }) = self.0.get_mut(key) else { return };
        for digest in prompts.iter().take(MAX_SCHEDULED).filter_map(|prompt| ids::digest(&prompt.trim()).ok())
        {
            scheduled.retain(|known| *known != digest);
            scheduled.insert(0, digest);
            scheduled.truncate(MAX_SCHEDULED);
        }
    }

    pub fn is_scheduled(&self, key: &SessionKey, prompt: &str) -> bool {
        let scheduled = self.0.get(key).map(|session| &session.scheduled).filter(|known| !known.is_empty());
        scheduled.is_some_and(|known| ids::digest(&prompt.trim()).is_ok_and(|digest| known.contains(&digest)))
    }

    /// Whether such a call waits for a person, or has been approved and has yet to run.
    pub fn is_open(&mut self, key: &SessionKey, turn: &Turn, fingerprint: &str) -> bool {
        self.calls(key).any(|call| {
            let is_asked = matches!(call.progress, Progress::Held | Progress::Approved(_));
            is_asked && call.turn == *turn && call.fingerprint == fingerprint
        })
    }

    /// Whether a call of that agent or subagent waits for a person.
    pub fn waits(&mut self, key: &SessionKey, turn: &Turn) -> bool {
        self.calls(key).any(|call| call.is_held() && call.turn.subagent == turn.subagent)
    }

    /// The call that the agent knows by this id.
    pub fn named(&mut self, key: &SessionKey, turn: &Turn, agent_id: &str) -> Option<&mut OpenCall> {
        self.calls(key).rev().find(|call| call.turn == *turn && call.agent_id.as_deref() == Some(agent_id))
    }

    /// Every session as it stands.
    pub fn stories(&self) -> Vec<(SessionKey, Arc<Surroundings>, Story)> {
        let told = |(key, session): (&SessionKey, &Session)| {
            let waits = session.calls.iter().any(OpenCall::is_held);
            let activity = if waits { Activity::Waiting } else { session.story.activity };
            (key.clone(), session.surroundings.clone(), Story { activity, ..session.story.clone() })
        };
        self.0.iter().map(told).collect()
    }

    /// The call that a second event belongs to, as it stood. No other event can claim it after this.
    pub fn second_event(&mut self, key: &SessionKey, turn: &Turn, fingerprint: &str) -> Option<OpenCall> {
        let call = self.calls(key).rev().find(|call| {
            let awaited = matches!(call.progress, Progress::Unasked | Progress::Approved(_));
            awaited && call.turn == *turn && call.fingerprint == fingerprint
        })?;
        Some(OpenCall {
            id: call.id.clone(),
            agent_id: call.agent_id.clone(),
            turn: turn.clone(),
            fingerprint: fingerprint.to_owned(),
            progress: std::mem::replace(&mut call.progress, Progress::Closed),
            note: None,
            at_terminal: None,
        })
    }

    /// Takes out the call that the agent reports on. It is known by the agent's id or, where a
    /// second event made the request alone, by its input.
    pub fn finish(
        &mut self,
        key: &SessionKey,
        turn: &Turn,
        agent_id: Option<&str>,
        fingerprint: &str,
    ) -> Vec<OpenCall> {
        self.take(key, |call| match call.agent_id.as_deref() {
            Some(known) => Some(known) == agent_id,
            None => call.turn == *turn && call.fingerprint == fingerprint,
        })
    }

    /// Takes out the calls of the turns that are over.
    pub fn close(&mut self, key: &SessionKey, is_over: impl Fn(&Turn) -> bool) -> Vec<OpenCall> {
        self.take(key, |call| is_over(&call.turn))
    }

    fn take(&mut self, key: &SessionKey, goes: impl Fn(&OpenCall) -> bool) -> Vec<OpenCall> {
        let session = self.0.get_mut(key);
        session.map(|session| session.calls.extract_if(.., |call| goes(call)).collect()).unwrap_or_default()
    }

    fn calls(&mut self, key: &SessionKey) -> impl DoubleEndedIterator<Item = &mut OpenCall> {
        self.0.get_mut(key).into_iter().flat_map(|session| &mut session.calls)
    }
}

impl OpenCall {
    /// Whether a person has approved it, with all that `fresh` finds in it.
    pub fn is_approved(&self, fresh: &Verdict) -> bool {
        matches!(&self.progress, Progress::Approved(approval) if approval.still_holds(fresh).is_ok())
    }

    fn is_held(&self) -> bool {
        matches!(self.progress, Progress::Held)
    }
}
