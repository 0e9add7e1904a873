//! Who must approve what an ask rule stops.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// A rule can ask for this many approvers at most.
pub const MAX_APPROVERS: u32 = 20;

/// Who must approve, on a shared desk.
#[derive(
    Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, ToSchema,
)]
#[serde(deny_unknown_fields)]
pub struct Terms {
    /// The members who may approve. Any approver of the space, unless given.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "super::document::OneOrMany<String>")]
    pub by: Vec<String>,
    /// How many of them must; one unless given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub count: Option<u32>,
    /// The member whose agent asked may not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub not_own: Option<bool>,
    /// Each must confirm with a passkey.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub passkey: Option<bool>,
}

impl Terms {
    pub fn needed(&self) -> usize {
        self.count.map_or(1, |count| count as usize)
    }

    pub fn names(&self, member: &str) -> bool {
        self.by.is_empty() || self.by.iter().any(|name| is_same_name(name, member))
    }

    /// Whether the approval of `member` counts, for a call of `owner`'s agent.
    pub fn admits(&self, member: &str, owner: &str) -> bool {
        self.names(member) && !(self.not_own == Some(true) && is_same_name(member, owner))
    }

    pub(super) fn check(&self) -> Result<(), String> {
        if self.count.is_some_and(|count| !(1..=MAX_APPROVERS).contains(&count)) {
            Err(format!("`approval.count` must be between 1 and {MAX_APPROVERS}"))
        } else if !self.by.is_empty() && self.needed() > self.by.len() {
            Err("`approval.count` is more than `approval.by` names, so nothing could be approved".into())
        } else {
            Ok(())
        }
    }
}

/// Letter case does not tell members apart.
pub fn is_same_name(one: &str, other: &str) -> bool {
    one.trim().to_lowercase() == other.trim().to_lowercase()
}
