//! What the HTTP API takes and gives. Times are milliseconds since 1970.

use sayso_engine::trust::Scope;
use sayso_engine::{Decider, Outcome, Risk};
use sayso_protocol::journal::CallResult;
use sayso_protocol::link::{Answer, Ask, Edit, PolicyState, Reach};
use sayso_protocol::preview::Preview;
use sayso_protocol::session::{Context, Session};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::team::views::{Barred, Origin};

/// The most entries of the record that one call returns.
pub const MAX_PAGE: u32 = 1000;

/// Where a request is in its life. It leaves `pending` once.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    Pending,
    Approved,
    Denied,
    Expired,
    Withdrawn,
    AnsweredAtTerminal,
}

/// What came after the answer, worked out from the rest of a standing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Sequel {
    Ran,
    Failed,
    /// It had been approved at the agent's own prompt.
    RanAnyway,
    HeldBack,
    Delivered,
    Undelivered,
    Practice,
}

/// A request's state, and what then happened.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Standing {
    pub state: State,
    #[schema(required)]
    pub settled_at: Option<i64>,
    /// The name of the device that answered.
    #[schema(required)]
    pub device: Option<String>,
    /// Whose device that is, on a shared desk.
    #[schema(required)]
    pub member: Option<String>,
    #[schema(required)]
    pub message: Option<String>,
    /// The command that was approved in place of the card's.
    #[schema(required)]
    pub edited: Option<String>,
    /// How far an approval reached, if beyond its own call.
    #[schema(required)]
    pub scope: Option<Scope>,
    /// When the hook confirmed that it has the answer.
    #[schema(required)]
    pub delivered_at: Option<i64>,
    #[schema(required)]
    pub result: Option<CallResult>,
    #[schema(required)]
    pub sequel: Option<Sequel>,
    /// All of the above in plain English.
    pub summary: String,
}

/// A pending request is whole. A settled one has its secrets masked.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Request {
    #[serde(flatten)]
    pub ask: Ask,
    pub standing: Standing,
    /// Follows the card by a moment, as do `preview` and `siblings`. They are kept only while it is pending.
    #[schema(required)]
    pub context: Option<Context>,
    #[schema(required)]
    pub preview: Option<Preview>,
    /// The later calls of the same reply that would ask too, in order.
    pub siblings: Vec<Edit>,
    /// Absent on a desk that serves one person.
    #[schema(required)]
    pub origin: Option<Origin>,
    /// The members who have approved, where a rule says who must.
    pub approved_by: Vec<String>,
    /// Why the caller cannot approve it.
    #[schema(required)]
    pub barred: Option<Barred>,
    pub needs_passkey: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewDecision {
    /// The digest of the request as the person saw it, or of their edit.
    pub digest: String,
    pub answer: Answer,
    /// With a denial: guidance that reaches the model word for word.
    pub message: Option<String>,
    /// With the approval of a question: one answer for each of its choices.
    #[serde(default)]
    pub answers: Vec<String>,
    #[serde(default)]
    pub reach: Reach,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewEdit {
    pub command: String,
}

/// Which calls of the record to return. Each filter narrows the others.
#[derive(Debug, Clone, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct RecordPage {
    /// 50 unless given; 1,000 at most.
    pub limit: Option<u32>,
    /// The id of the last call of the page before.
    pub before: Option<String>,
    /// Text in the command, path, tool or folder. The case of ASCII letters does not matter.
    pub search: Option<String>,
    pub outcome: Option<Outcome>,
    pub risk: Option<Risk>,
    /// Of the call's request.
    pub state: Option<State>,
    pub session: Option<String>,
}

/// One call in the record, with secrets masked.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct RecordEntry {
    pub id: String,
    pub at: i64,
    pub agent: String,
    pub session: String,
    pub tool: String,
    pub cwd: String,
    /// The command, path or address.
    pub subject: String,
    /// Of an MCP call. Long ones are cut.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<std::collections::HashMap<String, serde_json::Value>>)]
    pub arguments: Option<serde_json::Map<String, serde_json::Value>>,
    pub risk: Risk,
    pub outcome: Outcome,
    pub why: String,
    /// The rule that decided, if one did.
    #[schema(required)]
    pub rule: Option<String>,
    /// The reason code behind `why`.
    #[schema(required)]
    pub reason: Option<String>,
    /// What decided: the mode, a rule, a grant and so on.
    #[schema(required)]
    pub by: Option<Decider>,
    /// On a shared desk: the name of the gate, and the version of the space's policy that judged the call.
    #[schema(required)]
    pub gate: Option<String>,
    #[schema(required)]
    pub policy_version: Option<i64>,
    /// Absent when no request was made.
    #[schema(required)]
    pub standing: Option<Standing>,
    #[schema(required)]
    pub result: Option<CallResult>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum DeviceKind {
    Browser,
    Terminal,
    Telegram,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Device {
    pub id: String,
    pub name: String,
    pub kind: DeviceKind,
    /// Absent on a desk that serves one person.
    #[schema(required)]
    pub member: Option<String>,
    pub created_at: i64,
    /// Accurate to a minute.
    pub last_seen_at: i64,
    /// Whether this is the device that is asking.
    pub current: bool,
    pub notifications: crate::notify::views::Notifications,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct PairingCode {
    pub code: String,
    /// Opens the app and pairs it.
    pub link: String,
    pub expires_at: i64,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewDevice {
    pub code: String,
    pub name: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Paired {
    /// Shown this once. The desk keeps only its hash.
    pub token: String,
    pub device: Device,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Status {
    pub version: String,
    pub pending: usize,
    pub devices: usize,
    pub policy: PolicyState,
}

/// A message of the WebSocket at `/api/live`.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum LiveEvent {
    /// Everything pending. It comes first, and again if the screen fell behind.
    Snapshot {
        now: i64,
        requests: Vec<Request>,
        /// The ids of those that did not fit in a megabyte. Each follows at once, as a `request`.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        more: Vec<String>,
        policy: PolicyState,
    },
    /// A request is new or has changed.
    Request {
        request: Box<Request>,
    },
    Context {
        id: String,
        context: Context,
    },
    Preview {
        id: String,
        preview: Preview,
    },
    Siblings {
        id: String,
        siblings: Vec<Edit>,
    },
    /// The sessions that have changed.
    Sessions {
        sessions: Vec<Session>,
    },
    Policy {
        policy: PolicyState,
    },
    Ping {
        now: i64,
    },
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Problem {
    /// A stable code, such as `already-settled`.
    pub error: String,
    pub message: String,
}
