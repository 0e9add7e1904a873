//! The record as a file, a page at a time.

mod changes;
mod csv;

use std::sync::Arc;

use futures_util::{Stream, stream};
use jiff::Timestamp;
use sayso_engine::trust::Scope;
use sayso_engine::{Decider, Outcome, Risk};
use sayso_protocol::clock::Millis;
use sayso_protocol::journal::CallResult;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::views::{RecordEntry, RecordPage, State};
use crate::{Desk, Error};

const READ_AT_ONCE: u32 = 250;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = ExportFormat)]
pub enum Format {
    #[default]
    Jsonl,
    Csv,
}

/// One call. The fields are the columns of a CSV file, in order.
#[derive(Default, Serialize)]
pub(crate) struct Exported {
    id: String,
    time: String,
    agent: String,
    session: String,
    task: Option<String>,
    project: Option<String>,
    cwd: String,
    tool: String,
    subject: String,
    risk: Option<Risk>,
    outcome: Option<Outcome>,
    reason: Option<String>,
    why: String,
    decided_by: Option<&'static str>,
    rule: Option<String>,
    pub grant: Option<String>,
    scope: Option<Scope>,
    state: Option<State>,
    /// Who answered, or gave the grant. Only a shared desk knows people by name.
    pub member: Option<String>,
    pub device: Option<String>,
    pub device_id: Option<String>,
    pub channel: Option<String>,
    settled_time: Option<String>,
    message: Option<String>,
    edited: Option<String>,
    result: Option<CallResult>,
    gate: Option<String>,
    policy_version: Option<i64>,
    /// Where a rule says who must approve: each who did, with their device.
    pub approvers: Option<String>,
}

impl Exported {
    pub fn of(entry: RecordEntry, project: Option<String>, task: Option<String>) -> Self {
        let decided_by = decided_by(&entry);
        let (grant, scope) = match entry.by {
            Some(Decider::Grant { id, scope }) => (Some(id), Some(scope)),
            _ => (None, None),
        };
        let mut call = Self {
            id: entry.id,
            time: time(entry.at),
            agent: entry.agent,
            session: entry.session,
            task,
            project,
            cwd: entry.cwd,
            tool: entry.tool,
            subject: entry.subject,
            risk: Some(entry.risk),
            outcome: Some(entry.outcome),
            reason: entry.reason,
            why: entry.why,
            decided_by,
            rule: entry.rule,
            grant,
            scope,
            result: entry.result,
            gate: entry.gate,
            policy_version: entry.policy_version,
            ..Self::default()
        };
        if let Some(standing) = entry.standing {
            (call.state, call.settled_time) = (Some(standing.state), standing.settled_at.map(time));
            (call.device, call.scope) = (standing.device, standing.scope.or(scope));
            (call.member, call.message, call.edited) = (standing.member, standing.message, standing.edited);
        }
        call
    }
}

fn decided_by(entry: &RecordEntry) -> Option<&'static str> {
    let ran = matches!(entry.result, Some(CallResult::Ran | CallResult::Failed));
    Some(match (entry.standing.as_ref().map(|standing| standing.state), entry.outcome) {
        (Some(State::Approved | State::Denied), _) => "person",
        (Some(State::AnsweredAtTerminal), _) => "agent-prompt",
        (Some(_), _) | (None, Outcome::Ask) if ran => "agent-prompt",
        (Some(State::Expired), _) => "deadline",
        (Some(State::Pending | State::Withdrawn), _) | (None, Outcome::Ask) => return None,
        (None, _) => match entry.by.as_ref()? {
            Decider::Mode { .. } => "mode",
            Decider::Rule { .. } => "rule",
            Decider::Sayso => "sayso",
            Decider::Grant { .. } => "grant",
            Decider::Denied { .. } => "earlier-denial",
            Decider::Away => "away",
            Decider::Paused => "paused",
        },
    })
}

fn time(moment: Millis) -> String {
    format!("{:.3}", Timestamp::from_millisecond(moment).unwrap_or_default())
}

impl Format {
    fn head(self) -> Result<String, Error> {
        match self {
            Self::Jsonl => Ok(String::new()),
            Self::Csv => Ok(csv::head(&serde_json::to_value(Exported::default())?)),
        }
    }

    fn line(self, call: &impl Serialize) -> Result<String, Error> {
        match self {
            Self::Jsonl => Ok(serde_json::to_string(call)? + "\n"),
            Self::Csv => Ok(csv::line(&serde_json::to_value(call)?)),
        }
    }
}

impl Desk {
    /// Newest first. The first page is read at once, so that a wrong filter is refused before the file begins.
    pub(crate) async fn export(
        self: Arc<Self>,
        space: String,
        format: Format,
        page: RecordPage,
    ) -> Result<impl Stream<Item = Result<String, Error>>, Error> {
        self.catch_up().await;
        let mut export = Export { desk: self, space, format, left: page.limit.unwrap_or(u32::MAX), page };
        let first = format.head()? + &export.next_page().await?;
        Ok(stream::try_unfold((export, Some(first)), async |(mut export, first)| {
            let text = match first {
                Some(first) => first,
                None if export.left == 0 => return Ok(None),
                None => match export.next_page().await {
                    // The last call written has been removed for its age, and all that is older with it.
                    Err(Error::NotFound(_)) => return Ok(None),
                    text => text?,
                },
            };
            Ok(Some((text, (export, None))))
        }))
    }
}

struct Export {
    desk: Arc<Desk>,
    space: String,
    format: Format,
    page: RecordPage,
    left: u32,
}

impl Export {
    async fn next_page(&mut self) -> Result<String, Error> {
        let limit = self.left.min(READ_AT_ONCE);
        let calls = self.desk.store.exported(&self.space, limit, &self.page).await?;
        self.left = if calls.len() < limit as usize { 0 } else { self.left - limit };
        self.page.before = calls.last().map(|call| call.id.clone());
        calls.iter().map(|call| self.format.line(call)).collect()
    }
}
