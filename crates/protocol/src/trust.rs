//! What a person can set from a device besides answering a request: modes, grants, away and pause.

use sayso_engine::trust::{Cover, Scope};
use sayso_engine::{EffectKind, Mode};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// How long a timed grant or a pause lasts at most.
pub const LONGEST_TRUST_SECONDS: u32 = 24 * 60 * 60;
/// How long a timed mode or an absence lasts at most.
pub const LONGEST_SECONDS: u32 = 30 * 24 * 60 * 60;

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SessionName {
    pub agent: String,
    pub id: String,
}

/// Where `session` is absent, a control is for all sessions.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Control {
    /// Puts a mode in place of the policy's. With no `seconds` it stays until it is ended.
    Mode {
        session: Option<SessionName>,
        mode: Mode,
        seconds: Option<u32>,
    },
    /// Goes back to the policy's mode. For a session, this also ends its `/safe` or `/strict`.
    EndMode {
        session: Option<SessionName>,
    },
    /// Starts a timed grant. For all sessions, each that has not ended gets its own.
    Grant {
        session: Option<SessionName>,
        effects: Vec<EffectKind>,
        seconds: u32,
    },
    /// Ends the grant of this id, or every grant.
    Revoke {
        session: Option<SessionName>,
        grant: Option<String>,
    },
    /// Denies at once whatever would ask.
    Away {
        seconds: u32,
    },
    /// Ends an absence early.
    Back {},
    /// The digest of the last absence has been read.
    DigestRead {},
    /// Hands decisions back to the agents' own prompts.
    Pause {
        seconds: u32,
    },
    Resume {},
}

impl Control {
    /// The error is for the person.
    pub fn check(&self) -> Result<(), String> {
        match self {
            Self::Grant { effects, .. }
                if effects.is_empty() || !effects.iter().all(|kind| Cover::LOCAL.contains(kind)) =>
            {
                Err("Choose the effects from write, run, git, install, network, system and unknown.".into())
            }
            Self::Grant { seconds, .. } | Self::Pause { seconds } => check_trust(*seconds),
            Self::Mode { seconds: Some(seconds), .. } | Self::Away { seconds }
                if !(1..=LONGEST_SECONDS).contains(seconds) =>
            {
                Err("The time must be between a second and 30 days.".into())
            }
            _ => Ok(()),
        }
    }
}

/// Checks the length of a timed grant or a pause. The error is for the person.
pub fn check_trust(seconds: u32) -> Result<(), String> {
    let fits = (1..=LONGEST_TRUST_SECONDS).contains(&seconds);
    if fits { Ok(()) } else { Err("The time must be between a second and 24 hours.".into()) }
}

/// What is set for all sessions.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Controls {
    #[schema(required)]
    pub mode: Option<ChosenMode>,
    #[schema(required)]
    pub away: Option<Period>,
    /// An absence that is over, until its digest has been read.
    #[schema(required)]
    pub digest: Option<Period>,
    #[schema(required)]
    pub pause: Option<Period>,
}

/// A mode that a device put in place of the policy's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct ChosenMode {
    pub mode: Mode,
    #[schema(required)]
    pub until: Option<i64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Period {
    pub since: i64,
    pub until: i64,
}

/// What is set for one session.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct SessionTrust {
    /// From `/safe` or `/strict`.
    #[schema(required)]
    pub typed: Option<Mode>,
    /// While it lasts, it stands in place of `typed` too.
    #[schema(required)]
    pub chosen: Option<ChosenMode>,
    pub grants: Vec<GrantShown>,
}

/// A grant in force.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct GrantShown {
    /// The id of the request whose approval made it, if one did.
    pub id: String,
    pub scope: Scope,
    pub cover: Cover,
    /// Of a batch: the command, path or tool of each call that has yet to come.
    pub calls: Vec<String>,
    /// All but a timed grant end sooner if the task does.
    #[serde(flatten)]
    pub period: Period,
}
