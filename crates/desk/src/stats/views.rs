//! What the route of analytics takes and gives.

use std::ops::AddAssign;

use sayso_engine::Outcome;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

/// Each ends now: 24 hours, 7 days, 30 days, 12 months, or the whole record.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Period {
    Day,
    #[default]
    Week,
    Month,
    Year,
    All,
}

#[derive(Debug, Clone, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct StatsQuery {
    /// `week` unless given.
    #[param(inline)]
    pub period: Option<Period>,
    /// The project's folder. Empty for the calls outside any project.
    pub project: Option<String>,
    pub agent: Option<String>,
    /// The time zone in which days begin, such as `Europe/Berlin`. The desk's own unless given.
    pub zone: Option<String>,
    /// Minutes east of UTC, for a zone that the desk does not know.
    pub offset: Option<i16>,
}

/// Every call is in one of the first six.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Counts {
    pub passed: i64,
    /// Denied without asking.
    pub blocked: i64,
    /// On a device or at the agent's own prompt, as is `denied`.
    pub approved: i64,
    pub denied: i64,
    pub expired: i64,
    /// Pending, withdrawn, or left to the agent's own prompt and never run.
    pub unanswered: i64,
    /// How long the calls whose requests have ended were held.
    pub waited_ms: i64,
}

impl Counts {
    pub fn asked(&self) -> i64 {
        self.approved + self.denied + self.expired + self.unanswered
    }

    pub fn calls(&self) -> i64 {
        self.passed + self.blocked + self.asked()
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.passed += other.passed;
        self.blocked += other.blocked;
        self.approved += other.approved;
        self.denied += other.denied;
        self.expired += other.expired;
        self.unanswered += other.unanswered;
        self.waited_ms += other.waited_ms;
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = StatsStep)]
pub enum Step {
    Hour,
    Day,
    Month,
    Year,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Column {
    /// When its step begins.
    pub at: i64,
    #[serde(flatten)]
    pub counts: Counts,
}

/// The calls of one project or one agent.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Share {
    pub name: String,
    #[serde(flatten)]
    pub counts: Counts,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Frequent {
    /// What asked, as a rule would call it, with secrets masked.
    pub name: String,
    pub calls: i64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = AnswerChannel)]
pub enum Channel {
    Browser,
    Terminal,
    Telegram,
    /// The agent's own. Its answer is seen only once the call has finished, so its times are upper bounds.
    Prompt,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Trip {
    /// From the request to the answer.
    pub person_ms: i64,
    /// From the verdict to the request, and from the answer to the hook's receipt.
    pub system_ms: i64,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct RoundTrips {
    pub channel: Channel,
    pub answers: i64,
    /// The mean of those within a tenth of the median.
    pub median: Trip,
    pub mean: Trip,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct IdleRule {
    pub title: String,
    pub outcome: Outcome,
    /// When it last matched, before the period. Absent if it never has.
    #[schema(required)]
    pub last_at: Option<i64>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Stats {
    /// When the period begins.
    pub since: i64,
    /// The quarter of an hour of the oldest call in the record.
    #[schema(required)]
    pub first_at: Option<i64>,
    /// Calls older than this are removed, and leave the figures. Absent if all are kept.
    #[schema(required)]
    pub keep_days: Option<u32>,
    /// Part of the period has yet to be summed up, as after an upgrade.
    pub is_partial: bool,
    pub total: Counts,
    pub step: Step,
    pub columns: Vec<Column>,
    /// The busiest first. These leave out the filter by project, as `agents` leave out that by agent.
    pub projects: Vec<Share>,
    pub agents: Vec<Share>,
    pub most_approved: Vec<Frequent>,
    pub most_denied: Vec<Frequent>,
    pub round_trips: Vec<RoundTrips>,
    /// How many rules the policy has. Absent if it cannot be read.
    #[schema(required)]
    pub rules: Option<usize>,
    /// Those that matched no call, whether or not another rule or the mode decided it.
    pub idle_rules: Vec<IdleRule>,
}
