//! What the desk has the gate do for a person, since only the gate sees the agent's disk and its sessions.

use sayso_engine::learning::Suggestion;
use serde::{Deserialize, Serialize};

use crate::policy::TrialCall;
use crate::trust::Control;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Errand {
    /// Judges another command in place of a request's, and gives an [`crate::link::Edit`]. This decides nothing.
    Edit { id: String, command: String },
    /// Gives a [`crate::policy::PolicyText`].
    ReadPolicy,
    /// Gives whether the policy was still at `version`, and so was replaced.
    ReplacePolicy { version: String, text: String },
    /// Gives a [`crate::policy::Trial`] or null for each of the first calls, as many as there was time for.
    /// `before` is a space's policy, and absent where the gate's own file is the policy.
    TryPolicy { before: Option<String>, text: String, calls: Vec<TrialCall> },
    /// Gives nothing.
    Control { control: Control },
    /// Gives each [`crate::tools::McpServer`].
    Servers,
    /// Gives nothing.
    Review { review: crate::tools::NewReview },
    /// Gives nothing.
    ForgetServer { server: String },
    /// Gives those of the suggestions that would change what the policy says.
    Unsettled { suggestions: Vec<Suggestion>, policy: Option<String> },
    /// Gives each [`crate::tools::McpServer`] that falls in the space, with the marks of its `policy`.
    SpaceServers { space: String, policy: String },
    /// Gives for each tool what the space's policy should say of it, or why it cannot be marked. Changes nothing.
    Marks { space: String, policy: String, review: crate::tools::NewReview },
    /// The marks are in the space's policy. Gives nothing.
    Marked { space: String, review: crate::tools::NewReview },
    /// Forgets the definitions of a server of the space. Gives nothing.
    ForgetTools { space: String, server: String },
}

/// What an errand gives, or why it failed, in words for the person.
pub type Done = Result<serde_json::Value, String>;
