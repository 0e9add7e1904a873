//! The entries of a gate's journal. They are stored, so fields are only ever added. Secrets are masked.

use sayso_engine::learning::Lesson;
use sayso_engine::{Judged, Outcome, Risk};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::clock::Millis;
use crate::policy::Outline;

/// One line of the journal.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// The run of the gate that wrote this. With `seq` it names the entry.
    pub run: String,
    pub seq: i64,
    pub at: Millis,
    /// The call concerned. Its request, if it makes one, has the same id.
    pub call: String,
    #[serde(flatten)]
    pub fact: Fact,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Fact {
    Judged(Box<JudgedCall>),
    /// The hook has the person's answer.
    Delivered,
    /// The person's answer came, and the gate did not pass it on.
    HeldBack,
    /// The agent reported on the call.
    Finished {
        result: CallResult,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct JudgedCall {
    pub agent: String,
    pub session: String,
    pub task: Option<String>,
    pub project: Option<String>,
    pub cwd: String,
    pub tool: String,
    /// The command, path or address.
    pub subject: String,
    #[serde(default = "crate::team::first_space")]
    pub space: String,
    /// Of the space's policy, on a shared desk.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub policy_version: Option<i64>,
    pub outcome: Outcome,
    pub risk: Risk,
    /// The effect that best explains the outcome.
    pub cause: Option<Judged>,
    /// Only for a call that asks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lesson: Option<Lesson>,
    /// The outcome and title of every rule that matched.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub matched: Vec<(Outcome, String)>,
    /// Absent if `subject` is masked or cut.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outline: Option<Outline>,
}

/// What became of a call.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum CallResult {
    Ran,
    /// It ran and reported an error.
    Failed,
    /// The answer never reached the agent.
    HeldBack,
}
