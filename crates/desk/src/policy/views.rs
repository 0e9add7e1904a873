//! What the policy's routes take and give.

use sayso_engine::policy::Document;
use sayso_engine::policy::edit::Change;
use sayso_engine::{Action, Outcome};
use sayso_protocol::preview::Hunk;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::ToSchema;

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct WrittenPolicy {
    pub text: String,
    /// The digest of `text`.
    pub version: String,
    /// Absent if the text does not load.
    #[schema(required)]
    pub document: Option<Document>,
    #[schema(required)]
    pub problem: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct PolicyVersion {
    /// Counts up from 1.
    pub number: i64,
    /// The digest of its text.
    pub version: String,
    pub at: i64,
    /// The device's name. Absent for a change made in the file or by a command.
    #[schema(required)]
    pub device: Option<String>,
    /// Lines, against the version before.
    pub added: i64,
    pub removed: i64,
    /// Why it did not load.
    #[schema(required)]
    pub problem: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct VersionDetail {
    #[serde(flatten)]
    pub about: PolicyVersion,
    pub text: String,
    /// What it changed.
    pub changed: Vec<Hunk>,
    /// What restoring it would change.
    pub restoring: Vec<Hunk>,
    /// The version that `restoring` starts from.
    pub current: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Restoration {
    /// The version that this replaces.
    pub current: String,
}

#[derive(Debug, Clone, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Sample {
    pub change: Option<Change>,
    pub action: Action,
    /// An MCP tool's arguments.
    #[serde(default)]
    #[schema(value_type = std::collections::HashMap<String, Value>)]
    pub arguments: Map<String, Value>,
    /// An absolute path. The home folder if absent.
    pub cwd: Option<String>,
}

/// What a change would have done to the latest calls.
#[derive(Debug, Clone, Default, Serialize, ToSchema)]
pub struct Impact {
    /// How many calls there was time to look at.
    pub looked_at: usize,
    /// Those among them of which the record or the disk now says too little.
    pub unjudged: usize,
    pub looser: usize,
    pub tighter: usize,
    /// Looser ones first, then the riskiest and the most repeated. A hundred at most.
    pub shifts: Vec<Shift>,
    /// The latest of the unjudged calls. Twenty at most.
    pub unjudged_subjects: Vec<String>,
}

/// Like calls whose verdict would change.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Shift {
    pub subject: String,
    pub count: usize,
    pub before: Outcome,
    pub after: Outcome,
    pub risk: sayso_engine::Risk,
}

/// Values for a rule's conditions. Those from the record have the commonest first.
#[derive(Debug, Clone, Default, Serialize, ToSchema)]
pub struct RuleChoices {
    pub agent: Vec<String>,
    pub server: Vec<String>,
    pub tool: Vec<String>,
    pub command: Vec<String>,
    pub directory: Vec<String>,
    pub project: Vec<String>,
    /// Every reason code.
    pub effect: Vec<String>,
}
