//! What happened while the user was away.

use sayso_engine::Risk;
use sayso_protocol::trust::Period;
use sayso_protocol::words::Language;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Desk, Error};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Digest {
    #[serde(flatten)]
    pub period: Period,
    pub passed: i64,
    /// The calls that would have asked.
    pub denied: i64,
    /// The calls that would have been denied anyway.
    pub blocked: i64,
    /// The first fifty groups of `denied`: the critical ones, then the most frequent.
    pub groups: Vec<DeniedGroup>,
}

/// The same call in the same project, with secrets masked.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct DeniedGroup {
    /// The project, or the folder where there is none.
    pub place: String,
    pub tool: String,
    pub subject: String,
    pub risk: Risk,
    pub count: i64,
}

impl Digest {
    /// Such as `12 passed · 3 needed you and were denied`.
    pub fn tally(&self, language: Language) -> String {
        let denied = match self.denied {
            0 => language.say("trust-digest-nothing", &[]),
            denied => language.counted("trust-digest-denied", denied),
        };
        let blocked = (self.blocked > 0).then(|| language.counted("trust-digest-blocked", self.blocked));
        let parts = [Some(language.counted("trust-digest-passed", self.passed)), blocked, Some(denied)];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
    }

    /// How many denied calls are in none of the first `listed` groups.
    pub fn beyond(&self, listed: usize) -> i64 {
        self.denied - self.groups.iter().take(listed).map(|group| group.count).sum::<i64>()
    }
}

impl Desk {
    /// Of the absence that is on, or that is over and unread, at the gates of the member of this name.
    pub(crate) async fn digest(&self, member: &str) -> Result<Option<Digest>, Error> {
        self.catch_up().await;
        let controls = self.own_policy(member).controls;
        match controls.digest.or(controls.away) {
            Some(period) => self.store.digest(period, member).await.map(Some),
            None => Ok(None),
        }
    }
}
