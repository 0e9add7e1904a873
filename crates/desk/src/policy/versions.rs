//! Keeps every text that the gate has seen the policy have.

use sayso_protocol::clock::{self, Millis};
use sayso_protocol::policy::PolicyText;
use sayso_protocol::preview::Hunk;

use super::SPACE;
use super::views::{PolicyVersion, VersionDetail, WrittenPolicy};
use crate::views::LiveEvent;
use crate::{Desk, Error};

impl Desk {
    pub(crate) async fn keep_version(&self, seen: &PolicyText) -> Result<(), Error> {
        let (number, last) = self.store.version_before(SPACE, i64::MAX).await?.unwrap_or_default();
        if last == seen.text {
            return Ok(());
        }
        let hunks = diff(&last, &seen.text);
        let [added, removed] =
            ['+', '-'].map(|sign| Hunk::count(&hunks, sign).try_into().unwrap_or(i64::MAX));
        let (version, problem) = (seen.version.clone(), seen.problem.clone());
        let about = PolicyVersion {
            number: number + 1,
            version,
            at: clock::now(),
            device: None,
            added,
            removed,
            problem,
        };
        self.store.add_version(SPACE, &about, &seen.text).await?;
        let policy = self.policy.borrow().clone();
        self.publish(&LiveEvent::Policy { policy });
        Ok(())
    }

    /// Names `device` as the author of the version in force, if that is no older than `since`.
    pub(crate) async fn credit_version(&self, device: &str, since: Millis) -> Result<(), Error> {
        let version = self.policy_text().await?.version;
        self.catch_up().await;
        self.store.credit_version(SPACE, &version, device, since).await
    }

    pub(crate) async fn versions(
        &self,
        before: Option<i64>,
        limit: u32,
    ) -> Result<Vec<PolicyVersion>, Error> {
        self.catch_up().await;
        self.store.versions(SPACE, before.unwrap_or(i64::MAX), limit).await
    }

    pub(crate) async fn version(&self, number: i64) -> Result<VersionDetail, Error> {
        let (about, text) = self.stored_version(number).await?;
        let (_, earlier) = self.store.version_before(SPACE, number).await?.unwrap_or_default();
        let current = self.policy_text().await?;
        let (changed, restoring) = (diff(&earlier, &text), diff(&current.text, &text));
        Ok(VersionDetail { about, text, changed, restoring, current: current.version })
    }

    /// The text that this replaces stays a version, so a restoration can be undone.
    pub(crate) async fn restore(
        &self,
        number: i64,
        current: String,
        device: &str,
    ) -> Result<WrittenPolicy, Error> {
        let _turn = self.policy_turn.lock().await;
        let (_, text) = self.stored_version(number).await?;
        if !self.swap_policy(current, text, device).await? {
            return Err(Error::Conflict("The policy has changed meanwhile. Nothing was restored.".into()));
        }
        self.written_policy().await
    }

    async fn stored_version(&self, number: i64) -> Result<(PolicyVersion, String), Error> {
        let next = number.saturating_add(1);
        let about = self.versions(Some(next), 1).await?.pop().filter(|about| about.number == number);
        let text = self.store.version_before(SPACE, next).await?.map(|(_, text)| text);
        about.zip(text).ok_or(Error::NotFound("version"))
    }
}

/// A change of line endings or of a byte order mark changes no rule, so it does not show.
fn diff<'a>(before: &'a str, after: &'a str) -> Vec<Hunk> {
    let [old, new] = [before, after].map(|text| {
        Vec::from_iter(text.trim_start_matches('\u{feff}').lines().map(|line| format!("{line}\n")))
    });
    let [old, new] = [&old, &new].map(|lines| Vec::from_iter(lines.iter().map(String::as_str)));
    Hunk::between(&old, &new, &old, "\n")
}
