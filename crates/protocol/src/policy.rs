//! The policy's text as it passes between a gate and the desk, and calls that are tried under another text.

use sayso_engine::{Action, Outcome, Risk};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::ToSchema;

use crate::link::Cause;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PolicyText {
    pub text: String,
    /// The digest of `text`.
    pub version: String,
    /// Why it does not load.
    pub problem: Option<String>,
}

impl PolicyText {
    pub fn new(text: String, problem: Option<String>) -> Self {
        // Text is always JSON, so this cannot fail.
        Self { version: crate::ids::digest(&text).unwrap_or_default(), text, problem }
    }
}

/// What judging a call again takes, besides its subject. It holds nothing that a mask would hide.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outline {
    /// With an empty subject, and without what it writes.
    pub action: Action,
    /// The argument that holds the subject.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subject_in: Option<String>,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub arguments: Map<String, Value>,
    /// The arguments that were not kept. `*` stands for some that are not named.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub omitted: Vec<String>,
    /// Where some of an MCP call's are omitted: all of them, masked and cut. For people, and not for judging.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub glimpse: Map<String, Value>,
}

/// A call to judge under two policies. Nothing runs it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct TrialCall {
    pub agent: String,
    pub tool: String,
    /// The home folder if absent.
    pub cwd: Option<String>,
    /// Found from `cwd` if absent.
    pub project: Option<String>,
    pub subject: String,
    pub outline: Outline,
}

/// One call's verdicts under the policy in force and under another.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Trial {
    pub before: Outcome,
    pub after: Outcome,
    pub risk: Risk,
    /// The effect that best explains `after`.
    #[schema(required)]
    pub cause: Option<Cause>,
}

impl Outline {
    /// What the record shows of an MCP call's arguments.
    pub fn shown_arguments(self) -> Option<Map<String, Value>> {
        let shown = if self.omitted.is_empty() { self.arguments } else { self.glimpse };
        Some(shown).filter(|shown| matches!(self.action, Action::Mcp { .. }) && !shown.is_empty())
    }
}

impl TrialCall {
    /// The call as Claude Code would make it. `arguments` are those besides the subject.
    pub fn sample(mut action: Action, arguments: Map<String, Value>, cwd: Option<String>) -> Self {
        let (tool, subject_in) = match &action {
            Action::Shell { .. } => ("Bash".into(), Some("command")),
            Action::Read { .. } => ("Read".into(), Some("file_path")),
            Action::Write { .. } => ("Write".into(), Some("file_path")),
            Action::Edit { .. } => ("Edit".into(), Some("file_path")),
            Action::Fetch { .. } => ("WebFetch".into(), Some("url")),
            Action::WebSearch { .. } => ("WebSearch".into(), Some("query")),
            Action::Mcp { server, tool } => (format!("mcp__{server}__{tool}"), None),
            _ => (String::new(), None),
        };
        let subject = subject_of(&mut action).map(std::mem::take).unwrap_or_default();
        let outline = Outline {
            action,
            subject_in: subject_in.map(Into::into),
            arguments,
            omitted: Vec::new(),
            glimpse: Map::new(),
        };
        Self { agent: "claude".into(), tool, cwd, project: None, subject, outline }
    }
}

/// The place of [`Action::subject`], to empty it or to fill it in.
pub fn subject_of(action: &mut Action) -> Option<&mut String> {
    match action {
        Action::Shell { command: subject, .. }
        | Action::Read { path: subject }
        | Action::List { path: subject }
        | Action::Search { path: subject, .. }
        | Action::Write { path: subject, .. }
        | Action::Edit { path: subject, .. }
        | Action::Patch { subject, .. }
        | Action::Several { subject, .. }
        | Action::Fetch { url: subject }
        | Action::WebSearch { query: subject } => Some(subject),
        Action::Mcp { .. } | Action::Bookkeeping | Action::Question | Action::Other => None,
    }
}
