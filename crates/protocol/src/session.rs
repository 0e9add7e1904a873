//! What a gate tells the desk about its sessions. Secrets in a prompt are masked.

use sayso_engine::{Mode, Outcome};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::trust::SessionTrust;

/// Where a request comes from. It follows the card, and is no part of what is approved.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Context {
    pub host: String,
    #[schema(required)]
    pub branch: Option<String>,
    /// Such as `work:1.0`: the session, window and pane.
    #[schema(required)]
    pub tmux: Option<String>,
    /// The user's last message.
    #[schema(required)]
    pub prompt: Option<String>,
    /// What the agent said before the call.
    #[schema(required)]
    pub agent_said: Option<String>,
    pub session_started_at: i64,
    /// The session's calls that a person has approved so far.
    pub approved: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Activity {
    Working,
    /// A request of its own is pending.
    Waiting,
    /// The agent asks at its own terminal, where no device can answer.
    AtTerminal,
    /// Its turn is over, and the next message is the user's.
    Finished,
    /// The agent has exited.
    Ended,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Session {
    pub agent: String,
    pub id: String,
    pub host: String,
    #[schema(required)]
    pub project: Option<String>,
    pub space: String,
    /// The member whose machine it runs on. A shared desk fills this in.
    #[serde(default)]
    pub owner: Option<String>,
    pub activity: Activity,
    pub started_at: i64,
    /// Its last event. An agent that is killed or interrupted reports nothing, so this tells a stale `working`.
    pub active_at: i64,
    #[schema(required)]
    pub prompt: Option<String>,
    pub calls: u32,
    pub approved: u32,
    pub policy: SessionPolicy,
    pub trust: SessionTrust,
}

/// The user's policy together with the project's.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct SessionPolicy {
    /// The mode in force, after what the session or a device has set.
    pub mode: Mode,
    pub rule_count: usize,
    /// The first twenty, the project's own first.
    pub rules: Vec<RuleTitle>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct RuleTitle {
    pub outcome: Outcome,
    pub title: String,
}
