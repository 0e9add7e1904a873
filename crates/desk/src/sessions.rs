//! The sessions that the gate has reported. They are not stored: the record holds their calls.

use std::cmp::Reverse;
use std::sync::Mutex;

use sayso_protocol::session::{Activity, Session};

use crate::views::LiveEvent;
use crate::{Desk, lock};

const MAX_SESSIONS: usize = 200;

/// The most recently active first.
#[derive(Default)]
pub struct Sessions(Mutex<Vec<Session>>);

impl Desk {
    pub(crate) fn update_sessions(&self, changed: Vec<Session>) {
        let mut known = lock(&self.sessions.0);
        known.retain(|old| !changed.iter().any(|new| new.id == old.id && new.agent == old.agent));
        known.extend(changed.iter().cloned());
        known.sort_by_key(|session| Reverse(session.active_at));
        let mut seen = 0;
        known.retain(|session| {
            seen += 1;
            seen <= MAX_SESSIONS || matches!(session.activity, Activity::Waiting | Activity::AtTerminal)
        });
        self.publish(&LiveEvent::Sessions { sessions: changed });
    }

    pub(crate) fn sessions(&self) -> Vec<Session> {
        lock(&self.sessions.0).clone()
    }
}
