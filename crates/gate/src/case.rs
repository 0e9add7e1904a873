//! A call with all that the gate knows about it.

use std::sync::Arc;

use sayso_agents::{Agent, Hook, Proposal, Turn};
use sayso_engine::{Call, Surroundings, Verdict};

use crate::Gate;
use crate::rulebook::Governing;
use crate::sessions::SessionKey;

#[derive(Clone)]
pub struct Case {
    pub id: String,
    pub source: Source,
    pub proposal: Proposal,
    pub verdict: Verdict,
}

impl Case {
    pub fn governing(&self, gate: &Gate) -> Option<Governing> {
        gate.rulebook.governing(self.proposal.call.server(), self.source.surroundings.project.as_deref())
    }

    pub fn space(&self, gate: &Gate) -> String {
        gate.rulebook.space(self.proposal.call.server(), self.source.surroundings.project.as_deref())
    }

    /// Another call from the same place, yet to be judged.
    pub fn with_call(&self, call: Call) -> Self {
        let Proposal { stage, attended, guard, .. } = self.proposal;
        let proposal = Proposal { stage, attended, guard, ..Proposal::plain(call) };
        let verdict = Verdict::of(Vec::new(), Vec::new());
        Self { id: self.id.clone(), source: self.source.clone(), proposal, verdict }
    }
}

/// Where an event comes from.
#[derive(Clone)]
pub struct Source {
    pub agent: &'static dyn Agent,
    pub session: SessionKey,
    pub turn: Turn,
    /// The gate's own count of the session's tasks.
    pub task: u64,
    pub surroundings: Arc<Surroundings>,
    pub pane: Option<Pane>,
}

/// The tmux pane that the agent runs in.
#[derive(Clone)]
pub struct Pane {
    pub socket: String,
    /// Such as `%3`.
    pub id: String,
}

impl Pane {
    pub fn of(hook: &Hook) -> Option<Self> {
        // Anything but a number could be read by tmux as a command.
        let number: u32 = hook.variable("TMUX_PANE")?.strip_prefix('%')?.parse().ok()?;
        Some(Self { socket: hook.variable("TMUX")?.split(',').next()?.to_owned(), id: format!("%{number}") })
    }
}
